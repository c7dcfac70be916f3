"""Reading of delimited files: frequency lists and row validation."""

import cProfile
import pstats
from functools import partial

import pytest
from support.errors import raises_code
from support.file_builders import build_csv, build_xlsx
from support.format_examples import FREQUENCY_LIST_FILES, WORD_COUNTS

import vocabcast as vc
from vocabcast.io.tabular.column_profile import Column


@pytest.mark.parametrize("name", FREQUENCY_LIST_FILES)
def test_exported_frequency_list_is_read(write_file, name):
    assert vc.read(write_file(FREQUENCY_LIST_FILES[name], name)).to_mapping() == WORD_COUNTS


@pytest.mark.parametrize(
    "content",
    [
        pytest.param("word,count\na,1,234\nb,2\nc,1\nd,1\n", id="thousands-separator"),
        pytest.param("id,text\n1,a comma, not quoted\n2,more\n", id="comma-in-text"),
    ],
)
def test_read_raises_on_row_with_extra_field(write_file, content):
    with raises_code("ragged_row") as error_info:
        vc.read(write_file(content, "table.csv"))
    assert error_info.value.params["location"].endswith("line 2")


MALFORMED_TABLES = {
    "extra-field": ("a.csv", "id,text\n1,a b\n2,c, d\n3,e\n4,f\n", 4),
    "missing-field": ("a.csv", "id,text\n1,a b\nc\n3,e\n4,f\n", 4),
    "stray-quotation-mark": ("a.csv", 'id,text\n1,a b\n2,"c" d\n3,e\n4,f\n', 4),
    "invalid-count": ("a.csv", "word,count\na,5\nb,x\nc,2\nd,2\n", 9),
    "ragged-zipfr": ("a.tfl", "f\ttype\n5\ta\n4\n2\tc\n", 7),
    "invalid-zipfr": ("a.spc", "m\tVm\n1\t5\n2\tNA\n3\t1\n", 8),
}


@pytest.mark.parametrize(("name", "content", "token_count"), MALFORMED_TABLES.values(), ids=MALFORMED_TABLES)
def test_error_for_malformed_row_names_line_and_skip_invalid(write_file, name, content, token_count):
    with pytest.raises(vc.InputError) as error_info:
        vc.read(write_file(content, name))
    assert error_info.value.params["location"].endswith("line 3")
    assert "skip_invalid" in error_info.value.options


@pytest.mark.parametrize(("name", "content", "token_count"), MALFORMED_TABLES.values(), ids=MALFORMED_TABLES)
def test_skip_invalid_reports_malformed_row(write_file, name, content, token_count):
    data = vc.read(write_file(content, name), skip_invalid=True)
    assert data.n_tokens == token_count
    assert sum(note.params["omitted_count"] for note in data.origin.note_records) == 1


def test_repeated_header_is_reported(write_file):
    (note,) = vc.read(write_file("id,text\n1,a b\nid,text\n2,c d\n", "a.csv")).origin.note_records
    assert note.params["omitted_count"] == 1


def test_token_equal_to_name_of_single_column_is_counted(write_file):
    assert list(vc.read(write_file("word\na\nword\nb\n", "a.csv"), type_column="word")) == ["a", "word", "b"]


@pytest.mark.parametrize("first_row", ["a b,no", "a b,"], ids=["value-like-name", "empty-label"])
def test_first_document_of_headerless_table_is_counted(write_file, first_row):
    path = write_file(first_row + "\nc d,yes\ne f,no\ng h,yes\n", "a.csv")
    assert vc.read(path, text_column=1, header=None if first_row.endswith("no") else False).n_tokens == 8


def count_calls(function):
    """Return the number of Python and built-in function calls that `function()` makes."""
    with cProfile.Profile() as profile:
        function()
    return pstats.Stats(profile).total_calls


@pytest.mark.slow
@pytest.mark.parametrize(
    ("names", "first_cells"), [("text", "a b c d"), ("content", "a b c d"), ("word,count", "w{0},1")]
)
def test_cost_is_linear_in_column_count(write_file, monkeypatch, names, first_cells):
    monkeypatch.setattr(Column, "__eq__", lambda *columns: tuple.__eq__(*columns))  # so that comparisons are calls
    costs = []
    for width in (300, 3000):
        rows = [first_cells.format(row) + f",{row % 7}" * width for row in range(20)]
        path = write_file("\n".join([names + "".join(f",c{index}" for index in range(width)), *rows]), "a.csv")
        vc.read(path)
        costs.append(count_calls(partial(vc.read, path)))
    assert costs[1] < 12 * costs[0]


@pytest.mark.parametrize("text_columns", [["body", "title"], [3, 1]])
@pytest.mark.parametrize(("name", "build_file"), [("a.csv", build_csv), ("a.xlsx", build_xlsx)])
def test_text_columns_are_joined_in_given_order(write_file, name, build_file, text_columns):
    content = build_file([["title", "id", "body"], ["a", 1, "b c"], ["d", 2, "e"]])
    sample = vc.read(write_file(content, name), text_column=text_columns)
    assert (list(sample), sample.boundaries.tolist()) == (list("bcaed"), [0, 3, 5])
