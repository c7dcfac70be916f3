"""The choice of metadata columns for a report's comparison and trend."""

import lxml.html
import pytest
from support.example_files import write_example_files


@pytest.mark.slow
def test_group_and_time_columns_are_detected(cli, tmp_path):
    write_example_files(tmp_path)
    cli("report", tmp_path / "speeches.csv", "--output", tmp_path / "a.html")
    summary = lxml.html.parse(tmp_path / "a.html").find(".//section").text_content()
    assert "Groups by party" in summary
    assert "Change over time" in summary
    assert "Groups by id" not in summary
