"""Parsing of sizes, shares and amounts with a unit."""

import pytest
from support.errors import get_error_code, raises_code

import vocabcast as vc
from vocabcast.core.sizes import parse_amount, parse_sizes


def test_parse_sizes_accepts_multiples_suffixes_and_lists():
    sizes = ["4x", "250000", "250k", "1e6", "250,000", "1.5M", "2x,0.5x", "5000,2x", 7]
    assert parse_sizes(sizes, 100) == [400, 250_000, 250_000, 10**6, 250_000, 1_500_000, 200, 50, 5000, 200, 7]


@pytest.mark.parametrize("size", ["", "x", "-4x", "0", "nan", "1e99", -1, True, None])
def test_parse_sizes_rejects_invalid_size(size):
    with raises_code("invalid_size"):
        parse_sizes(size, 100)


@pytest.mark.parametrize(
    ("size", "code"),
    [("1.5", "fractional_size"), ("1,5x", "ambiguous_size"), ("250.000", "ambiguous_size"), ([], "no_sizes")],
)
def test_parse_sizes_rejects_fractional_ambiguous_or_missing_size(size, code):
    with raises_code(code):
        parse_sizes(size, 100)


def test_invalid_size_is_rejected_on_command_line(cli, book):
    result = cli("forecast", book, "--to", "soon", status=2)
    assert get_error_code(result) == "invalid_size"
    assert not result.stdout


def test_describe_accepts_size_string(sample):
    assert vc.describe(sample, "V", size="10k").size == 10_000


def test_plan_accepts_size_and_percentage_strings(sample):
    assert vc.plan(sample, lexicon="1k", coverage="95%").answers == vc.plan(sample, lexicon=1000, coverage=0.95).answers


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("8000 documents", (8000, "documents")),
        ("8,000 documents", (8000, "documents")),
        ("1 200 000 running words", (1.2e6, "running words")),
        ("2.5M words", (2.5e6, "words")),
        ("3 million words", (3e6, "words")),
        ("1.5 hours", (1.5, "hours")),
        ("5 minutes", (5, "minutes")),
        ("5 m", None),
        ("4x", None),
    ],
)
def test_amount_is_parsed_into_number_and_unit(text, expected):
    assert parse_amount(text) == expected


@pytest.mark.parametrize("text", ["8.000 documents", "1,5 hours"])
def test_amount_with_ambiguous_separator_is_rejected(text):
    with raises_code("ambiguous_size"):
        parse_amount(text)
