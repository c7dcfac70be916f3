"""Rows without a document id, and columns that the hits share with the metadata table."""

from support.metadata_records import TOKEN_COUNT, follow_readings, make_records

import vocabcast as vc


def list_boundaries(records, **keywords):
    """Return the document boundaries, in rows, of `records` grouped by their column `site`."""
    return (vc.read(records, document_column="site", **keywords).boundaries // TOKEN_COUNT).tolist()


def test_many_empty_ids_raise_question():
    assert follow_readings(list_boundaries, make_records(site=["a", "", "", "b", None])) == [[0, 3, 5], [0, 1, 2]]


def test_few_empty_ids_are_reported():
    sample = vc.read(make_records(site=["a"] * 10 + [""]), document_column="site")
    assert (sample.n_tokens, sample.origin.note_records[-1].params["omitted_count"]) == (10 * TOKEN_COUNT, 1)


def test_fill_down_fills_columns_that_are_empty_with_id():
    records = make_records(site=["a", "", "b", ""], habitat=["pond", "", "lake", ""])
    assert list(vc.group_documents(records, "habitat", document_column="site", fill_down=True)) == ["pond", "lake"]


def test_fill_down_does_not_cross_files():
    records = make_records(site=["a", "", "", "b"], file=["x", "x", "y", "y"])
    assert list_boundaries(records, fill_down=True) == [0, 2, 3]


def test_column_of_both_hits_and_table_raises_question():
    records, table = (
        make_records(site=list("aab"), kind=list("xyx")),
        [{"site": "a", "kind": "x"}, {"site": "b", "kind": "y"}],
    )
    assert sorted(follow_readings(list_boundaries, records, metadata=table, where="kind=x")) == [[0, 1, 2], [0, 2]]
