"""Find the title rows, the header and the body of a table."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import batched, chain
from typing import NamedTuple

from vocabcast.core.options import ReadOptions
from vocabcast.exceptions import InputError
from vocabcast.io.tabular.column_profile import NUMBER, YEAR, estimate_word_count, profile_column, profile_columns
from vocabcast.io.tabular.column_roles import Roles, assign_roles, is_known_name
from vocabcast.io.tabular.readings import Reading, make_table_question

COUNT_CELL = re.compile(r"[-+]?\d.*|n/?a|nan|null|none|inf|[-?]|#.*[!?]", re.IGNORECASE)
"""A count, valid or not, as opposed to the name of a column."""
MAX_NUMERIC_TITLE_COUNT = 3
"""The header is sought only as far as this many rows that look like the body, as titles such as "Tokens,83" do."""
MIN_PATTERN_ROW_COUNT = 4
"""This many rows establish an order or a spelling, from which a header deviates."""
MAX_NAME_WORD_COUNT = 6
BATCH_ROW_COUNT = 200


class Layout(NamedTuple):
    """The structure of a table. `header` is empty if the table has none."""

    format_label: str
    """What the note on reading calls the format, such as "JSON"."""
    title_row_count: int
    header: list[str]
    names: list[str]
    """The name of each column as a field of a record."""
    roles: Roles

    @property
    def has_counts(self) -> bool:
        """Whether the table holds counts, and not text or tokens."""
        return self.roles.keys().isdisjoint(("text", "ids", "token"))


def detect_layout(table_name: str, format_label: str, rows: list[list[str]], options: ReadOptions) -> Layout:
    """Return the layout of the table that begins with `rows`, without roles. Raise `InputError` if it is ambiguous."""
    typical_rows = rows[(len(rows) + 1) // 3 :]  # the first third may be titles
    width = Counter(map(len, reversed(typical_rows))).most_common(1)[0][0]
    numeric = [column.position for column in profile_columns([""] * width, typical_rows) if column.is_numeric]
    padded_rows = [[*map(str.strip, row), *[""] * width] for row in rows]
    start, has_header = _find_first_row(padded_rows, width, numeric, options)
    has_header = has_header if options.header is None else options.header
    if has_header is None:
        raise _make_header_question(table_name, rows[start:], options, has_numbers=bool(numeric))
    if not has_header and (options.text_columns or options.count_column == "none"):
        while start and len(rows[start - 1]) == width:  # a document without metadata looks like a title
            start -= 1
    header = rows[start] if has_header else []
    if len(header) == width - 1 and 0 in numeric:  # R writes no name for its column of row numbers
        header = ["", *header]
    if has_header and len(rows) == start + 1:
        raise InputError("empty_table", t"{table_name} is empty: it has a header but no rows.")
    names = [name.strip() or f"column {number}" for number, name in enumerate(header or [""] * width, 1)]
    for index, name in enumerate(names):  # fields need distinct names, and an option can select a namesake by number
        if str(index + 1) in (*options.text_columns, options.type_column) and names.count(name) > 1:
            names[index] = f"column {index + 1}"
    return Layout(format_label, start, header, names, {})


def verify_roles(
    table_name: str, layout: Layout, rows: Iterator[tuple[int, list[str]]], options: ReadOptions
) -> Iterator[tuple[int, list[str]]]:
    """Return an iterator of `rows`, which finally raises `InputError` unless all of them support `layout.roles`."""
    if options.text_columns or (options.type_column and options.count_column) or len(layout.names) == 1:
        return rows
    return chain.from_iterable(_iter_verified_batches(table_name, layout, rows, options))


def _iter_verified_batches(
    table_name: str, layout: Layout, rows: Iterator[tuple[int, list[str]]], options: ReadOptions
) -> Iterator[Sequence[tuple[int, list[str]]]]:
    """Yield `rows` in batches. Then assign roles from each column's first cells and its total number of words."""
    samples: list[list[str]] = [[] for _ in layout.names]
    cell_counts, word_counts = [0] * len(samples), [0.0] * len(samples)
    for batch in batched(rows, BATCH_ROW_COUNT, strict=False):
        yield batch
        for index, column_cells in enumerate(zip(*[row for _, row in batch], strict=True)):
            cells = list(filter(None, column_cells))
            cell_counts[index] += len(cells)
            word_counts[index] += estimate_word_count(cells)
            samples[index] += cells[: BATCH_ROW_COUNT - len(samples[index])]
    columns, row_count = [], max(cell_counts)
    for index, sample in enumerate(samples):
        column = profile_column(index, layout.header[index] if layout.header else "", sample)
        if row_count > BATCH_ROW_COUNT and column.cells:
            # The mean is weighted so that each column's sample has its share of the words of the whole table.
            words_per_cell = word_counts[index] / row_count * BATCH_ROW_COUNT / len(column.cells)
            column = column._replace(words_per_cell=words_per_cell, is_numeric=column.is_numeric and words_per_cell < 3)
        columns.append(column)
    roles = assign_roles(table_name, columns, options)
    if [(role, column.position) for role, column in roles.items()] != [
        (role, column.position) for role, column in layout.roles.items()
    ]:
        problem = t"The first rows of {table_name} and its other rows suggest different roles for its columns."
        readings = [_describe_roles(layout.roles), _describe_roles(roles)]
        raise make_table_question("ambiguous_column", problem, readings, role="text")


def _describe_roles(roles: Roles) -> Reading:
    """Return the reading that selects `roles`."""
    option_names = {"text": "text_column", "ids": "text_column", "f": "count_column", "m": "count_column"}
    keywords = {option_names.get(role, "type_column"): c.name or str(c.position + 1) for role, c in roles.items()}
    if "token" in roles:
        return "each row is one token", keywords | {"count_column": "none"}
    return "each row is a document" if "text_column" in keywords else "each row has a count", keywords


def _make_header_question(
    table_name: str, rows: list[list[str]], options: ReadOptions, has_numbers: bool
) -> InputError:
    """Return the error that asks whether `rows[0]` is a header, and which columns to read if that is unclear too."""
    code, problem = "ambiguous_header", t"Does the row '{', '.join(rows[0])[:80]}' of {table_name} name its columns?"
    if not has_numbers:
        try:
            assign_roles(table_name, profile_columns(rows[0], rows[1:]), options)
        except InputError as error:
            if not error.readings:
                return error
            code, problem = error.code, t"{error.params['question']} {problem}"
    readings = [("that row names the columns", {"header": True}), ("that row is data", {"header": False})]
    return make_table_question(code, problem, readings)


def _find_first_row(
    rows: list[list[str]], width: int, numeric: list[int], options: ReadOptions
) -> tuple[int, bool | None]:
    """Return the index of the first row after the titles, and whether it is a header (None if that is ambiguous).

    `numeric` lists the columns that hold numbers in the body of the table.
    """
    filled = [index for index, row in enumerate(rows) if width == 1 or any(row[1:]) or numeric == [0]] or [0]
    body = [index for index in filled if all(NUMBER.fullmatch(rows[index][column]) for column in numeric)] or filled
    if options.header is not False:
        # Only numbers distinguish a title that fills several cells from a row of the body.
        last_index = body[:MAX_NUMERIC_TITLE_COUNT][-1]
        for index in filled:
            is_first = bool(numeric) or not any(map(all, (row[:width] for row in rows[:index])))
            if index <= last_index and _is_named_header(rows, index, numeric, options, is_first):
                return index, True
    start = body[0]
    while numeric and start - 1 in filled and COUNT_CELL.fullmatch(rows[start - 1][numeric[-1]]):
        start -= 1  # a row whose count is invalid, which must be reported
    if numeric and start:
        previous = rows[start - 1]
        if start - 1 in filled and (cell := previous[numeric[-1]]):
            return start - 1, None if re.search(r"\s\d", YEAR.sub("", cell)) else True
        if numeric == [0] and width > 1 and start - 1 in filled and all(previous[1:width]):
            return start - 1, True if rows[start][0] in ("0", "1") else None  # a data frame's index has no name
        if len(previous) >= 2 * width and previous[0].isalpha():  # a full row before padding, whose count is missing
            return start - 1, None
    return start, False if start < body[0] else _is_header(rows[start:], width, numeric)


def _is_named_header(
    rows: list[list[str]], index: int, numeric: list[int], options: ReadOptions, is_first: bool
) -> bool:
    """Return whether `rows[index]` has a column name from `options`, or a common one, and cannot be data.

    Unless the row `is_first` among those that could be data, the only common name that counts is `text`.
    """
    row = rows[index]
    if numeric and all(COUNT_CELL.fullmatch(row[column]) for column in numeric):
        return False
    declared_names = (
        *options.text_columns,
        options.type_column,
        options.count_column,
        *options.list_document_columns(),
    )
    declared_names += (*(options.type_column or "").split(","), *(options.count_column or "").split(","))
    if any(cell and cell in declared_names and not cell.isdigit() and cell != "none" for cell in row):
        return True
    if not is_first:
        return "text" in row
    if numeric:
        return any(map(is_known_name, row))
    others = [other for other in rows[index + 1 :] if other != row]
    named = [column for column, cell in enumerate(row) if is_known_name(cell)]
    is_value = all(any(other[column : column + 1] == [row[column]] for other in others) for column in named)
    return "text" in row or not (is_value or any(cell.count(" ") >= MAX_NAME_WORD_COUNT for cell in row))


def _is_header(rows: list[list[str]], width: int, numeric: list[int]) -> bool | None:
    """Return whether `rows[0]`, which has numbers where the other rows do, is a header; None if that is ambiguous."""
    columns = list(zip(*(row[:width] for row in rows), strict=True))
    if not numeric:  # a column name is short, and does not recur in its column
        return False if any(top.count(" ") > 3 or (top and top in below) for top, *below in columns) else None
    if len(numeric) == width:
        return False
    if rows[0][:width] == [*map(str, range(width))]:  # pandas numbers unnamed columns
        return True
    top, *below = columns[numeric[-1]]
    if YEAR.fullmatch(top) and not all(map(YEAR.fullmatch, below)):
        max_below = max(int(cell) if cell.isdecimal() else 0 for cell in below)
        if not int(top) / 3 <= max_below <= int(top):  # otherwise it may be the top count of a ranked list
            return True if any(is_known_name(word) for cell in rows[0] for word in cell.split()) else None
    numeric_positions = set(numeric)
    labels = [cells for position, cells in enumerate(columns) if position not in numeric_positions and cells[0]]
    is_deviant = any(map(_has_deviant_label, labels)) or (labels and len(numeric) == 1 and _breaks_order(top, below))
    return None if is_deviant else False


def _has_deviant_label(cells: Sequence[str]) -> bool:
    """Return whether `cells[0]` is a common column name, or differs from all other cells in case or word count."""
    if is_known_name(cells[0]) and cells[0] not in cells[1:] and len(cells[0]) > 2:
        return True
    top, *below = [(cell[0].isupper(), " " in cell) for cell in cells if cell]
    return len(below) >= MIN_PATTERN_ROW_COUNT and len({*below}) == 1 and top != below[0]


def _breaks_order(top: str, below: Sequence[str]) -> bool:
    """Return whether the counts `below` are in descending order, and the count `top` above them is not."""
    counts = [int(cell) for cell in below if cell.isdecimal() and len(cell) < 20]
    is_ranked = len({*counts}) >= MIN_PATTERN_ROW_COUNT and counts == sorted(counts, reverse=True)
    return is_ranked and top.isdecimal() and len(top) < 20 and int(top) < counts[0]
