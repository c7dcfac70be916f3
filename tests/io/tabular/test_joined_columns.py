"""Options that list several columns of types or of counts."""

import pytest
from support.errors import raises_code

import vocabcast as vc

TABLE = "site,genus,species,M,F\na,Salix,alba,1,14\na,Populus,alba,3,0\nb,Salix,alba,2,5\n"


@pytest.mark.parametrize("options", [{}, {"document_column": "site"}])
@pytest.mark.parametrize(("type_column", "count_column"), [("genus,species", "M,F"), ("2,3", "4,5")])
def test_types_are_joined_and_counts_are_added(write_file, options, type_column, count_column):
    data = vc.read(write_file(TABLE, "a.csv"), type_column=type_column, count_column=count_column, **options)
    assert (data.n_tokens, data.n_types) == (25, 2)


def test_invalid_count_in_added_column_raises(write_file):
    with raises_code("invalid_count"):
        vc.read(write_file(TABLE + "b,Abies,alba,2,many\n", "a.csv"), type_column="genus,species", count_column="M,F")


def test_joined_types_are_rejected_for_one_token_per_row(write_file):
    with raises_code("option_not_applicable"):
        vc.read(write_file(TABLE, "a.csv"), type_column="genus,species", count_column="none")
