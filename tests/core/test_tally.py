"""`Tally`: document frequencies and exact merging."""

from collections import Counter
from dataclasses import replace
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.errors import raises_code
from support.paths import STORED_DIRECTORY
from support.tallies import assert_tallies_equal
from support.token_strategies import TOKEN_LISTS

import vocabcast as vc
from vocabcast.core import tally

DOCUMENT_LISTS = st.lists(TOKEN_LISTS, min_size=1, max_size=3)


@pytest.mark.parametrize(
    "jit_threshold", [pytest.param(0, marks=pytest.mark.slow), 10**9], ids=["compiled", "interpreted"]
)
@given(st.lists(TOKEN_LISTS, min_size=1, max_size=6), st.integers(1, 50))
def test_tally_counts_document_frequencies(jit_threshold, documents, batch_size):
    with (
        patch.object(tally, "JIT_MIN_TOKEN_COUNT", jit_threshold),
        patch.object(tally, "BATCH_TOKEN_COUNT", batch_size),
    ):
        actual = vc.Sample.from_documents(documents).tally
    expected = Counter(word for document in documents for word in set(document))
    assert dict(zip(actual.types, actual.documents.tolist(), strict=True)) == expected
    assert actual.document_lengths.tolist() == list(map(len, documents))
    assert actual.document_spectrum.to_mapping() == Counter(expected.values())


@given(DOCUMENT_LISTS, DOCUMENT_LISTS)
def test_merge_at_document_boundary_is_exact(head, tail):
    merged = vc.Sample.from_documents(head).tally.followed_by(vc.Sample.from_documents(tail).tally)
    assert_tallies_equal(merged, vc.Sample.from_documents(head + tail).tally)


@given(DOCUMENT_LISTS, DOCUMENT_LISTS)
def test_merge_within_document_is_exact(head, tail):
    head_tally = vc.Sample.from_documents(head).tally
    unterminated = replace(head_tally, document_ends=head_tally.document_ends[:-1])
    merged = unterminated.followed_by(vc.Sample.from_documents(tail).tally)
    assert_tallies_equal(merged, vc.Sample.from_documents([*head[:-1], head[-1] + tail[0], *tail[1:]]).tally)


def test_document_sampling_raises_on_tally_without_documents():
    version_1_tally = vc.read(STORED_DIRECTORY / "tally-v1.npz")
    with raises_code("tally_without_documents"):
        vc.forecast(version_1_tally, sampling="documents")
