"""Decide a matrix's orientation, and which rows and columns hold no counts. Ask where several readings remain."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from vocabcast._utils.arrays import Floats, Ints
from vocabcast._utils.formatting import format_list
from vocabcast.core.options import ReadOptions, split_distinct_names
from vocabcast.exceptions import InputError, require_choice
from vocabcast.io.tabular import matrix_labels
from vocabcast.io.tabular.matrix_grid import MAX_SYMBOL_LENGTH, CellKind, Grid
from vocabcast.io.tabular.matrix_labels import Kind, get_stated_kind, normalize_name
from vocabcast.io.tabular.matrix_margins import Doubt, find_doubts, find_totals, is_total_label, is_unit_count_row
from vocabcast.io.tabular.readings import Reading, make_table_question
from vocabcast.notes import Message, Option

ROWS, COLUMNS = AXES = (0, 1)
AXIS_NOUNS, AXIS_OPTIONS = ("row", "column"), ("label_rows", "label_columns")
OTHER_KIND: dict[Kind, Kind] = {"documents": "types", "types": "documents"}
ANNOTATED_COUNT = re.compile(r"\d+\D*")
THOUSANDS = re.compile(r"[1-9]\d{0,2}(?:[,'’ \u00a0\u202f]\d{3})+")
MIN_COUNTS_PER_FRACTION = 0.05
"""With fewer non-zero counts for each fraction, a table holds proportions, and no reading is offered."""
MAX_VARIED_DOUBT_COUNT = 4
"""With more doubts, a question does not offer a reading that reverses each one alone."""

type Line = tuple[int, int]
"""An axis, and the index of a row or column on it."""


@dataclass
class MatrixLayout:
    """The rows and columns of `grid` that hold no counts, as sets of indices by axis."""

    grid: Grid
    labels: tuple[set[int], set[int]] = field(default_factory=lambda: (set(), set()))
    totals: tuple[set[int], set[int]] = field(default_factory=lambda: (set(), set()))
    """Those of `labels` that their sums prove to be totals."""
    name_column: int | None = None
    """The column that names the rows."""
    row_kind: Kind = "documents"

    def get_body(self, axis: int) -> Ints:
        """Return the indices of the rows or columns that hold counts."""
        return np.delete(np.arange(self.grid.codes.shape[axis]), list(self.labels[axis]))

    def select_body(self, cells: Any, axis: int = ROWS) -> Any:
        """Return the part of the array `cells` that holds counts, transposed if `axis` is `COLUMNS`."""
        body = cells[np.ix_(self.get_body(ROWS), self.get_body(COLUMNS))]
        return body.T if axis == COLUMNS else body

    def get_names(self, axis: int, indices: Iterable[int] | None = None) -> list[str]:
        """Return the names of the rows or columns at `indices`, by default all. One that has no name has ""."""
        names = self.grid.names
        if axis == ROWS:
            names = [""] * len(self.grid.lines) if self.name_column is None else self.get_column(self.name_column)
        return names if indices is None else [names[index] for index in indices]

    def get_column(self, column: int) -> list[str]:
        """Return the text of each cell in `column`."""
        return self.grid.get_texts(self.grid.codes[:, column])

    def get_number(self, axis: int, index: int) -> int:
        """Return the number by which an option names a row, which is its line, or a column."""
        return self.grid.lines[index] if axis == ROWS else int(index) + 1

    def format_line(self, axis: int, index: int) -> str:
        """Return the quoted name of a row or column, or its number if it has none."""
        (name,) = self.get_names(axis, [index])
        return repr(name[:40]) if name else f"{AXIS_NOUNS[axis]} {self.get_number(axis, index)}"


def resolve_layout(grid: Grid, options: ReadOptions) -> MatrixLayout:
    """Return the only layout that `grid` and `options` allow. Raise `InputError` with the readings of any others."""
    layout = MatrixLayout(grid)
    is_declared = bool(options.label_rows), bool(options.label_columns)
    layout.labels[COLUMNS].update(find_declared_lines(layout, COLUMNS, options.label_columns))
    _add_evident_labels(layout, is_declared)
    layout.name_column = _choose_name_column(layout)
    layout.labels[ROWS].update(find_declared_lines(layout, ROWS, options.label_rows))
    if not is_declared[ROWS]:
        _reject_second_header(layout)
    annotated = _find_annotated_lines(layout, is_declared)
    doubts = _find_cell_doubts(layout, is_declared) | annotated
    for axis, index in annotated:
        layout.labels[axis].remove(index)
    _add_totals(layout, doubts, is_declared, options)
    require_counts(_exclude_lines(layout, (line for line, doubt in doubts.items() if doubt.invalid_cell)))
    kinds = [get_declared_kind(options)] if options.rows else _find_row_kinds(layout, doubts)
    if "documents" in kinds and not is_declared[ROWS]:
        _reject_multilevel_header(layout)
    doubts_by_kind = {kind: _find_value_doubts(layout, kind, doubts, is_declared) | doubts for kind in kinds}
    if len(kinds) > 1 or doubts_by_kind[kinds[0]]:
        raise _make_layout_error(layout, doubts_by_kind)
    layout.row_kind = kinds[0]
    return layout


def get_declared_kind(options: ReadOptions) -> Kind:
    """Return the kind of the rows according to `options.rows`, which is set."""
    return "types" if options.rows in ("types", "species") else "documents"


def find_declared_lines(layout: MatrixLayout, axis: int, keys: Iterable[str], option: str | None = None) -> list[int]:
    """Return the indices that the numbers or names `keys` select. A name selects every row or column that has it."""
    if (keys := split_distinct_names(keys)) in ((), ("none",)):  # a reading gives them as one string
        return []
    choices: dict[str, list[int]] = {}
    for index, name in enumerate(names := layout.get_names(axis)):
        choices.setdefault(name, []).append(index)
    choices.pop("", None)
    choices |= {str(layout.get_number(axis, index)): [index] for index in range(len(names))}
    for key in keys:
        if key not in choices:
            parameter = t"{AXIS_NOUNS[axis]} of {layout.grid.source.name} in {Option(option or AXIS_OPTIONS[axis])}:"
            require_choice(parameter, key, list(choices)[:30])
    return [index for key in keys for index in choices[key]]


def require_counts(layout: MatrixLayout) -> None:
    """Raise `InputError` if the body of `layout` is empty."""
    if not all(len(layout.get_body(axis)) for axis in AXES):
        message = t"{layout.grid.source.name} is not a matrix: it has only labels or totals, and no counts."
        raise InputError("matrix_without_counts", message)


def make_cell_error(layout: MatrixLayout, row: int, column: int) -> InputError:
    """Return the error for a cell in the body of `layout` that cannot be counted."""
    grid = layout.grid
    location, cell = grid.source.format_location(grid.lines[row]), grid.texts[grid.codes[row, column]][:20]
    problem = t"{location}: {cell!r} under {layout.format_line(COLUMNS, column)} is not a whole count or a presence."
    remedy = t"Write plain digits, or list all the labels in {Option('label_columns')} or {Option('label_rows')}."
    if re.fullmatch(r"0[.,]\d+", cell):
        problem = t"{problem} Proportions cannot be counted."
    message = t"{problem} {remedy}{_advise_missing_values(grid, row, column)}"
    return InputError("invalid_matrix_cell", message, location=location, cell=cell)


def _advise_missing_values(grid: Grid, row: int, column: int) -> Message:
    """Return a sentence that advises `missing_values` if the cell may be a missing value, such as NA or -99."""
    cell = grid.texts[grid.codes[row, column]]
    if grid.kinds[row, column] != CellKind.MISSING and not re.fullmatch(r"-9+", cell):
        return ""
    return t" To count {cell!r} as absent, use {Option('missing_values', ','.join([*grid.missing_values, cell]))}."


def _reject_second_header(layout: MatrixLayout) -> None:
    """Raise `InputError` if a row of text between rows of counts gives the columns other names than the header."""
    grid, rows, columns = layout.grid, layout.get_body(ROWS), layout.get_body(COLUMNS)
    if not (grid.header and len(rows)):
        return
    names, row_names = layout.get_names(COLUMNS, columns), layout.get_names(ROWS)
    corner = None if layout.name_column is None else grid.names[layout.name_column]
    pattern = matrix_labels.find_name_pattern(names)
    for row in sorted(row for row in layout.labels[ROWS] if rows[0] < row < rows[-1]):
        cells = grid.get_texts(grid.codes[row, columns])
        renamed = [(name, cell) for name, cell in zip(names, cells, strict=True) if cell and cell != name]
        is_header = (
            row_names[row] in (corner, "") or {*names} & {*cells} or (pattern and all(map(pattern.match, cells)))
        )
        if renamed and is_header and sum(map(bool, cells)) > 1:
            location, (name, cell) = grid.source.format_location(grid.lines[row]), renamed[0]
            problem = t"{location} looks like the header of a second table: it has {cell[:40]!r} under {name[:40]!r}."
            remedy = t"Put each table in its own file, or list the row in {Option('label_rows')} if it is a label."
            raise InputError("stacked_matrices", t"{problem} {remedy}", location=location)


def _reject_multilevel_header(layout: MatrixLayout) -> None:
    """Raise `InputError` if the header only groups the columns, and the row of text below it names them."""
    grid, columns = layout.grid, layout.get_body(COLUMNS)
    group_count = len({*layout.get_names(COLUMNS, columns)} - {""})
    is_grouped = grid.header and 0 in layout.labels[ROWS] and group_count <= len(columns) / 2
    if is_grouped and len(np.unique(grid.codes[0, columns])) >= max(group_count, 2):
        location = grid.source.format_location(grid.lines[0])
        problem = t"{location} is a second header row: the first repeats its names, so they cannot be the types."
        remedy = t"Keep one header row, or use {Option('rows', 'types')} if the types are in rows."
        raise InputError("multilevel_header", t"{problem} {remedy}", location=location)


def _find_annotated_lines(layout: MatrixLayout, is_declared: tuple[bool, bool]) -> dict[Line, Doubt]:
    """Return the rows and columns of text in `layout.labels` that may hold counts with annotations, such as "5 ad"."""
    grid, doubts = layout.grid, dict[Line, Doubt]()
    for axis in AXES:
        body, crossing, names = layout.get_body(axis), layout.get_body(1 - axis), layout.get_names(axis)
        if is_declared[axis] or not len(body):
            continue
        pattern = matrix_labels.find_name_pattern([names[index] for index in body])
        for index in layout.labels[axis] - {layout.name_column if axis == COLUMNS else None}:
            line = (index, crossing) if axis == ROWS else (crossing, index)
            cells, kinds = grid.get_texts(grid.codes[line]), grid.kinds[line]
            filled = list(filter(None, cells))
            is_numeric = sum(bool(ANNOTATED_COUNT.fullmatch(cell)) for cell in filled) > len(filled) / 2
            is_like_body = index > body[0] or {"", "0"} & {*cells} or (pattern and pattern.fullmatch(names[index]))
            is_text = kinds == CellKind.TEXT
            if is_numeric and is_like_body and is_text.any() and not matrix_labels.is_measurement_name(names[index]):
                doubts[axis, index] = _make_cell_doubt(layout, axis, index, int(crossing[is_text.argmax()]))
    return doubts


def _make_cell_doubt(layout: MatrixLayout, axis: int, index: int, crossing_index: int) -> Doubt:
    """Return the doubt about the row or column `index`, whose cell at `crossing_index` cannot be counted."""
    row, column = (index, crossing_index) if axis == ROWS else (crossing_index, index)
    cell = layout.grid.texts[layout.grid.codes[row, column]][:20]
    position = (
        f"on line {layout.grid.lines[row]}" if axis == COLUMNS else f"under {layout.format_line(COLUMNS, column)}"
    )
    return Doubt(f"has {cell!r} {position}, which is not a whole count", invalid_cell=(row, column))


def _add_evident_labels(layout: MatrixLayout, is_declared: tuple[bool, bool]) -> None:
    """Add to `layout.labels` the rows and columns of text, empty unnamed columns, and leading columns of ids."""
    grid, (rows, columns) = layout.grid, layout.labels
    is_text, is_filled = grid.kinds == CellKind.TEXT, grid.kinds != CellKind.BLANK
    if grid.header:  # a column without a name cannot be a type or a document
        columns.update(i for i, name in enumerate(grid.header) if not name and not (i and is_filled[:, i].any()))
    is_wordy = np.array([len(text) > MAX_SYMBOL_LENGTH for text in grid.texts])[grid.codes] & is_text
    is_core = is_text.mean(0) <= 0.5
    is_core[list(columns)] = False
    if not is_declared[ROWS] and is_core.any():
        rows.update(_find_text_lines(is_text[:, is_core], is_wordy[:, is_core], is_filled[:, is_core]))
    if is_declared[COLUMNS] or not len(body := layout.get_body(ROWS)):
        return
    columns.update(_find_text_lines(is_text[body].T, is_wordy[body].T, is_filled[body].T))
    has_stated_column = any(get_stated_kind(grid.names[column]) for column in columns)
    for column, name in enumerate(grid.names if grid.header else []):
        codes, values = grid.codes[body, column], grid.values[body, column]
        is_key = get_stated_kind(name) and not has_stated_column and len(np.unique(codes)) == len(codes)
        is_index = matrix_labels.INDEX.fullmatch(normalize_name(name)) and (np.diff(values) == 1).all()
        if not (column in columns or is_key or is_index):
            break
        columns.add(column)


def _find_text_lines(is_text: Any, is_wordy: Any, is_filled: Any) -> list[int]:
    """Return the rows that mostly hold text. A few short symbols among blanks, such as "r", are marks and not text."""
    text_counts = is_text.sum(1)
    cell_counts = np.where(is_wordy.any(1), is_filled.sum(1), is_text.shape[1])
    return np.flatnonzero((text_counts > cell_counts / 2) | (is_wordy.sum(1) >= cell_counts / 2)).tolist()


def _choose_name_column(layout: MatrixLayout) -> int | None:
    """Return the label column that names the rows: one whose name says so, or else the text that repeats least."""
    grid = layout.grid

    def get_rank(column: int) -> tuple[bool, bool, float]:
        """Return the sort key of `column`, which is greatest for the best."""
        distinct_share = len(np.unique(grid.codes[:, column])) / len(grid.lines)
        is_text = bool((grid.kinds[:, column] == CellKind.TEXT).mean() > 0.5)
        kind = get_stated_kind(grid.names[column])
        is_stated = kind is not None and (distinct_share > 0.5 or normalize_name(grid.names[column]) != "type")
        return is_stated, is_stated or (is_text and distinct_share > 0.5), min(distinct_share, 1 if is_stated else 0.6)

    columns = [column for column in sorted(layout.labels[COLUMNS]) if grid.kinds[:, column].any()]
    columns = [column for column in columns if not is_total_label(grid.names[column])]
    return max(columns, key=get_rank, default=None)


def _find_cell_doubts(layout: MatrixLayout, is_declared: tuple[bool, bool]) -> dict[Line, Doubt]:
    """Return the rows and columns with fractions, or with marks unlike the others'. Raise `InputError` for a typo."""
    grid, doubts = layout.grid, dict[Line, Doubt]()
    body = [layout.get_body(axis) for axis in AXES]
    kinds = layout.select_body(grid.kinds)
    if not kinds.size:
        return {}
    is_invalid, is_number = kinds > CellKind.MARK, kinds == CellKind.NUMBER
    if is_number.any():  # 1,200 is probably a count, so its column must not be offered only as a label
        is_number &= ~layout.select_body(np.array([bool(THOUSANDS.fullmatch(text)) for text in grid.texts])[grid.codes])
    for axis, index in _cover_cells(is_invalid, is_declared):
        (name,) = layout.get_names(axis, [body[axis][index]])
        if is_number.take(index, axis).any() or matrix_labels.is_measurement_name(name):
            line = axis, int(body[axis][index])
            crossing_index = body[1 - axis][(kinds.take(index, axis) > CellKind.MARK).argmax()]
            doubts[line] = _make_cell_doubt(layout, *line, int(crossing_index))
            np.moveaxis(is_invalid, axis, 0)[index] = False
    has_few_counts = np.count_nonzero(layout.select_body(grid.values)) < MIN_COUNTS_PER_FRACTION * is_number.sum()
    if has_few_counts or any(sum(line[0] == axis for line in doubts) > len(body[axis]) / 2 for axis in AXES):
        is_invalid = kinds > CellKind.MARK
    if is_invalid.any():
        row, column = np.unravel_index(is_invalid.argmax(), is_invalid.shape)
        raise make_cell_error(layout, int(body[ROWS][row]), int(body[COLUMNS][column]))

    is_mark = kinds == CellKind.MARK
    if is_mark.any():
        codes = layout.select_body(grid.codes)
        symbols = np.unique([text.lower() for text in grid.texts], return_inverse=True)[1][codes]
        number_count = np.count_nonzero((kinds == CellKind.COUNT) & (layout.select_body(grid.values) > 0))
        is_presence_table = bool(is_mark.sum() > number_count)
        if is_presence_table:
            is_mark &= symbols != np.bincount(symbols[is_mark]).argmax()
        for axis, index in _cover_cells(is_mark, is_declared):
            doubt = Doubt("has marks that may be presences", not is_presence_table)
            doubts.setdefault((axis, int(body[axis][index])), doubt)
    return doubts


def _cover_cells(mask: Any, is_declared: tuple[bool, bool]) -> list[Line]:
    """Return the rows or else the columns that contain the true cells of `mask`, whichever cover less of the table."""
    rows = np.flatnonzero((mask.mean(1) > 0.5) & (not is_declared[ROWS]))
    if len(rows) > len(mask) / 2 or (mask.any(1).mean() >= mask.any(0).mean() and not is_declared[COLUMNS]):
        rows = rows[:0]
    columns = [] if is_declared[COLUMNS] else np.flatnonzero(np.delete(mask, rows, axis=0).any(0)).tolist()
    return [*((ROWS, row) for row in rows.tolist()), *((COLUMNS, column) for column in columns)]


def _exclude_lines(layout: MatrixLayout, lines: Iterable[Line]) -> MatrixLayout:
    """Return a copy of `layout` in which `lines` are labels too."""
    copy = MatrixLayout(
        layout.grid, ({*layout.labels[ROWS]}, {*layout.labels[COLUMNS]}), name_column=layout.name_column
    )
    for axis, index in lines:
        copy.labels[axis].add(index)
    return copy


def _get_likely_labels(doubts: Mapping[Line, Doubt]) -> frozenset[Line]:
    """Return the lines in `doubts` that are likelier to be labels than counts."""
    return frozenset(line for line, doubt in doubts.items() if doubt.is_likely_label)


def _get_full_names(layout: MatrixLayout, axis: int) -> list[str]:
    """Return the names in the body of `axis`. A row has the label of a total if any of its label columns does."""
    indices = layout.get_body(axis)
    names = layout.get_names(axis, indices)
    for column in layout.labels[COLUMNS] if axis == ROWS else ():
        cells = layout.grid.get_texts(layout.grid.codes[indices, column])
        total_labels = set(filter(is_total_label, set(cells)))
        names = [cell if cell in total_labels else name for name, cell in zip(names, cells, strict=True)]
    return names


def _add_totals(
    layout: MatrixLayout, doubts: Mapping[Line, Doubt], is_declared: tuple[bool, bool], options: ReadOptions
) -> None:
    """Add the proved totals to `layout`. Raise `InputError` for one that the user's complete list lacks."""
    base = _exclude_lines(layout, _get_likely_labels(doubts))
    totals: list[Line] = []
    for axis in AXES:
        # The total of a total, or of a measurement, may be missing.
        names = _get_full_names(base, 1 - axis)
        is_ignored = np.array([is_total_label(name) or matrix_labels.is_measurement_name(name) for name in names], bool)
        if any(is_named := list(map(is_total_label, _get_full_names(base, axis)))):
            is_ignored |= (base.select_body(layout.grid.kinds, axis)[is_named] == CellKind.BLANK).all(0)
        ignored = base.get_body(1 - axis)[is_ignored].tolist() if is_ignored.sum() <= len(names) / 2 else []
        body = _exclude_lines(base, ((1 - axis, index) for index in ignored))
        if (counts := body.select_body(layout.grid.values, axis)).size:
            totals += [(axis, int(i)) for i in body.get_body(axis)[find_totals(counts, _get_full_names(body, axis))]]
    unlisted = [line for line in totals if is_declared[line[0]]]
    if unlisted and options.total_row is not False:
        names = [layout.format_line(*line) for line in unlisted]
        problem = t"In {layout.grid.source.name}, {format_list(names)} is a total of the others, but is not listed."
        listed = _format_label_options(_exclude_lines(layout, totals), {axis for axis, _ in unlisted})
        readings: list[Reading] = [
            ("it is a total", listed),
            ("it holds counts", {"total_row": False}),
        ]
        raise make_table_question("unlisted_total", problem, readings)
    if not unlisted:
        options.reject_options(["total_row"], t"in a matrix, it only counts a total that a list of labels leaves out")
    for axis, index in totals:
        if not is_declared[axis]:
            layout.labels[axis].add(index)
            layout.totals[axis].add(index)


def _find_row_kinds(layout: MatrixLayout, doubts: Mapping[Line, Doubt]) -> list[Kind]:
    """Return what the rows may be, the likelier first: one kind if the labels state it, or are as R writes them."""
    body = _exclude_lines(layout, doubts)
    rows, columns = (body.get_names(axis, body.get_body(axis)) for axis in AXES)
    corner = "" if layout.name_column is None else layout.grid.names[layout.name_column]
    column_kind = matrix_labels.find_stated_kind(columns)
    stated = {get_stated_kind(corner), matrix_labels.find_stated_kind(rows), column_kind and OTHER_KIND[column_kind]}
    if len(kinds := [kind for kind in OTHER_KIND if kind in stated]) == 1:
        return kinds
    row_score, column_score = map(_score_as_documents, (rows, columns))
    is_unnamed = layout.grid.header is None and layout.name_column is not None
    column_score *= not is_unnamed
    score = row_score - column_score + np.sign(len(columns) - len(rows))
    # R and pandas write observations in rows, under an empty corner. That holds unless the names suggest otherwise.
    is_conventional = not (kinds or is_unnamed) and matrix_labels.INDEX.fullmatch(normalize_name(corner))
    if is_conventional and row_score >= 0 and ((column_score <= 0 and score > 0) or row_score == column_score > 1):
        return ["documents"]
    return ["documents", "types"] if 2 * (row_score - column_score) + score >= 0 else ["types", "documents"]


def _score_as_documents(names: list[str]) -> int:
    """Return 2 if `names` are numbers or missing, 1 if they are serial codes, -1 if they are binomials, and else 0."""
    if all(name.isdecimal() or not name for name in names):
        return 2
    return 1 if matrix_labels.find_serial_pattern(names) else -matrix_labels.are_binomials(names)


def _find_value_doubts(
    layout: MatrixLayout, row_kind: Kind, known_doubts: Mapping[Line, Doubt], is_declared: tuple[bool, bool]
) -> dict[Line, Doubt]:
    """Return the rows and columns whose values or names are unlike those of counts, if the rows are `row_kind`."""
    grid, doubts = layout.grid, dict[Line, Doubt]()
    type_axis = ROWS if row_kind == "types" else COLUMNS
    label_names = layout.get_names(COLUMNS, layout.labels[COLUMNS])
    are_words = matrix_labels.are_words(layout.get_names(type_axis, layout.get_body(type_axis)), label_names)
    # A doubtful line on one axis distorts every line that crosses it, so the first pass only finds which to exclude.
    for axis in (COLUMNS, ROWS, COLUMNS):
        doubts = {line: doubt for line, doubt in doubts.items() if line[0] != axis}
        body = _exclude_lines(layout, _get_likely_labels({**doubts, **known_doubts}))
        counts, names = body.select_body(grid.values, axis), _get_full_names(body, axis)
        if is_declared[axis] or not counts.size:
            continue
        found = find_doubts(counts, names, are_types=axis == type_axis, are_words=are_words)
        if axis in (type_axis, COLUMNS) and not (are_words and axis == type_axis):
            for index in matrix_labels.find_irregular_blocks(names):
                found[index] = Doubt(found[index].reason if index in found else "is named unlike the others")
        if axis == type_axis == ROWS and not are_words and is_unit_count_row(counts, names):
            found.setdefault(0, Doubt("may be the number of sampling units"))
        if any(names) and axis in (type_axis, COLUMNS):
            found |= {i: Doubt("has no name") for i, name in enumerate(names) if not name and counts[i].any()}
        if axis == COLUMNS and layout.name_column is None and grid.header and _is_key(counts[0]):
            found.setdefault(0, Doubt("may number the rows"))
        is_blank = body.select_body(grid.kinds, axis) == CellKind.BLANK
        if axis != type_axis and (is_blank.any(1) == is_blank.all(1)).all() and (counts == 0)[~is_blank].any():
            found |= dict.fromkeys(np.flatnonzero(is_blank.all(1)).tolist(), Doubt("is blank, where others have 0"))
        indices = body.get_body(axis)
        doubts |= {(axis, int(indices[index])): doubt for index, doubt in found.items()}
    return doubts


def _is_key(values: Floats) -> bool:
    """Return whether `values` are several distinct numbers in ascending order, as ids are."""
    return len(values) > 2 and bool((np.diff(values) > 0).all())


def _make_layout_error(layout: MatrixLayout, doubts_by_kind: Mapping[Kind, Mapping[Line, Doubt]]) -> InputError:
    """Return the question whose readings each settle the orientation and all the doubts."""
    doubts = next(iter(doubts_by_kind.values()))
    ordered = sorted(doubts, key=lambda line: (not doubts[line].invalid_cell, line))
    facts = [f"{layout.format_line(*line)} {doubts[line].reason}" for line in ordered[:8]]
    facts += [f"{len(doubts) - len(facts):,} more may not be counts"] if len(doubts) > len(facts) else []
    facts += ["the header does not say whether the rows are documents or types"] if len(doubts_by_kind) > 1 else []
    readings: list[Reading] = []
    for kind, kind_doubts in doubts_by_kind.items():
        axes = {COLUMNS, *(axis for axis, _ in kind_doubts)}
        for lines in _iter_label_choices(kind_doubts):
            body = _exclude_lines(layout, lines)
            body.name_column = _choose_name_column(body)
            type_axis = ROWS if kind == "types" else COLUMNS
            types = [body.format_line(type_axis, index) for index in body.get_body(type_axis)[:3]]
            description = f"the types are {', '.join(types)}{', ...' * (len(body.get_body(type_axis)) > 3)}"
            if counted := [layout.format_line(*line) for line in sorted(kind_doubts.keys() - lines)]:
                description += f" (counting {format_list(counted, 3)})"
            if invalid := [layout.format_line(*line) for line in sorted(lines) if kind_doubts[line].invalid_cell]:
                description += f" (leaving out all of {format_list(invalid, 3)})"
            readings.append((description, {"rows": kind, **_format_label_options(body, axes)}))
    problem = t"In {layout.grid.source.name}, {'; '.join(facts)}."
    if ordered and (cell := doubts[ordered[0]].invalid_cell):
        remedy = t"If {layout.format_line(*ordered[0])} holds counts, correct the cell."
        problem = t"{problem} {remedy}{_advise_missing_values(layout.grid, *cell)}"
    return make_table_question("ambiguous_matrix", problem, readings)


def _iter_label_choices(doubts: Mapping[Line, Doubt]) -> Iterator[frozenset[Line]]:
    """Yield the distinct sets of `doubts` to take as labels: the likeliest, its variations, all, and none."""
    likeliest = _get_likely_labels(doubts)
    variations = [likeliest ^ {line} for line in sorted(doubts)] if len(doubts) <= MAX_VARIED_DOUBT_COUNT else []
    yield from dict.fromkeys([likeliest, *variations, frozenset(doubts), frozenset()])


def _format_label_options(layout: MatrixLayout, axes: Iterable[int]) -> dict[str, str]:
    """Return the values of `label_columns` and `label_rows`, for those of `axes`, that select `layout.labels`."""
    return {
        AXIS_OPTIONS[axis]: format_line_keys(layout, axis, sorted(layout.labels[axis]))
        for axis in sorted(axes, reverse=True)
    }


def format_line_keys(layout: MatrixLayout, axis: int, indices: list[int]) -> str:
    """Return an option's value that selects `indices`: by name where that is unambiguous, and otherwise by number."""
    names = layout.get_names(axis)
    unusable = {"", "none", *(name for index, name in enumerate(names) if index not in indices)}
    keys = [
        str(layout.get_number(axis, index)) if name in unusable or name.isdecimal() or "," in name else name
        for index, name in zip(indices, layout.get_names(axis, indices), strict=True)
    ]
    return ",".join(dict.fromkeys(keys)) or "none"
