"""Excel and OpenDocument spreadsheets: the table on one sheet."""

import io
import re
import zipfile
from functools import partial
from itertools import islice

from vocabcast._utils.formatting import format_list
from vocabcast.core.invalid_records import InvalidRecordCollector
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import MAX_OMITTED_SHARE, NoteLogger, ReadNote
from vocabcast.exceptions import import_extra, require_choice
from vocabcast.io.formats.delimited import read_rows, try_reading
from vocabcast.io.formats.spreadsheet_limits import require_bounded_sheet, require_bounded_workbook
from vocabcast.io.sources import Source
from vocabcast.io.sources.archives import require_whole_zip
from vocabcast.io.tabular.delimited_rows import Rows
from vocabcast.io.tabular.readings import complete_readings, make_table_question
from vocabcast.io.tabular.records import format_cell
from vocabcast.text.chunks import Content

DOCUMENTATION_SHEET = re.compile(r"(?i)read ?me|notes?|about|info\w*|meta ?data|licen[cs]e")
MAX_SHORT_SHEET_CELL_COUNT = 30
MAX_TRIAL_ROW_COUNT = 50_000

type Sheets = dict[str, list[tuple[int, list[str]]]]
"""The number and the cells of each non-empty row, by the name of the sheet."""


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> Content:
    """Return the text or the counts on one sheet of the spreadsheet `source`."""
    options.reject_options(["delimiter", "quoting"], t"{source.name} is a spreadsheet")
    sheets = _load_sheets(source, options.sheet)

    def read_table(row_limit: int | None, table_options: ReadOptions, table_log: NoteLogger) -> Content:
        """Return the content of the first `row_limit` rows of the sheet that `table_options` select."""
        name = table_options.sheet if table_options.sheet and not options.sheet else _choose_sheet(source, sheets)
        if others := [repr(other) for other in sheets if other != name]:
            omissions = {("sheet", f"of documentation ({format_list(others)})"): len(others)}
            table_log(ReadNote("sheets_left_out", t"read from sheet {name!r}", source.name, omissions))
        invalid = InvalidRecordCollector(source, table_options, table_log, "row")
        rows, label = islice(sheets.get(name or "", []), row_limit), f"a spreadsheet, from sheet {name!r}"
        return read_rows(source, rows, table_options, table_log, label, invalid)

    is_whole = all(len(rows) <= MAX_TRIAL_ROW_COUNT for rows in sheets.values())
    validate = partial(try_reading, partial(read_table, MAX_TRIAL_ROW_COUNT), is_whole)
    return complete_readings(partial(read_table, None, options, log), validate, options)


def read_sheet(source: Source, name_or_number: str | None = None) -> tuple[str | None, Rows]:
    """Return the name and the non-empty rows of a sheet: by default the only one that holds data.

    A cell that is merged across rows gives its value to each of them.
    """
    sheets = _load_sheets(source, name_or_number, fill_merged=True)
    name = _choose_sheet(source, sheets)
    return name, iter(sheets.get(name or "", []))


def _load_sheets(source: Source, name_or_number: str | None, *, fill_merged: bool = False) -> Sheets:
    """Return the sheet `name_or_number` of `source`, or all sheets if that is None, unless they are empty."""
    sheets: Sheets = {}
    with source.open_seekable() as stream:
        if is_zip := stream.read(2) == b"PK":  # .xlsx and .ods are zip archives, and .xls is not
            archive = zipfile.ZipFile(stream)
            require_whole_zip(source, stream, archive)
            require_bounded_workbook(source.name, archive)
        byte_count = stream.seek(0, io.SEEK_END)
        stream.seek(0)
        workbook = import_extra("python_calamine", "excel").CalamineWorkbook.from_filelike(stream)
        names = workbook.sheet_names
        if name_or_number is not None:
            choices = {str(number): name for number, name in enumerate(names, 1)} | {name: name for name in names}
            require_choice(t"sheet in {source.name}:", name_or_number, choices)
            names = [choices[name_or_number]]
        for name in names:
            sheet = workbook.get_sheet_by_name(name, load_merged_cells=fill_merged)
            if sheet.end and not is_zip:
                require_bounded_sheet(source.name, sheet.end[0] + 1, sheet.end[1] + 1, byte_count)
            grid = sheet.to_python(skip_empty_area=False)
            for (top, left), (bottom, _) in (sheet.merged_cell_ranges or ()) if fill_merged else ():
                for row in grid[top + 1 : bottom + 1]:
                    if left < len(row) and row.count("") < len(row):
                        row[left] = grid[top][left]
            if rows := _format_rows(grid):
                sheets[name] = rows
    return sheets


def _format_rows(grid: list[list[object]]) -> list[tuple[int, list[str]]]:
    """Return the number and the text of each row of `grid` that holds more than white space."""
    filled = ((number, row) for number, row in enumerate(grid, 1) if row.count("") < len(row))
    rows = ((number, list(map(format_cell, row))) for number, row in filled)
    return [(number, row) for number, row in rows if any(map(str.strip, row))]


def _choose_sheet(source: Source, sheets: Sheets) -> str | None:
    """Return the name of the only one of `sheets` that holds data. Raise `InputError` if several may.

    A sheet is documentation if it has such a name, and is both short and smaller than the data.
    """
    if len(sheets) < 2:
        return next(iter(sheets), None)
    sizes = {name: sum(len(row) - row.count("") for _, row in rows) for name, rows in sheets.items()}
    max_size = max(sizes.values())
    limit = min(max(MAX_SHORT_SHEET_CELL_COUNT, MAX_OMITTED_SHARE * max_size), max_size - 1)
    names = [name for name in sheets if sizes[name] > limit or not DOCUMENTATION_SHEET.fullmatch(name)]
    if len(names) > 1:
        readings = [(f"the data are its {len(sheets[name]):,} rows", {"sheet": name}) for name in names]
        problem = t"{source.name} has several sheets: {format_list(sheets, 12)}."
        raise make_table_question("ambiguous_sheet", problem, readings, sheet_names=names)
    return names[0]
