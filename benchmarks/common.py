"""Utilities that the benchmarks share: the data directory, timing and table output."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from tabulate import tabulate

VOCABCAST = [sys.executable, "-m", "vocabcast"]


class ProcessResult(NamedTuple):
    """The wall time, peak memory and standard output of a process. Results are ordered by wall time."""

    seconds: float
    megabytes: float
    stdout: str


def get_data_directory():
    """Return the directory that `VOCABCAST_DATA` names, or exit if that variable is not set."""
    if "VOCABCAST_DATA" not in os.environ:
        sys.exit("Set VOCABCAST_DATA to the directory that contains data/ and reference/.")
    return Path(os.environ["VOCABCAST_DATA"])


def time_call(function, run_count=3):
    """Return the shortest wall time, in seconds, of `run_count` calls of `function`."""
    durations = []
    for _ in range(run_count):
        start = time.perf_counter()
        function()
        durations.append(time.perf_counter() - start)
    return min(durations)


def run_process(command):
    """Run `command` under GNU time and return its `ProcessResult`. Exit if the command fails."""
    start = time.perf_counter()
    # A direct child would inherit the peak memory of this process, so GNU time starts and measures the command.
    process = subprocess.run(["/usr/bin/time", "-f", "%M", *command], capture_output=True, text=True, check=False)
    if process.returncode:
        sys.exit(f"{command} failed:\n{process.stderr}")
    return ProcessResult(time.perf_counter() - start, int(process.stderr.split()[-1]) / 1024, process.stdout)


def run_best_of_n(command, run_count):
    """Run `command` `run_count` times and return the `ProcessResult` of the fastest run."""
    return min(run_process(command) for _ in range(run_count))


def run_benchmarks(benchmarks):
    """Call the functions in `benchmarks` whose keys are command-line arguments, or all if there are no arguments.

    Each function receives the path of a new temporary directory.
    """
    for name, benchmark in benchmarks.items():
        if name in sys.argv or len(sys.argv) == 1:
            with tempfile.TemporaryDirectory() as temp_directory:
                benchmark(Path(temp_directory))


def print_table(rows):
    """Print `rows`, a list of dictionaries keyed by column name, as a Markdown table."""
    print(tabulate(rows, headers="keys", tablefmt="github", floatfmt=".4g"), end="\n\n", flush=True)
