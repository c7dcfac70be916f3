"""Missing values, spellings, nested fields and lists in the metadata columns that options name."""

import pandas as pd
import pytest
from support.errors import raises_code
from support.metadata_records import TOKEN_COUNT, follow_readings, group_numbers, make_records, select_numbers

import vocabcast as vc

NESTED_RECORDS = make_records(
    meta=[
        {"source": "web", "tags": ["a", "b"], "authors": [{"born": 1900}, {"born": 1950}]},
        {"source": "book", "tags": ["b"], "authors": [{"born": 1920}]},
        {"source": "web", "tags": [], "authors": []},
    ]
)


@pytest.fixture(params=["records", "frame", "saved"])
def nested_corpus(request, tmp_path):
    """`NESTED_RECORDS` as a list, as a data frame, or as a saved corpus."""
    if request.param != "saved":
        return NESTED_RECORDS if request.param == "records" else pd.DataFrame(NESTED_RECORDS)
    vc.write(vc.read(NESTED_RECORDS), tmp_path / "corpus.npz")
    return tmp_path / "corpus.npz"


@pytest.mark.parametrize("marker", ["NA", "n/a", "#N/A", "NULL", "NaN", "?", "-"])
def test_marker_among_labels_raises_question_in_groups(marker):
    results = follow_readings(group_numbers, make_records(region=["EU", marker, ""]), by="region")
    assert results == [{"EU": [0], "(none)": [1, 2]}, {"EU": [0], marker: [1], "(none)": [2]}]


def test_marker_raises_question_only_if_it_changes_selection():
    records = make_records(region=["EU", "NA", "AS"])
    assert select_numbers(records, where="region=EU") == [0]
    assert select_numbers(records, where="region=NA") == [1]
    assert follow_readings(select_numbers, records, where="region!=EU") == [[2], [1, 2]]


def test_marker_among_numbers_is_missing():
    records = make_records(age=["30", "NA", "40"])
    assert group_numbers(records, by="age") == {"30": [0], "40": [2], "(none)": [1]}
    assert select_numbers(records, where="age!=30") == [2]


def test_declared_missing_value_meets_no_condition():
    assert select_numbers(make_records(age=[30, -99]), where="age<40", missing_values="-99") == [0]


def test_minus_beside_plus_is_value():
    assert list(group_numbers(make_records(feature=["+", "-"]), by="feature")) == ["+", "-"]


@pytest.mark.parametrize(
    ("first", "second"), [("Low", "low"), ("café", "cafe\u0301"), ("B", "\uff22"), ("Straße", "STRASSE")]
)
def test_spelling_variants_raise_question(first, second):
    records = make_records(level=[second, first, first, "other"])
    merged, exact = follow_readings(group_numbers, records, by="level")
    assert (merged[first], exact[first]) == ([0, 1, 2], [1, 2])
    assert follow_readings(select_numbers, records, where=f"level={first}") == [[0, 1, 2], [1, 2]]
    assert select_numbers(records, where="level=other") == [3]


def test_one_reading_settles_questions_on_all_grouping_columns():
    records = make_records(level=["a", "A", "NA"], sex=["f", "f", "F"])
    assert len(follow_readings(group_numbers, records, by=["level", "sex"])) == 8


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("meta.source=web", [0, 2]),
        ("meta.tags=b", [0, 1]),
        ("meta.tags!=a", [0, 1]),
        ("meta.tags:all!=a", [1]),
        ("meta.authors.born>1930", [0]),
    ],
)
def test_condition_follows_dotted_path(nested_corpus, where, expected):
    assert select_numbers(nested_corpus, where=where) == expected


def test_groups_and_documents_follow_dotted_path(nested_corpus):
    assert group_numbers(nested_corpus, by="meta.source") == {"web": [0, 2], "book": [1]}
    assert vc.read(nested_corpus, document_column="meta.source").boundaries[1] == 2 * TOKEN_COUNT


def test_grouping_by_list_raises_question(nested_corpus):
    results = follow_readings(group_numbers, nested_corpus, by="meta.tags")
    assert [list(groups) for groups in results] == [["a", "b", "(none)"], ["b", "(none)"], ["a + b", "b", "(none)"]]


def test_nested_fields_survive_grouping_of_rows():
    records = make_records(meta=[{"id": 1, "source": "web"}, {"id": 1, "source": "web"}, {"id": 2, "source": "book"}])
    assert list(vc.group_documents(records, "meta.source", document_column="meta.id")) == ["web", "book"]


@pytest.mark.parametrize("name", ["meta.source", "meta:first"])
def test_real_column_precedes_path_and_modifier(name):
    records = make_records(**{"meta": [{"source": "a"}, {"source": "b"}], name: ["b", "a"]})
    assert select_numbers(records, where=f"{name}=a") == [1]


def test_dictionary_column_raises_with_its_fields():
    with raises_code("column_has_fields") as raised:
        group_numbers(NESTED_RECORDS, by="meta")
    assert "meta.source" in raised.value.params["choices"]


@pytest.mark.parametrize("convert", [int, str])
def test_long_integer_ids_stay_exact(convert):
    base = 104857600123456789000
    records = make_records(author=[convert(base + offset) for offset in (3, 2, 1)])
    assert select_numbers(records, where=f"author={base + 2}") == [1]
    assert select_numbers(records, where=f"author>{base + 1}") == [0, 1]
    assert list(group_numbers(records, by="author").values()) == [[2], [1], [0]]


@pytest.mark.parametrize(("values", "where"), [(["007", "7"], "id=7"), (["1.10", "1.1"], "id=1.1")])
def test_exact_value_does_not_select_equal_number(values, where):
    assert select_numbers(make_records(id=values), where=where) == [1]
