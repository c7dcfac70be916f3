"""Ordered maps over independent tasks, in worker processes or on a second thread."""

import gc
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future, ThreadPoolExecutor
from itertools import islice
from typing import Any
from weakref import WeakSet

from vocabcast._utils.progress import track_progress
from vocabcast.exceptions import VocabcastError
from vocabcast.notes import Option

POOL_START_DELAY_SECONDS = 0.4
"""The duration of serial work after which worker processes are started. Starting them takes about as long."""
EAGER_POOL_TASK_COUNT = 1000
"""Above this many tasks, `map_with_progress` starts the worker processes at once."""
BATCH_SECONDS = 0.05
"""The target duration of a batch. Short tasks are batched, so that the cost of sending them is negligible."""
PENDING_BATCHES_PER_WORKER = 3
"""With this limit, memory depends on the size of a task, and not on the number of tasks."""
PARENT_POLL_SECONDS = 0.5
WORKER_GC_THRESHOLD = 200_000
"""The allocations between garbage collections. Tasks create few reference cycles, so collections can be rare."""
SINGLE_THREAD_ENVIRONMENT = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")

_pools = WeakSet[Any]()


def map_with_progress[Task, Outcome](
    function: Callable[[Task], Outcome], tasks: Iterable[Task], n_tasks: int, description: str, jobs: int = -1
) -> list[Outcome]:
    """Return the outcomes of `map_ordered` as a list, and show a progress bar labelled `description`."""
    outcomes, is_long = [], n_tasks > EAGER_POOL_TASK_COUNT
    with track_progress(description, n_tasks) as advance:
        for outcome in map_ordered(function, tasks, jobs if n_tasks > 1 else 1, is_long=is_long):
            outcomes.append(outcome)
            advance(1)
    return outcomes


def map_ordered[Task, Outcome](
    function: Callable[[Task], Outcome], tasks: Iterable[Task], jobs: int = -1, *, is_long: bool = False
) -> Iterator[Outcome]:
    """Yield `function(task)` for each of `tasks` in order, computed in `jobs` processes.

    With `jobs=-1` the tasks run in this process at first. They move to one worker per core after
    `POOL_START_DELAY_SECONDS`, or at once if `is_long`. Raise `VocabcastError` if a worker is killed.
    """
    tasks = iter(tasks)
    if jobs == 1 or _is_worker() or (jobs < 0 and os.process_cpu_count() == 1):
        yield from map(function, tasks)
        return
    pool, elapsed_seconds, completed_count = None, 0.0, 0
    if is_long or jobs != -1:
        pool, probe = _start_pool(function, jobs)
        probe.exception()  # waits for the probe
    # The probe fails if `function` cannot be pickled, as with a closure over a lock. All tasks then run here.
    while pool is None or not probe.done() or probe.exception():
        if not (batch := list(islice(tasks, 1))):
            return
        if pool is None and elapsed_seconds > POOL_START_DELAY_SECONDS:
            pool, probe = _start_pool(function, jobs)
        outcomes, seconds = _run_batch(function, batch)
        elapsed_seconds += seconds
        completed_count += 1
        yield from outcomes
    seconds_per_task = elapsed_seconds / completed_count if completed_count else BATCH_SECONDS
    yield from _map_on_pool(pool, function, tasks, seconds_per_task, _count_workers(jobs))


def map_on_thread[Task, Outcome](
    function: Callable[[Task], Outcome], tasks: Iterable[Task], max_pending: int = 2
) -> Iterator[Outcome]:
    """Yield `function(task)` for each of `tasks`, computed on a second thread while this one produces the next tasks.

    At most `max_pending` tasks are produced ahead. This is faster only if `function` releases the GIL.
    """
    pool = ThreadPoolExecutor(1)
    pending = deque[Future[Outcome]]()
    try:
        for task in tasks:
            pending.append(pool.submit(function, task))
            if len(pending) > max_pending:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


def kill_workers() -> None:
    """Kill the worker processes that this module started, so that exiting does not wait for their tasks."""
    for pool in _pools:
        pool.shutdown(kill_workers=True)


def _map_on_pool[Task, Outcome](
    pool: Any, function: Callable[[Task], Outcome], tasks: Iterator[Task], seconds_per_task: float, worker_count: int
) -> Iterator[Outcome]:
    """Yield `function(task)` for each of `tasks`, sent to `pool` in batches of about `BATCH_SECONDS`."""
    # Pending batches are never cancelled: loky prints a traceback if a pool with a cancelled future is killed.
    pending = deque[Future[tuple[list[Outcome], float]]]()
    try:
        while True:
            batch_size = max(int(BATCH_SECONDS / max(seconds_per_task, 1e-4)), 1)
            while len(pending) < PENDING_BATCHES_PER_WORKER * worker_count and (batch := [*islice(tasks, batch_size)]):
                pending.append(pool.submit(_run_batch, function, batch))
            if not pending:
                return
            outcomes, seconds = pending.popleft().result()
            seconds_per_task = seconds / len(outcomes)
            yield from outcomes
    except BrokenExecutor as error:
        raise VocabcastError(
            "worker_killed",
            t"A worker process was killed, most likely because memory ran out. Use fewer processes: set the "
            t"environment variable LOKY_MAX_CPU_COUNT=1, or in a backtest {Option('jobs', 1)}. Or use smaller inputs.",
        ) from error


def _start_pool(function: Callable[[Any], object], jobs: int) -> tuple[Any, Future[Any]]:
    """Return the process pool, and a probe: an empty batch that completes when a worker has loaded `function`."""
    from loky import get_reusable_executor

    pool = get_reusable_executor(
        _count_workers(jobs), initializer=_initialize_worker, initargs=(os.getpid(),), env=SINGLE_THREAD_ENVIRONMENT
    )
    _pools.add(pool)
    return pool, pool.submit(_run_batch, function, [])


def _initialize_worker(parent_pid: int) -> None:
    """Configure garbage collection and SIGINT in this worker, and start the thread that ends it with `parent_pid`."""
    gc.set_threshold(WORKER_GC_THRESHOLD)
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)  # Ctrl-C reaches workers too, and each would print a traceback
    if os.name == "posix":  # on Windows an orphan keeps its parent's id
        threading.Thread(target=_exit_when_orphaned, args=[parent_pid], daemon=True).start()


def _exit_when_orphaned(parent_pid: int) -> None:
    """End this process when `parent_pid` is no longer its parent."""
    while os.getppid() == parent_pid:
        time.sleep(PARENT_POLL_SECONDS)
    os._exit(1)


def _count_workers(jobs: int) -> int:
    """Return the number of workers for `jobs`. As in scikit-learn, -1 is every core, and -2 is all but one."""
    from loky import cpu_count

    return jobs if jobs > 0 else max(int(cpu_count()) + 1 + jobs, 1)


def _run_batch[Task, Outcome](function: Callable[[Task], Outcome], batch: list[Task]) -> tuple[list[Outcome], float]:
    """Return the outcome of `function` for each task in `batch`, and the total duration in seconds."""
    start_time = time.perf_counter()
    return list(map(function, batch)), time.perf_counter() - start_time


def _is_worker() -> bool:
    """Return whether this process is a worker of any pool, in which case the cores are already in use."""
    multiprocessing = sys.modules.get("multiprocessing")
    return multiprocessing is not None and multiprocessing.parent_process() is not None
