"""Files that invite a wrong count. `cases.csv` in `tests/cases/documents` and `tables` has the right outcome of each.

Its column `ask` is `no` if the file must be counted, `must` if it must be rejected, and `may` if it can instead be
rejected with a reading that gives the count.
"""

import csv
import json
import re
import shlex
from collections import Counter

import pytest
from support.paths import CASES_DIRECTORY

import vocabcast as vc
from vocabcast.notes import Option

CASES = [
    pytest.param(directory, case, id=case["file"])
    for directory in (CASES_DIRECTORY / "documents", CASES_DIRECTORY / "tables")
    for case in csv.DictReader((directory / "cases.csv").read_text("utf-8").splitlines())
]


def select_cases(*answers):
    """Return the cases whose column `ask` is one of `answers`."""
    return [parameters for parameters in CASES if parameters.values[1]["ask"] in answers]


def format_arguments(case, reading):
    """Return the flags of `case`, with those of `reading` added or substituted."""
    options = [option.split() for option in re.split(r" (?=--)", case["options"]) if option]
    replaced_flags = {Option(name).format_flag() for name in reading}
    options = [option for option in options if option[0] not in replaced_flags]
    options += [shlex.split(Option(name, value).format_flag()) for name, value in reading.items()]
    return [argument for option in options for argument in option]


def is_expected_count(case, result, list_path):
    """Return whether the output of `count` has the tokens, types and words of `case`."""
    counts = json.loads(result.stdout)
    min_tokens, _, max_tokens = case["tokens"].partition("-")
    words = Counter(word.replace("_", " ") for word in case["words"].split())
    counted_words = {word.replace("_", " "): count for word, count in vc.read(list_path).to_mapping().items()}
    return (
        int(min_tokens) <= counts["tokens"] <= int(max_tokens or min_tokens)
        and case["types"] in ("", str(counts["types"]))
        and (not words or counted_words == words)
    )


@pytest.fixture
def count_case(cli, monkeypatch, tmp_path):
    """Return a function that runs `count` on a case, with a reading's keywords, and returns Click's result."""

    def run_count(directory, case, reading, status=None):
        """Run the command in `directory`, because the options of a case have relative paths."""
        monkeypatch.chdir(directory)
        output = ("--json", "--frequencies", tmp_path / "list.tfl")
        return cli("count", case["file"], *format_arguments(case, reading), *output, status=status)

    return run_count


@pytest.mark.parametrize(("directory", "case"), select_cases("no"))
def test_file_is_counted_without_option(directory, case, count_case, tmp_path):
    assert is_expected_count(case, count_case(directory, case, {}, status=0), tmp_path / "list.tfl")


@pytest.mark.parametrize(("directory", "case"), select_cases("must"))
def test_file_is_rejected(directory, case, count_case):
    assert count_case(directory, case, {}, status=2).error


@pytest.mark.parametrize(("directory", "case"), select_cases("may"))
def test_file_is_counted_directly_or_by_offered_reading(directory, case, count_case, tmp_path):
    error = count_case(directory, case, {}).error
    results = (count_case(directory, case, reading, status=0) for reading in (error.readings if error else [{}]))
    assert any(is_expected_count(case, result, tmp_path / "list.tfl") for result in results), error


@pytest.mark.parametrize(("directory", "case"), select_cases("may", "must"))
def test_every_offered_reading_succeeds(directory, case, count_case):
    error = count_case(directory, case, {}).error
    for reading in error.readings if error else [{}]:
        count_case(directory, case, reading, status=0)
