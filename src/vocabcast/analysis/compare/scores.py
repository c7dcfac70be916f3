"""Compare the groups' mean scores, where each document has a score."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from vocabcast._utils.arrays import Floats
from vocabcast._utils.formatting import format_count, format_list
from vocabcast.analysis.compare.documents import GroupedDocuments, group_documents
from vocabcast.analysis.compare.request import ComparisonRequest, Findings
from vocabcast.analysis.compare.result import Difference, Group
from vocabcast.core.data import Sample
from vocabcast.core.sizes import Size
from vocabcast.exceptions import InputError
from vocabcast.notes import Note, Option
from vocabcast.stats.common_size import choose_common_size
from vocabcast.stats.contrasts import ContrastResult
from vocabcast.stats.engine import estimate_cells
from vocabcast.stats.means import estimate_effect_size, estimate_mean, run_paired_test, run_welch_test
from vocabcast.stats.measure_registry import MEASURES
from vocabcast.stats.measurement import Scoring, build_score_statistic, compute_value_intervals
from vocabcast.stats.score_statistic import ScoreStatistic
from vocabcast.stats.scorers import Scorer, score_documents_with_notes
from vocabcast.stats.significance import DesignKind, MethodKind


def compare_scores(request: ComparisonRequest, scorer: Scorer, size: Size | None, permutations: int | None) -> Findings:
    """Score each document at `size`, and test the differences of the groups' means.

    If the groups' documents differ in length, the test is of matched excerpts, unless `size` is `own`. Two groups get a
    t-test, unless `permutations` is given or only some units are paired.
    """
    measure, level = request.measure, request.options.level
    samples = [data for data in request.groups if data.has_tokens]
    if len(samples) < len(request.groups):
        raise InputError("scores_need_documents", t"To compare by {measure}, each group needs documents, not counts.")
    lengths = np.concatenate([np.diff(sample.boundaries) for sample in samples])
    default_size = "common" if MEASURES[measure].depends_on_length else "own"
    common_size = choose_common_size(default_size if size is None else size, lengths[lengths > 0].tolist())
    scoring = Scoring(scorer, common_size, size != "own")
    kept, group_scores, score_notes = _score_groups(request, samples, scoring)
    request, samples, scores = (
        request.select_groups(kept),
        [samples[index] for index in kept],
        np.concatenate(group_scores),
    )
    grouped = group_documents(request, samples, np.isfinite(scores))
    statistic = build_score_statistic(grouped.documents, grouped.cells, scores[grouped.indices], scoring)
    design, unit_scores = statistic.design, [statistic.scores[members] for members in statistic.design.cell_members]
    if len(design.cells) < len(samples):
        remedy = t"Set a minimum length, as with {Option('where', 'tokens>=100')}, or add {Option('size', 'own')}."
        raise InputError("too_few_scores", t"At matching lengths, a group has no score of {measure}. {remedy}")
    method = grouped.describe_method(request, design, common_size)
    kind = _choose_test(statistic, method.is_paired) if permutations is None else MethodKind.PERMUTATION
    if kind is MethodKind.PERMUTATION:
        plan = grouped.plan_permutations(request, permutations)
        estimates, observed = estimate_cells(statistic, plan, across_time=False)
        results, min_p = request.run_tests(estimates)
        means = compute_value_intervals(statistic, estimates.values[0], observed, level)
        method = replace(method, permutations=plan.permutation_count, min_p=min_p)
    else:
        run_test = run_paired_test if kind is MethodKind.PAIRED_T else run_welch_test
        difference, p = run_test(unit_scores[0], unit_scores[1], level)
        results, means = [ContrastResult(*difference, p, p)], [estimate_mean(values, level) for values in unit_scores]
    rows = [
        row._replace(value=mean.estimate, lower=mean.lower, upper=mean.upper, unadjusted=float(np.nanmean(values)))
        for row, mean, values in zip(
            _generate_rows(request, grouped, statistic, common_size), means, group_scores, strict=True
        )
    ]
    differences = tuple(_generate_differences(request, statistic, results))
    method, notes = replace(method, kind=kind), grouped.units.notes
    return Findings(tuple(rows), differences, method, tuple(samples), notes, None, tuple(unit_scores), score_notes)


def _score_groups(
    request: ComparisonRequest, samples: Sequence[Sample], scoring: Scoring
) -> tuple[list[int], list[Floats], tuple[Note, ...]]:
    """Return the indices of the groups that have two scores, their documents' scores, and notes on what has none."""
    kept, group_scores, notes, rejected = [], [], list[Note](), list[tuple[str, int, Note | None]]()
    for index, (name, sample) in enumerate(zip(request.names, samples, strict=True)):
        scores, group_notes = score_documents_with_notes(name, sample, scoring.scorer, scoring.size)
        notes += group_notes
        if (n_scored := int(np.isfinite(scores).sum())) < 2:
            rejected.append((name, n_scored, group_notes[0] if group_notes else None))
        else:
            kept.append(index)
            group_scores.append(scores)
    if len(kept) < 2:
        name, n_scored, note = rejected[0]
        scored, measure = format_count(n_scored, "document"), request.measure
        detail = note or t"Give several documents for each group. To measure single texts, use describe."
        raise InputError("too_few_scores", t"{name} has {scored} with a score of {measure}, but needs two. {detail}")
    if names := [name for name, *_ in rejected]:
        notes.append(
            Note("groups_without_scores", t"Left out, with under two scores: {format_list(names)}.", names=names)
        )
    return kept, group_scores, tuple(notes)


def _choose_test(statistic: ScoreStatistic, is_paired: bool) -> MethodKind:
    """Return the t-test that suits two groups of at least two units, all paired or none; otherwise permutations."""
    units = [statistic.design.segments.labels.units[members] for members in statistic.design.cell_members]
    if len(units) > 2 or min(map(len, units)) < 2:
        return MethodKind.PERMUTATION
    if not is_paired:
        return MethodKind.WELCH
    return MethodKind.PAIRED_T if np.array_equal(units[0], units[1]) else MethodKind.PERMUTATION


def _generate_rows(
    request: ComparisonRequest, grouped: GroupedDocuments, statistic: ScoreStatistic, size: int | None
) -> Iterator[Group]:
    """Yield the row of each group, with the totals of the text that was scored."""
    design = statistic.design
    for name, cell, members in zip(request.names, design.cells, design.cell_members, strict=True):
        scores, (n_documents, n_tokens, n_types) = statistic.scores[members], design.documents.count_totals(cell)
        row = Group(name, n_documents, n_tokens, n_types, size or n_tokens / n_documents, float(scores.mean()))
        if design.kind is DesignKind.MATCHED_EXCERPTS:
            row = row._replace(matched=row.value)
        if len(scores) > 1:
            row = row._replace(sd=float(scores.std(ddof=1)))
        yield row._replace(units=len(scores) if grouped.has_units else None)


def _generate_differences(
    request: ComparisonRequest, statistic: ScoreStatistic, results: Sequence[ContrastResult]
) -> Iterator[Difference]:
    """Yield each of `results` with the names of its groups and its effect size."""
    members, units = statistic.design.cell_members, statistic.design.segments.labels.units
    for (first, second), result in zip(request.list_pairs(), results, strict=True):
        others = np.delete(statistic.design.slots, members[first]) if second is None else members[second]
        scores, is_paired = (
            (statistic.scores[members[first]], statistic.scores[others]),
            np.array_equal(units[members[first]], units[others]),
        )
        effect, lower, upper = estimate_effect_size(
            result.estimate, *scores, request.options.level, is_paired=is_paired
        )
        names = request.get_pair_names(first, second)
        yield Difference(*names, *result, effect_size=effect, effect_lower=lower, effect_upper=upper)
