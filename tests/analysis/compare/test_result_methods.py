"""The methods paragraph of a `Comparison`."""

import pandas as pd
from support.samples import make_word, make_zipf_ids

import vocabcast as vc


def test_methods_state_length_matching(sample):
    groups = {"a": sample.window(0, 8000).in_blocks(8), "b": sample.in_blocks(200)}
    text = vc.compare(groups, measure="mtld").methods().text
    assert "matching lengths" in text
    assert "`" not in text


def test_methods_state_documents_without_group():
    texts = [" ".join(map(make_word, make_zipf_ids(100, seed=seed))) for seed in range(12)]
    result = vc.compare(pd.DataFrame({"text": texts, "dose": ["(none)", "low", ""] * 4}), by="dose")
    assert "left out 4 documents with no value for dose." in result.methods().text


def test_advice_is_in_method_but_not_in_methods_paragraph(sample, clustered):
    result = vc.compare([sample.spectrum, clustered.spectrum])
    assert "sampling=" in result.method
    assert "sampling" not in result.methods().text
