"""Grouping of documents by metadata."""

import pandas as pd
import pytest
from support.concordance_files import read_concordance
from support.errors import raises_code
from support.example_files import write_example_files
from support.samples import make_word, make_zipf_ids

import vocabcast as vc
from vocabcast.core.groups import find_groups, make_ungrouped_note

RECORDS = [{"text": "one two", "decade": decade, "sex": sex} for decade in (1900, 980, 1850) for sex in "mf"]


@pytest.fixture
def frame():
    """Return a data frame of 12 texts of 100 tokens."""
    return pd.DataFrame({"text": [" ".join(map(make_word, make_zipf_ids(100, seed=seed))) for seed in range(12)]})


def test_values_with_commas_do_not_merge_groups(frame):
    corpus = vc.read(frame.assign(a=["p, q", "p"] * 6, b=["r", "q, r"] * 6))
    assert [group.n_documents for group in vc.group_documents(corpus, ["a", "b"]).values()] == [6, 6]


@pytest.mark.slow
def test_label_of_missing_group_can_be_real_value(frame):
    result = vc.compare(frame.assign(dose=["(none)", "low", ""] * 4), by="dose")
    assert [(group.name, group.documents) for group in result.groups] == [("'(none)'", 4), ("low", 4)]


def test_groups_by_several_columns_are_sorted_and_keep_metadata():
    frame = vc.describe(RECORDS, "V", by=["decade", "sex"]).to_frame()
    assert frame.text.tolist()[:3] == ["980, f", "980, m", "1850, f"]
    assert frame.decade.tolist()[:3] == [980, 980, 1850]


def test_grouping_by_document_gives_one_group_per_record():
    assert len(vc.describe(RECORDS, "V", by="document").rows()) == 6


def test_read_raises_on_unknown_metadata_column(tmp_path):
    with raises_code("invalid_choice") as error_info:
        read_concordance(tmp_path, where="sex=f")
    assert error_info.value.params["value"] == "sex"


def test_grouping_raises_on_column_that_varies_within_text(tmp_path):
    with raises_code("column_varies_within_document"):
        vc.describe(read_concordance(tmp_path), "V", by="variant")


@pytest.mark.slow
def test_documents_with_blank_value_are_excluded_with_note(tmp_path, write_file):
    write_example_files(tmp_path)
    levels = ["", "", *["B1", "B2"] * 5]
    rows = (f"{index}.docx,{level}" for index, level in enumerate(levels))
    table_path = write_file("\n".join(["Learners of 2026,", "file,level", *rows]), "blank.csv")
    result = vc.compare(tmp_path / "essays", metadata=table_path, by="level")
    assert [group.name for group in result.groups] == ["B1", "B2"]
    note = result.note_records[-1]
    assert (note.code, note.params["n_documents"]) == ("documents_without_group", 2)


@pytest.mark.slow
def test_value_that_contains_missing_label_is_not_missing(frame):
    result = vc.compare(frame.assign(dose=["low, (none)", "high", ""] * 4), by="dose")
    assert [group.name for group in result.groups] == ["low, (none)", "high"]


def test_group_is_ungrouped_if_any_column_is_missing(frame):
    corpus = vc.read(frame.assign(a=["p", "q"] * 6, b=["r", ""] * 6))
    groups = vc.group_documents(corpus, ["a", "b"])
    assert [group.origin.properties.is_ungrouped for group in groups.values()] == [False, True]


def test_missing_value_sorts_after_numbers():
    groups = find_groups([{"year": None}, {"year": 1850}, {"year": 980}], "year")
    assert [group.indices for group in groups] == [[2], [1], [0]]


def test_ungrouped_note_has_methods_sentence():
    sentence = make_ungrouped_note(3, ["a", "b"]).params["methods_sentence"]
    assert sentence == "The analysis left out 3 documents with no value for a or b."
