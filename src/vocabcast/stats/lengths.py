"""Find and remove differences in length, which would otherwise be mistaken for differences in richness.

Where words cluster in documents, a few long documents have fewer types than many short ones from the same population.
The same holds for a few prolific authors. A *bin* is one of the disjoint groups or periods whose lengths are compared.
"""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from vocabcast._utils.arrays import Floats, Ints
from vocabcast.core.estimate import compute_z_score
from vocabcast.stats.excerpts import Cell, Excerpts, Labels, find_run_starts

CLUSTERING_TOKEN_BUDGET, MIN_CLUSTERING_TOKEN_COUNT = 50_000, 1000
"""To stay fast, the clustering test subsamples this many tokens in all, but at least the minimum of each bin."""
CLUSTERING_SHUFFLE_COUNT, CLUSTERING_Z_THRESHOLD = 20, 1.7
"""The clustering test is one-sided, at about 5%."""
CERTAIN_Z_SCORE = 3
"""Beyond this many Poisson standard errors, which exceed the true ones, one shuffle settles the test."""
BALANCE_ALPHA = 0.01
"""Matching lengths discards tokens, so among many documents it takes strong evidence of an imbalance."""
MAX_EXPLAINED_SHARE = 0.15
"""Among few, no evidence is strong, but a regression cannot undo a bin that explains more of the lengths' variance."""
NEGLIGIBLE_LENGTH_RATIO = 1.1
"""Lengths within this factor of each other count as equal."""
OUTLIER_SHARE, OUTLIER_LENGTH_RATIO = 0.25, 4
"""A document is an outlier if it has this share of its bin, and this multiple of the other bins' longest."""


def find_bin_starts(labels: Labels, cells: Sequence[Cell]) -> Ints:
    """Return the index at which each bin starts in the sorted `labels`. Of overlapping `cells`, only some start one."""
    disjoint = [cells[0]]
    for cell in cells[1:]:
        if cell.group != disjoint[-1].group or cell.start >= disjoint[-1].stop:
            disjoint.append(cell)
    interval_count = max(cell.stop for cell in cells)
    keys = [cell.group * interval_count + cell.start for cell in disjoint]
    return find_run_starts(np.searchsorted(keys, labels.groups * interval_count + labels.intervals, "right"))


def has_clustered_types(excerpts: Excerpts, bin_starts: Ints) -> bool:
    """Return whether types occur in significantly fewer `excerpts` than they do if each bin's tokens are shuffled."""
    token_count = max(CLUSTERING_TOKEN_BUDGET // len(bin_starts), MIN_CLUSTERING_TOKEN_COUNT)
    bins, rng = [], np.random.default_rng(0)  # the choice of a design must not depend on the seed of its test
    for start, stop in pairwise(excerpts.boundaries[[*bin_starts, -1]].tolist()):
        positions = start + np.sort(rng.choice(stop - start, min(stop - start, token_count), replace=False))
        offsets = np.searchsorted(excerpts.boundaries, positions, "right") * excerpts.sample.n_types
        bins.append((offsets, excerpts.sample.ids[excerpts.token_indices[positions]]))

    def count_repeats(is_shuffled: bool) -> int:
        """Return the number of sampled tokens that repeat a type within their excerpt."""
        pairs = np.concatenate([offsets + (rng.permutation(ids) if is_shuffled else ids) for offsets, ids in bins])
        return int(np.count_nonzero(np.diff(np.sort(pairs)) == 0))

    observed, first_shuffled = count_repeats(False), count_repeats(True)
    if observed - first_shuffled > CERTAIN_Z_SCORE * math.sqrt(2 * first_shuffled + 1):
        return True
    shuffled = [first_shuffled, *(count_repeats(True) for _ in range(CLUSTERING_SHUFFLE_COUNT - 1))]
    return bool(observed - np.mean(shuffled) > CLUSTERING_Z_THRESHOLD * np.std(shuffled, ddof=1))


def are_lengths_balanced(excerpts: Excerpts, bin_starts: Ints) -> bool:
    """Return whether the lengths of `excerpts` are consistent with random assignment to the bins, with no outlier."""
    lengths, counts = excerpts.lengths.astype(float), np.diff([*bin_starts, len(excerpts)])
    if len(counts) < 2 or lengths.max() <= NEGLIGIBLE_LENGTH_RATIO * lengths.min():
        return True
    maxima = np.maximum.reduceat(lengths, bin_starts)
    is_dominant = maxima > OUTLIER_SHARE * np.add.reduceat(lengths, bin_starts)
    if is_dominant[maxima.argmax()] and maxima.max() > OUTLIER_LENGTH_RATIO * np.median(np.sort(maxima)[:-1]):
        return False
    bins = np.repeat(np.arange(len(counts)), counts)
    z_scores = [_standardize_lengths(values, excerpts.labels.units, bins) for values in (lengths**0.5, np.log(lengths))]
    sums, drift = np.add.reduceat(z_scores, bin_starts, axis=1), np.arange(len(counts)) - bins.mean()
    # Each bin is examined, and so is a steady drift, to which a slope is far more sensitive than any one period.
    bin_squares, drift_squares = (
        sums**2 / (counts * (1 - counts / len(lengths))),
        (sums @ drift) ** 2 / (counts @ drift**2),
    )
    critical_z = compute_z_score(1 - BALANCE_ALPHA / (len(counts) + 1 if len(counts) > 2 else 1))
    return bool(max(bin_squares.max(), drift_squares.max()) <= min(critical_z**2, MAX_EXPLAINED_SHARE * len(lengths)))


def _standardize_lengths(values: Floats, units: Ints, bins: Ints) -> Floats:
    """Return the z-scores of `values`. If most units are in several bins, they are relative to their unit's mean."""
    _, first_indices, units, counts = np.unique(units, return_index=True, return_inverse=True, return_counts=True)
    is_crossed = np.bincount(units, bins != bins[first_indices][units])[units] > 0
    if is_crossed.mean() > 0.5:
        values = values - np.where(is_crossed, (np.bincount(units, values) / counts)[units], values.mean())
    return np.asarray((values - values.mean()) / max(values.std(), 1e-9))


def match_lengths(lengths: Ints, bin_starts: Ints) -> Ints:
    """Return each of `lengths`, reduced to the smallest length that any bin has at the same quantile."""
    bin_lengths = np.split(lengths, bin_starts[1:])
    quantiles = np.concatenate(
        [(np.argsort(np.argsort(part, kind="stable")) + 0.5) / len(part) for part in bin_lengths]
    )
    matched = lengths.copy()
    for part in bin_lengths:
        np.minimum(matched, np.sort(part)[(quantiles * len(part)).astype(int)], out=matched)
    return matched
