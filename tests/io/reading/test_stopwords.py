"""The layouts of a stop list, and the option `stopwords_column`."""

import pandas as pd
import pytest
from support.errors import get_note_codes, get_readings, raises_code

import vocabcast as vc

TEXT = "the word and an article of count in one goose"
EXPECTED = ["word", "article", "count", "one", "goose"]
CLEAR_LISTS = {
    "lines.txt": "the\nand\nan\nof\nin\n",
    "snowball.txt": " | A goose list\nthe    | article\nand |one\n\n|word\nan\nof |\nin\n",
    "comments.txt": "# one goose\n#one more goose\nthe\nand # word\nan\nof\nin\n",
    "one-line.txt": "the and an of in",
    "commas.txt": "the, and, an\nof, in, to\n",
    "trailing-commas.txt": "the,and,\nan,of,\nin\n",
    "list.json": '[\n  "the",\n  "and",\n  "an",\n  "of",\n  "in"\n]\n',
    "list.py": "STOP = ['the', 'and',\n  'an', 'of', 'in']\n",
    "object.json": '{"en": ["the", "and", "an", "of", "in"]}',
    "bars.txt": "the | and | an | of | in\n",
    "numbered.txt": "1. the\n2. and\n3. an\n4. of\n5. in\n",
    "uniq.txt": "  10 the\n   4 and\n   2 an\n   1 of\n   1 in\n",
    "counts.csv": "word,count\nthe,10\nand,4\nan,2\nof,1\nin,1\n",
    "header.csv": '"word"\n"the"\n"and"\n"an"\n"of"\n"in"\n',
    "punctuation.txt": 'the\n,\n"\n;\n|\n#\nand\nan\nof\nin\n',
}
AMBIGUOUS_LISTS = {
    "languages.json": ('{"de": ["goose"], "en": ["the", "and", "an", "of", "in"]}', "en"),
    "flags.csv": ("word,stop\nthe,1\ngoose,0\nand,1\nan,1\nof,1\nin,1\n", "2"),
    "booleans.csv": ("TRUE,the\nFALSE,goose\nTRUE,and\nTRUE,an\nTRUE,of\nTRUE,in\n", "1"),
    "bar-lines.txt": ("the | and | an\nof | in\n", "all"),
    "several.txt": ("the and an\nof in\n", "all"),
    "remarks.tsv": ("the\tarticle\nand\nan\tone article\nof\nin\n", "1"),
    "remarks.csv": ("article,the\nword,and\narticle,an\nword,of\nword,in\n", "2"),
    "spaced-remarks.txt": ("the, article\nand, word\nan, article\nof, word\nin, word\n", "1"),
}


@pytest.mark.parametrize("name", CLEAR_LISTS)
def test_list_with_one_reading_needs_no_option(write_file, name):
    assert list(vc.read_text(TEXT, stopwords=write_file(CLEAR_LISTS[name], name))) == EXPECTED


@pytest.mark.parametrize("name", AMBIGUOUS_LISTS)
def test_ambiguous_list_offers_right_reading(write_file, name):
    content, column = AMBIGUOUS_LISTS[name]
    path = write_file(content, name)
    readings = get_readings(vc.read_text, TEXT, stopwords=path)
    tokens = {reading["stopwords_column"]: list(vc.read_text(TEXT, stopwords=path, **reading)) for reading in readings}
    assert tokens[column] == EXPECTED


def test_column_is_selected_by_name(write_file):
    path = write_file("one\tgoose\nthe\tarticle\n", "a.tsv")
    assert list(vc.read_text("one goose the article", stopwords=path, stopwords_column="goose")) == [
        "one",
        "goose",
        "the",
    ]


def test_line_reading_keeps_phrases(write_file):
    options = {"stopwords": write_file("grey goose\nred kite\n"), "stopwords_column": "line", "tokenizer": "lines"}
    assert list(vc.read_text("grey goose\ngoose", **options)) == ["goose"]


def test_few_phrases_are_reported(write_file):
    sample = vc.read_text(TEXT, stopwords=write_file("the\n" * 12 + "no one\n"))
    assert (sample.n_tokens, get_note_codes(sample)) == (9, ["stop_list_phrases"])


@pytest.mark.parametrize("column", ["3", "0", "lemma"])
def test_missing_column_is_rejected(write_file, column):
    with raises_code("stopwords_column_not_found"):
        vc.read_text(TEXT, stopwords=write_file("the,a\nof,in\n"), stopwords_column=column)


@pytest.mark.parametrize("stopwords", [None, ["the"]])
def test_column_without_file_is_rejected(stopwords):
    with raises_code("option_not_applicable"):
        vc.read_text(TEXT, stopwords=stopwords, stopwords_column="all")


@pytest.mark.parametrize("options", [{}, {"ngram": 2}])
def test_list_that_removes_nothing_is_reported(options):
    assert get_note_codes(vc.read_text(TEXT, stopwords=["der"], **options)) == ["stopwords_not_found"]
    assert get_note_codes(vc.read(vc.read_text(TEXT), stopwords=["der"], **options)) == ["stopwords_not_found"]
    assert not get_note_codes(vc.read_text(TEXT, stopwords=["der", "the"], **options))


def test_methods_state_that_list_removed_nothing(book):
    sentence = vc.read(book, stopwords=["0"]).origin.note_records[-1].params["methods_sentence"]
    assert sentence in vc.forecast(book, stopwords=["0"]).methods().text


@pytest.mark.parametrize("stopwords", [pd.DataFrame({"word": ["the"]}), {"en": ["the"]}], ids=["frame", "mapping"])
def test_container_of_lists_is_rejected(stopwords):
    with raises_code("invalid_stop_list"):
        vc.read_text(TEXT, stopwords=stopwords)


@pytest.mark.parametrize("content", [b"PK\x03\x04\0", b'{"the": 1}'], ids=["workbook", "object"])
def test_file_without_list_is_rejected(tmp_path, content):
    (path := tmp_path / "stop.xlsx").write_bytes(content)
    with raises_code("invalid_stop_list"):
        vc.read_text(TEXT, stopwords=path)


def test_other_case_in_frequency_list_is_reported():
    assert "stopwords_case_differs" in get_note_codes(vc.read({"The": 2, "the": 5, "cat": 1}, stopwords=["the"]))
    assert "stopwords_case_differs" not in get_note_codes(vc.read({"the": 5, "Cat": 1}, stopwords=["the"]))
