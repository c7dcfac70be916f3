"""Run the compiled kernels on all cores. They release the GIL, so threads suffice."""

import os
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any


def map_on_threads[Output](function: Callable[..., Output], *iterables: Iterable[Any]) -> Iterator[Output]:
    """Yield `map(function, *iterables)`, computed on one thread for each core.

    Give each call its own random generator, from `Generator.spawn`, so that results do not depend on scheduling.
    """
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        # `Executor.map` cancels the pending calls on an exception or an interrupt.
        yield from pool.map(function, *iterables)
