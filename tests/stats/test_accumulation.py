"""The mean of a measure over random orders of documents."""

from itertools import permutations
from operator import attrgetter

import numpy as np
import pytest
from pytest import approx
from support.document_samples import make_dated_corpus

from vocabcast.stats.accumulation import Accumulation
from vocabcast.stats.measure_registry import MEASURES, MeasureSpec


@pytest.fixture(scope="module")
def five_documents():
    """A sample of five documents of 200 tokens."""
    return make_dated_corpus().select_documents(range(5))


@pytest.mark.parametrize("uses_kernel", [True, False])
@pytest.mark.parametrize("measure", ["types", "hapaxes"])
def test_mean_matches_exact_mean_over_all_document_orders(five_documents, measure, uses_kernel, monkeypatch):
    get_count = attrgetter(f"n_{measure}")
    if not uses_kernel:
        monkeypatch.setitem(MEASURES, measure, MeasureSpec(get_count))
    expected = np.mean([get_count(five_documents.select_documents(pair)) for pair in permutations(range(5), 2)])
    actual = Accumulation(five_documents, measure).compute_mean(np.arange(5), [400], np.random.default_rng(0))
    assert actual == approx(expected, rel=0.025)
