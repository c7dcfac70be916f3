"""What the `backtest` command reports and writes."""

import pytest


@pytest.fixture
def result_with_failures(cli_json, book, write_file, tmp_path):
    """The JSON output for a book and an empty file. Good-Toulmin cannot forecast from a quarter of the book."""
    write_file("", "empty.txt")
    return cli_json("backtest", tmp_path, "--model", "default,good-toulmin", "--first", "50,25", status=1)


def test_backtest_counts_failed_forecasts(result_with_failures):
    assert [row["failed"] for row in result_with_failures["scores"][:4]] == [0, 0, 0, 1]


def test_backtest_names_unreadable_text(result_with_failures):
    assert any("empty.txt" in note for note in result_with_failures["notes"])


@pytest.mark.slow
def test_backtest_prints_and_exports_scores_of_default_models(cli, book, tmp_path):
    result = cli("backtest", book, "--plot", tmp_path / "a.png", "--csv", tmp_path / "a.csv")
    assert "pitman-yor" in result.stdout
    assert len((tmp_path / "a.csv").read_text().splitlines()) == 41
