"""Recognise mothur's shared and count_table files, whose specifications fix the orientation and the label columns."""

import re
from typing import NamedTuple

from vocabcast._utils.formatting import format_count
from vocabcast.core.options import ReadOptions
from vocabcast.exceptions import make_ambiguity_error
from vocabcast.io.sources import Source
from vocabcast.io.tabular.delimited_rows import make_ragged_row_error
from vocabcast.io.tabular.matrix_grid import NumberedRows
from vocabcast.io.tabular.matrix_labels import Kind

SHARED_COLUMNS = ["label", "group", "numotus"]
COUNT_TABLE_COLUMNS = ["representative_sequence", "total"]
COMPRESSED_CELL = re.compile(r"(\d+),(\d+)")


class MothurTable(NamedTuple):
    """A mothur file as a header and rows of equal width."""

    rows: NumberedRows
    row_kind: Kind
    label_columns: list[int]
    """The indices of the columns that hold no counts. The first names the rows."""


def parse_mothur(source: Source, rows: NumberedRows, options: ReadOptions) -> MothurTable | None:
    """Return the table in `rows` if its header is one of mothur's, and otherwise None."""
    start = next((index for index, (_, row) in enumerate(rows) if not row[0].startswith("#")), None)
    if start is None or options.header is False:
        return None
    keys = [cell.strip().lower() for cell in rows[start][1][:3]]
    if keys != SHARED_COLUMNS and keys[:2] != COUNT_TABLE_COLUMNS:
        return None
    table = [(line, row if row[-1].strip() else row[:-1]) for line, row in rows[start:]]
    if keys == SHARED_COLUMNS:
        return MothurTable(_pad_shared_rows(source, table, options), "documents", [1, 0, 2])
    if len(table[0][1]) == len(COUNT_TABLE_COLUMNS):  # without groups, the total is the only sample
        return MothurTable(table, "types", [0])
    if rows[0][1][0].startswith("#Compressed Format"):
        table[1:] = [(line, _decompress_row(source, line, row, len(table[0][1]))) for line, row in table[1:]]
    return MothurTable(table, "types", [0, 1])


def _pad_shared_rows(source: Source, rows: NumberedRows, options: ReadOptions) -> NumberedRows:
    """Return the `rows` of a shared file at the header's width. Raise `InputError` unless one `label` is selected."""
    (_, header), *body = rows
    label_width, otu_counts = len(SHARED_COLUMNS), {}
    for line, row in body:
        expected_width = label_width + int(row[2]) if row[2:] and row[2].isdecimal() else len(header)
        if len(row) not in (expected_width, len(header)):
            raise make_ragged_row_error(source, line, len(row), expected_width)
        otu_counts[row[0].strip()] = expected_width - label_width
    conditions = {f"{header[0]}={label}": otu_count for label, otu_count in otu_counts.items()}
    if len(conditions) > 1 and conditions.keys().isdisjoint(options.where):
        others = [condition for condition in options.where if not re.match(rf"{header[0]}\b", condition)]
        readings = [
            (f"you want its {format_count(conditions[condition], 'OTU')}", {"where": [*others, condition]})
            for condition in sorted(conditions, key=lambda condition: not condition.endswith("=0.03"))
        ]
        problem = t"{source.name} clusters the same sequences in {len(conditions)} ways, one for each label."
        raise make_ambiguity_error("ambiguous_mothur_label", problem, readings)
    return [(line, [*row, *["0"] * (len(header) - len(row))]) for line, row in rows]


def _decompress_row(source: Source, line: int, row: list[str], width: int) -> list[str]:
    """Return a count_table's `row`, whose cells are "group,count", with one cell for each of `width` columns."""
    cells = [*row[:2], *["0"] * (width - 2)]
    for cell in row[2:]:
        if not (match := COMPRESSED_CELL.fullmatch(cell.strip())) or not 1 <= int(match[1]) <= width - 2:
            problem = t"{cell[:20]!r} must be a group's number, up to {width - 2}, a comma and a count"
            raise source.make_line_error("invalid_matrix_cell", line, problem)
        cells[int(match[1]) + 1] = match[2]
    if row[1:2] != [str(total := sum(map(int, cells[2:])))]:
        problem = t"the counts sum to {total:,}, which is not the row's total. The file may be truncated"
        raise source.make_line_error("inconsistent_total", line, problem)
    return cells
