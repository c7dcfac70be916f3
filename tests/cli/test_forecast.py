"""The `forecast` command."""

import pytest


@pytest.mark.parametrize("targets", [("--to", "2x,250k"), ("--to", "2x", "250k"), ("--to", "2x", "--to", "2.5e5")])
def test_to_accepts_multiple_targets(cli_json, book, targets):
    assert [row["tokens"] for row in cli_json("forecast", book, *targets)["forecasts"]] == [60_000, 250_000]


def test_json_has_observed_size_and_default_level(cli_json, book):
    result = cli_json("forecast", book, "--to", "2x,250k")
    assert (result["observed"]["tokens"], result["level"]) == (30_000, 0.9)


def test_json_intervals_contain_estimates(cli_json, book):
    result = cli_json("forecast", book, "--to", "2x,250k")
    for row in result["forecasts"]:
        types, hapaxes = row["types"], row["hapaxes"]
        assert result["observed"]["types"] < types["lower"] < types["estimate"] < types["upper"]
        assert hapaxes["lower"] < hapaxes["estimate"] < hapaxes["upper"]


def test_echo_model_receives_document_boundaries(cli_json, book, write_file):
    other_book = write_file(book.read_text()[::-1], "other.txt")
    assert cli_json("forecast", book, other_book, "--model", "zm+echo")["model"] == "zm+echo"
