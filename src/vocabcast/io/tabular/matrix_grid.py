"""Parse the rows of a matrix into a grid of classified cells, before any row or column has a role."""

import re
import unicodedata
from collections import Counter, defaultdict
from dataclasses import dataclass
from enum import IntEnum
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from vocabcast._utils.arrays import Floats, Ints
from vocabcast.exceptions import InputError
from vocabcast.io.sources import Source
from vocabcast.io.tabular.delimited_rows import make_ragged_row_error
from vocabcast.io.tabular.matrix_labels import find_name_pattern, get_stated_kind
from vocabcast.io.tabular.readings import make_table_question

type NumberedRows = list[tuple[int, list[str]]]

ABSENCE_MARKS = {*["-", "–", "—", ".", "false", "no", "n", "absent"]}
PRESENCE_MARKS = {*["x", "×", "+", "*", "true", "yes", "y", "p", "present", "✓", "✔", "●", "•"]}
MISSING_VALUES = {*["na", "n/a", "#n/a", "nan", "null", "?"]}
WHOLE_NUMBER = re.compile(r"\d+(?:\.00?)?|\d(?:\.\d+)?[eE]\+\d\d")
OTHER_NUMBER = re.compile(r"[-+−<>]?[.,]?\d[\d.,'’ \u00a0\u202f]*(?:[eE][-+]?\d+)?%?")
MAX_TITLE_ROW_COUNT = 10
MAX_SYMBOL_LENGTH = 2
MIN_MARK_SHARE = 0.05
"""In a table with this share of marks, any text that is alone in its column may be a mark too."""


class CellKind(IntEnum):
    """What a cell holds. The kinds up to `MARK` can be counted."""

    BLANK = 0
    COUNT = 1
    ABSENCE = 2
    MARK = 3
    MISSING = 4
    NUMBER = 5
    """A fraction, a negative number, or one with separators."""
    TEXT = 6


@dataclass(frozen=True, eq=False)
class Grid:
    """The body of a table. Cell `[row, column]` has the text `texts[codes[row, column]]`."""

    source: Source
    header: list[str] | None
    lines: list[int]
    codes: Ints
    texts: list[str]
    title_row_count: int
    missing_values: tuple[str, ...] = ()
    """The texts that count as blank cells."""

    @cached_property
    def names(self) -> list[str]:
        """The name of each column, which is "" if it has none."""
        return self.header or [""] * self.codes.shape[1]

    @cached_property
    def kinds(self) -> Ints:
        """The `CellKind` of each cell."""
        return self._text_kinds[self.codes]

    @cached_property
    def values(self) -> Floats:
        """The count in each cell: 1 for a mark of presence, and 0 for a cell that cannot be counted."""
        values = [
            float(text) if kind == CellKind.COUNT else float(kind == CellKind.MARK)
            for text, kind in zip(self.texts, self._text_kinds.tolist(), strict=True)
        ]
        return np.array(values)[self.codes]

    @cached_property
    def _text_kinds(self) -> Ints:
        """The `CellKind` of each of `texts`, including the marks of presence that only this table uses."""
        text_kinds = np.array(list(map(classify_cell, self.texts)), np.int8)
        text_kinds[[text in self.missing_values for text in self.texts]] = CellKind.BLANK
        kinds = text_kinds[self.codes]
        has_marks = (kinds == CellKind.MARK).mean() > MIN_MARK_SHARE
        is_filled = (kinds != CellKind.BLANK) & (kinds != CellKind.ABSENCE)
        is_sparse = ~is_filled.all(0) | (has_marks & ((kinds == CellKind.MARK).mean(0) > 0.5))
        columns = is_sparse | has_marks
        line_counts = _count_uniform_rows(self.codes[:, columns].T, is_filled[:, columns].T, 1)
        if is_sparse.sum() > 2:
            line_counts += _count_uniform_rows(self.codes[:, is_sparse], is_filled[:, is_sparse], 2)
        for code, line_count in line_counts.items():
            is_symbol = len(self.texts[code]) <= MAX_SYMBOL_LENGTH
            if text_kinds[code] == CellKind.TEXT and (is_symbol or has_marks or line_count > 1):
                text_kinds[code] = CellKind.MARK
        return text_kinds

    def get_texts(self, codes: Ints) -> list[str]:
        """Return the text of each of `codes`, which are a part of one row or column."""
        return list(map(self.texts.__getitem__, codes.tolist()))


def _count_uniform_rows(codes: Ints, is_filled: Any, min_cell_count: int) -> Counter[int]:
    """Return, for each code, the number of rows whose filled cells, `min_cell_count` or more, all have that code."""
    highest = codes.max(1, where=is_filled, initial=-1)
    is_uniform = ((codes == highest[:, None]) | ~is_filled).all(1) & (is_filled.sum(1) >= min_cell_count)
    return Counter(highest[is_uniform].tolist())


def classify_cell(text: str) -> CellKind:
    """Return the kind of the cell that holds the stripped `text`."""
    if not text:
        return CellKind.BLANK
    if WHOLE_NUMBER.fullmatch(text):
        return CellKind.NUMBER if float(text) % 1 else CellKind.COUNT
    if OTHER_NUMBER.fullmatch(text):
        return CellKind.NUMBER
    if (key := text.lower()) in MISSING_VALUES:
        return CellKind.MISSING
    return CellKind.ABSENCE if key in ABSENCE_MARKS else CellKind.MARK if key in PRESENCE_MARKS else CellKind.TEXT


def parse_grid(source: Source, rows: NumberedRows, missing_values: tuple[str, ...], has_header: bool | None) -> Grid:
    """Return the grid in `rows`, without its titles. Raise `InputError` if the rows differ in width."""
    if has_header is not False and (flattened := _flatten_header(rows)):
        title_row_count, rows, has_header = len(rows) - len(flattened), flattened, True
    else:
        title_row_count = _count_title_rows(rows, has_header)
        rows = rows[title_row_count:]
    if len(rows) < 2:
        raise InputError("matrix_too_small", t"{source.name} is not a matrix: it has fewer than 2 rows.")
    (first_line, first_row), *body = rows
    width = Counter(len(row) for _, row in body).most_common(1)[0][0]
    if width > len(first_row) and not any(row[-1].strip() for _, row in body):  # each row ends in a delimiter
        width -= 1
    if width == len(first_row) + 1 and has_header is not False:  # R omits the name of the column of row names
        first_row = ["", *first_row]
    code_by_text: defaultdict[str, int] = defaultdict(count().__next__)
    codes = np.empty((len(rows), width), np.int32)
    for index, (line, row) in enumerate([(first_line, first_row), *body]):
        if len(row) < width or any(map(str.strip, row[width:])):
            raise make_ragged_row_error(source, line, len(row), width)
        codes[index] = list(map(code_by_text.__getitem__, map(str.strip, row[:width])))
    texts = [unicodedata.normalize("NFC", text) for text in code_by_text]
    grid = Grid(source, None, [line for line, _ in rows], codes, texts, title_row_count, missing_values)
    if not (_has_header(grid) if has_header is None else has_header):
        return grid
    return Grid(source, grid.get_texts(codes[0]), grid.lines[1:], codes[1:], texts, title_row_count, missing_values)


def _flatten_header(rows: NumberedRows) -> NumberedRows | None:
    """Return `rows` with one header row, or None unless a row with one constant label is above the column names.

    pandas writes the name of a pivot table's values there, and the index names below. PC-ORD writes a "Q" per column.
    """
    head = [[cell.strip() for cell in row] for _, row in rows[:MAX_TITLE_ROW_COUNT]]
    for index, (upper, names, lower) in enumerate(zip(head, head[1:], head[2:], strict=False)):
        start = next((column for column, cell in enumerate(upper) if cell), 0)
        labels, column_names = {*upper[start:]} - {""}, names[start:]
        is_constant = start and len(labels) == 1 and classify_cell(upper[start]) == CellKind.TEXT
        if is_constant and len({*column_names}) == len(column_names) > 1 and all(column_names):
            line, body = rows[index + 1][0], rows[index + 2 :]
            pattern = find_name_pattern([row[0].strip() for _, row in body])
            if all(lower[:start]) and not any(lower[start:]) and not (pattern and pattern.fullmatch(lower[0])):
                return [(line, [*lower[:start], *column_names]), *body[1:]]
            if all(upper[start:]) and {*map(classify_cell, column_names)} == {CellKind.TEXT}:
                # The corner may name either axis, so it must not settle the orientation.
                return [(line, [*names[: start - 1], "", *column_names]), *body]
        if sum(map(bool, upper)) > 2 and not is_constant:
            break
    return None


def _count_title_rows(rows: NumberedRows, has_header: bool | None) -> int:
    """Return the number of leading `rows` that are titles: lone cells, or mostly empty rows above a row of names."""
    head = [[cell.strip() for cell in row if cell.strip()] for _, row in rows[: MAX_TITLE_ROW_COUNT + 1]]
    widest = max(map(len, head), default=0)
    start = next((index for index, cells in enumerate(head) if len(cells) > widest / 2), 0)
    if start and has_header is not False:
        kinds = list(map(classify_cell, head[start]))
        if kinds.count(CellKind.TEXT) > len(kinds) / 2 or get_stated_kind(head[start][0]):
            return start
    lone_cell_count = next((index for index, cells in enumerate(head) if len(cells) > 1), 0)
    # In a table without a header, a full-width row with only a label is an empty document.
    is_short = [len(row) < len(rows[-1][1]) for _, row in rows[:lone_cell_count]]
    return lone_cell_count if all(is_short) or has_header or "" in rows[lone_cell_count][1][:1] else 0


def _has_header(grid: Grid) -> bool:
    """Return whether the first row of `grid` names its columns. Raise `InputError` if it may be names or counts."""
    (corner, *cells), is_text = grid.get_texts(grid.codes[0]), grid.kinds >= CellKind.TEXT
    has_names = (is_text[0] & (is_text[1:].mean(0) <= 0.5)).any() or is_text[0].all()
    is_numbering = len(cells) > 1 and any([corner, *cells] == [*map(str, range(k, k + len(cells) + 1))] for k in (0, 1))
    if has_names or is_numbering or get_stated_kind(corner) or not (corner or "" in cells):
        return True
    if not is_text[0, 0] or {"", "0"} & {*cells} or len({*cells}) < len(cells):
        return False
    pattern = find_name_pattern(grid.get_texts(grid.codes[1:, 0]))
    if pattern and pattern.fullmatch(corner):
        return False
    problem = t"The row {corner[:40]!r} of {grid.source.name} may name the columns with numbers, or hold counts."
    readings = [("it names the columns", {"header": True}), ("it holds counts", {"header": False})]
    raise make_table_question("ambiguous_header", problem, readings)
