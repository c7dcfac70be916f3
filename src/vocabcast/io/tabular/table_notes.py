"""The note on how a table was read, and the check that the text fields cover the records of the whole input."""

from collections.abc import Hashable, Iterable, Sequence
from copy import copy
from typing import Any, Self

from vocabcast._utils.formatting import format_list, join_with_and
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import MAX_OMITTED_SHARE, Omissions, ReadNote
from vocabcast.exceptions import make_ambiguity_error, require_choice
from vocabcast.io.record_text import TextCoverage
from vocabcast.io.tabular.field_sizes import find_rival_fields
from vocabcast.notes import Message, Note, Option

MAX_ALTERNATIVE_COUNT = 6


class TableNote(ReadNote):
    """A `ReadNote` whose parameter `columns` has the role and the name of each column.

    The notes of shards that have their text in the same columns are merged, whatever other columns each has.
    """

    coverage: TextCoverage | None = None
    """For named fields, which a record may lack, the counts at the end of the input."""
    field_paths: tuple[str, ...] = ()
    """The nested paths that hold strings, which an error can suggest."""

    @property
    def merge_key(self) -> Hashable:
        """The code, the template, and the parameters other than `columns`."""
        return (self.code, self.template, *(value for name, value in self.params.items() if name != "columns"))

    @classmethod
    def merge_group(cls, notes: Sequence[Any]) -> Note | None:
        """Return the merged note, whose `columns` are those of all `notes`."""
        first = copy(notes[0])
        columns = dict.fromkeys(column for note in notes for column in note.params["columns"])
        first.params = first.params | {"columns": tuple(columns)}
        return super().merge_group([first, *notes[1:]])

    def make_addendum(self, omissions: Omissions) -> Self:
        """Return a note with only `omissions`, which merges with this one. It is logged at the end of a stream."""
        addendum = copy(self)
        addendum.omissions = {kind: count for kind, count in omissions.items() if count}
        return addendum

    def make_coverage_note(self, coverage: TextCoverage) -> Self:
        """Return the addendum that reports the records without text."""
        names = " or ".join(map(repr, coverage.fields))
        omissions = {("record", f"without {names}"): coverage.missing_count}
        omissions["null value", f"in {names}"] = coverage.null_count
        omissions["list item", f"without {names}"] = coverage.unread_item_count
        addendum = self.make_addendum(omissions)
        if coverage.unread_fields:
            option = Option("text_column", [*coverage.fields, *sorted(coverage.unread_fields)])
            addendum = addendum.extend(advice=[t"Other list items have text. To count it too, use {option}."])
        addendum.coverage = coverage
        return addendum


def require_text_coverage(name: str, log: Iterable[Note], options: ReadOptions) -> None:
    """Raise `InputError` unless the text fields suit all the records of the input `name`, whose notes are `log`.

    Each field that `options` name must occur. Inferred fields must have text in all but `MAX_OMITTED_SHARE` of them.
    """
    notes = [note for note in log if isinstance(note, TableNote) and note.coverage]
    coverages = [note.coverage for note in notes if note.coverage]
    fields = list(dict.fromkeys(path for coverage in coverages for path in coverage.fields))
    if options.text_columns:
        found = {path for coverage in coverages for path in coverage.found_fields}
        for path in (path for path in fields if path not in found):
            columns = (column for note in notes for _, column in note.params["columns"] if column not in fields)
            nested = (path for note in notes for path in note.field_paths)
            require_choice(t"column in {name}:", path, dict.fromkeys([*sorted(found), *columns, *nested]))
    elif coverages and not (options.type_column or options.count_column):
        _require_inferred_fields(name, sorted(fields), coverages)


def _require_inferred_fields(name: str, fields: list[str], coverages: Sequence[TextCoverage]) -> None:
    """Raise an ambiguity error if too many records lack the inferred `fields`, or have other text fields.

    A single record with no text in any field is only reported, however few records there are.
    """
    record_count = sum(coverage.record_count for coverage in coverages)
    omitted_count = sum(coverage.missing_count + coverage.null_count for coverage in coverages)
    competing = {path for coverage in coverages for path in coverage.competing_fields}
    competing |= find_rival_fields(coverages) - {*fields}
    alternatives = {path for coverage in coverages for path in coverage.alternative_fields} - {*competing, *fields}
    max_omitted_count = max(MAX_OMITTED_SHARE * record_count, 0 if alternatives else 1)
    if omitted_count <= max_omitted_count and not competing:
        return
    names = format_list(map(repr, fields))
    problem = t"{omitted_count:,} of {record_count:,} records of {name} have no text in {names}."
    if competing:
        competing_names = format_list(map(repr, sorted(competing)))
        problem = t"The records of {name} have text in {names}, and some in {competing_names}."
    others = [path for path in [*sorted(competing), *sorted(alternatives)] if path not in fields]
    others = others[:MAX_ALTERNATIVE_COUNT]
    selections = [[*fields, path] for path in others] + ([[*fields, *others]] if others[1:] else [])
    selections += [fields, *([path] for path in others if path in competing)]
    raise make_ambiguity_error(
        "records_without_text", problem, map(make_text_reading, selections), omitted_count=omitted_count
    )


def make_text_reading(paths: Sequence[str]) -> tuple[Message, dict[str, Any]]:
    """Return the description and the keywords of the reading in which `paths` hold the text."""
    if len(paths) == 1:
        return f"the text is only in {paths[0]!r}", {"text_column": paths[0]}
    return f"the text is in {join_with_and(map(repr, paths))}", {"text_column": list(paths)}
