"""Validation of count columns, and their conversion to frequency lists and spectra."""

import pytest
from support.errors import raises_code
from support.file_builders import build_parquet, build_xlsx

import vocabcast as vc
from vocabcast.notes import Note

FRACTIONAL_ROWS = [["a", 1.234], ["b", 50], ["c", 3]]
FRACTIONAL_FILES = {
    "a.parquet": build_parquet([{"word": word, "count": count} for word, count in FRACTIONAL_ROWS]),
    "a.xlsx": build_xlsx(FRACTIONAL_ROWS),
}
REPEATED_TYPE_LIST = "f\ttype\n3\ta\n1e+01\tb\n2\ta\n"


@pytest.fixture
def truncated_spectrum_path(write_file):
    """The path of the butterflies spectrum, which stops at frequency 24, saved without its totals."""
    classes = vc.example("butterflies").to_mapping()
    rows = "".join(f"{frequency}\t{type_count}\n" for frequency, type_count in classes.items())
    return write_file("m\tVm\n" + rows, "a.spc")


@pytest.mark.parametrize(
    ("content", "line"),
    [
        pytest.param("word,count\na,5\nb,-2\nc,1\n", 3, id="negative"),
        pytest.param("word,count\na,5\nb,2.5\nc,1\n", 3, id="fractional"),
        pytest.param("word,count\na,5\nb,\nc,1\nd,1\n", 3, id="blank"),
        pytest.param("the,NA\nof,3\ncat,1\n", 1, id="na"),
    ],
)
def test_read_raises_on_invalid_count_in_csv(write_file, content, line):
    with raises_code("invalid_count") as error_info:
        vc.read(write_file(content, "table.csv"))
    assert error_info.value.params["location"].endswith(f"line {line}")


@pytest.mark.parametrize("count", ["-3", "2.5", "NA"])
def test_read_raises_on_invalid_count_in_spectrum(write_file, count):
    with raises_code("invalid_count") as error_info:
        vc.read(write_file(f"m\tVm\n1\t5\n2\t{count}\n", "bad.spc"))
    assert error_info.value.params["location"].endswith("line 3")


def test_read_raises_on_repeated_frequency_class(write_file):
    with raises_code("invalid_frequency_class") as error_info:
        vc.read(write_file("m\tVm\n1\t5\n1\t3\n", "bad.spc"))
    assert error_info.value.params["location"].endswith("line 3")


@pytest.mark.parametrize("name", FRACTIONAL_FILES)
def test_float_cell_is_not_parsed_as_thousands(write_file, name):
    with raises_code("invalid_count"):
        vc.read(write_file(FRACTIONAL_FILES[name], name))


def test_counts_of_repeated_type_are_summed(write_file):
    assert vc.read(write_file(REPEATED_TYPE_LIST, "list.tfl")).to_mapping() == {"b": 10, "a": 5}


def test_note_reports_repeated_type(write_file):
    (note,) = vc.read(write_file(REPEATED_TYPE_LIST, "list.tfl")).origin.note_records
    assert [nested.params for nested in note.find_params(Note) if nested.code == "repeated_types_summed"] == [
        {"rows": "1 row"}
    ]


def test_canonically_equivalent_ngrams_are_merged(write_file):
    path = write_file("      5 of the\n      2 caf\u00e9 noir\n      1 cafe\u0301 noir\n      1 a cat\n", "a.txt")
    assert vc.read(path).to_mapping() == {"of the": 5, "café noir": 3, "a cat": 1}


def test_read_raises_on_truncated_spectrum_without_totals(truncated_spectrum_path):
    with raises_code("spectrum_without_totals") as error_info:
        vc.read(truncated_spectrum_path)
    assert "total_tokens" in error_info.value.options


def test_total_options_complete_truncated_spectrum(truncated_spectrum_path):
    assert vc.read(truncated_spectrum_path, total_tokens=9031, total_types=620) == vc.example("butterflies")


def test_complete_option_accepts_spectrum_without_totals(truncated_spectrum_path):
    assert vc.read(truncated_spectrum_path, complete=True).n_types == 501
