"""The test of types3 (Säily & Suomela 2009), for replication: a set of documents against a mixture of all of them."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from vocabcast._utils.arrays import Floats, Ints
from vocabcast.stats.accumulation import Accumulation


def run_mixture_tests(
    series: Accumulation, subsets: Sequence[Ints], population: Ints, permutation_count: int, rng: Generator
) -> list[tuple[float, float]]:
    """Test each of `subsets`, at its full size, against random orders of the `population` read to that size.

    Return the result of `compute_mid_p_value` for each, or NaN if the subset is the whole population.
    """
    sizes, population_size, results = list(map(series.compute_size, subsets)), series.compute_size(population), []
    permuted_by_size = series.draw_values(population, sizes, permutation_count, rng).T
    for subset, size, permuted in zip(subsets, sizes, permuted_by_size, strict=True):
        observed = series.draw_values(subset, [size], 1, rng).item()
        results.append(compute_mid_p_value(observed if size < population_size else math.nan, permuted))
    return results


def compute_mid_p_value(observed: float, permuted: Floats) -> tuple[float, float]:
    """Return the two-sided p-value of `observed` among the finite `permuted`, and its difference from their median.

    Counts tie often, so a tie is half an extreme value.
    """
    permuted = permuted[np.isfinite(permuted)]
    if not len(permuted) or not math.isfinite(observed):
        return math.nan, math.nan
    is_tie = np.isclose(permuted, observed, rtol=1e-9, atol=0)
    n_extreme = min(np.sum(permuted[~is_tie] > observed), np.sum(permuted[~is_tie] < observed)) + is_tie.sum() / 2
    return min(1.0, float(2 * (1 + n_extreme) / (1 + len(permuted)))), observed - float(np.median(permuted))
