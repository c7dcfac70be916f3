"""The clean-up after a signal ends a command."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager, suppress

import pytest

pytestmark = [pytest.mark.slow, pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")]

TIMEOUT_SECONDS = 60
SCRIPT = """
import os, signal, time
from vocabcast.cli import main

def block_forever(*arguments, **keywords):
    os.write(1, b"blocked\\n")
    time.sleep(600)

signal.signal(signal.SIGINT, signal.default_int_handler)
signal.signal(signal.SIGHUP, signal.SIG_DFL)
{setup}
main()
"""
BLOCK_IN_WRITE = "import vocabcast.io.writer; vocabcast.io.writer.write_csv = block_forever"
BLOCK_IN_WORKERS = """
import vocabcast
from vocabcast._utils.parallel import map_ordered
vocabcast.backtest = lambda *arguments, **keywords: list(map_ordered(block_forever, range(20), jobs=2))
"""


@contextmanager
def start_blocked_command(setup, *arguments):
    """Run the code `setup` and then a command, and yield its process once it has called `block_forever`."""
    command = [sys.executable, "-c", SCRIPT.format(setup=setup), *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, start_new_session=True) as process:
        try:
            assert process.stdout.readline() == b"blocked\n"
            yield process
        finally:
            with suppress(ProcessLookupError, PermissionError):
                os.killpg(process.pid, signal.SIGKILL)


@pytest.mark.parametrize("signal_name", ["SIGINT", "SIGTERM", "SIGHUP"])
def test_signal_during_write_leaves_no_file(book, signal_name):
    signal_number = signal.Signals[signal_name]
    with start_blocked_command(BLOCK_IN_WRITE, "count", book, "--csv", book.with_suffix(".csv")) as process:
        assert len(list(book.parent.iterdir())) == 2  # the input and the temporary directory
        process.send_signal(signal_number)
        assert process.wait(TIMEOUT_SECONDS) == 128 + signal_number
    assert list(book.parent.iterdir()) == [book]


def test_ignored_sighup_stays_ignored(book):
    setup = f"signal.signal(signal.SIGHUP, signal.SIG_IGN); {BLOCK_IN_WRITE}"
    with start_blocked_command(setup, "count", book, "--csv", book.with_suffix(".csv")) as process:
        process.send_signal(signal.SIGHUP)
        process.terminate()
        assert process.wait(TIMEOUT_SECONDS) == 128 + signal.SIGTERM


# Workers inherit the pipes, so in these tests `communicate` returns only after every worker has ended.
@pytest.mark.parametrize("send_signal", [os.kill, getattr(os, "killpg", None)], ids=["process", "group"])
@pytest.mark.parametrize("signal_number", [signal.SIGINT, signal.SIGTERM])
def test_signal_ends_workers_without_message(book, send_signal, signal_number):
    with start_blocked_command(BLOCK_IN_WORKERS, "backtest", book) as process:
        assert process.stdout.readline() == b"blocked\n"  # the second worker has started too
        send_signal(process.pid, signal_number)
        _, stderr = process.communicate(timeout=TIMEOUT_SECONDS)
    assert (process.returncode, stderr.decode()) == (128 + signal_number, "")


def test_workers_end_after_parent_is_killed(book):
    with start_blocked_command(BLOCK_IN_WORKERS, "backtest", book) as process:
        process.kill()
        process.communicate(timeout=TIMEOUT_SECONDS)
    assert process.returncode == -signal.SIGKILL


def test_sigterm_during_library_write_leaves_no_file(book):
    setup = f"{BLOCK_IN_WRITE}; vocabcast.write(vocabcast.forecast({str(book)!r}), {str(book.with_suffix('.csv'))!r})"
    with start_blocked_command(setup) as process:
        process.terminate()
        assert process.wait(TIMEOUT_SECONDS) == -signal.SIGTERM
    assert list(book.parent.iterdir()) == [book]
