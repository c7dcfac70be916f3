"""Read records with named fields, from JSON, Parquet or a data frame, as a CSV file of them would be read."""

import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import batched, chain, compress, islice
from operator import itemgetter, not_
from typing import Any

from vocabcast._utils.formatting import format_list
from vocabcast.core.data import Data
from vocabcast.core.invalid_records import InvalidRecordCollector
from vocabcast.core.options import COLUMN_OPTIONS, FILE_OPTIONS, TOKENIZER_OPTIONS, TOTAL_OPTIONS, ReadOptions
from vocabcast.core.read_notes import NoteLogger, discard_note
from vocabcast.exceptions import InputError, require_choice
from vocabcast.io.chunking import Records, chunk_records
from vocabcast.io.field_paths import profile_paths
from vocabcast.io.record_text import BinaryValue, RecordTextExtractor
from vocabcast.io.sources import Source
from vocabcast.io.tabular.column_profile import profile_column
from vocabcast.io.tabular.column_roles import TEXT_NAMES, assign_roles
from vocabcast.io.tabular.counts import clean_table, convert_table, mark_as_species
from vocabcast.io.tabular.delimited_rows import Rows
from vocabcast.io.tabular.field_sizes import MeasuringExtractor
from vocabcast.io.tabular.joined_columns import join_columns
from vocabcast.io.tabular.layout import Layout
from vocabcast.io.tabular.list_items import split_filtered_lists
from vocabcast.io.tabular.long_table import read_long_table
from vocabcast.io.tabular.matrix import read_matrix
from vocabcast.io.tabular.readings import complete_readings
from vocabcast.io.tabular.record_layout import (
    SAMPLE_ROW_COUNT,
    Record,
    collect_field_names,
    detect_record_layout,
    format_cell,
    format_cells,
    is_text_field_settled,
    select_sample,
)
from vocabcast.io.tabular.repeated_types import verify_repeated_types
from vocabcast.io.tabular.table_notes import TableNote
from vocabcast.text.chunks import Content, TextChunk, TextStream
from vocabcast.text.tokenization.word_rule import TextKind

__all__ = ["SAMPLE_ROW_COUNT", "format_cell"]  # the readers of other tables import these from here

MAX_LOOKAHEAD_ROW_COUNT = 20_000
"""If the first records in memory have no field `text`, the sample is drawn from this many."""
MAX_TRIAL_ROW_COUNT = 20_000
"""Before a reading of ambiguous records is offered, it is tried on this many."""
WHOLE_TABLE_CODES = {
    "ambiguous_thousands_separator",
    "ambiguous_total_row",
    "option_not_applicable",
    "spectrum_without_totals",
}
"""The errors that the first rows of a table can cause although the whole table does not."""
SPECIES_COLUMN = re.compile("species|taxon", re.IGNORECASE)
ROLE_LABELS = {"text": "documents", "ids": "token ids", "token": "one token a row", "f": "counts", "type": "types"}
TEXT_ROLES: dict[str, TextKind] = {"text": "prose", "ids": "ids", "token": "listed"}
"""The kind of text in a column, for each role that holds text."""


def read_records(
    source: Source,
    records: Records,
    options: ReadOptions,
    log: NoteLogger,
    format_label: str,
    sample: Sequence[Record] = (),
) -> Content:
    """Return the text or the counts in `records`. The logged note says that they were read as `format_label`.

    The layout is inferred from `sample`, or else from the first of `records`.
    """
    if options.format == "matrix":
        all_records = list(records)
        names = collect_field_names(map(itemgetter(1), all_records))
        rows = chain([(0, names)], _format_rows(all_records, names))
        return read_matrix(source, rows, replace(options, header=True), log)
    if not sample:
        remaining = iter(records)
        head = list(islice(remaining, SAMPLE_ROW_COUNT))
        if not is_text_field_settled(map(itemgetter(1), head), options):
            head += islice(remaining, MAX_LOOKAHEAD_ROW_COUNT)
        sample, records = select_sample(head, itemgetter(1)), chain(iter(head), remaining)
    layout = detect_readable_layout(source, format_label, sample, lambda: records, options)
    return _read_with_layout(source, records, layout, sample, options, log)


def _read_with_layout(
    source: Source, records: Records, layout: Layout, sample: Sequence[Record], options: ReadOptions, log: NoteLogger
) -> Content:
    """Return the text or the counts in `records`, whose `sample` has `layout`."""
    if get_text_kind(layout):
        return read_text_records(source, records, layout, sample, options, log)
    return read_count_records(source, records, layout, options, log)


def detect_readable_layout(
    source: Source,
    format_label: str,
    sample: Sequence[Record],
    get_records: Callable[[], Records],
    options: ReadOptions,
) -> Layout:
    """Return the layout of `sample`. A question offers only the readings that succeed on the first records.

    `get_records` is called at most once, and only for a question.
    """
    get_head = cache(lambda: list(islice(get_records(), MAX_TRIAL_ROW_COUNT)))

    def try_reading(trial_options: ReadOptions) -> None:
        """Read the first records with `trial_options`, and raise any error."""
        layout = detect_record_layout(source.name, format_label, sample, trial_options)
        records = [(number, dict(record)) for number, record in get_head()]  # reading removes their text
        try:
            _consume_content(_read_with_layout(source, records, layout, sample, trial_options, discard_note))
        except InputError as error:
            if len(records) < MAX_TRIAL_ROW_COUNT or error.code not in WHOLE_TABLE_CODES:
                raise

    try:
        return detect_record_layout(source.name, format_label, sample, options)
    except InputError as error:
        if "question" in error.params:
            get_head()  # a malformed record is an error under every reading
    return complete_readings(
        lambda: detect_record_layout(source.name, format_label, sample, options), try_reading, options
    )


def _consume_content(content: Content) -> None:
    """Read all of `content`, so that it raises any error."""
    if isinstance(content, TextStream):
        deque(content.chunks, maxlen=0)


def read_in_memory_records(records: Iterable[Any], source: Source, options: ReadOptions, log: NoteLogger) -> Content:
    """Return the text or the counts in the `records` of a data frame or a list, which `source` names."""
    file_options = FILE_OPTIONS - {*COLUMN_OPTIONS, "keep_gutenberg"}
    if options.format in ("frequencies", "spectrum", "matrix"):  # these name a table's content, not a file format
        file_options.remove("format")
    options.reject_options(file_options, "it is for files, not data frames")
    return read_records(source, enumerate(records, 1), options, log, "a data frame")


def get_text_kind(layout: Layout) -> TextKind | None:
    """Return the kind of text in a table with `layout`, or None if it holds counts."""
    return next((TEXT_ROLES[role] for role in layout.roles if role in TEXT_ROLES), None)


def list_text_fields(table_name: str, layout: Layout, options: ReadOptions) -> list[str]:
    """Return the field of each text column: the one in `layout`, and the others that `options` name or number."""
    (column,) = layout.roles.values()
    choices = {str(number): name for number, name in enumerate(layout.names, 1)}
    choices |= {str(name).strip(): name for name in layout.names}
    for name in options.text_columns[1:]:
        require_choice(t"column in {table_name}:", name, choices)
    return list(dict.fromkeys([layout.names[column.position], *(choices[name] for name in options.text_columns[1:])]))


def read_text_field(
    source: Source, records: Records, layout: Layout, options: ReadOptions, log: NoteLogger
) -> TextStream:
    """Return the stream of the text columns of `records`, each of which has all the columns in `layout`."""
    extractor, note = prepare_text_records(source, layout, (), options)
    log(note)
    return TextStream(chunk_records(source, records, extractor, options, log), extractor.kind)


def read_text_records(
    source: Source, records: Records, layout: Layout, sample: Sequence[Record], options: ReadOptions, log: NoteLogger
) -> TextStream:
    """Return the stream of the text fields of `records`. At its end, log how many of them have no text."""
    extractor, note = prepare_text_records(source, layout, sample, options)
    log(note)
    records = split_filtered_lists(source.name, records, extractor.coverage.fields, options, log)

    def iter_chunks() -> Iterator[TextChunk]:
        """Yield the chunks, and then log the coverage."""
        for chunk in chunk_records(source, records, extractor, options, log):
            if isinstance(extractor, MeasuringExtractor):
                extractor.measure_records(chunk.document_metadata, chunk.text)
            yield chunk
        log(note.make_coverage_note(extractor.coverage))

    return TextStream(iter_chunks(), extractor.kind)


def is_text_field_provisional(layout: Layout, sample: Sequence[Record], options: ReadOptions) -> bool:
    """Return whether the text field in `layout` was inferred from `sample`, and the other records must confirm it."""
    return bool(sample) and not options.text_columns and "text" in layout.roles


def prepare_text_records(
    source: Source, layout: Layout, sample: Sequence[Record], options: ReadOptions
) -> tuple[RecordTextExtractor, TableNote]:
    """Return the extractor and the note for a table of text. Reject the options that do not apply to it."""
    (role,) = layout.roles
    list_options = () if role == "token" else ("type_column", "count_column")
    options.reject_options(["total_row", *TOTAL_OPTIONS, *list_options], t"{source.name} holds {ROLE_LABELS[role]}")
    if role == "ids":
        options.reject_options(TOKENIZER_OPTIONS, t"{source.name} holds token ids")
    fields = list_text_fields(source.name, layout, options)
    note = _make_read_note(source, layout, {}, fields)
    if options.text_columns:
        note.field_paths = tuple(profile_paths(sample[:1]))
    extractor = RecordTextExtractor(fields, TEXT_ROLES[role])
    if is_text_field_provisional(layout, sample, options):
        extractor = MeasuringExtractor(fields[0], source.name, sample)
    # A tally of a columnar file reads no other column, so its records cannot show these.
    extractor.coverage.alternative_fields |= TEXT_NAMES.intersection(layout.names)
    return extractor, note


def read_count_records(
    source: Source, records: Records, layout: Layout, options: ReadOptions, log: NoteLogger
) -> Content:
    """Return the counts in `records`. `layout` is that of a sample, so the roles are assigned again from all rows."""
    numbers, columns = list[int](), {name: list[Any]() for name in layout.names}
    for batch in batched(records, SAMPLE_ROW_COUNT, strict=False):
        rows = list(map(itemgetter(1), batch))
        columns |= {name: [None] * len(numbers) for name in collect_field_names(rows) if name not in columns}
        numbers += map(itemgetter(0), batch)
        for name, values in columns.items():
            values += [row.get(name) for row in rows]
    return read_count_columns(source, numbers, columns, layout, options, log)


def read_count_columns(
    source: Source,
    numbers: Sequence[int],
    columns: dict[str, list[Any]],
    layout: Layout,
    options: ReadOptions,
    log: NoteLogger,
) -> Content:
    """Return the counts in the whole `columns`, whose rows have `numbers`. `layout` is that of a sample."""
    names, cells = list(columns), list(map(format_cells, columns.values()))
    type_name = names[layout.roles["type"].position] if "type" in layout.roles else None
    if type_name is not None and BinaryValue in set(map(type, columns[type_name])):
        invalid = InvalidRecordCollector(source, options, log)
        are_valid = [type(value) is not BinaryValue for value in columns[type_name]]
        for number in compress(numbers, map(not_, are_valid)):
            invalid.add("invalid_encoding", number, t"the field {type_name!r} is not UTF-8 text")
        invalid.log_note()
        numbers, cells = list(compress(numbers, are_valid)), [list(compress(column, are_valid)) for column in cells]
    if len(names) > len(layout.names):
        layout = layout._replace(header=names, names=names)

    def read_cells(table_options: ReadOptions, table_log: NoteLogger) -> Content:
        """Return the content of `cells` under `table_options`."""
        table_layout = layout
        is_declared = table_options is options and options.type_column and options.count_column
        if not is_declared and (len(numbers) > SAMPLE_ROW_COUNT or table_options is not options):
            profiles = [profile_column(index, str(name), cells[index]) for index, name in enumerate(names)]
            table_layout = layout._replace(roles=assign_roles(source.name, profiles, table_options))
        rows = zip(numbers, map(list, zip(*cells, strict=True)), strict=True)
        if not get_text_kind(table_layout):
            return read_count_rows(source, rows, table_layout, table_options, table_log)
        # Only later rows show that the table holds text, which its cells then spell.
        records = ((number, dict(filter(itemgetter(1), zip(names, row, strict=True)))) for number, row in rows)
        return read_text_records(source, records, table_layout, (), table_options, table_log)

    return complete_readings(
        lambda: read_cells(options, log), lambda trial: _consume_content(read_cells(trial, discard_note)), options
    )


def _format_rows(records: Records, names: list[str]) -> Rows:
    """Yield the number of each record, and the text of its fields `names`."""
    return ((number, [format_cell(record.get(name)) for name in names]) for number, record in records)


def read_count_rows(source: Source, rows: Rows, layout: Layout, options: ReadOptions, log: NoteLogger) -> Data:
    """Return the counts in the body `rows` of a table: a sample if `document_column` is set, else as they are."""
    data: Data
    rows = verify_repeated_types(source.name, join_columns(rows, layout), layout, options)
    if options.document_column and {"f", "type"} <= layout.roles.keys():
        data, note = read_long_table(source, rows, layout, options, _make_read_note(source, layout, {}))
        log(note)
    else:
        table, dropped_counts = clean_table(source, rows, layout, options)
        note = _make_read_note(source, layout, dropped_counts)
        positions = {position for column in layout.roles.values() for position in column.positions}
        if unused := [repr(name[:40]) for index, name in enumerate(layout.header) if name and index not in positions]:
            note = note.extend(advice=[f"Columns not used: {format_list(unused)}."])
        data = convert_table(table, options, log, note)
    has_species = any(SPECIES_COLUMN.search(column.name) for column in layout.roles.values())
    return mark_as_species(data) if has_species else data


def _make_read_note(
    source: Source, layout: Layout, dropped_counts: dict[str, int], text_fields: Sequence[str] = ()
) -> TableNote:
    """Return the note that gives each column's role, and counts the rows that were dropped for each reason."""
    roles = " and ".join(f"{ROLE_LABELS.get(role, role)} from {column}" for role, column in layout.roles.items())
    roles += "".join(f" and {name[:40]!r}" for name in text_fields[1:])
    format_label = layout.format_label if layout.header else f"{layout.format_label} without a header"
    dropped_counts = {"above the table": layout.title_row_count, **dropped_counts}
    omissions = {("row", reason): count for reason, count in dropped_counts.items() if count}
    roles_by_index = {layout.names.index(name): next(iter(layout.roles)) for name in text_fields}
    roles_by_index |= {column.position: role for role, column in layout.roles.items()}
    columns = [(roles_by_index.get(index, "metadata"), name) for index, name in enumerate(layout.names)]
    return TableNote("read_as_table", t"read as {format_label}, with {roles}", source.name, omissions, columns=columns)
