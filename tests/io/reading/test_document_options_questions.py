"""Metadata whose default reading would select or join the wrong documents."""

import pytest
from support.errors import get_note_codes, get_readings, raises_code

import vocabcast as vc
from vocabcast.analysis.trend.periods import parse_times


def write_table(path, column, values):
    """Write one row of three tokens for each of `values`, and return `path`."""
    rows = (f"d{index},{value},the cat w{'x' * index}\n" for index, value in enumerate(values))
    path.write_text(f"id,{column},text\n" + "".join(rows))
    return path


def count_readings(path, **options):
    """Return the sorted numbers of documents under the readings that are offered."""
    return sorted(vc.read(path, **options | reading).n_documents for reading in get_readings(vc.read, path, **options))


def test_month_before_year_is_asked():
    readings = get_readings(parse_times, [{"date": "01.2019"}, {"date": "11.2020"}], "date")
    assert {"date_format": "date=%m.%Y"} in readings


def test_missing_codes_among_years_are_asked():
    records = [{"year": year} for year in (1800, 1810, 0, 9999)]
    assert {"missing_values": ["0", "9999"]} in get_readings(parse_times, records, "year")


def test_serials_among_years_are_asked(tmp_path):
    path = write_table(tmp_path / "a.csv", "year", [2019, 43525, 2020, 43891])
    assert count_readings(path, where="year>=2020") == [2, 3]


def test_many_empty_values_are_asked_except_in_a_flag(tmp_path):
    assert count_readings(write_table(tmp_path / "a.csv", "v", ["a", "", "b", ""]), where="v=a") == [1]
    assert vc.read(write_table(tmp_path / "b.csv", "v", ["x", "", "x", ""]), where="v=x").n_documents == 2


def test_fill_down_applies_to_metadata(tmp_path):
    path = write_table(tmp_path / "a.csv", "v", "abcd")
    table = [{"id": f"d{index}", "level": level} for index, level in enumerate(["B1", "", "B2", ""])]
    assert vc.read(path, metadata=table, where="level=B1", fill_down=True).n_documents == 2


def test_column_spelling_is_asked(tmp_path):
    write_table(tmp_path / "a.csv", "level", ["B1", "B2"])
    write_table(tmp_path / "b.csv", "Level", ["B2", "B1", "B1"])
    assert count_readings(tmp_path, where="level=B1") == [1, 3]


def test_equal_numbers_and_booleans(tmp_path):
    path = write_table(tmp_path / "a.csv", "v", ["1", "1.0", "2"])
    assert vc.read(path, document_column="v").n_documents == 2
    assert vc.read(write_table(path, "v", [True, False]), where="v=TRUE").n_documents == 1


def test_nested_ids_are_asked(tmp_path):
    rows = (f"{site},{plot},{name},2\n" for site in "NS" for plot in "12" for name in ("Poa", "Carex", "Bellis"))
    (path := tmp_path / "a.csv").write_text("site,plot,species,count\n" + "".join(rows))
    assert count_readings(path, document_column="plot", count_column="count", type_column="species") == [2, 4]
    with raises_code("invalid_choice"):
        vc.read(path, document_column="site,absent", count_column="count", type_column="species")


@pytest.mark.parametrize("relation", ["=", "!="])
def test_row_condition_notes_values_compared_as_text(tmp_path, relation):
    path = write_table(tmp_path / "a.csv", "year", ["1700", "1700?", "1800"])
    sample = vc.read(path, document_column="id", where=f"year{relation}1700")
    assert "values_compared_as_text" in get_note_codes(sample)


def test_merged_cell_of_metadata_applies_to_each_of_its_rows(tmp_path, write_file):
    workbook = pytest.importorskip("openpyxl").Workbook()
    for row in [("file", "level"), ("a.txt", "B1"), ("b.txt", None), ("c.txt", "B2")]:
        workbook.active.append(row)
    workbook.active.merge_cells("B2:B3")
    workbook.save(tmp_path / "levels.xlsx")
    paths = [write_file(f"word {name}", f"texts/{name}.txt") for name in "abc"]
    assert vc.read(paths, metadata=tmp_path / "levels.xlsx", where="level=B1").n_documents == 2
