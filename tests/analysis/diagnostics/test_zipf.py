"""Zipf exponents by regression and by maximum likelihood."""

import numpy as np
import pytest
from pytest import approx
from support.samples import make_clustered_sample, make_word

import vocabcast as vc


@pytest.fixture(scope="module")
def spectrum_indices():
    """Return the indices of a spectrum that is an exact power law with exponent 1.8, for frequencies 2 to 20."""
    spectrum = vc.Spectrum.from_mapping({frequency: round(1e9 * frequency**-1.8) for frequency in range(1, 30)})
    return vc.zipf_indices(spectrum, classes=(2, 20))


def test_rank_exponents_recover_exact_power_law():
    indices = vc.zipf_indices(vc.Spectrum.from_counts(np.round(1e9 * np.arange(1, 501) ** -1.3)))
    estimates = [(exponent.regression, exponent.likelihood) for exponent in indices.exponents[:3]]
    assert estimates == [approx((1.3, 1.3))] * 3


def test_spectrum_exponents_recover_exact_power_law(spectrum_indices):
    estimates = [(exponent.regression, exponent.likelihood) for exponent in spectrum_indices.exponents[3:]]
    assert estimates == [approx((1.8, 1.8)), approx((1.25, 1.25))]


def test_summary_states_frequency_range(spectrum_indices):
    assert "frequencies 2-20" in spectrum_indices.summary()


def test_summary_states_rank_range(cli, write_file):
    path = write_file(" ".join(map(make_word, make_clustered_sample(40, 40))))
    assert "ranks 2-50" in cli("describe", path, "--ranks", "2-50").stdout


def test_likelihood_is_unbiased_where_regression_is_biased():
    rng = np.random.default_rng(0)
    spectra = [vc.Spectrum.from_counts(rng.zipf(2, 500)) for _ in range(50)]
    betas = [vc.zipf_indices(spectrum, classes=(1, 100)).exponents[3] for spectrum in spectra]
    assert np.mean([beta.likelihood for beta in betas]) == approx(2, abs=0.03)
    assert np.mean([beta.regression for beta in betas]) < 1.8


def test_implied_alpha_is_undefined_for_flat_spectrum():
    result = vc.zipf_indices(vc.Spectrum.from_mapping({1: 10, 2: 10, 3: 10}), classes=(1, 3))
    reason = result.exponent_records[-1].reason
    assert reason.code == "beta_too_small"
    assert [exponent.reason for exponent in result.exponents[-2:]] == ["", str(reason)]
    assert [row["reason"] for row in result.rows()[-2:]] == ["", str(reason)]
