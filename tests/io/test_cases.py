"""Small files that are easy to misread. `tests/cases/cases.csv` lists the expected counts of each."""

import csv
import shlex
from collections import Counter

import pytest
from support.errors import get_error
from support.paths import CASES_DIRECTORY

import vocabcast as vc
from vocabcast.notes import Option

# The column `ask` says whether reading the file must, may or must not ("no") raise an error.
CASES = {case["file"]: case for case in csv.DictReader((CASES_DIRECTORY / "cases.csv").read_text("utf-8").splitlines())}
READABLE_FILES = [name for name, case in CASES.items() if case["ask"] != "must"]
UNREADABLE_FILES = [name for name, case in CASES.items() if case["ask"] == "must"]
# For each ambiguous file: the flag that its error must name, and the value that resolves the ambiguity.
DISAMBIGUATING_FLAGS = {
    "list-count-word-tag-files.txt": ("--count-column", "1"),
    "list-lemma-and-word.txt": ("--type-column", "word"),
    "treetagger.txt": ("--format", "vrt"),
    "toolbox.txt": ("--format", "toolbox"),
    "words-are-ids.txt": ("--tokenizer", "whitespace"),
}
# For each unreadable file: the code of its error, and a value among the error's parameters.
EXPECTED_ERRORS = {
    "list-decimals.csv": ("ambiguous_thousands_separator", "list-decimals.csv, line 2"),
    "table-two-sheets.xlsx": ("ambiguous_sheet", ("Sheet", "codebook")),
    "words-chinese-short-lines.txt": ("unsegmented_text", "zh"),
}


@pytest.fixture(autouse=True)
def cases_working_directory(monkeypatch):
    """The cases directory as working directory, because the options in `cases.csv` contain relative paths."""
    monkeypatch.chdir(CASES_DIRECTORY)


def build_count_command(name):
    """Return the arguments of `count` for the case file `name`, with its options from `cases.csv`."""
    return ["count", name, *shlex.split(CASES[name]["options"])]


@pytest.mark.parametrize("name", UNREADABLE_FILES)
def test_error_for_unreadable_file_names_cause(name, cli):
    expected_code, expected_value = EXPECTED_ERRORS[name]
    error = get_error(cli(*build_count_command(name), status=2))
    assert error.code == expected_code
    assert expected_value in error.params.values()


@pytest.mark.parametrize("name", DISAMBIGUATING_FLAGS)
def test_error_for_ambiguous_file_names_flag(name, cli):
    flag, _ = DISAMBIGUATING_FLAGS[name]
    assert CASES[name]["ask"] == "may"
    error = get_error(cli(*build_count_command(name), status=2))
    assert flag in [Option(option).format_flag() for option in error.options]


@pytest.mark.parametrize("name", READABLE_FILES)
def test_counts_match_expected_values(name, cli_json, tmp_path):
    case, list_path = CASES[name], tmp_path / "list.tfl"
    result = cli_json(*build_count_command(name), *DISAMBIGUATING_FLAGS.get(name, ()), "--frequencies", list_path)
    min_tokens, _, max_tokens = case["tokens"].partition("-")
    assert int(min_tokens) <= result["tokens"] <= int(max_tokens or min_tokens)
    if case["types"]:
        assert result["types"] == int(case["types"])
    if case["words"]:
        assert vc.read(list_path).to_mapping() == Counter(case["words"].split())
