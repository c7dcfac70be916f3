"""Detection of a table's header row."""

import pytest
from support.errors import raises_code

import vocabcast as vc

NUMERIC_HEADER_TABLE = "Vogel,2019\nthe,50\nof,30\ncat,2\ndog,1\n"
BLANK_CELL_TABLE = "the,\nof,30\ncat,2\ndog,1\n"


@pytest.mark.parametrize("content", [NUMERIC_HEADER_TABLE, BLANK_CELL_TABLE], ids=["numeric-header", "blank-cell"])
def test_error_for_ambiguous_first_row_names_header_option(write_file, content):
    with raises_code("ambiguous_header") as error_info:
        vc.read(write_file(content, "a.csv"))
    assert "header" in error_info.value.options


@pytest.mark.parametrize(
    ("content", "header", "token_count"),
    [(NUMERIC_HEADER_TABLE, True, 83), (NUMERIC_HEADER_TABLE, False, 2102), (BLANK_CELL_TABLE, True, 33)],
    ids=["numeric-header", "numeric-data", "blank-cell"],
)
def test_header_option_resolves_ambiguous_first_row(write_file, content, header, token_count):
    assert vc.read(write_file(content, "a.csv"), header=header).n_tokens == token_count


def test_first_row_with_count_resembling_year_is_counted(write_file):
    assert vc.read(write_file("the,2019\nof,1200\ncat,1\n", "a.csv")).n_tokens == 3220
