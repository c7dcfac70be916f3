"""Data counted with different options cannot be combined."""

import json

from support.errors import raises_code

import vocabcast as vc


def test_merge_raises_on_different_ngram(book):
    with raises_code("incompatible_tokens") as error_info:
        vc.count(book).followed_by(vc.count(book, ngram=2))
    assert error_info.value.options == ("ngram",)


def test_grouping_raises_on_different_match(write_file):
    records = [{"text": "kindness sadness purity", "genre": "a"}, {"text": "oddness sanity unity x", "genre": "b"}]
    path = write_file("\n".join(map(json.dumps, records)), "a.jsonl")
    samples = [vc.read(path, match="ness$"), vc.read(path, match="ity$")]
    with raises_code("incompatible_tokens") as error_info:
        vc.describe(samples, by="genre")
    assert error_info.value.options == ("match",)


def test_join_raises_on_different_languages():
    with raises_code("incompatible_tokens") as error_info:
        vc.join([vc.read_text("l'eau", language="fr"), vc.read_text("l'eau")])
    assert error_info.value.options == ("language",)
