"""The methods paragraph and its references."""

import re
from pathlib import Path

import pytest
from support.result_builders import RESULT_NAMES, build_result

import vocabcast as vc
from vocabcast.notes import Citation, Note
from vocabcast.results.methods import build_methods, load_references


@pytest.fixture
def methods_json(cli_json, book, write_file):
    """Return the `methods` object of a forecast of bigrams, with a stopword file in `tmp_path`."""
    stopword_path = write_file("a", "stop.txt")
    return cli_json("forecast", book, "--ngram", 2, "--stopwords", stopword_path, "--methods", "--min-count", 3)[
        "methods"
    ]


@pytest.mark.parametrize("name", RESULT_NAMES)
def test_methods_start_with_version(name):
    assert build_result(name).methods().text.startswith("The analysis was made with vocabcast 0.")


def test_methods_state_counting_options(methods_json):
    assert "Sequences of 2" in methods_json["text"]
    assert "in stop.txt" in methods_json["text"]


def test_methods_omit_directories(methods_json, tmp_path):
    assert str(tmp_path) not in methods_json["text"]


def test_methods_list_full_references(methods_json):
    assert methods_json["references"][0].startswith("Good, I. J. (1953)")


def test_methods_state_seed(sample):
    assert "--seed 4" in vc.describe(sample.frequencies, ["V", "mtld"], size="5k", rng=4).methods().text


def test_methods_state_options_that_differ_between_texts(book):
    result = vc.compare({"words": vc.read(book), "pairs": vc.read(book, ngram=2)})
    assert "differed in ngram" in result.methods().text


def test_references_come_from_citation_values_only():
    procedure = [t"As in {Citation('Good', 1953)}.", "The file was named Chao (1984)."]
    assert build_methods({}, [], procedure).references == (load_references()["Good 1953"],)


def test_note_contributes_only_its_methods_sentence():
    note = Note("example", t"Advice.", methods_sentence=t"The index was that of {Citation('Yule', 1944)}.")
    methods = build_methods({}, [note, Note("other", t"Advice.")], [])
    assert methods.text.endswith(". The index was that of Yule (1944).")
    assert "Advice" not in methods.text
    assert methods.references == (load_references()["Yule 1944"],)


def test_every_citation_in_source_has_reference():
    source = "".join(path.read_text("utf-8") for path in Path(vc.__file__).parent.rglob("*.py"))
    keys = {f"{authors} {year}" for authors, year in re.findall(r"""Citation\(["'](.+?)["'], (\d+)\)""", source)}
    assert keys
    assert keys <= load_references().keys()


def test_methods_omit_directories_of_where_condition(book):
    text = vc.describe(book, "V", where=f"file={book}").methods().text
    assert "file=book.txt" in text
    assert str(book.parent) not in text
