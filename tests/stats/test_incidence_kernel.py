"""The exact means over subsets of segments, against enumeration."""

from collections import Counter
from itertools import combinations

import numpy as np
import pytest
from pytest import approx

from vocabcast.stats import incidence_kernel as kernel

SEGMENT_COUNT = 7


def make_segments(seed):
    """Return random segments of type ids, of which some may be empty."""
    rng = np.random.default_rng(seed)
    return [rng.zipf(1.4, rng.integers(25)).astype(np.int32) % 30 for _ in range(SEGMENT_COUNT)]


def build_matrix(segments):
    """Return the incidence matrix of `segments`, for one cell."""
    boundaries = np.cumsum([0, *map(len, segments)])
    return kernel.IncidenceMatrix(*kernel.list_entries(np.concatenate(segments), boundaries, 30), 30, np.zeros(1))


def enumerate_mean(segments, drawn_count, hapaxes):
    """Return the mean number of types or hapaxes over all subsets of `drawn_count` of `segments`."""
    counters = (Counter(np.concatenate(subset).tolist()) for subset in combinations(segments, drawn_count))
    return np.mean([list(counter.values()).count(1) if hapaxes else len(counter) for counter in counters])


@pytest.mark.parametrize("seed", range(5))
@pytest.mark.parametrize("drawn_count", [1, 3, SEGMENT_COUNT])
@pytest.mark.parametrize("hapaxes", [False, True])
def test_count_and_influences_match_enumeration(seed, drawn_count, hapaxes):
    segments, influences = make_segments(seed), np.empty((1, SEGMENT_COUNT))
    count_cells = kernel.count_hapaxes if hapaxes else kernel.count_types
    orders, edges = np.arange(SEGMENT_COUNT)[None], np.array([0, SEGMENT_COUNT])
    value = count_cells(build_matrix(segments), orders, edges, np.full((1, 1), float(drawn_count)), influences).item()
    assert value == approx(enumerate_mean(segments, drawn_count, hapaxes))
    for index, influence in enumerate(influences[0]):
        emptied = [segment[:0] if other == index else segment for other, segment in enumerate(segments)]
        assert influence == approx(value - enumerate_mean(emptied, drawn_count, hapaxes), abs=1e-9)


@pytest.mark.parametrize("seed", range(5))
def test_solved_count_reaches_target_number_of_types(seed):
    segments = make_segments(seed)
    orders, edges, totals = np.arange(SEGMENT_COUNT)[None], np.array([0, SEGMENT_COUNT]), np.ones((1, 1))
    target = float(enumerate_mean(segments, 3, hapaxes=False))
    drawn, maxima = kernel.solve_drawn_counts(build_matrix(segments), orders, edges, totals, target, False)
    assert (drawn.item(), maxima.item()) == approx((3, len(set(np.concatenate(segments).tolist()))), rel=1e-6)
