"""CSV and other delimited files, which may hold documents, tokens, counts or a matrix."""

from collections import Counter, deque
from collections.abc import Callable, Iterable
from functools import partial
from itertools import batched, chain, islice
from pathlib import Path

from vocabcast.core.data import Data
from vocabcast.core.invalid_records import InvalidRecordCollector
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote, discard_note
from vocabcast.exceptions import InputError
from vocabcast.io.chunking import OmissionCounter, Records
from vocabcast.io.sources import Source
from vocabcast.io.tabular.column_profile import profile_column, profile_columns
from vocabcast.io.tabular.column_roles import COUNT_NAMES, TYPE_NAMES, assign_roles, normalize_column_name
from vocabcast.io.tabular.csv_output import build_columns, write_csv
from vocabcast.io.tabular.delimited_rows import Rows, describe_ragged_row, parse_delimited
from vocabcast.io.tabular.layout import Layout, detect_layout, verify_roles
from vocabcast.io.tabular.matrix import read_matrix
from vocabcast.io.tabular.readings import complete_readings
from vocabcast.io.tabular.records import SAMPLE_ROW_COUNT, list_text_fields, read_count_rows, read_text_field
from vocabcast.io.tabular.table_notes import TableNote
from vocabcast.io.tabular.text_cells import check_text_cells
from vocabcast.text.chunks import Content, TextStream

MAX_TRIAL_BYTES = 1 << 20
"""Before a reading of an ambiguous table is offered, it is tried on this much of the file."""
LAYOUT_QUESTION_CODES = {"ambiguous_delimiter", "ambiguous_header", "ambiguous_column", "ambiguous_numeric_table"}


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> Content:
    """Return the text or the counts in the delimited file `source`."""
    return read_delimited(source, source.iter_chunks(options.encoding, checked=False), options, log)


def write_data(data: Data, path: Path) -> None:
    """Write the frequency list, spectrum or growth curve of `data` to the CSV or TSV file `path`."""
    columns = build_columns(data)
    write_csv(list(columns), zip(*columns.values(), strict=True), path)


def read_delimited(source: Source, chunks: Iterable[bytes], options: ReadOptions, log: NoteLogger) -> Content:
    """Return the text or the counts in the UTF-8 `chunks` of a delimited file that is already open."""
    remaining = iter(chunks)
    head = list(islice(remaining, 2))
    is_whole = sum(map(len, head)) <= MAX_TRIAL_BYTES and len(head) < 2
    sample = head if is_whole else [head[0][: head[0].rfind(b"\n", 0, MAX_TRIAL_BYTES) + 1]]

    def read_chunks(table_chunks: Iterable[bytes], table_options: ReadOptions, table_log: NoteLogger) -> Content:
        """Return the content of the table in `table_chunks`."""
        invalid = InvalidRecordCollector(source, table_options, table_log)
        rows = parse_delimited(source, table_chunks, table_options, invalid)
        return read_rows(source, rows, table_options, table_log, "a table", invalid)

    read = partial(read_chunks, chain(head, remaining), options, log)
    return complete_readings(read, partial(try_reading, partial(read_chunks, sample), is_whole), options)


def try_reading(read: Callable[[ReadOptions, NoteLogger], Content], is_whole: bool, options: ReadOptions) -> None:
    """Call `read` with `options` and consume its result, so that it raises any error.

    Unless the table that `read` sees `is_whole`, only the questions that its first rows decide are raised.
    """
    try:
        if isinstance(content := read(options, discard_note), TextStream):
            deque(content.chunks, maxlen=0)
    except InputError as error:
        if is_whole or error.code in LAYOUT_QUESTION_CODES:
            raise


def read_rows(
    source: Source,
    rows: Rows,
    options: ReadOptions,
    log: NoteLogger,
    format_label: str,
    invalid: InvalidRecordCollector,
) -> Content:
    """Return the text or the counts in `rows`, which include any titles and header. `invalid` takes ragged rows."""
    if options.format == "matrix":
        sample = read_matrix(source, rows, options, log)
        invalid.log_note()
        return sample
    if not (head := list(islice(rows, SAMPLE_ROW_COUNT))):
        raise InputError("empty_table", t"{source.name} is empty.")
    layout = detect_layout(source.name, format_label, [row for _, row in head], options)
    head = head[layout.title_row_count + (1 if layout.header else 0) :]
    column_names = layout.header or [""] * len(layout.names)
    columns = profile_columns(column_names, [row for _, row in head if row != layout.header])
    layout = layout._replace(roles=assign_roles(source.name, columns, options))
    table_notes: list[TableNote] = []
    omissions = OmissionCounter()

    def log_with_omissions(note: ReadNote) -> None:
        """Log `note`. If it is the table's note, add the rows that were dropped so far."""
        if isinstance(note, TableNote):
            table_notes.append(note := note.extend(omissions))
            omissions.clear()
        log(note)

    def log_late_omissions() -> None:
        """Log the rows that were dropped after the table's note, which precedes a stream of text."""
        if table_notes and omissions:
            log(table_notes[0].make_addendum(omissions))
        invalid.log_note()

    body = _normalize_rows(chain(head, rows), layout, invalid, omissions, log_late_omissions)

    if layout.has_counts:  # all rows are held in memory, so all decide the roles
        if not _are_roles_declared(layout, options):
            # One flat list spares the garbage collector a container for each row.
            lines, cells, width = list[int](), list[str](), len(layout.names)
            for line, row in body:
                lines.append(line)
                cells += row
            if len(lines) > len(head):
                columns = [profile_column(index, name, cells[index::width]) for index, name in enumerate(column_names)]
                layout = layout._replace(roles=assign_roles(source.name, columns, options))
            body = zip(lines, map(list, batched(cells, width, strict=True)), strict=True)
        if layout.has_counts:
            return read_count_rows(source, body, layout, options, log_with_omissions)
    names = layout.names
    if duplicates := [name for name, count in Counter(names).items() if count > 1]:
        raise InputError("duplicate_column", t"{source.name} has two columns called {duplicates[0]!r}. Rename one.")
    if "token" in layout.roles:
        body = _count_blank_tokens(body, layout.roles["token"].position, omissions)
    body = verify_roles(source.name, layout, body, options)
    records: Records = ((line, dict(zip(names, row, strict=True))) for line, row in body)
    if "text" in layout.roles:
        records = check_text_cells(source.name, records, list_text_fields(source.name, layout, options), options, log)
    return read_text_field(source, records, layout, options, log_with_omissions)


def _count_blank_tokens(rows: Rows, position: int, omissions: OmissionCounter) -> Rows:
    """Yield `rows`, and count in `omissions` those whose token, at `position`, is blank."""
    for line, row in rows:
        if not row[position].strip():
            omissions["row", "without a type"] += 1
        yield line, row


def _are_roles_declared(layout: Layout, options: ReadOptions) -> bool:
    """Return whether `options`, or the conventional names of a list's only two columns, fix the roles in `layout`."""
    if options.type_column and options.count_column:
        return True
    if len(layout.names) != 2 or layout.roles.keys() != {"f", "type"}:
        return False
    count_name, type_name = (normalize_column_name(layout.roles[role].name) for role in ("f", "type"))
    return count_name in COUNT_NAMES - {"n"} and type_name in TYPE_NAMES


def _normalize_rows(
    rows: Rows, layout: Layout, invalid: InvalidRecordCollector, omissions: OmissionCounter, on_end: Callable[[], None]
) -> Rows:
    """Yield `rows` at the width of `layout`, without repeats of the header, which concatenated files have."""
    width = len(layout.names)
    name_count = sum(bool(name.strip()) for name in layout.header)
    # In a table of documents, a short row means that an unquoted text has a line break.
    min_width = name_count if "text" in layout.roles else 0
    if "token" in layout.roles:
        min_width = layout.roles["token"].position + 1
    header = layout.header if name_count > 1 else None  # in a single column, the name may also be a token
    for line, row in rows:
        if len(row) != width:
            if len(row) < min_width or any(map(str.strip, row[width:])):
                invalid.add("ragged_row", line, describe_ragged_row(len(row), width))
                continue
            row = [*row, *[""] * width][:width]
        if row != header:
            yield line, row
        else:
            omissions["row", "repeating the header"] += 1
    on_end()
