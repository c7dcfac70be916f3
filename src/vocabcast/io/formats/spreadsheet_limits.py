"""Reject a workbook that would take far more memory than its size suggests, before calamine loads it.

calamine allocates every cell of the rectangle that encloses a sheet's values, and aborts the process if it cannot.
"""

import re
import zipfile

from vocabcast.exceptions import InputError

MAX_UNPACKED_BYTES = 10**9
MAX_SMALL_UNPACKED_BYTES = 50 * 10**6
MAX_COMPRESSION_RATIO = 200
"""The limit for XML of over `MAX_SMALL_UNPACKED_BYTES`. That of real sheets is compressed 5 to 50 times."""
MAX_SPARSE_CELL_COUNT = 5 * 10**6
"""A sheet may span more cells only if its XML has at least a byte for each, as that of a filled sheet has."""

XLSX_VALUE_REFERENCE = re.compile(rb""" r=["']([A-Z]*)(\d+)["'][^>]*>\s*<(?:\w+:)?(?:v|is|f|c(?![^>]* r=))[\s>]""")
"""The column and the row of a cell with a value, or the number of a row whose cells have no reference."""
ODS_ELEMENT = re.compile(rb"<table:(table|table-row|table-cell|covered-table-cell)(?=[\s>/])([^>]*)>")
ODS_REPETITION = re.compile(rb"""number-(?:rows|columns)-repeated=["'](\d+)""")


def require_bounded_workbook(source_name: str, archive: zipfile.ZipFile) -> None:
    """Raise `InputError` if the XML in `archive`, or the area of one of its sheets, exceeds its limit."""
    parts = [entry for entry in archive.infolist() if entry.filename.lower().endswith((".xml", ".rels", ".bin"))]
    unpacked_size, packed_size = sum(part.file_size for part in parts), sum(part.compress_size for part in parts)
    limit = min(MAX_UNPACKED_BYTES, max(MAX_SMALL_UNPACKED_BYTES, MAX_COMPRESSION_RATIO * packed_size))
    if unpacked_size > limit:
        problem = t"{source_name} unpacks to {unpacked_size:,} bytes, and the limit for its size is {limit:,}."
        raise InputError("workbook_too_large", t"{problem} Save the sheet as CSV.")
    for part in parts:
        markup = archive.read(part)
        if part.filename == "content.xml":
            row_count, column_count = _measure_ods_extent(markup)
        elif b"sheetData" in markup:
            row_count, column_count = _measure_xlsx_extent(markup)
        else:
            continue
        require_bounded_sheet(source_name, row_count, column_count, len(markup))


def require_bounded_sheet(source_name: str, row_count: int, column_count: int, byte_count: int) -> None:
    """Raise `InputError` if a sheet that is stored in `byte_count` bytes spans too many cells."""
    if row_count * column_count > (limit := max(MAX_SPARSE_CELL_COUNT, byte_count)):
        problem = t"A sheet of {source_name} has values as far as row {row_count:,} and column {column_count:,}"
        remedy = "Delete the stray cells, which may hold only a space, or save the table as CSV."
        raise InputError("sheet_too_large", t"{problem}, and the limit for its size is {limit:,} cells. {remedy}")


def _measure_xlsx_extent(markup: bytes) -> tuple[int, int]:
    """Return the numbers of the last row and the last column that have a value in the worksheet `markup`."""
    columns, rows = set[bytes](), set[bytes]()
    for match in XLSX_VALUE_REFERENCE.finditer(markup):
        columns.add(match[1])
        rows.add(match[2])
    last_column = max(columns, key=lambda letters: (len(letters), letters), default=b"")
    column_count = sum((letter - ord("A") + 1) * 26**power for power, letter in enumerate(reversed(last_column)))
    return max(map(int, rows), default=0), max(column_count, 1)


def _measure_ods_extent(markup: bytes) -> tuple[int, int]:
    """Return the last row and column with a value in the largest sheet of `markup`, with repetitions expanded."""
    extents, row, column = [(0, 0)], 0, 0
    for match in ODS_ELEMENT.finditer(markup):
        name, attributes = match.groups()
        repetition = ODS_REPETITION.search(attributes) if b"-repeated" in attributes else None
        repeat_count = int(repetition[1]) if repetition else 1
        if name == b"table":
            extents.append((0, 0))
            row = 0
        elif name == b"table-row":
            row, column = row + repeat_count, 0
        else:
            column += repeat_count
            if b"value" in attributes or b"formula" in attributes:
                extents[-1] = row, max(extents[-1][1], column)
    return max(extents, key=lambda extent: extent[0] * extent[1])
