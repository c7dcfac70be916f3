"""Selection of the text's marker in Toolbox files."""

import pytest
from support.errors import get_readings
from support.invalid_lines import read_skipping_line


def build_toolbox(*markers):
    """Return a Toolbox file with a record for each of `markers`, under which that record has its text."""
    return "".join(f"\\ref {index}\n\\{marker} mira\n{marker}\n  \\ge dog\n\n" for index, marker in enumerate(markers))


def test_text_includes_continuation_lines_but_not_indented_fields(read_words):
    assert read_words(build_toolbox("tx", "tx"), "a.txt", format="toolbox") == "mira tx mira tx"


def test_several_markers_are_read_in_file_order(read_words):
    assert (
        read_words(build_toolbox("or", "tx"), "a.txt", format="toolbox", text_column=["tx", "\\or"])
        == "mira or mira tx"
    )


@pytest.mark.parametrize(
    ("markers", "expected"),
    [
        pytest.param(["or"], "mira or", id="no-usual-marker"),
        pytest.param(["tx", "t"], "mira tx mira t", id="both-usual-markers"),
        pytest.param(["tx", "or", "or"], "mira or mira or", id="usual-marker-in-few-records"),
    ],
)
def test_offered_readings_succeed_and_include_right_one(read_words, markers, expected):
    content = build_toolbox(*markers)
    readings = get_readings(read_words, content, "a.txt", format="toolbox")
    assert expected in [read_words(content, "a.txt", format="toolbox", **reading) for reading in readings]


def test_text_before_first_marker_is_rejected_or_skipped(write_file):
    path = write_file("\nstray\n" + build_toolbox("tx"))
    assert read_skipping_line(path, "text_outside_field", 2, format="toolbox") == ["mira", "tx"]
