"""The permutation test of randomness, and the detection of surges of new types."""

import numpy as np
import pytest
from pytest import approx
from support.samples import make_zipf_ids

import vocabcast as vc


@pytest.fixture(scope="module")
def null_results(clustered):
    """Return the test results for 300 shuffled copies of a text, for which the null hypothesis is true."""
    text = clustered.prefix(5000)
    return [vc.non_randomness(text.shuffle_tokens(rng=seed), shuffles=199, rng=seed) for seed in range(300)]


@pytest.mark.slow
def test_false_positive_rate_matches_significance_level(null_results):
    assert 0.02 <= np.mean([result.p <= 0.05 for result in null_results]) <= 0.085


@pytest.mark.slow
def test_surges_are_rare_in_shuffled_text(null_results):
    assert np.mean([bool(result.surges) for result in null_results]) < 0.1


def test_clustered_text_has_minimum_p_value(clustered):
    assert vc.non_randomness(clustered).p == 0.001


def test_surge_of_new_types_is_located():
    ids = make_zipf_ids(100_000)
    ids[60_000:66_000:4] += 50_000
    (surge,) = vc.non_randomness(vc.Sample.from_tokens(ids)).surges
    assert (surge.start, surge.stop) == approx((60_000, 66_000), abs=2000)
    assert all(int(word) >= 50_000 for word in surge.examples.split(", "))
