"""Selection of tokens with `match`, `stopwords` and `ngram`."""

import numpy as np
import pandas as pd
import pytest
import regex
from support.samples import make_word, make_zipf_ids

import vocabcast as vc
from vocabcast.core import lazy_types
from vocabcast.text.counting import indexing

SELECTIONS = [{"match": "a$"}, {"ngram": 2}, {"stopwords": ["B"], "ngram": 2, "match": "c"}]


@pytest.fixture
def two_documents(write_file):
    """Return the path of a JSON Lines file with eight tokens in two documents."""
    return write_file('{"text": "The kindness of the sadness"}\n{"text": "Sad, The End"}\n', "a.jsonl")


def test_match_keeps_hits_and_their_positions(two_documents):
    hits = vc.read(two_documents, match="ness$")
    assert (list(hits), hits.n_running_words, hits.running.positions.tolist()) == (["kindness", "sadness"], 8, [1, 4])


def test_match_filters_frequency_list(write_file):
    path = write_file("f\ttype\n3\tkindness\n2\tkind\n", "a.tfl")
    assert vc.read(path, match="ness$").to_mapping() == {"kindness": 3}


def test_stopwords_are_removed_case_insensitively(two_documents, write_file):
    stopword_path = write_file("THE\nof\n", "stop.txt")
    assert list(vc.read(two_documents, stopwords=stopword_path)) == ["kindness", "sadness", "sad", "end"]


@pytest.mark.parametrize("selection", SELECTIONS)
def test_selection_applies_to_sample_as_to_file(book, selection, tmp_path):
    expected = vc.read(book, **selection)
    vc.write(book, tmp_path / "book.npz")
    for data in (vc.read(book), tmp_path / "book.npz", expected):
        actual = vc.read(data, **selection)
        assert list(actual) == list(expected)
        assert actual.n_running_words == 30_000


@pytest.mark.parametrize("selection", SELECTIONS)
def test_selection_applies_to_every_item_of_batch(book, selection):
    sample_row, file_row = vc.describe([vc.read(book), book], "V", **selection).rows()
    assert sample_row["types"] == file_row["types"] == vc.read(book, **selection).n_types


def list_ngrams(documents, length, match="", stopwords=()):
    """Return the n-grams of `length` words within `documents` that match `match`, after removing `stopwords`."""
    ngrams = []
    for document in documents:
        words = [word for word in document if word not in stopwords]
        ngrams += [" ".join(words[start : start + length]) for start in range(len(words) - length + 1)]
    return [ngram for ngram in ngrams if regex.search(match, ngram)]


def test_ngrams_do_not_cross_document_boundaries(write_file):
    path = write_file('{"text": "The kindness of the sadness"}\n{"text": "Sad, The End"}\n', "a.jsonl")
    assert list(vc.read(path, ngram=3)) == ["the kindness of", "kindness of the", "of the sadness", "sad the end"]


@pytest.mark.slow
@pytest.mark.parametrize("length", [2, 3, 5])
@pytest.mark.parametrize("options", [{}, {"match": "a$", "stopwords": ["b"]}])
def test_compiled_ngrams_match_definition(length, options, monkeypatch, tmp_path):
    document_lengths = np.random.default_rng(length).choice([0, 1, 2, 4, 900], 200)
    documents = [list(map(make_word, make_zipf_ids(size, 300, seed=size))) for size in document_lengths]
    path = tmp_path / "a.jsonl"
    pd.DataFrame({"text": map(" ".join, documents)}).to_json(path, orient="records", lines=True)
    expected = vc.count(path, ngram=length, **options)

    monkeypatch.setattr(indexing, "JIT_MIN_BYTES", 1)
    monkeypatch.setattr(indexing, "BATCH_BYTES", 5000)
    monkeypatch.setattr(lazy_types, "MAX_EAGER_TYPE_COUNT", 10)
    assert list(vc.read(path, ngram=length, **options)) == list_ngrams(documents, length, **options)

    compiled = vc.count(path, ngram=length, **options)
    vc.write(compiled, tmp_path / "a.npz")
    for actual in (compiled, vc.count(tmp_path / "a.npz")):
        assert actual.types == expected.types
        assert actual.n_running_words == sum(map(len, documents))
        for column in ("counts", "second", "documents"):
            assert np.array_equal(getattr(actual, column), getattr(expected, column))


@pytest.mark.slow
def test_counts_are_exact_after_hash_table_resize():
    ids = np.random.default_rng(0).integers(0, 1500, 2_500_000)
    _, expected = np.unique(ids[:-1] * 1500 + ids[1:], return_counts=True)
    assert sorted(vc.count(vc.Sample.from_tokens(ids), ngram=2).counts) == sorted(expected)
