"""The periods of a trend under the test of types3, which compares each with a mixture of all periods or groups."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import chain

import numpy as np

from vocabcast._utils.arrays import Ints
from vocabcast.analysis.trend.cells import PeriodCell
from vocabcast.analysis.trend.request import TrendFindings, TrendRequest
from vocabcast.analysis.trend.result import Period
from vocabcast.core.estimate import Estimate
from vocabcast.core.origin import Record
from vocabcast.stats.accumulation import Accumulation
from vocabcast.stats.contrasts import ContrastResult
from vocabcast.stats.excerpts import expand_ranges
from vocabcast.stats.p_values import adjust_p_values
from vocabcast.stats.significance import Contrast, DesignKind, DesignSummary, MethodKind, SignificanceMethod
from vocabcast.stats.threads import map_on_threads
from vocabcast.stats.types3 import run_mixture_tests


def run_types3_tests(request: TrendRequest) -> TrendFindings:
    """Return each cell's value at the common size, with its tests against all times and against all groups."""
    cells, timeline, level = request.cells, request.timeline, request.level

    def estimate_value(cell: PeriodCell, rng: np.random.Generator) -> Estimate[float]:
        """Return the measure of `cell` at the common size, with its confidence interval."""
        (documents,) = _select_units(request, cell.variant, [cell.documents])
        return Estimate(*np.ravel(series[cell.variant].estimate_mean(documents, [request.size], level, rng)).tolist())

    series = {variant: _split_series(request, variant) for variant in request.series}
    values = list(map_on_threads(estimate_value, cells, request.rng.spawn(len(cells))))
    by_time = _run_families(request, series, [cell.group for cell in cells], timeline.groups)
    spans, all_documents = [cell.span for cell in cells], np.arange(len(timeline.times))
    populations = {span: timeline.select_period(all_documents, span) for span in set(spans)}
    by_group = _run_families(request, series, spans, populations if Contrast.GROUP in request.contrasts else {})
    periods = []
    for cell, value, time_test, group_test in zip(cells, values, by_time, by_group, strict=True):
        period = Period(cell.name, *cell.span, *value, len(cell.documents), cell.size, cell.variant)
        periods.append(period._replace(unadjusted=value.estimate).add_tests(time_test, group_test, level))
    design = DesignSummary(DesignKind.TOKENS if request.has_independent_tokens else DesignKind.DOCUMENTS)
    min_p = min(2 * sum(not math.isnan(period.p) for period in periods) / (1 + request.permutations), 1)
    method = SignificanceMethod(MethodKind.TYPES3, request.contrasts, request.size, request.size_unit)
    return TrendFindings(
        tuple(periods), replace(method, permutations=request.permutations, designs=(design,), min_p=min_p)
    )


def _split_series(request: TrendRequest, variant: str) -> Accumulation:
    """Return the series of `variant`, with each token as a document of its own if the tokens are independent."""
    series = request.series[variant].accumulation
    if not request.has_independent_tokens:
        return series
    boundaries, metadata = np.arange(series.sample.n_tokens + 1), (Record(),) * series.sample.n_tokens
    return replace(series, sample=replace(series.sample, boundaries=boundaries, metadata=metadata, running=None))


def _select_units(request: TrendRequest, variant: str, document_sets: Sequence[Ints]) -> list[Ints]:
    """Return each of `document_sets` as indices of the documents of `_split_series`."""
    if not request.has_independent_tokens:
        return list(document_sets)
    boundaries = request.series[variant].accumulation.sample.boundaries
    return [expand_ranges(boundaries[documents], np.diff(boundaries)[documents]) for documents in document_sets]


def _run_families[Key](
    request: TrendRequest, series: Mapping[str, Accumulation], keys: Sequence[Key], populations: Mapping[Key, Ints]
) -> list[ContrastResult]:
    """Return each cell's test against the population that its item of `keys` names.

    The cells of one population share its permutations, so complementary variants get one result.
    """
    families, results = defaultdict(list), dict.fromkeys(range(len(keys)), (math.nan, math.nan))
    for index, (cell, key) in enumerate(zip(request.cells, keys, strict=True)):
        if key in populations:
            families[cell.variant, key].append(index)
    seeds = {key: int(request.rng.integers(2**63)) for key in dict.fromkeys(keys)}

    def run_family(variant: str, key: Key) -> list[tuple[float, float]]:
        """Return the results for the cells of `variant` in the population `key`."""
        document_sets = [populations[key], *(request.cells[index].documents for index in families[variant, key])]
        population, *subsets = _select_units(request, variant, document_sets)
        return run_mixture_tests(
            series[variant], subsets, population, request.permutations, np.random.default_rng(seeds[key])
        )

    family_results = map_on_threads(lambda family: run_family(*family), families)
    results.update(zip(chain(*families.values()), chain(*family_results), strict=True))
    adjusted = adjust_p_values([p for p, _ in results.values()])
    pairs = zip(results.values(), adjusted, strict=True)
    return [ContrastResult(difference, p=p, p_adjusted=p_adjusted) for (p, difference), p_adjusted in pairs]
