"""Time the CVZMB fit to each book of Tunnicliffe & Hunter's Table 1 against the paper's procedure.

The paper's procedure sums over every type and can run for hours, so it times out at 120 times the duration of our fit.
The ratio of a run that timed out is a lower bound.
"""

import math
import time
from dataclasses import dataclass

import numpy as np
from common import get_data_directory, print_table, time_call

import vocabcast as vc

TIMEOUT_RATIO = 120


def make_direct_sum_model(deadline):
    """Return a CVZMB subclass that evaluates the paper's sums term by term until `deadline`."""

    @dataclass(frozen=True, kw_only=True)
    class DirectSumCVZMB(vc.models.CVZMB):
        """CVZMB in which the type of rank r has a probability proportional to (r + m) ** -alpha."""

        def expected_types(self, n):
            """Return E[V] at each size in `n`. Raise `TimeoutError` if `time.perf_counter()` exceeds the deadline."""
            if time.perf_counter() > deadline:
                raise TimeoutError
            alpha, m, vocabulary, max_rank = self.alpha, self.m, self.vocabulary, math.floor(self.vocabulary)
            weights = (np.arange(1, max_rank + 1) + m) ** -alpha
            total = weights.sum() + ((vocabulary + m) ** (1 - alpha) - (max_rank + m) ** (1 - alpha)) / (1 - alpha)
            log_miss_probabilities = np.log1p(-weights / total)
            unseen_counts = np.array([np.exp(size * log_miss_probabilities).sum() for size in n])
            unseen_fraction = (vocabulary - max_rank) * (1 - (vocabulary + m) ** -alpha / total) ** n
            return vocabulary - unseen_counts - unseen_fraction

    return DirectSumCVZMB


def benchmark_book(path):
    """Return a table row with the time of our fit to the book at `path`, and the relative time of the paper's."""
    book = vc.read(path, tokenizer="ascii")
    seconds = time_call(lambda: vc.fit("cvzmb", book))
    start, finished = time.perf_counter(), True
    try:
        vc.fit(make_direct_sum_model(start + TIMEOUT_RATIO * seconds), book, optimiser="paper")
    except TimeoutError:
        finished = False
    ratio = (time.perf_counter() - start) / seconds
    return {"book": path.name, "ours, s": seconds, "ratio": ratio, "paper finished": finished}


if __name__ == "__main__":
    rows = [benchmark_book(path) for path in sorted((get_data_directory() / "data/table1").glob("*.txt.gz"))]
    print_table(rows)
    max_seconds, min_ratio = max(row["ours, s"] for row in rows), min(row["ratio"] for row in rows)
    print(f"Slowest fit {max_seconds:.3f} s; lowest ratio {min_ratio:.0f}")
