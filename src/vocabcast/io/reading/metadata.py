"""Read the table that the option `metadata` names."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, chain, islice
from typing import Any, NamedTuple

from vocabcast._utils.formatting import format_list
from vocabcast.core.column_values import HEADER_ADVICE
from vocabcast.core.metadata_paths import LIST_TYPES, flatten_record
from vocabcast.core.options import InMemoryTable, ReadOptions
from vocabcast.exceptions import InputError
from vocabcast.io.formats import arrow, json_lines, parquet
from vocabcast.io.formats.json_records import detect_json_lines, parse_json
from vocabcast.io.formats.registry import get_format_by_suffix
from vocabcast.io.sources import Source
from vocabcast.io.sources.discovery import find_single_file
from vocabcast.io.sources.limits import limit_chunks
from vocabcast.io.tabular.delimited_rows import Rows, fit_row_width, parse_delimited, skip_title_rows
from vocabcast.io.tabular.frames import is_frame, iter_frame_records
from vocabcast.io.tabular.records import format_cell
from vocabcast.notes import Option

MAX_HEADER_ROW_COUNT = 10
"""How many rows are searched for the name of a column that the header lacks."""

type Row = dict[str, Any]
"""Each cell is text, or a list."""


class MetadataTable(NamedTuple):
    """A table about documents. A nested field is a column that is named by its dotted path."""

    name: str
    rows: list[Row]
    columns: list[str]

    def rename_columns(self, names: dict[str, str]) -> MetadataTable:
        """Return the table with each column that is a key of `names` renamed."""
        if not names:
            return self
        rows = [{names.get(column, column): cell for column, cell in row.items()} for row in self.rows]
        return MetadataTable(self.name, rows, [names.get(column, column) for column in self.columns])

    def fill_empty_cells(self) -> MetadataTable:
        """Return the table with each empty cell replaced by the nearest value above it."""
        rows = accumulate(self.rows, lambda above, row: above | {name: cell for name, cell in row.items() if cell})
        return self._replace(rows=list(rows))

    def reject_misplaced_header(self, column: str) -> None:
        """Raise `InputError` if the unknown `column` is a cell of one of the first rows, and of no other row."""
        indices = [index for index, row in enumerate(self.rows) if column in row.values()]
        if len(indices) == 1 and indices[0] < min(MAX_HEADER_ROW_COUNT, len(self.rows) - 1):
            names = format_list(map(repr, self.columns))
            problem = t"In {self.name}, {column!r} is below the row that was read as the header ({names})."
            raise InputError("misplaced_metadata_header", t"{problem} {HEADER_ADVICE}", column=column) from None


def read_metadata(table: str | InMemoryTable, encoding: str, archive_encoding: str | None = None) -> MetadataTable:
    """Return the metadata in `table`: the path of a file, or a data frame or list of records.

    Columns that share a name, but not their values, are numbered from the left: `level#1` and `level#2`.
    """
    if isinstance(table, InMemoryTable):
        name, records = "the metadata", _iter_frame_rows(table.table) if is_frame(table.table) else table.table
    else:
        source = find_single_file(table, archive_encoding)
        name, records = source.name, _read_records(source, encoding)
    try:
        rows = [
            {str(key).strip(): _format_field(value) for key, value in flatten_record(record).items()}
            for record in records
        ]
    except (AttributeError, TypeError) as error:
        message = t"{Option('metadata')} must be a table: a file, a data frame, or a list of records."
        raise InputError("invalid_metadata", message) from error
    if not rows:
        raise InputError("empty_table", t"There are no rows in {name}.")
    return MetadataTable(name, rows, list(dict.fromkeys(column for row in rows for column in row)))


def _format_field(value: Any) -> Any:
    """Return a list as a `list`, and any other `value` as the text of a cell."""
    return list(value) if isinstance(value, LIST_TYPES) else format_cell(value).strip()


def _read_records(source: Source, encoding: str) -> Any:
    """Return an iterable of the records in `source`, in the format that its suffix names. The default is CSV."""
    match get_format_by_suffix(source.name).name:
        case "parquet":
            return parquet.iter_records(source)
        case "arrow":
            return arrow.iter_records(source)
        case "jsonl":
            return (record for _, record in json_lines.iter_records(source, encoding))
        case "json":
            has_lines, chunks = detect_json_lines(source, encoding)
            if has_lines:
                return (record for _, record in json_lines.iter_records(source, encoding))
            return parse_json(source, b"".join(limit_chunks(source, chunks)), 1)
        case "spreadsheet":
            from vocabcast.io.formats.spreadsheet import read_sheet  # it imports the slow `zipfile` and `tarfile`

            return _convert_rows(source, read_sheet(source)[1])
    chunks = limit_chunks(source, source.iter_chunks(encoding))
    return _convert_rows(source, parse_delimited(source, chunks, ReadOptions()))


def _convert_rows(source: Source, rows: Rows) -> list[Row]:
    """Return each of `rows` below the titles and the header as a record."""
    rows = skip_title_rows(rows)
    names = [name.strip() or f"column {number}" for number, name in enumerate(next(rows, (0, []))[1], 1)]
    head = list(islice(rows, 2))
    if len(head) == 2 and all(any(map(str.strip, row[len(names) :])) for _, row in head):
        problem = t"The header of {source.name} has {len(names)} fields, but the next row has {len(head[0][1])}."
        raise InputError("misplaced_metadata_header", t"{problem} {HEADER_ADVICE}")
    rows = chain(head, rows)
    return _build_records(names, [fit_row_width(source, line, row, len(names)) for line, row in rows])


def _iter_frame_rows(frame: Any) -> Iterator[Row]:
    """Yield the records of `frame`. A pandas frame can have several columns of one name."""
    if not (hasattr(frame, "set_axis") and frame.columns.has_duplicates):
        return iter_frame_records(frame)
    records = list(iter_frame_records(frame.set_axis([f"#{index}" for index in range(frame.shape[1])], axis=1)))
    index_names = [name for name in next(iter(records), {}) if not name.startswith("#")]
    return iter(_build_records([*index_names, *map(str, frame.columns)], [list(row.values()) for row in records]))


def _build_records(names: Sequence[str], rows: Sequence[Sequence[Any]]) -> list[Row]:
    """Return `rows` as records. Columns with one of `names` in common are numbered, unless they are equal."""
    indices, unique_names = defaultdict(list), list(names)
    for index, name in enumerate(names):
        indices[name].append(index)
    for name, (first, *others) in indices.items():
        if others and any(_format_field(row[first]) != _format_field(row[other]) for other in others for row in rows):
            for number, index in enumerate([first, *others], 1):
                unique_names[index] = f"{name}#{number}"
    return [dict(zip(unique_names, row, strict=True)) for row in rows]
