"""Batches of samples that were counted with different options."""

import json

import vocabcast as vc
from vocabcast.io.reading.batch import build_batch
from vocabcast.notes import Option


def test_values_of_mapping_are_grouped_separately(write_file):
    records = [{"text": "kindness sadness purity", "genre": "a"}, {"text": "oddness sanity unity x", "genre": "b"}]
    path = write_file("\n".join(map(json.dumps, records)), "a.jsonl")
    samples = {"-ness": vc.read(path, match="ness$"), "-ity": vc.read(path, match="ity$")}
    rows = vc.describe(samples, "V", by="genre").rows()
    assert {row["text"]: row["tokens"] for row in rows} == {"-ness: a": 2, "-ness: b": 1, "-ity: a": 1, "-ity: b": 2}


def test_note_names_option_that_differs_between_texts(book):
    batch = build_batch({"words": vc.read(book), "pairs": vc.read(book, ngram=2)}, {})
    (note,) = batch.collect_notes(text.load_data().origin for text in batch.texts)
    assert (note.code, list(note.find_params(Option))) == ("differing_options", [Option("ngram")])
