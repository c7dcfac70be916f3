"""Read a table that is stored as batches of Arrow columns, and decode only the columns that are needed."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, suppress
from itertools import islice
from typing import Any, NamedTuple

from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger
from vocabcast.io.record_text import MASK_FIELD, BinaryValue
from vocabcast.io.sources import Source
from vocabcast.io.tabular.column_roles import is_known_name
from vocabcast.io.tabular.field_sizes import collect_filled_names, has_prose
from vocabcast.io.tabular.frames import BATCH_ROW_COUNT, require_distinct_names
from vocabcast.io.tabular.record_layout import SAMPLE_ROW_COUNT, Record
from vocabcast.io.tabular.records import (
    detect_readable_layout,
    get_text_kind,
    is_text_field_provisional,
    list_text_fields,
    read_count_columns,
    read_records,
    read_text_records,
)
from vocabcast.text.chunks import Content, TextChunk, TextStream


class ColumnarTable(NamedTuple):
    """An open table with an Arrow `schema`."""

    schema: Any
    iter_batches: Callable[[list[str], int], Iterable[Any]]
    """Yields record batches of the named columns, from the first row. The integer is the preferred number of rows."""
    first_row_number: int = 1


def read_table(
    name: str, opener: AbstractContextManager[ColumnarTable], options: ReadOptions, log: NoteLogger, format_label: str
) -> Content:
    """Return the text or the counts in the table that `opener` opens. It stays open until its text is consumed."""
    with ExitStack() as stack:
        content = _read_open_table(Source.from_name(name), stack.enter_context(opener), options, log, format_label)
        if isinstance(content, TextStream):
            return content._replace(chunks=_close_after_chunks(stack.pop_all(), content.chunks))
        return content


def _close_after_chunks(stack: ExitStack[Any], chunks: Iterable[TextChunk]) -> Iterator[TextChunk]:
    """Yield `chunks`, and then close `stack`, which also translates the errors of reading them."""
    with stack:
        yield from chunks


def _read_open_table(
    source: Source, table: ColumnarTable, options: ReadOptions, log: NoteLogger, format_label: str
) -> Content:
    """Return the text or the counts in `table`."""
    names, start = table.schema.names, table.first_row_number
    require_distinct_names(source.name, names)
    if options.format == "matrix":
        return read_records(source, enumerate(iter_rows(table, names), start), options, log, format_label)
    head = iter_rows(table, _select_sample_columns(table.schema, options), row_count=SAMPLE_ROW_COUNT)
    sample = [dict.fromkeys(names) | row for row in islice(head, SAMPLE_ROW_COUNT)]
    layout = detect_readable_layout(
        source, format_label, sample, lambda: enumerate(iter_rows(table, names), start), options
    )
    if (kind := get_text_kind(layout)) is None:
        columns = _read_columns(table)
        return read_count_columns(source, range(start, start + len(columns[names[0]])), columns, layout, options, log)
    fields = list_text_fields(source.name, layout, options)
    if not options.keep_tokens:  # a tally has no metadata
        is_provisional = is_text_field_provisional(layout, sample, options)
        rivals = _list_possible_rivals(table.schema, sample, fields) if is_provisional else []
        names = _select_path_columns(names, [*fields, MASK_FIELD] if kind == "ids" else [*fields, *rivals])
    undecoded_column = fields[0] if kind == "prose" and len(fields) == 1 else None
    records = enumerate(iter_rows(table, names, undecoded_column), start)
    return read_text_records(source, records, layout, sample, options, log)


def _read_columns(table: ColumnarTable) -> dict[str, list[Any]]:
    """Return all the values of each column of `table`."""
    columns: dict[str, list[Any]] = {name: [] for name in table.schema.names}
    for batch in table.iter_batches(list(columns), BATCH_ROW_COUNT):
        for name, values in columns.items():
            values += _convert_column(batch.column(name), as_bytes=False)
    return columns


def _list_possible_rivals(schema: Any, sample: list[Record], fields: list[str]) -> list[str]:
    """Return the columns that may hold more prose than `sample` shows: strings, and nested ones that it lacks.

    If `fields` is the conventional `text`, they are the columns that have prose in `sample`, or nothing.
    Parquet's stored sizes cannot rule any out, because they are those after dictionary encoding.
    """
    from pyarrow import types

    filled_names = collect_filled_names(sample)
    textual = [column for column in schema if "string" in str(column.type) and "binary" not in str(column.type)]
    if fields == ["text"]:
        names = [column.name for column in textual if column.name != "text"]
        return [name for name in names if not any(row[name] for row in sample) or has_prose(name, sample)]
    return [column.name for column in textual if not (types.is_nested(column.type) and column.name in filled_names)]


def _select_path_columns(names: list[str], paths: Iterable[str]) -> list[str]:
    """Return the `names` of the columns that hold `paths`, or the first column if none does."""
    return [name for name in names if any(f"{path}.".startswith(f"{name}.") for path in paths)] or names[:1]


def _select_sample_columns(schema: Any, options: ReadOptions) -> list[str]:
    """Return the columns whose cells can affect the layout. The others may be large, or remote."""
    from pyarrow import types

    names: list[str] = schema.names
    if paths := options.text_columns:
        is_resolved = all(any(f"{path}.".startswith(f"{name}.") for name in names) for path in paths)
        return _select_path_columns(names, paths) if is_resolved else names
    is_count_table = options.type_column or options.count_column or options.format in ("frequencies", "spectrum")
    if is_count_table or "text" not in names or "string" not in str(schema.field("text").type).partition("<")[0]:
        return names
    bulky = {column.name for column in schema if types.is_nested(column.type) and "string" not in str(column.type)}
    bulky |= {column.name for column in schema if "binary" in str(column.type)}
    return [name for name in names if name not in bulky or is_known_name(name)]


def iter_rows(
    table: ColumnarTable, names: list[str], undecoded_column: str | None = None, row_count: int = BATCH_ROW_COUNT
) -> Iterator[Record]:
    """Yield the columns `names` of each row, converting `row_count` at a time. `undecoded_column` stays UTF-8."""
    for batch in table.iter_batches(names, row_count):
        for start in range(0, len(batch), row_count):
            rows = batch.slice(start, row_count)
            columns = [_convert_column(rows.column(name), name == undecoded_column) for name in names]
            yield from (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))


def _convert_column(column: Any, as_bytes: bool) -> Any:
    """Return the Arrow `column` as a list, with its text as `str`, or as `bytes` if `as_bytes`."""
    from pyarrow import types

    if types.is_dictionary(column.type):
        column = column.cast(column.type.value_type) if "view" not in str(column.type) else column
    type_name = str(column.type).partition("<")[0]
    if "binary" in type_name:  # some writers store text as binary
        try:
            column, type_name = column.cast("large_binary").cast("large_string"), "string"
        except ValueError:
            return list(map(_decode_value, column.to_pylist()))
    if as_bytes and "string" in type_name:
        column = column.cast("large_binary")
    return column.to_pylist(maps_as_pydicts="strict") if "map<" in str(column.type) else column.to_pylist()


def _decode_value(value: bytes | None) -> str | BinaryValue | None:
    """Return `value` as a string if it is UTF-8."""
    if value is None:
        return None
    with suppress(UnicodeDecodeError):
        return value.decode()
    return BinaryValue(value)
