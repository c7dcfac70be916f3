"""Conditions on `tokens`, the length of a document in running words."""

import json

import numpy as np
import pytest
from support.errors import get_readings, raises_code
from support.samples import make_word, make_zipf_ids

import vocabcast as vc

TEXTS = {"a": "sadness madness", "b": "the cat and the kindness", "c": "the dog and the fox saw the goodness"}
"""Documents of 2, 5 and 8 words, with 2, 1 and 1 that end in ness."""


def make_records(**columns):
    """Return a record for each of `TEXTS`, with its value of each of `columns`."""
    return [
        {"id": key, "text": text} | {name: values[index] for name, values in columns.items()}
        for index, (key, text) in enumerate(TEXTS.items())
    ]


def read_ids(data, **reading):
    """Return the ids of the documents that reading `data` keeps, joined into one string."""
    return "".join(record["id"] for record in vc.read(data, **reading).metadata)


@pytest.mark.parametrize(
    ("where", "expected"),
    [
        ("tokens>=5", "bc"),
        ("tokens > 5", "c"),
        ("tokens<1,000", "abc"),
        ("tokens<=0.005k", "ab"),
        ("tokens=2,8,9", "ac"),
        ("tokens!=0", "abc"),
        (["tokens>2", "tokens<8"], "b"),
        (["tokens>2", "id!=c"], "b"),
    ],
)
def test_condition_selects_by_length(where, expected):
    assert read_ids(make_records(), where=where) == expected


@pytest.mark.parametrize("bound", ["many", "1.000", "1850-06", "-1", "2x"])
def test_invalid_bound_is_rejected(bound):
    with raises_code("invalid_length_bound"):
        vc.read(make_records(), where=f"tokens>={bound}")


def test_length_is_not_missing_value_or_date():
    assert read_ids(make_records(), where="tokens>=5", missing_values="5", date_format="%Y%m%d") == "bc"


@pytest.mark.parametrize("selection", [{"match": "ness$"}, {"stopwords": ["the", "and"]}, {"ngram": 2}])
@pytest.mark.parametrize("stage", ["text", "sample", "saved"])
def test_length_counts_running_words_before_selection(selection, stage, tmp_path):
    if stage == "text":
        assert read_ids(make_records(), where="tokens>=5", **selection) == "bc"
        return
    sample = vc.read(make_records(), **selection)
    vc.write(sample, tmp_path / "corpus.npz")
    assert read_ids(sample if stage == "sample" else tmp_path / "corpus.npz", where="tokens>=5") == "bc"


def test_selected_modifier_counts_hits():
    assert read_ids(make_records(), match="ness$", where="tokens:selected>=2") == "a"


def test_length_is_not_stored_in_metadata():
    assert "tokens" not in vc.read(make_records(), where="tokens>=5").metadata[0]


def test_window_of_selected_tokens_has_unknown_lengths():
    with raises_code("unknown_document_lengths"):
        vc.read(vc.read(make_records(), match="ness$").prefix(3), where="tokens>=5")


def test_part_of_speech_selection_has_unknown_lengths(write_file):
    path = write_file(
        "1\tcats\tcat\tNOUN\t_\t_\t0\troot\t_\t_\n2\tsleep\tsleep\tVERB\t_\t_\t1\tdep\t_\t_\n\n", "a.conllu"
    )
    assert [*get_readings(vc.read, path, pos="NOUN", where="tokens>=1")] == [{"where": "tokens:selected>=1"}]


def test_length_of_site_is_its_individuals():
    sample = vc.read(np.array([[1, 2], [5, 5], [0, 4]]), format="matrix", where="tokens>=4")
    assert np.diff(sample.boundaries).tolist() == [10, 4]


def test_length_is_of_document_after_rows_are_joined():
    rows = [{"id": "a", "text": "one two"}, {"id": "b", "text": "one two six"}, {"id": "a", "text": "six ten"}]
    assert read_ids(rows, document_column="id", where="tokens>=4") == "a"


def test_list_of_tokens_stays_one_document(write_file):
    lines = (json.dumps({"id": key, "tokens": text.split()}) for key, text in TEXTS.items())
    assert read_ids(write_file("\n".join(lines), "corpus.jsonl"), text_column="tokens", where="tokens>=5") == "bc"


@pytest.fixture
def concordance_reading(write_file):
    """Return the path of a concordance with 3 hits in text a and 1 in text b, and the keywords that read it."""
    path = write_file("id,lemma\na,sadness\na,madness\na,sadness\nb,kindness\n", "hits.csv")
    return path, {"type_column": "lemma", "document_column": "id"}


@pytest.mark.parametrize("column", ["words", "tokens"])
def test_concordance_takes_lengths_from_metadata(concordance_reading, write_file, column):
    path, reading = concordance_reading
    table = write_file(f"id,{column}\na,500\nb,2000\nc,1200\n", "texts.csv")
    assert read_ids(path, metadata=table, where="tokens>=1000", **reading) == "bc"


def test_concordance_without_lengths_offers_hits(concordance_reading):
    path, reading = concordance_reading
    (keywords,) = get_readings(vc.read, path, where="tokens>=2", **reading)
    assert read_ids(path, **reading, **keywords) == "a"


@pytest.mark.parametrize("column", ["tokens", "Tokens"])
def test_real_column_that_selects_other_documents_raises_question(column):
    records = make_records(**{column: [9, 9, 1]})
    readings = get_readings(vc.read, records, text_column="text", where="tokens>=5")
    assert [read_ids(records, text_column="text", **keywords) for keywords in readings] == ["bc", "ab"]


def test_real_column_that_selects_same_documents_raises_no_question():
    assert read_ids(make_records(tokens=[3, 6, 9]), text_column="text", where="tokens>=5") == "bc"


def test_real_column_of_labels_is_used():
    assert read_ids(make_records(tokens=["raw", "raw", "bpe"]), text_column="text", where="tokens=bpe") == "c"


def test_real_column_of_rows_raises_question():
    rows = [{"id": key, "text": "one two six", "tokens": count} for key, count in (("a", 3), ("a", 4), ("b", 5))]
    reading = {"text_column": "text", "document_column": "id"}
    readings = get_readings(vc.read, rows, where="tokens>=5", **reading)
    assert [vc.read(rows, **reading, **keywords).n_tokens for keywords in readings] == [6, 3]


def test_describe_omits_short_files(cli_json, write_file, tmp_path):
    for key, text in TEXTS.items():
        write_file(text, f"in/{key}.txt")
    rows = cli_json("describe", tmp_path / "in", "--where", "tokens>=5")["texts"]
    assert [(row["text"], row["tokens"]) for row in rows] == [("b.txt", 5), ("c.txt", 8)]


@pytest.mark.slow
@pytest.mark.parametrize(
    "arguments",
    [
        ["count"],
        ["preview"],
        ["forecast"],
        ["plan"],
        ["fit", "--model", "zm"],
        ["backtest", "--model", "default"],
        ["describe", "--by", "sex"],
        ["compare", "--by", "sex"],
        ["trend", "--time", "year", "--period", "6"],
    ],
    ids=lambda arguments: arguments[0],
)
def test_command_output_equals_that_of_equivalent_condition(cli, write_file, arguments):
    records = []
    for index in range(18):
        text = " ".join(map(make_word, make_zipf_ids(1000 if index % 3 else 999, seed=index)))
        records.append({"text": text, "sex": "fm"[index % 2], "year": 1800 + index, "is_long": min(index % 3, 1)})
    path = write_file("\n".join(map(json.dumps, records)), "corpus.jsonl")
    expected = cli(*arguments, path, "--where", "is_long=1").stdout.replace("is_long=1", "tokens>=1000")
    assert cli(*arguments, path, "--where", "tokens>=1000").stdout == expected
