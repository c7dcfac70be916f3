"""The echo adjustment of LNRE models for clustering."""

import numpy as np
import pytest
from pytest import approx
from support.errors import raises_code
from support.samples import make_zipf_ids

import vocabcast as vc


@pytest.fixture(scope="module")
def repetitive_sample():
    """400 documents of 160 tokens, each of which ends by repeating its first 60 tokens."""
    ids = make_zipf_ids(40_000).reshape(400, 100)
    return vc.Sample.from_documents(np.hstack([ids, ids[:, :60]]).tolist())


@pytest.fixture(scope="module")
def first_quarter(repetitive_sample):
    """The first 100 documents of `repetitive_sample`."""
    return repetitive_sample.prefix(16_000)


@pytest.fixture(scope="module")
def echo_model(first_quarter):
    """GIGP with the echo adjustment, fitted to `first_quarter`."""
    return vc.fit("gigp+echo", first_quarter).model


def test_echo_corrects_bias_from_repeats_within_documents(echo_model, first_quarter, repetitive_sample):
    assert vc.fit("gigp", first_quarter).model.expected_types(64_000) < 0.8 * repetitive_sample.n_types
    assert echo_model.expected_types(64_000) == approx(repetitive_sample.n_types, rel=0.06)


def test_echo_model_raises_on_expected_spectrum(echo_model):
    with raises_code("no_spectrum", vc.FitError):
        echo_model.expected_spectrum(1, 100)


def test_echo_forecast_of_hapaxes_is_nan(first_quarter):
    assert np.isnan(vc.forecast(first_quarter, model="gigp+echo").hapaxes.estimate)


@pytest.mark.parametrize(
    "analyse", [vc.fit, lambda model, data: vc.forecast(data, model=model)], ids=["fit", "forecast"]
)
def test_methods_cite_adjustment_and_inner_model(analyse, first_quarter):
    references = " ".join(analyse("gigp+echo", first_quarter).methods().references)
    assert "Baroni, M., & Evert, S. (2007)" in references
    assert "Baayen, R. H. (2001)" in references
