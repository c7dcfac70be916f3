"""The documents of a trend by time and group, and its cells: one for each group, variant and period."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from itertools import product
from typing import NamedTuple

import numpy as np

from vocabcast._utils.arrays import Floats, Ints
from vocabcast._utils.formatting import format_count, format_list
from vocabcast.analysis.trend.periods import PeriodGrid, Span, parse_times
from vocabcast.analysis.trend.series import Series
from vocabcast.core.data import Sample
from vocabcast.core.groups import DocumentGroup, find_groups, make_ungrouped_note, reject_hit_columns
from vocabcast.core.questions import Keywords, combine_questions, override_options
from vocabcast.core.sizes import Size
from vocabcast.exceptions import InputError
from vocabcast.notes import Note
from vocabcast.stats.common_size import choose_period_size


class Timeline(NamedTuple):
    """The time of each document, and the documents of each group."""

    times: Floats
    groups: dict[str, Ints]
    """The indices of each group's documents that have a time. Without grouping there is one, whose name is empty."""
    notes: list[Note]

    def select_period(self, documents: Ints, span: Span) -> Ints:
        """Return those of `documents` whose time is in `span`."""
        return documents[(span[0] <= self.times[documents]) & (self.times[documents] < span[1])]


class PeriodCell(NamedTuple):
    """The `documents` of one group in one period, and their `size` for one variant."""

    group: str
    variant: str
    span: Span
    documents: Ints
    size: int

    @property
    def name(self) -> str:
        """The name of the series that the cell belongs to."""
        return ", ".join(filter(None, [self.group, self.variant])) or "all"


def build_timeline(sample: Sample, time: str, by: str | Sequence[str], grid: PeriodGrid) -> Timeline:
    """Return the times and the groups of the documents of `sample`, with notes on those that lack either."""
    reject_hit_columns(sample, by)
    (times, invalid_values), all_groups = combine_questions(partial(_read_columns, sample, time, by, grid))
    groups, notes = {name: np.array(indices)[np.isfinite(times[indices])] for name, indices, _ in all_groups}, []
    if invalid_values:
        documents, values = format_count(int(np.isnan(times).sum()), "document"), format_list(invalid_values)
        undated = t"{documents} whose {time} is {values}."
        sentence = t"The analysis left out {undated}"
        notes.append(Note("documents_without_time", t"Left out: " + undated, methods_sentence=sentence))
    if n_ungrouped := sum(len(groups.pop(name)) for name, _, is_ungrouped in all_groups if is_ungrouped):
        notes.append(make_ungrouped_note(n_ungrouped, by))
    return Timeline(times, groups, notes)


def _read_columns(
    sample: Sample, time: str, by: str | Sequence[str], grid: PeriodGrid, overrides: Keywords
) -> tuple[tuple[Floats, list[str]], list[DocumentGroup]]:
    """Return the result of `parse_times`, and the groups. `overrides` can replace `time`, `by` and reading options."""
    options = override_options(sample.origin.options, overrides)
    parsed_times = parse_times(sample.metadata, overrides.get("time", time), options, grid)
    if not by:
        return parsed_times, [DocumentGroup("", list(range(sample.n_documents)), False)]
    return parsed_times, find_groups(sample.metadata, overrides.get("by", by), options)


def generate_cells(timeline: Timeline, series: Mapping[str, Series], spans: list[Span]) -> Iterator[PeriodCell]:
    """Yield the non-empty cells, ordered by group, variant and period."""
    for group, (variant, variant_series), span in product(timeline.groups, series.items(), spans):
        documents = timeline.select_period(timeline.groups[group], span)
        if size := variant_series.compute_size(documents):
            yield PeriodCell(group, variant, span, documents, size)


def select_cells(cells: Sequence[PeriodCell], size: Size | None, unit: str) -> tuple[list[PeriodCell], int, list[Note]]:
    """Return the `cells` that reach the common `size`, that size, and a note on the others. It counts `unit`."""
    sizes = [cell.size for cell in cells]
    common_size = choose_period_size(size, sizes or [1])
    if (largest := max(sizes, default=0)) < common_size:
        message = t"No period reaches a size of {common_size:,} {unit}: the largest has {largest:,}."
        raise InputError("no_period_reaches_size", message)
    notes = []
    if periods := [f"{cell.name} {cell.span[0]:g} ({cell.size:,})" for cell in cells if cell.size < common_size]:
        message = t"Left out, with under {common_size:,} {unit}: {format_list(periods)}."
        notes.append(Note("periods_below_size", message, periods=periods, size=common_size))
    return [cell for cell in cells if cell.size >= common_size], common_size, notes
