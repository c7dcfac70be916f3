"""The slope of each series of a trend, and the differences between the slopes."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

import numpy as np

from vocabcast._utils.arrays import Floats, Ints
from vocabcast.analysis.trend.cells import PeriodCell
from vocabcast.analysis.trend.request import TrendRequest
from vocabcast.analysis.trend.result import Slope, SlopeDifference
from vocabcast.stats.contrasts import MAX_PAIRWISE_COUNT, REST_NAME, ContrastResult, run_linear_tests
from vocabcast.stats.engine import CellEstimates

MIN_IDENTIFIED_SHARE = 0.1
"""A slope is tested if this share of the variation in time lies within the sets of connected periods."""


class _Lines(NamedTuple):
    """The time and the weight of each period, and each series' index of a cell in each period, or -1."""

    times: Floats
    """The mean time of the period's documents."""
    weights: Floats
    """The harmonic mean, over the series, of the period's number of units."""
    series: dict[str, Ints]
    unidentified: Floats
    """The rows that span the differences between cells that cannot be tested, and so must not enter a slope."""

    def compute_weights(self, name: str, other: str) -> Floats:
        """Return the weight of each cell in the slope of `name`, over the periods that it shares with `other`."""
        is_shared, row = (self.series[name] >= 0) & (self.series[other] >= 0), np.zeros(self.unidentified.shape[1])
        times, weights = self.times[is_shared], self.weights[is_shared]
        if len(np.unique(times)) > 1:
            deviations = times - np.average(times, weights=weights)
            row[cells := self.series[name][is_shared]] = weights * deviations
            identified = row - self.unidentified.T @ (self.unidentified @ row)
            # If too little is left, the row stays as it is, and gives a slope without a test.
            if (
                identified[cells] @ deviations > MIN_IDENTIFIED_SHARE * (row[cells] @ deviations)
                and is_shared.sum() == (self.series[name] >= 0).sum()
            ):
                row[cells] = identified[cells]
            row /= row[cells] @ deviations
        return row

    def subtract_slopes(self, name: str, others: Sequence[str]) -> Floats:
        """Return the weight of each cell in the mean difference between the slope of `name` and those of `others`."""
        rows = np.array([self.compute_weights(name, other) - self.compute_weights(other, name) for other in others])
        return np.asarray(rows.sum(0) / max(rows.any(1).sum(), 1))

    def find_center(self, name: str, values: Floats) -> tuple[float, float]:
        """Return the weighted means of the times and the `values` of the series `name`, which are on its line."""
        periods = np.flatnonzero(self.series[name] >= 0)
        columns = self.times[periods], values[self.series[name][periods]]
        mean_time, mean_value = np.average(columns, axis=1, weights=self.weights[periods]).tolist()
        return mean_time, mean_value


def run_slope_tests(
    request: TrendRequest, cells: Sequence[PeriodCell], estimates: CellEstimates, unit_counts: Ints
) -> tuple[tuple[Slope, ...], tuple[SlopeDifference, ...]]:
    """Return the slope of each series that has two periods, and the differences between them.

    A slope is that of the least-squares line through the values of the `cells`. All series share each period's time and
    weight. Otherwise two series that follow one curve would get different slopes.
    """
    spans, period_indices = np.unique([cell.span for cell in cells], axis=0, return_inverse=True)
    document_counts = np.array([len(cell.documents) for cell in cells])
    time_sums = [request.timeline.times[cell.documents].sum() for cell in cells]
    times = np.bincount(period_indices, time_sums) / np.bincount(period_indices, document_counts)
    weights = np.bincount(period_indices) / np.bincount(period_indices, 1 / unit_counts)
    series = {cell.name: np.full(len(spans), -1) for cell in request.cells}
    for index in np.flatnonzero(np.isfinite(estimates.values[0])).tolist():
        series[cells[index].name][period_indices[index]] = index
    lines = _Lines(
        times,
        weights,
        {name: indices for name, indices in series.items() if (indices >= 0).any()},
        estimates.unidentified,
    )

    rows = {name: row for name in lines.series if (row := lines.compute_weights(name, name)).any()}
    slopes = [
        Slope(name, *result, *lines.find_center(name, estimates.values[0]))
        for name, result in _run_named_tests(estimates, rows, request.level).items()
    ]
    pairs = _list_pairs(request, {name: cells[int(lines.series[name].max())] for name in rows}, lines)
    differences = [
        SlopeDifference(*names, *result) for names, result in _run_named_tests(estimates, pairs, request.level).items()
    ]
    return tuple(slopes), tuple(differences)


def _run_named_tests[Name](
    estimates: CellEstimates, rows: dict[Name, Floats], level: float
) -> dict[Name, ContrastResult]:
    """Return the test of each of the `rows` of weights, by its name."""
    results = run_linear_tests(estimates, np.array(list(rows.values())), level).results if rows else []
    return dict(zip(rows, results, strict=True))


def _list_pairs(request: TrendRequest, series: dict[str, PeriodCell], lines: _Lines) -> dict[tuple[str, str], Floats]:
    """Return the weights of each difference between slopes, by the names of its sides. `series` has a cell of each.

    The groups of each variant are compared, and so are the variants of each group, unless they are two complementary
    shares.
    """
    are_complementary = len(request.series) == 2 and next(iter(request.series.values())).accumulation.size_in_types
    families = defaultdict[tuple[str, str], list[str]](list)
    for name, cell in series.items():
        families["variant", cell.variant].append(name)
        if not are_complementary:
            families["group", cell.group].append(name)
    pairs = dict[tuple[str, str], Floats]()
    for (_, shared), names in families.items():
        if len(names) <= MAX_PAIRWISE_COUNT:
            pairs |= {
                (first, second): lines.subtract_slopes(first, [second]) for first, second in combinations(names, 2)
            }
        else:
            rest = ", ".join(filter(None, [REST_NAME, shared]))
            pairs |= {
                (name, rest): lines.subtract_slopes(name, [other for other in names if other != name]) for name in names
            }
    return {names: row for names, row in pairs.items() if row.any()}
