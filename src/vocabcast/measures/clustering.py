"""Measures of how far the positions of each type's tokens depart from a random order."""

import math

import numpy as np

from vocabcast._utils.arrays import Floats, Ints
from vocabcast.core.data import Sample, Tally
from vocabcast.measures.inputs import (
    MIN_SCORED_TOKEN_COUNT,
    coerce_to_sample,
    coerce_to_tally,
    require_defined,
    require_repeated_token,
    require_token_count,
)

MIN_GAP_FREQUENCY = 10
"""A rarer type has too few gaps to estimate their standard deviation."""


@coerce_to_tally
def clustering(tally: Tally) -> float:
    """Return the ratio of the observed to the expected number of types that occur in only one eighth of the text.

    In random order, the expected number is Σ V_m 8^(1-m), where V_m types occur m times.

    Args:
        tally: A `Tally`, or any input that `read` accepts.

    Returns:
        A ratio that is about 1 for a random order, and higher if the tokens of a type cluster.

    Raises:
        UndefinedError: If the input has no token order, fewer than 50 tokens or no repeated token, or the expected
            number is below 1.

    Examples:
        >>> round(vc.measures.clustering.clustering(vc.read("novel.txt").shuffle_tokens()))
        1
    """
    require_token_count(tally, MIN_SCORED_TOKEN_COUNT)
    require_repeated_token(tally)
    return compute_clustering_ratio(tally)


def compute_clustering_ratio(tally: Tally) -> float:
    """Return `clustering` without its minimum length, for a caller that has tested the clustering for significance."""
    expected = float(8.0 ** (1 - tally.spectrum.frequencies) @ tally.spectrum.class_sizes)
    require_defined(expected >= 1, "too_few_rare_types", t"there are too few rare types")
    return int((tally.first * 8 // tally.n_tokens == tally.last * 8 // tally.n_tokens).sum()) / expected


@coerce_to_tally
def compute_clustering_score(tally: Tally) -> float:
    """Return a z-score of how much shorter than in random order the spans of the types seen 2 to 16 times are.

    A type's span is the distance from its first token to its last.
    """
    is_included = (tally.counts > 1) & (tally.counts <= 16)
    counts, spans = tally.counts[is_included], (tally.last - tally.first)[is_included] / (tally.n_tokens + 1)
    # This is the distribution function of a span in random order, so `p_values` are then uniform.
    p_values = counts * spans ** (counts - 1) - (counts - 1) * spans**counts
    null_scores = _compute_surprisal(np.linspace(0.0005, 0.9995, 1000))
    excess = (_compute_surprisal(p_values) - null_scores.mean()).sum()
    return float(excess / (null_scores.std() * math.sqrt(len(p_values) + 1)))


def _compute_surprisal(p_values: Floats) -> Floats:
    """Return -ln(`p_values` + 0.01). The offset bounds the influence of any one type."""
    return -np.log(p_values + 0.01)


def compute_gap_statistics(sample: Sample, top: int = 400) -> tuple[Ints, Floats, Floats]:
    """Return the ids of the `top` most frequent types, and the mean and sd / mean of the gaps between their tokens.

    Types with fewer than `MIN_GAP_FREQUENCY` tokens are omitted. Raise `UndefinedError` if no type remains.
    """
    counts = sample.tally.counts
    type_ids = np.argsort(-counts, kind="stable")[: min(top, 2**16 - 1)]
    type_ids = type_ids[counts[type_ids] >= MIN_GAP_FREQUENCY]
    require_defined(type_ids.size > 0, "no_frequent_type", t"no type occurs {MIN_GAP_FREQUENCY} times")
    ranks = np.full(sample.n_types, len(type_ids), np.uint16)
    ranks[type_ids] = np.arange(len(type_ids))
    # A stable sort of 16-bit keys is a radix sort, so this takes linear time.
    positions = np.split(np.argsort(ranks[sample.ids], kind="stable"), np.cumsum(counts[type_ids]))[:-1]
    means, deviations = np.array([(gaps.mean(), gaps.std(ddof=1)) for gaps in map(np.diff, positions)]).T
    return type_ids, means, deviations / means


@coerce_to_sample
def burstiness(sample: Sample) -> float:
    """Return the median, over the 400 most frequent types, of sd / mean of the gaps between a type's tokens.

    Types that occur fewer than 10 times are omitted. Source: Tunnicliffe & Hunter (2021).

    Args:
        sample: A `Sample`, or any input that `read` accepts.

    Returns:
        A coefficient of variation that is about 1 for a random order, and higher if words occur in bursts.

    Raises:
        UndefinedError: If the input is not running text, or no type occurs 10 times.

    Examples:
        >>> round(vc.measures.clustering.burstiness(vc.read("novel.txt").shuffle_tokens()))
        1
    """
    return float(np.median(compute_gap_statistics(sample)[2]))
