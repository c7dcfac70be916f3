"""Chunked and compiled indexing give the same result as tokenizing the whole text."""

import gzip
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.tallies import assert_tallies_equal

import vocabcast as vc
from vocabcast.core.options import ReadOptions
from vocabcast.io.sources import source as source_module
from vocabcast.text.chunks import DOCUMENT_SEPARATOR, TextChunk
from vocabcast.text.counting import indexing
from vocabcast.text.tokenization.builtin import PATTERNS
from vocabcast.text.tokenization.word_rule import build_word_rule

SPECIAL_CHARACTERS = st.sampled_from("aAlLΣςé\u0301'’·\u00ad -.\r\n\t1яİא\"ſـ‘\u2003\ufeff")
CHARACTERS = SPECIAL_CHARACTERS | st.characters(exclude_characters="\0", codec="utf-8")
LONG_WORDS = st.sampled_from(["sixteenbyteslong", "seventeenbyteslong"])
TEXTS = st.lists(st.text(CHARACTERS, max_size=12) | LONG_WORDS, max_size=20).map("".join)


@pytest.mark.slow
@pytest.mark.parametrize("jit_threshold", [0, 10**9], ids=["compiled", "interpreted"])
@settings(max_examples=300)
@given(st.lists(TEXTS, min_size=1, max_size=3), st.integers(1, 40), st.integers(1, 40), st.sampled_from(list(PATTERNS)))
def test_chunk_boundaries_do_not_change_tokens(jit_threshold, documents, chunk_size, batch_size, tokenizer):
    rule = build_word_rule(ReadOptions(tokenizer=tokenizer))
    chunks = []
    for content in map(str.encode, documents):
        chunks += [
            TextChunk("text", content[start : start + chunk_size]) for start in range(0, len(content), chunk_size)
        ]
        chunks.append(TextChunk("text", DOCUMENT_SEPARATOR, [{}]))
    with (
        patch.object(indexing, "JIT_MIN_BYTES", jit_threshold),
        patch.object(indexing, "BATCH_BYTES", batch_size),
    ):
        indexer = indexing.Indexer(rule)
        ids = np.concatenate(list(indexer.index_chunks(chunks)))
    actual = [indexer.types[type_id] if type_id >= 0 else None for type_id in ids]
    assert actual == [word for text in documents for word in (*rule.tokenize_text(text), None)]


@pytest.mark.slow
@pytest.mark.parametrize("options", [{}, {"match": "a$"}, {"ngram": 2, "stopwords": ["b"]}, {"pattern": "[a-e]+"}])
def test_compiled_streaming_matches_in_memory_reading(large_corpus, options, monkeypatch):
    expected = vc.read(large_corpus, **options)
    monkeypatch.setattr(indexing, "JIT_MIN_BYTES", 0)
    monkeypatch.setattr(indexing, "MAX_PASSAGE_BYTES", 100_000)
    monkeypatch.setattr(source_module, "CHUNK_BYTES", 70_001)
    actual = vc.count(large_corpus, **options)
    assert_tallies_equal(actual, expected.tally)
    assert actual.n_running_words == expected.n_running_words
    assert np.array_equal(vc.read(large_corpus, **options).boundaries, expected.boundaries)


@pytest.mark.parametrize(
    "jit_threshold", [pytest.param(0, marks=pytest.mark.slow), 10**9], ids=["compiled", "interpreted"]
)
def test_error_names_corrupt_file_in_directory(write_file, tmp_path, jit_threshold, monkeypatch):
    monkeypatch.setattr(indexing, "JIT_MIN_BYTES", jit_threshold)
    write_file("fine words", "a.txt")
    write_file(gzip.compress(b"some more words " * 999)[:-9], "b.txt.gz")
    write_file("fine words", "c.txt")
    with pytest.raises(vc.InputError) as error_info:
        vc.count(tmp_path)
    assert any("b.txt.gz" in value for value in error_info.value.note.find_params(str))
