"""Pluralisation, and the merging of similar messages."""

import re

import pytest

import vocabcast as vc


@pytest.fixture
def directory_of_short_texts(write_file, book):
    """Return a directory with one long text, 40 texts of four tokens and 40 empty files."""
    for index in range(40):
        write_file("too short to measure", f"in/{index}.txt")
        write_file("", f"in/empty {index}.txt")
    return write_file(book.read_text(), "in/book.txt").parent


@pytest.mark.parametrize(
    "command", ["forecast", "forecast --to 1", "estimate", "plan --types 1 --lexicon 1", "describe"]
)
@pytest.mark.parametrize("text", ["one", "one one", "one two one"])
def test_count_of_one_takes_singular(command, text, cli, write_file):
    output = cli(*command.split(), write_file(text)).output
    assert not re.search(r"(?<![\d,.])1 (more |commonest )?(types|tokens|hapaxes|documents|occur\b)", output), output


def test_describe_merges_similar_notes(directory_of_short_texts):
    assert len(vc.describe(directory_of_short_texts).group_reasons()) == 2


def test_backtest_merges_similar_errors(cli, directory_of_short_texts):
    lines = cli("backtest", directory_of_short_texts, "--model", "default", status=1).stderr.splitlines()
    assert len([line for line in lines if "identical files" not in line]) == 2
