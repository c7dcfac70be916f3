"""Variants as groups, tiny groups, and the agreement of the tested values with the output."""

import numpy as np
import pytest
from pytest import approx
from support.designs import make_corpus
from support.errors import get_note_codes, raises_code
from support.samples import make_word, make_zipf_ids

import vocabcast as vc

SUFFIXES = {"ity": "ity$", "ness": "ness$"}


@pytest.fixture(scope="module")
def suffixed_records():
    """Thirty documents, each with 40 hits of -ity from 15 types and 40 of -ness from thousands."""
    records = []
    for index in range(30):
        ids = make_zipf_ids(80, seed=index)
        words = [
            *(make_word(i % 15) + "ity" for i in ids[:40]),
            *(make_word(i) + "ness" for i in ids[40:]),
            *["the"] * 20,
        ]
        records.append({"text": " ".join(words), "sex": "fm"[index % 2]})
    return records


@pytest.mark.parametrize("running_words", [False, True])
def test_variants_are_compared_with_each_other(suffixed_records, running_words):
    result = vc.compare(suffixed_records, variants=SUFFIXES, running_words=running_words)
    expected = [vc.read(suffixed_records, match=pattern).n_types for pattern in SUFFIXES.values()]
    assert [(group.name, group.value) for group in result.groups] == list(
        zip(SUFFIXES, map(approx, expected), strict=True)
    )
    assert result.differences[0].p < 0.01
    assert result.test_method.size == (3000 if running_words else 1200)


def test_each_variant_of_each_group_is_a_group(suffixed_records):
    result = vc.compare(suffixed_records, variants=SUFFIXES, by="sex", permutations=99)
    assert [group.name for group in result.groups] == ["f, ity", "f, ness", "m, ity", "m, ness"]


def test_variant_column_gives_same_values_as_patterns(suffixed_records, write_file):
    hits = [(index, word) for index, record in enumerate(suffixed_records) for word in record["text"].split()[:80]]
    rows = [f"t{index},{word},{'ity' if word.endswith('ity') else 'ness'}" for index, word in hits]
    path = write_file("\n".join(["id,lemma,suffix", *rows]), "hits.csv")
    actual = vc.compare(path, type_column="lemma", document_column="id", variant_column="suffix")
    assert [group.value for group in actual.groups] == approx(
        [group.value for group in vc.compare(suffixed_records, variants=SUFFIXES).groups]
    )


@pytest.mark.parametrize("tiny_length", [0, 3, 60])
def test_tiny_group_is_left_out_with_note(sample, clustered, tiny_length):
    result = vc.compare(
        {"a": sample.in_blocks(100), "b": clustered, "tiny": sample.prefix(tiny_length)}, permutations=39
    )
    assert ([group.name for group in result.groups], result.test_method.size) == (["a", "b"], 30_000)
    assert "groups_too_small" in get_note_codes(result)


def test_small_group_is_kept_at_size_that_it_reaches(sample, clustered):
    assert len(vc.compare([sample, clustered, sample.prefix(60)], size=60, permutations=39).groups) == 3


def test_tiny_group_raises_if_only_one_other_remains(sample):
    with raises_code("group_too_small"):
        vc.compare([sample, sample.prefix(3)])


@pytest.mark.parametrize("measure", ["types", "mtld", "ttr", "vocd"])
def test_tiny_document_does_not_abort_comparison(measure):
    corpus = make_corpus(np.random.default_rng(0), [2, *[150] * 7, *[400] * 8], group=np.repeat([0, 1], 8))
    assert 0 < vc.compare(corpus, by="group", measure=measure).differences[0].p <= 1


def test_group_without_scores_is_left_out():
    corpus = make_corpus(np.random.default_rng(0), [150] * 8 + [5], group=[0, 1] * 4 + [2])
    result = vc.compare(corpus, by="group", measure="mtld")
    assert ([group.name for group in result.groups], result.score_notes[-1].code) == (
        ["0", "1"],
        "groups_without_scores",
    )


def test_totals_exclude_documents_below_size():
    corpus = make_corpus(np.random.default_rng(0), [150, 150, 150, 60] * 2, group=np.repeat([0, 1], 4))
    first, _ = vc.compare(corpus, by="group", measure="ttr", size=100).groups
    assert (first.documents, first.tokens, first.types) == (3, 450, corpus.prefix(450).n_types)


@pytest.mark.parametrize("measure", ["types", "hapaxes", "mtld"])
def test_table_and_plot_show_tested_values_with_unequal_lengths(measure):
    rng = np.random.default_rng(0)
    corpus = make_corpus(rng, [*rng.integers(100, 200, 30), *rng.integers(1000, 3000, 10)], group=[0] * 30 + [1] * 10)
    result = vc.compare(corpus, by="group", measure=measure)
    (row,), values = result.rows(), [group.value for group in result.groups]
    assert row["difference"] == approx(row["first_value"] - row["second_value"])
    assert values[1] != approx(result.groups[1].unadjusted)
    markers = [line for line in result.plot().lines if line.get_markeredgecolor() == "black"]
    assert [value for line in markers for value in line.get_ydata()] == approx(values)
