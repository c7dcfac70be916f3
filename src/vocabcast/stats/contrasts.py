"""Tests of linear combinations of the cells' values, with p-values adjusted as in Westfall & Young (1993).

Each combination is divided by its standard error in the same permutation. That keeps a test near its level where the
cells are not exchangeable: where they differ in variance or in vocabulary, or where some other difference is real.
"""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from vocabcast._utils.arrays import Floats
from vocabcast.stats.cell_statistics import average_by_label
from vocabcast.stats.engine import CellEstimates
from vocabcast.stats.excerpts import find_run_starts

TIE_TOLERANCE = 1e-9
"""Relative differences below this are rounding errors."""
MAX_UNIDENTIFIED_SHARE = 0.1
"""A combination is not tested if more of its norm lies in a direction that the permutations cannot test."""
MAX_PAIRWISE_COUNT = 5
"""With more groups the number of pairs costs too much power, so each is tested against the rest by default."""
REST_NAME = "all the others"

type Combination = Callable[[Floats, int], Floats]
"""Maps rows of cell values to rows of combinations, with each weight raised to the given power."""


class ContrastResult(NamedTuple):
    """A difference or a slope, its confidence interval and its two-sided p-values. NaN means that it was not tested."""

    estimate: float = math.nan
    lower: float = math.nan
    upper: float = math.nan
    p: float = math.nan
    p_adjusted: float = math.nan


class FamilyResult(NamedTuple):
    """The tests that are adjusted together, and the smallest adjusted p-value that their permutations allow."""

    results: list[ContrastResult]
    min_p: float = math.nan


def run_linear_tests(estimates: CellEstimates, weights: Floats, level: float) -> FamilyResult:
    """Test whether each row of `weights`, times the values of the cells, is 0."""
    floors = np.where(weights != 0, estimates.recurrence_rates, 1).min(1) * (np.count_nonzero(weights, axis=1) == 2)

    def combine_cells(rows: Floats, power: int) -> Floats:
        """Return the combinations."""
        return np.asarray(rows @ (weights**power).T)

    return _run_tests(estimates, combine_cells, (floors, floors), level, _compute_design_effects(estimates, weights))


def _compute_design_effects(estimates: CellEstimates, weights: Floats) -> Floats:
    """Return the factor by which the covariances within units multiply each combination's variance, in each order.

    They are large if, say, each learner has a slope of their own.
    """
    clustered, independent = np.zeros((2, len(estimates.values), len(weights)))
    unit_counts = np.zeros(len(weights))
    for values, cells, units in estimates.residuals:
        # An order without residuals reuses those of an earlier permutation, and never the observed ones.
        rows = np.append(0, 1 + np.arange(len(clustered) - 1) % (len(values) - 1))
        for index, slot_weights in enumerate(weights[:, cells]):
            if (slots := np.flatnonzero(slot_weights)).size:
                slots = slots[np.argsort(units[slots], kind="stable")]
                terms = values[:, slots] * slot_weights[slots]
                clustered[:, index] += (np.add.reduceat(terms, find_run_starts(units[slots]), axis=1) ** 2).sum(1)[rows]
                independent[:, index] += (terms**2).sum(1)[rows]
                unit_counts[index] += len(np.unique(units[slots][terms.any(0)]))
    # One more unit with no covariance keeps the factor away from 0 if few units have residuals.
    factors = np.divide(clustered, independent, out=np.ones(clustered.shape), where=independent > 0)
    return np.asarray((unit_counts * factors + 1) / (unit_counts + 1))


def run_rest_tests(estimates: CellEstimates, level: float) -> FamilyResult:
    """Test each cell against the mean of the other cells of its family."""
    counts = np.bincount(estimates.families)[estimates.families]

    def subtract_others(rows: Floats, power: int) -> Floats:
        """Return the combinations, which are 0 for a cell with no others."""
        others = average_by_label(rows.T, estimates.families).T * counts - rows
        return np.asarray((rows + others * (-1 / np.maximum(counts - 1, 1)) ** power) * (counts > 1))

    return _run_tests(
        estimates, subtract_others, (estimates.recurrence_rates * (counts == 2), estimates.recurrence_rates), level
    )


def _run_tests(
    estimates: CellEstimates,
    combine: Combination,
    floors: tuple[Floats, Floats],
    level: float,
    design_effects: Floats | float = 1,
) -> FamilyResult:
    """Return the test of each combination. One that has no weight, or involves an undefined cell, has no result.

    `floors` are the lower limits of the p-values and of the adjusted ones. Without them, Monte Carlo error would break
    the ties between permutations that only swap the labels of whole cells.
    """
    is_undefined, cell_values = np.isnan(estimates.values[:1]), np.nan_to_num(estimates.values)
    values, errors = combine(cell_values, 1), np.sqrt(np.maximum(combine(estimates.variances, 2) * design_effects, 0))
    values[values**2 <= combine((TIE_TOLERANCE * cell_values) ** 2, 2)] = 0
    squared_norms = combine(np.ones(is_undefined.shape), 2)[0]
    is_defined = (squared_norms > 0) & (combine(is_undefined.astype(float), 2)[0] == 0)
    is_identified = (combine(estimates.unidentified, 1) ** 2).sum(0) <= MAX_UNIDENTIFIED_SHARE**2 * squared_norms
    results = [ContrastResult(value) for value in np.where(is_defined, values[0], np.nan).tolist()]
    if not (tested := np.flatnonzero(is_defined & is_identified)).size:
        return FamilyResult(results)
    statistics = np.abs(values[:, tested]) / np.where(errors > 0, errors, np.inf)[:, tested]
    p_floors, adjusted_floors = (limits[tested] for limits in floors)
    p_values = np.maximum(_compute_tail_shares(statistics, statistics[0]), p_floors)
    # The interval holds the values that the test would not reject. A test that can never reject gives no limits.
    critical_values = np.sort(statistics[1:], axis=0)[-max(int((1 - level) * len(statistics) + TIE_TOLERANCE), 1)]
    can_reject = np.maximum(_compute_tail_shares(statistics, statistics.max(0)), p_floors) <= 1 - level + TIE_TOLERANCE
    margins = np.where(can_reject, critical_values * errors[0, tested], np.nan)
    adjusted, min_p = _adjust_by_step_down(statistics)
    columns = values[0, tested], values[0, tested] - margins, values[0, tested] + margins, p_values
    for index, row in zip(
        tested, np.transpose([*columns, np.max([adjusted, p_values, adjusted_floors], axis=0)]).tolist(), strict=True
    ):
        results[index] = ContrastResult(*row)
    return FamilyResult(results, max(min_p, adjusted_floors.min().item()))


def _compute_tail_shares(statistics: Floats, thresholds: Floats) -> Floats:
    """Return the share of each column of `statistics` that reaches its item of `thresholds`."""
    return np.asarray((statistics >= thresholds * (1 - TIE_TOLERANCE)).mean(0))


def _adjust_by_step_down(statistics: Floats) -> tuple[Floats, float]:
    """Return the step-down max-T p-value of each column of `statistics`, and the smallest that is possible."""
    standardized = statistics / np.maximum(np.sqrt((statistics**2).mean(0)), 1e-300)
    ascending = np.argsort(standardized[0], kind="stable")
    maxima = np.maximum.accumulate(standardized[:, ascending], axis=1)
    adjusted = np.empty(len(ascending))
    adjusted[ascending[::-1]] = np.maximum.accumulate(_compute_tail_shares(maxima, standardized[0, ascending])[::-1])
    return adjusted, _compute_tail_shares(maxima[:, -1:], maxima[:, -1:].max(0)).item()
