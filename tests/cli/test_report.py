"""The default destination and the JSON output of the `report` command."""

import pytest
from support.errors import get_error

REPORT_ARGUMENTS = ("report", "--example", "butterflies", "--model", "zm")


@pytest.fixture
def user_page(write_file, tmp_path, monkeypatch):
    """Return the path of a report.html in the working directory that vocabcast did not write."""
    monkeypatch.chdir(tmp_path)
    return write_file("<title>Vocabulary growth: my notes on vocabcast</title>", "report.html")


def test_default_destination_keeps_user_page(cli, user_page):
    content = user_page.read_text()
    error = get_error(cli("report", "absent.txt", status=2))
    assert (error.code, error.options) == ("default_output_exists", ("output",))
    assert user_page.read_text() == content


@pytest.mark.slow
def test_explicit_destination_replaces_user_page(cli, user_page):
    cli(*REPORT_ARGUMENTS, "--output", "report.html")
    assert "my notes" not in user_page.read_text()


@pytest.mark.slow
def test_default_destination_replaces_earlier_report(cli_json, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    cli_json(*REPORT_ARGUMENTS)
    first_page = (tmp_path / "report.html").read_text()
    output = cli_json(*REPORT_ARGUMENTS, "--level", 0.8)
    assert len(output.pop("notes")) == 1
    assert output == {"schema_version": 1, "output": "report.html"}
    assert "80 times in 100" not in first_page
    assert "80 times in 100" in (tmp_path / "report.html").read_text()
