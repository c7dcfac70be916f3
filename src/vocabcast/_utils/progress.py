"""A progress bar on standard error, which appears only if the work is slow."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial

PROGRESS_DELAY_SECONDS = 0.5
"""The delay before the bar appears, so that fast work neither flickers nor imports Rich."""


@contextmanager
def track_progress(description: str, total: float | None) -> Iterator[Callable[[float], None]]:
    """Yield a function that adds an amount of completed work to a bar, shown only on a terminal or in a notebook."""
    start_time, completed = time.monotonic(), 0.0
    is_interactive = sys.stderr.isatty() or "ipykernel" in sys.modules
    update_bar: Callable[..., None] | None = None

    def advance_bar(amount: float) -> None:
        """Add `amount` to the completed work, and create the bar if the delay has passed."""
        nonlocal completed, update_bar
        completed += amount
        if update_bar is None and is_interactive and time.monotonic() - start_time > PROGRESS_DELAY_SECONDS:
            from rich.console import Console
            from rich.progress import Progress

            bar = stack.enter_context(Progress(console=Console(stderr=True), transient=True, redirect_stdout=False))
            update_bar = partial(bar.update, bar.add_task(description, total=total))
        if update_bar is not None:
            update_bar(completed=completed)

    with ExitStack() as stack:
        yield advance_bar
