"""The sections of a report that contribute to its summary: growth, planning, groups and trends."""

import math
from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING

from vocabcast._utils.formatting import join_with_and
from vocabcast.analysis.report.metadata_columns import choose_period, find_grouping_columns, find_time_column
from vocabcast.analysis.report.page import ReportRequest, Section, render_image
from vocabcast.core.data import Data
from vocabcast.core.groups import make_ungrouped_note, split_into_groups
from vocabcast.exceptions import InputError
from vocabcast.forecasting.planning import Plan, plan
from vocabcast.io.sources.file_names import shorten_paths
from vocabcast.notes import Option
from vocabcast.results import Row
from vocabcast.results.observed import format_counts_sentence

if TYPE_CHECKING:
    from vocabcast.analysis.compare.result import Comparison
    from vocabcast.analysis.trend.result import Trend

COVERAGE_TARGETS = (0.95, 0.98)
WORD_TERMS = "Each word of a text is a token, each distinct word is a type, and a type that occurs once is a hapax."
SPECIES_TERMS = (
    "On this page a token is an individual, a type is a species, and a hapax is a species that was seen once."
)
GROWTH_EXPLANATION = (
    "The curves show the types so far, and how many to expect in a larger sample. "
    "The band should hold the truth {:g} times in 100."
)
PLAN_EXPLANATION = (
    "A lexicon made from this text lacks some words of the next. More text makes that gap smaller, ever more slowly."
)
GROUPS_EXPLANATION = (
    "A longer text always has more types, so the groups are compared at one size. A small p, below 0.05, says that "
    "chance would seldom give such a difference."
)
TREND_EXPLANATION = (
    "The types in each period, at one size. The slope is their steady rise or fall. "
    "A period whose adjusted p is below 0.05 is marked higher or lower."
)


def build_summary_sections(
    request: ReportRequest, by: str | Sequence[str] | None, time: str | None, period: float | None
) -> Iterator[Section]:
    """Yield the sections on growth and planning, a comparison of the texts, and each text's groups and trend."""
    yield _build_growth_section(request)
    yield from _build_plan_sections(request)
    has_several_texts, has_unit = len(request.texts) > 1, request.unit is not None
    if has_several_texts:
        section = Section("The texts side by side", GROUPS_EXPLANATION)
        add_comparison = partial(_add_comparison, request, request.texts)
        yield section.add_content(add_comparison, is_required=request.measure != "types" or has_unit)
    for name, data in request.texts.items():
        time_column = time or find_time_column(data)
        title_suffix = f" in {name}" if has_several_texts else ""
        if period is not None and time_column is None:
            raise InputError("option_not_applicable", t"{Option('period')} does not apply without {Option('time')}.")
        groupings = [by] if by else [name for name in find_grouping_columns(data, time_column) if name != request.unit]
        if has_unit and not (has_several_texts or groupings or time_column):
            message = t"{Option('unit')} does not apply without {Option('by')} or {Option('time')}."
            raise InputError("option_not_applicable", message)
        for grouping in groupings:
            columns = [grouping] if isinstance(grouping, str) else list(grouping)
            yield _build_groups_section(request, data, columns, title_suffix, is_required=bool(by) or has_unit)
        if time_column:
            section = Section(f"Change over time{title_suffix}", TREND_EXPLANATION)
            add_trend = partial(_add_trend, request, data, time_column, period)
            yield section.add_content(add_trend, is_required=bool(time) or has_unit)


def _build_growth_section(request: ReportRequest) -> Section:
    """Return the section with the forecasts of all the texts, in one plot."""
    results = request.forecasts
    is_ecology = all(result.data.origin.properties.is_species for result in results)
    parts: list[object] = [[render_image(*(partial(result.plot, hapaxes=len(results) == 1) for result in results))]]
    for result in results:
        if len(results) > 1:
            parts.append(f"{result.data.origin.name}:")
        parts += result.build_sections()[1:]  # the first gives the counts, which are in the summary
    return Section(
        "How the vocabulary grows",
        f"{SPECIES_TERMS if is_ecology else WORD_TERMS} {GROWTH_EXPLANATION.format(100 * request.level)}",
        parts,
        [f"{format_counts_sentence(result.data, result.units)} {result.format_answer()}" for result in results],
        [note for result in results for note in result.note_records],
        [sentence for result in results for sentence in result.describe_procedure()],
    )


def _build_plan_sections(request: ReportRequest) -> Iterator[Section]:
    """Yield the section on the coverage that more text would give, if any text has a spectrum of words."""
    results = [
        plan(data, coverage=COVERAGE_TARGETS, lexicon=data.n_types, level=request.level, sampling=request.sampling)
        for data in request.texts.values()
        if data.has_spectrum and not data.origin.properties.is_species
    ]
    if not results:
        return
    section = Section("What more text would bring", PLAN_EXPLANATION, procedure=results[0].describe_procedure())
    if len(request.texts) > 1:
        yield section._replace(parts=[list(map(_build_plan_row, results))])
    else:
        parts = [[render_image(results[0].plot)], *results[0].build_sections()[1:]]
        yield section._replace(parts=parts, answers=[results[0].answers[-1].note_records[0]])


def _build_plan_row(result: Plan) -> Row:
    """Return one text's row in the table of plans."""
    *coverages, lexicon = result.answers
    row: Row = {"text": result.data.origin.name, "its words miss, of further text": f"{lexicon.estimate:.1%}"}
    for answer in coverages:
        token_count = "out of reach" if math.isinf(answer.estimate) else float(f"{answer.estimate:.3g}")
        row[f"tokens to know {answer.target:.0%}"] = token_count if answer.more else "reached"
    return row


def _build_groups_section(
    request: ReportRequest, data: Data, columns: list[str], title_suffix: str, *, is_required: bool
) -> Section:
    """Return the section that compares the groups into which the metadata `columns` divide `data`."""
    section = Section(f"Groups by {join_with_and(columns)}{title_suffix}", GROUPS_EXPLANATION)
    return section.add_content(partial(_add_groups, request, data, columns), is_required=is_required)


def _add_groups(request: ReportRequest, data: Data, columns: list[str], section: Section) -> Section:
    """Return `section` with the comparison of the groups of `data` by `columns`."""
    all_groups = split_into_groups(data, columns)
    groups = {name: group for name, group in all_groups.items() if not group.origin.properties.is_ungrouped}
    ungrouped_count = sum(group.n_documents for name, group in all_groups.items() if name not in groups)
    if {*columns} & {"folder", "file", "document"}:
        groups = dict(zip(shorten_paths(list(groups)), groups.values(), strict=True))
    section = _add_comparison(request, groups, section)
    if ungrouped_count:
        section = section._replace(notes=[*section.notes, make_ungrouped_note(ungrouped_count, columns)])
    if section.procedure:
        sentence = f"The documents were grouped by {join_with_and(columns)}."
        section = section._replace(procedure=[sentence, *section.procedure])
    return section


def _add_comparison(request: ReportRequest, groups: Mapping[str, Data], section: Section) -> Section:
    """Return `section` with the comparison of `groups`."""
    from vocabcast.analysis.compare.comparison import compare  # loads Numba

    sampling = request.sampling if request.sampling == "random" else None
    result = compare(groups, unit=request.unit, measure=request.measure, sampling=sampling, rng=request.rng)
    return _add_test_result(result, section)


def _add_trend(request: ReportRequest, data: Data, time: str, period: float | None, section: Section) -> Section:
    """Return `section` with the trend of `data` over the metadata column `time`."""
    from vocabcast.analysis.trend.computation import trend  # loads Numba

    if not data.has_tokens:
        raise InputError("trend_needs_documents", t"A trend needs documents, but {data.origin.name} has only counts.")
    result = trend(data, time=time, period=period or choose_period(data, time), unit=request.unit, rng=request.rng)
    return _add_test_result(result, section)


def _add_test_result(result: Comparison | Trend, section: Section) -> Section:
    """Return `section` with the plot, tables, answer, notes and procedure of `result`."""
    parts = [[render_image(result.plot)], *result.build_sections()]
    answers, procedure = [result.format_answer()], result.describe_procedure()
    return section._replace(parts=parts, answers=answers, notes=result.note_records, procedure=procedure)
