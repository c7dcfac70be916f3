"""`Sample`: construction, slicing and shuffling."""

import pickle
from operator import attrgetter

import pytest
from support.errors import raises_code
from support.samples import TokenObject

import vocabcast as vc


@pytest.fixture
def three_documents():
    """Return a sample of the documents aab, cd and efa, whose metadata `n` is their index."""
    return vc.Sample.from_documents([list("aab"), list("cd"), list("efa")], [{"n": 0}, {"n": 1}, {"n": 2}])


def test_derived_representations_have_same_totals():
    sample = vc.read_text("One, one two.")
    for data in (sample, sample.tally, sample.frequencies, sample.spectrum, sample.growth_curve()):
        assert (data.n_tokens, data.n_types, data.n_hapaxes) == (3, 2, 1)


def test_from_tokens_does_not_modify_tokens():
    tokens = ["lugal[king]N", "e2-gal", "e3-gal", ("a", 1), 7]
    assert list(vc.Sample.from_tokens(iter(tokens))) == tokens


@pytest.mark.parametrize(
    ("tokens", "code"),
    [
        ("one string", "tokens_are_string"),
        (b"bytes", "tokens_are_string"),
        ([["unhashable"]], "unhashable_tokens"),
        (5, "unhashable_tokens"),
        ({"a": 2}, "tokens_are_mapping"),
    ],
)
def test_from_tokens_rejects_invalid_input(tokens, code):
    with raises_code(code):
        vc.Sample.from_tokens(tokens)


def test_from_documents_counts_token_objects_by_text():
    document = [TokenObject(text=word) for word in ["the", "cat", "the", "cat"]]
    assert vc.Sample.from_documents([document]).types == ("the", "cat")


@pytest.mark.parametrize("attribute", ["ids", "tally.first", "frequencies.counts", "spectrum.class_sizes"])
def test_arrays_are_read_only(sample, attribute):
    array = attrgetter(attribute)(sample)
    assert not array.flags.writeable


def test_pickle_preserves_metadata(sample):
    assert pickle.loads(pickle.dumps(sample)).metadata == sample.metadata


def test_prefix_preserves_document_boundaries(three_documents):
    prefix = three_documents.prefix(4)
    assert (list(prefix), prefix.n_types, prefix.boundaries.tolist()) == (list("aabc"), 3, [0, 3, 4])


def test_shuffle_documents_moves_metadata_with_tokens(three_documents):
    shuffled = three_documents.shuffle_documents(rng=3)
    order = [record["n"] for record in shuffled.metadata]
    assert order != [0, 1, 2]
    assert "".join(shuffled) == "".join(["aab", "cd", "efa"][index] for index in order)


def test_shuffle_tokens_is_seeded(sample):
    assert list(sample.shuffle_tokens(rng=1)) == list(sample.shuffle_tokens(rng=1)) != list(sample)


def test_shuffle_tokens_preserves_spectrum(sample):
    assert sample.shuffle_tokens().spectrum == sample.spectrum


def test_subsample_has_requested_size(sample):
    for data in (sample, sample.frequencies, sample.spectrum):
        assert data.subsample(500, rng=1).n_tokens == 500


def test_subsample_is_seeded(sample):
    for data in (sample, sample.frequencies, sample.spectrum):
        assert data.subsample(500, rng=1).spectrum == data.subsample(500, rng=1).spectrum
