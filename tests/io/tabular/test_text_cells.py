"""Null markers and escaped line breaks in the text cells of a delimited file."""

import pytest
from support.errors import get_note_codes

import vocabcast as vc

TABLE = "id,text\n1,the grey goose\n2,a red kite\n"


@pytest.mark.parametrize("read", [vc.read, vc.count])
@pytest.mark.parametrize(
    ("missing_values", "token_count", "codes"),
    [(None, 7, ["null_marker_in_text"]), ("NA", 6, ["missing_texts"]), ("none", 7, [])],
)
def test_null_marker_is_reported_or_omitted(write_file, read, missing_values, token_count, codes):
    data = read(write_file(TABLE + "3,NA\n", "a.csv"), missing_values=missing_values)
    assert (data.n_tokens, get_note_codes(data)[1:]) == (token_count, codes)


@pytest.mark.parametrize(("last_row", "is_reported"), [("", True), ('4,"two\nlines"\n', False)])
def test_escapes_are_reported_unless_cells_have_line_breaks(write_file, last_row, is_reported):
    data = vc.read(write_file(TABLE + "3,one\\nwren\n" + last_row, "a.csv"))
    assert ("escaped_line_breaks" in get_note_codes(data)) == is_reported
