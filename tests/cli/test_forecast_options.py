"""The `forecast` command with document sampling, a spectrum and a subword tokenizer."""

import json
from itertools import batched

import pandas as pd
import pytest
from pytest import approx
from support.errors import get_error_code
from support.samples import make_word
from support.wordpiece import write_wordpiece_tokenizer

import vocabcast as vc


@pytest.fixture
def corpus_lines(clustered):
    """The 100 documents of `clustered`, as JSON lines."""
    documents = batched(map(make_word, clustered), 300, strict=True)
    return [json.dumps({"text": " ".join(words)}) + "\n" for words in documents]


@pytest.fixture
def corpus_path(write_file, corpus_lines):
    """The file with all of `corpus_lines`."""
    return write_file("".join(corpus_lines), "corpus.jsonl")


@pytest.mark.parametrize("is_sharded", [False, True], ids=["single-file", "saved-shard-and-file"])
def test_document_forecast_matches_python_api(cli, cli_json, write_file, corpus_lines, corpus_path, is_sharded):
    inputs = [corpus_path]
    if is_sharded:
        saved_path = corpus_path.with_name("a.npz")
        cli("count", write_file("".join(corpus_lines[:40]), "a.jsonl"), "--save", saved_path)
        inputs = [saved_path, write_file("".join(corpus_lines[40:]), "b.jsonl")]
    expected = vc.forecast(vc.read(corpus_path), "8,000 documents", sampling="documents")
    (row,) = cli_json("forecast", *inputs, "--sampling", "documents", "--to", "8000 documents")["forecasts"]
    assert tuple(row["types"].values()) == approx(tuple(expected.types))
    assert row["documents"] == 8000


def test_forecast_rejects_unquoted_size_with_unit(cli, corpus_path):
    assert get_error_code(cli("forecast", corpus_path, "--to", "8000", "documents", status=2)) == "unquoted_size_unit"


def test_forecast_writes_spectrum_to_csv_and_plot(cli, book, tmp_path):
    cli("forecast", book, "--to", "10x", "--spectrum", "--csv", tmp_path / "s.csv", "--plot", tmp_path / "s.png")
    assert pd.read_csv(tmp_path / "s.csv").frequency.tolist() == list(range(1, 16))
    assert (tmp_path / "s.png").exists()


def test_subword_forecast_is_bounded_by_tokenizer_vocabulary(cli_json, book):
    # The tokenizer file is inside the input directory, and must not be read as a text.
    tokenizer_path = write_wordpiece_tokenizer(book.parent)
    result = cli_json("forecast", book.parent, "--tokenizer", tokenizer_path, "--to", "1e6x")
    assert result["counted"] == "subwords"
    assert result["max_types"] == 24
    assert result["forecasts"][0]["types"]["upper"] <= 24


def test_saved_corpus_keeps_tokenizer_vocabulary_size(cli, cli_json, book, tmp_path):
    saved_path = book.with_suffix(".npz")
    cli("count", book, "--tokenizer", write_wordpiece_tokenizer(tmp_path), "--save", saved_path)
    assert cli_json("forecast", saved_path)["max_types"] == 24
