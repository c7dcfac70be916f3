"""Read a matrix of documents (or sites) by types (or species), in either orientation."""

import re
from functools import cache, partial

import numpy as np

from vocabcast._utils.formatting import format_count, format_list
from vocabcast.core.data import Sample
from vocabcast.core.matrix import build_sample_from_cells
from vocabcast.core.options import COLUMN_OPTIONS, MATRIX_OPTIONS, ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.io.sources import Source
from vocabcast.io.tabular import matrix_layout
from vocabcast.io.tabular.counts import mark_as_species
from vocabcast.io.tabular.delimited_rows import Rows
from vocabcast.io.tabular.matrix_grid import CellKind, Grid, parse_grid
from vocabcast.io.tabular.matrix_labels import BINOMIAL, SERIAL_SUFFIX, normalize_name
from vocabcast.io.tabular.matrix_layout import AXES, AXIS_NOUNS, COLUMNS, OTHER_KIND, ROWS, MatrixLayout
from vocabcast.io.tabular.mothur import MothurTable, parse_mothur
from vocabcast.io.tabular.readings import MAX_READING_COUNT, complete_readings, make_table_question
from vocabcast.notes import Message, Note, Option

ECOLOGY_TERM = re.compile(r"species|taxon|site|plot|quadrat|trap|\bsp\b")
MAX_LISTED_LABEL_COUNT = 30


def read_matrix(source: Source, rows: Rows, options: ReadOptions, log: NoteLogger) -> Sample:
    """Return the sample that the matrix in `rows` counts. Raise `InputError` if it has several readings."""
    options.reject_options(
        {*COLUMN_OPTIONS} - {*MATRIX_OPTIONS, "type_column", "total_row"}, "a matrix has no such column"
    )
    table = list(rows)
    mothur_table = parse_mothur(source, table, options)
    missing_values = tuple(value for value in options.missing_values if value != "none")
    get_grid = cache(partial(parse_grid, source, mothur_table.rows if mothur_table else table, missing_values))

    def resolve_matrix(options: ReadOptions) -> tuple[MatrixLayout, list[str]]:
        """Return the layout under `options`, and the name of each type."""
        if mothur_table:
            layout = _resolve_mothur_layout(get_grid(True), mothur_table, options)
        else:
            layout = matrix_layout.resolve_layout(get_grid(options.header), options)
        return layout, _get_type_names(layout, options)

    try:
        layout, type_names = complete_readings(partial(resolve_matrix, options), resolve_matrix, options)
    except InputError as error:
        if "question" not in error.params:
            raise
        # These readings hold for the whole matrix, so a caller must not test them again on its first rows.
        readings = list(zip(error.params["descriptions"], error.readings, strict=True))[:MAX_READING_COUNT]
        raise make_ambiguity_error(error.code, error.params["question"], readings) from None
    sample = _build_sample(layout, type_names)
    counts = layout.select_body(layout.grid.values)
    log(_make_note(layout, type_names, has_counts=counts.max() > 1))
    corner = [] if layout.name_column is None else [layout.grid.names[layout.name_column]]
    names = [*corner, *(name for axis in AXES for name in layout.get_names(axis, layout.get_body(axis)[:3]))]
    stems = " ".join(normalize_name(SERIAL_SUFFIX.sub("", name)) for name in names)
    return mark_as_species(sample) if ECOLOGY_TERM.search(stems) and counts.max() > 1 else sample


def _resolve_mothur_layout(grid: Grid, table: MothurTable, options: ReadOptions) -> MatrixLayout:
    """Return the layout that mothur's specification gives `grid`, with any parts that `options` override."""
    options.reject_options(["total_row"], t"{grid.source.name} is a mothur file")
    row_kind = matrix_layout.get_declared_kind(options) if options.rows else table.row_kind
    layout = MatrixLayout(grid, name_column=table.label_columns[0], row_kind=row_kind)
    layout.labels[COLUMNS].update(table.label_columns)
    for axis, keys in zip(AXES, (options.label_rows, options.label_columns), strict=True):
        layout.labels[axis].update(matrix_layout.find_declared_lines(layout, axis, keys))
    matrix_layout.require_counts(layout)
    for row, column in np.argwhere(layout.select_body(grid.kinds) != CellKind.COUNT)[:1]:
        raise matrix_layout.make_cell_error(layout, layout.get_body(ROWS)[row], layout.get_body(COLUMNS)[column])
    return layout


def _get_names(layout: MatrixLayout, axis: int) -> list[str]:
    """Return the names in the body of `axis`, with a number in place of a missing one."""
    indices = layout.get_body(axis).tolist()
    prefix = "column " if axis == COLUMNS else "" if layout.name_column is None else "row "
    numbers = [index + 1 if not prefix else layout.get_number(axis, index) for index in indices]
    return [name or f"{prefix}{number}" for name, number in zip(layout.get_names(axis, indices), numbers, strict=True)]


def _get_type_names(layout: MatrixLayout, options: ReadOptions) -> list[str]:
    """Return the name of each row or column of types. Raise `InputError` if equal names may be different types."""
    if layout.row_kind == "documents":
        options.reject_options(["type_column"], "the types of this matrix are its columns")
        return _get_names(layout, COLUMNS)
    grid, rows = layout.grid, layout.get_body(ROWS)
    if options.type_column:
        columns = matrix_layout.find_declared_lines(layout, COLUMNS, options.type_column, "type_column")
        if not columns or not layout.labels[COLUMNS].issuperset(columns):
            options.reject_options(["type_column"], t"it must name columns that are in {Option('label_columns')}")
        return [" ".join(filter(None, grid.get_texts(codes))) for codes in grid.codes[np.ix_(rows, columns)]]
    names = _get_names(layout, ROWS)
    if len(set(names)) == len(names) or layout.name_column is None:
        return names
    # "alba" under two genera, or "sp." under two families, is two types. A full name in two layers is one.
    columns = [i for i in sorted(layout.labels[COLUMNS]) if (grid.kinds[rows, i] == CellKind.TEXT).any()]
    first_labels: dict[str, list[int]] = {}
    for name, labels in zip(names, grid.codes[np.ix_(rows, columns)].tolist(), strict=True):
        if first_labels.setdefault(name, labels) != labels and not BINOMIAL.fullmatch(name):
            problem = t"In {grid.source.name}, {name[:40]!r} names several rows, whose other labels differ."
            choices = {"they are different types": columns, "they are one type": [layout.name_column]}
            readings = [
                (description, {"type_column": matrix_layout.format_line_keys(layout, COLUMNS, indices)})
                for description, indices in choices.items()
            ]
            raise make_table_question("ambiguous_repeated_type", problem, readings)
    return names


def _build_sample(layout: MatrixLayout, type_names: list[str]) -> Sample:
    """Return the sample in the body of `layout`, in which equal `type_names` are one type."""
    grid, axis = layout.grid, ROWS if layout.row_kind == "documents" else COLUMNS
    documents, attributes = layout.get_body(axis), sorted(layout.labels[1 - axis] - layout.totals[1 - axis])
    codes = grid.codes if axis == ROWS else grid.codes.T
    columns = {"id": _get_names(layout, axis)}
    for index, name in zip(attributes, layout.get_names(1 - axis, attributes), strict=True):
        if name:
            columns[name] = grid.get_texts(codes[documents, index])
    columns["file"] = [grid.source.name] * len(documents)
    metadata = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    ids_by_name: dict[str, int] = {}
    type_ids = np.array([ids_by_name.setdefault(name, len(ids_by_name)) for name in type_names])
    counts = layout.select_body(grid.values, axis)
    document_indices, type_indices = np.nonzero(counts)
    cells = document_indices, type_ids[type_indices], counts[document_indices, type_indices]
    return build_sample_from_cells(*cells, list(ids_by_name), metadata)


def _make_note(layout: MatrixLayout, type_names: list[str], *, has_counts: bool) -> ReadNote:
    """Return the note that gives the orientation, the outer types, and every row and column that is not counted."""
    grid, row_kind = layout.grid, layout.row_kind
    types = list(dict.fromkeys(type_names))
    examples = types if len(types) <= 6 else [*types[:3], "...", *types[-3:]]
    advice: list[Message] = [t"The types are {', '.join(name[:40] for name in examples)}."]
    missing_codes = [code for code, text in enumerate(grid.texts) if text in grid.missing_values]
    if missing_codes and (missing_count := int(np.isin(layout.select_body(grid.codes), missing_codes).sum())):
        cells = format_count(missing_count, "cell")
        advice.append(Note("missing_cells_absent", t"The missing values in {cells} were counted as absences."))
    for axis in (COLUMNS, ROWS):
        labels = [layout.format_line(axis, index) for index in sorted(layout.labels[axis] - layout.totals[axis])]
        if labels or axis == COLUMNS:
            names = format_list(labels, MAX_LISTED_LABEL_COUNT) or "none"
            advice.append(t"Label {AXIS_NOUNS[axis]}s, which are not counted: {names}.")
    if repeat_count := len(type_names) - len(types):
        lines = format_count(repeat_count, "row" if row_kind == "types" else "column")
        advice.append(Note("repeated_types_summed", t"The counts of {lines} that repeat a type were added."))
    options = t"{Option('rows', OTHER_KIND[row_kind])}, {Option('label_columns')} or {Option('label_rows')}"
    advice.append(t"To change this, use {options}.")
    totals = [layout.format_line(axis, index) for axis in AXES for index in sorted(layout.totals[axis])]
    omissions = {("total", f"({format_list(totals)})"): len(totals), ("row", "above the table"): grid.title_row_count}
    roles = dict.fromkeys(layout.labels[COLUMNS], "label") | dict.fromkeys(layout.totals[COLUMNS], "total")
    body_role = "type" if row_kind == "documents" else "document"
    columns = [(roles.get(index, body_role), name or f"column {index + 1}") for index, name in enumerate(grid.names)]
    phrase = t"read as a matrix of {'counts' if has_counts else 'presences'}, with {row_kind} in rows"
    omissions = {reason: count for reason, count in omissions.items() if count}
    return ReadNote("read_as_matrix", phrase, grid.source.name, omissions, advice, columns=columns)
