"""Comparisons without permutations: of spectra, and of forecasts."""

import numpy as np
import pytest
from pytest import approx
from support.samples import make_zipf_ids

import vocabcast as vc
from vocabcast.stats.significance import MethodKind


def make_spectrum_pair(seed):
    """Return the spectra of random samples of 20,000 and 5,000 tokens from one population."""
    return [
        vc.Sample.from_tokens(make_zipf_ids(n_tokens, 5000, 1.1, seed=[seed, n_tokens])).spectrum
        for n_tokens in (20_000, 5000)
    ]


@pytest.fixture(scope="module")
def forecast_comparison(sample, clustered):
    """The comparison of two samples at twice their size."""
    return vc.compare([sample, clustered], size="2x", forecast=True)


def test_value_beyond_sample_is_default_forecast(forecast_comparison, clustered):
    assert forecast_comparison.groups[1].value == approx(vc.forecast(clustered, "2x").types.estimate)


def test_forecast_comparison_has_no_p_value(forecast_comparison):
    assert np.isnan(forecast_comparison.differences[0].p)


def test_value_at_equal_coverage_matches_inext(reference, reference_spectrum):
    expected = reference("inext")["Baayen2001_alice"]
    spectra = [reference_spectrum("Baayen2001_alice"), reference_spectrum("Brown100k")]
    result = vc.compare(spectra, coverage=expected["coverage"][2])
    assert result.groups[0].value == approx(expected["q0"][2], rel=0.002)


@pytest.mark.slow
def test_false_positive_rate_is_nominal_for_random_spectra_at_equal_coverage():
    results = [
        vc.compare(make_spectrum_pair(seed), coverage="common", sampling="random", complete=True) for seed in range(300)
    ]
    assert 0.02 <= np.mean([result.differences[0].p <= 0.05 for result in results]) <= 0.08


def test_spectra_are_not_tested_unless_sampling_is_random():
    result = vc.compare(make_spectrum_pair(0))
    assert np.isnan(result.differences[0][3:6]).all()
    assert result.test_method.kind is MethodKind.UNTESTED


def test_forecast_of_unequal_document_lengths_is_marked_as_confounded(clustered):
    result = vc.compare([clustered, clustered.in_blocks(5)], size="2x", forecast=True)
    assert (result.test_method.kind, result.test_method.is_confounded_by_length) == (MethodKind.FORECAST, True)
