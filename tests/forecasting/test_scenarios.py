"""How the forecast combines the sampling scenarios if `sampling` is unspecified."""

import pytest
from pytest import approx

import vocabcast as vc


@pytest.fixture(scope="module")
def spectrum_forecasts(clustered):
    """The forecast types from a spectrum, with `sampling` None, "text" and "random"."""
    return [vc.forecast(clustered.spectrum, "10x", sampling=sampling).types for sampling in (None, "text", "random")]


@pytest.fixture(scope="module")
def corpus_forecasts(clustered):
    """The forecast types from a corpus, with `sampling` None, "text" and "documents"."""
    return [vc.forecast(clustered, "10x", sampling=sampling).types for sampling in (None, "text", "documents")]


def test_spectrum_estimate_lies_between_random_and_text_estimates(spectrum_forecasts):
    combined, text, random = spectrum_forecasts
    assert random.estimate < combined.estimate < text.estimate


def test_spectrum_interval_spans_random_and_text_intervals(spectrum_forecasts):
    combined, text, random = spectrum_forecasts
    assert (combined.lower, combined.upper) == (min(text.lower, random.lower), max(text.upper, random.upper))


def test_corpus_estimate_equals_text_estimate(corpus_forecasts):
    combined, text, _ = corpus_forecasts
    assert combined.estimate == text.estimate


def test_corpus_interval_spans_text_and_document_intervals(corpus_forecasts):
    combined, text, documents = corpus_forecasts
    assert combined.lower == approx(min(text.lower, documents.lower), rel=1e-3)
    assert combined.upper == approx(max(text.upper, documents.upper), rel=1e-3)
