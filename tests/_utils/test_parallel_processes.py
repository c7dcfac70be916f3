"""The choice between worker processes and the calling process, and the death of a worker."""

import os
import signal
import threading

import pytest
from support.errors import raises_code

import vocabcast as vc
from vocabcast._utils import parallel


@pytest.mark.slow
def test_long_tasks_run_in_worker_processes():
    assert os.getpid() not in set(parallel.map_ordered(lambda _: os.getpid(), range(5), is_long=True))


def test_unpicklable_function_runs_in_calling_process():
    lock = threading.Lock()
    assert set(parallel.map_ordered(lambda _: lock and os.getpid(), range(5), is_long=True)) == {os.getpid()}


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="sends a POSIX signal")
def test_killed_worker_raises_and_next_map_succeeds():
    test_pid = os.getpid()

    def kill_worker(_):
        """Kill the current process, which must be a worker."""
        assert os.getpid() != test_pid
        os.kill(os.getpid(), signal.SIGKILL)

    with raises_code("worker_killed", vc.VocabcastError):
        list(parallel.map_ordered(kill_worker, range(4), jobs=2))
    assert list(parallel.map_ordered(abs, [-1, -2], jobs=2)) == [1, 2]
