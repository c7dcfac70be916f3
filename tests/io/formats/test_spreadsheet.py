"""Sheet selection and size limits in spreadsheets."""

import zipfile

import openpyxl
import pytest
from support.errors import get_note_codes, get_readings, raises_code
from support.paths import CASES_DIRECTORY

import vocabcast as vc
from vocabcast.io.formats import spreadsheet_limits

LIST_ROWS = [["word", "count"], ["a", 5], ["b", 2]]
ODS_CELL = '<table:table-cell office:value-type="string" {}><text:p>{}</text:p></table:table-cell>'


def write_workbook(path, sheets, stray_cell=None):
    """Write the rows of each of `sheets` to `path`, with a space in the `stray_cell` of the last, and return `path`."""
    workbook = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = workbook.create_sheet(name)
        for row in rows:
            sheet.append(row)
    if stray_cell:
        sheet[stray_cell] = " "
    workbook.save(path)
    return path


def write_ods(path, last_row):
    """Write an OpenDocument sheet with one document, followed by the markup `last_row`, and return `path`."""
    rows = "".join(f"<table:table-row>{ODS_CELL.format('', text)}</table:table-row>" for text in ("text", "a b"))
    namespaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "table", "text")
    )
    body = f'<office:spreadsheet><table:table table:name="a">{rows}{last_row}</table:table></office:spreadsheet>'
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest/>")
        content = f"<office:document-content {namespaces}><office:body>{body}</office:body></office:document-content>"
        archive.writestr("content.xml", content)
    return path


def test_sheet_option_selects_sheet():
    path = CASES_DIRECTORY / "table-two-sheets.xlsx"
    assert vc.read(path, sheet=1).frequencies.to_mapping() != vc.read(path, sheet=2).frequencies.to_mapping()


def test_truncated_workbook_is_not_read_as_embedded_workbook(tmp_path):
    path = tmp_path / "outer.xlsx"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_STORED) as archive:
        archive.write(CASES_DIRECTORY / "table-two-sheets.xlsx", "xl/embeddings/inner.xlsx")
    content = path.read_bytes()
    path.write_bytes(content[: content.rindex(b"PK\x01\x02")])
    with raises_code("damaged_file"):
        vc.read(path, sheet=1)


def test_documentation_sheet_is_reported(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", {"README": [["A list"]], "data": LIST_ROWS})
    assert get_note_codes(vc.read(path)) == ["sheets_left_out", "read_as_table"]


def test_large_sheet_named_like_documentation_raises(tmp_path):
    path = write_workbook(tmp_path / "a.xlsx", {"Notes": [["text"], *[["a b"]] * 40], "data": LIST_ROWS})
    assert [vc.read(path, **reading).n_tokens for reading in get_readings(vc.read, path)] == [80, 7]


@pytest.mark.parametrize("stray_cell", ["Z1048576", "XFD1048576", "XFD2000"])
def test_distant_cell_in_xlsx_raises(tmp_path, stray_cell):
    with raises_code("sheet_too_large"):
        vc.read(write_workbook(tmp_path / "a.xlsx", {"data": LIST_ROWS}, stray_cell))


def test_nearby_space_in_xlsx_is_ignored(tmp_path):
    assert vc.read(write_workbook(tmp_path / "a.xlsx", {"data": LIST_ROWS}, "Z500")).n_tokens == 7


def test_repeated_value_in_ods_raises(tmp_path):
    cell = ODS_CELL.format('table:number-columns-repeated="26"', " ")
    row = f'<table:table-row table:number-rows-repeated="1048570">{cell}</table:table-row>'
    with raises_code("sheet_too_large"):
        vc.read(write_ods(tmp_path / "a.ods", row))


def test_repeated_empty_cell_in_ods_is_ignored(tmp_path):
    cell = '<table:table-cell table:number-columns-repeated="1024"/>'
    row = f'<table:table-row table:number-rows-repeated="1048570">{cell}</table:table-row>'
    assert vc.read(write_ods(tmp_path / "a.ods", row)).n_tokens == 2


def test_workbook_that_unpacks_past_limit_raises(tmp_path, monkeypatch):
    monkeypatch.setattr(spreadsheet_limits, "MAX_SMALL_UNPACKED_BYTES", 10**6)
    path = write_workbook(tmp_path / "a.xlsx", {"data": LIST_ROWS})
    with zipfile.ZipFile(path, "a", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("xl/padding.xml", " " * 4 * 10**6)
    with raises_code("workbook_too_large"):
        vc.read(path)
