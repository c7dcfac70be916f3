"""Ask before adding the counts of rows that repeat a type, if the rows may be tokens or different types."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import batched, chain

from vocabcast._utils.formatting import format_list
from vocabcast.core.options import ReadOptions
from vocabcast.io.tabular.column_profile import Column, has_words, profile_column
from vocabcast.io.tabular.column_roles import (
    MAX_WORDS_PER_LABEL,
    STRATUM_NAMES,
    get_option_value,
    normalize_column_name,
)
from vocabcast.io.tabular.delimited_rows import Rows
from vocabcast.io.tabular.layout import BATCH_ROW_COUNT, Layout
from vocabcast.io.tabular.readings import Reading, make_table_question

MIN_IDENTICAL_ROW_COUNT = 4
"""Fewer rows than this can repeat both a type and its count by chance."""


def verify_repeated_types(table_name: str, rows: Rows, layout: Layout, options: ReadOptions) -> Rows:
    """Return an iterator of `rows`, which finally raises `InputError` if it is doubtful that repeats can be added."""
    if layout.roles.keys() != {"f", "type"} or (options.type_column and options.count_column):
        return rows
    return chain.from_iterable(_iter_verified_batches(table_name, rows, layout, options))


def _iter_verified_batches(
    table_name: str, rows: Rows, layout: Layout, options: ReadOptions
) -> Iterator[Sequence[tuple[int, list[str]]]]:
    """Yield `rows` in batches, and then check their repeated types."""
    cells: list[list[str]] = [[] for _ in layout.names]
    for batch in batched(rows, BATCH_ROW_COUNT, strict=False):
        for column_cells, batch_cells in zip(cells, zip(*[row for _, row in batch], strict=True), strict=True):
            column_cells += batch_cells
        yield batch
    types, counts = layout.roles["type"], layout.roles["f"]
    if len({*cells[types.position]}) == len(cells[types.position]):
        return
    names = [name.strip() for name in layout.header]
    readings: list[Reading]
    if not options.count_column and _has_count_on_each_token(cells[types.position], cells[counts.position]):
        problem = t"In {table_name}, all rows of a type have the same number in {counts}, as in a concordance."
        readings = [
            ("each row is one token", {"count_column": "none"}),
            ("the counts of these rows are added", {"count_column": get_option_value(counts, names)}),
        ]
        raise make_table_question("ambiguous_column", problem, readings, role="counts")
    if not options.type_column and (parts := _find_type_parts(cells, layout, options)):
        problem = t"In {table_name}, rows with the same {types} differ in {format_list(map(str, parts))}."
        groups = [[types, part] for part in parts[:3]] + ([[types, *parts]] if parts[1:] else [])
        values = [",".join(get_option_value(column, names) for column in sorted(group)) for group in groups]
        readings = [("these columns together are the type", {"type_column": value}) for value in values]
        readings.append(("the counts of these rows are added", {"type_column": get_option_value(types, names)}))
        raise make_table_question("ambiguous_column", problem, readings, role="types")


def _has_count_on_each_token(types: list[str], counts: list[str]) -> bool:
    """Return whether each of `types` has the same count in all its rows, more often than chance explains."""
    row_counts = Counter(pair for pair in zip(types, counts, strict=True) if pair[0])
    if len(row_counts) > len({*types} - {""}):
        return False
    repeat_count = sum(row_count - 1 for (_, count), row_count in row_counts.items() if count not in ("", "0", "1"))
    is_exact = all(count.strip() == str(row_count) for (_, count), row_count in row_counts.items())
    return repeat_count > 0 if is_exact else repeat_count >= MIN_IDENTICAL_ROW_COUNT and len({*counts}) > 1


def _find_type_parts(cells: list[list[str]], layout: Layout, options: ReadOptions) -> list[Column]:
    """Return the unused columns of words that distinguish rows with the same type and document."""
    types = cells[layout.roles["type"].position]
    names = [name.strip() for name in layout.header] or [""] * len(cells)
    id_names = [name for name in options.list_document_columns() if name in names]
    id_columns = [cells[names.index(name)] for name in id_names] or [[""] * len(types)]
    documents = list(map("\t".join, zip(*id_columns, strict=True)))
    used_positions = {position for column in layout.roles.values() for position in column.positions}
    parts = []
    for position, (name, column_cells) in enumerate(zip(names, cells, strict=False)):
        is_reserved = position in used_positions or name in (*id_names, options.variant_column)
        if is_reserved or normalize_column_name(name) in STRATUM_NAMES:
            continue
        column = profile_column(position, name, column_cells)
        if column.is_numeric or column.words_per_cell > MAX_WORDS_PER_LABEL or not has_words(column):
            continue
        # Two genera can share an epithet without sharing a document.
        scopes = [""] * len(types) if normalize_column_name(name) == "genus" else documents
        distinct_rows = {row for row in zip(scopes, types, column_cells, strict=True) if row[1] and row[2]}
        if len(distinct_rows) > len({row[:2] for row in distinct_rows}):
            parts.append(column)
    return parts
