"""SIGTERM and SIGHUP as exceptions, so that they run the same clean-up as Ctrl-C."""

import signal
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import NoReturn


class Termination(KeyboardInterrupt):
    """A signal that ends the process, raised to unwind the stack. Its argument is the signal's number."""


def _raise_termination(signal_number: int, frame: object) -> NoReturn:
    """Raise `Termination`, and ignore repeats of `signal_number`, which would interrupt the clean-up."""
    signal.signal(signal_number, signal.SIG_IGN)
    raise Termination(signal_number)


@contextmanager
def unwind_on_termination() -> Iterator[None]:
    """Raise `Termination` for SIGTERM and SIGHUP in the `with` block. If it escapes, end the process by that signal.

    A signal that is already handled or ignored, as under nohup, is left alone. Only the main thread gets signals.
    """
    signal_numbers = [signal.SIGTERM, getattr(signal, "SIGHUP", signal.SIGTERM)]  # Windows has no SIGHUP
    try:
        with ExitStack() as handlers:
            for number in signal_numbers if threading.current_thread() is threading.main_thread() else ():
                if signal.getsignal(number) is signal.SIG_DFL:
                    handlers.callback(signal.signal, number, signal.signal(number, _raise_termination))
            yield
    except Termination as termination:
        signal.raise_signal(termination.args[0])  # ignored if an enclosing block installed the handler
        raise
