"""Forecasts to a number of documents, whose number of tokens is uncertain."""

import pytest
from support.document_samples import make_uneven_sample

import vocabcast as vc

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def corpora():
    """Forty corpora of 300 documents of unequal length."""
    return [make_uneven_sample(seed, 300) for seed in range(40)]


@pytest.fixture(scope="module")
def document_forecasts(corpora):
    """The forecast to 300 documents from the first 30 documents of each corpus."""
    return [
        vc.forecast(corpus.select_documents(range(30)), "300 documents", sampling="documents") for corpus in corpora
    ]


@pytest.fixture(scope="module")
def token_forecasts(document_forecasts):
    """For each of `document_forecasts`, the forecast to the same size given as a number of tokens."""
    return [vc.forecast(result.data, result.tokens, sampling="documents") for result in document_forecasts]


def test_document_count_is_converted_by_mean_document_length(document_forecasts):
    for result in document_forecasts:
        assert result.tokens == 10 * result.data.n_tokens


def test_document_count_gives_same_estimate_as_token_count(document_forecasts, token_forecasts):
    for by_documents, by_tokens in zip(document_forecasts, token_forecasts, strict=True):
        assert by_documents.types.estimate == by_tokens.types.estimate


def test_document_count_gives_wider_interval_than_token_count(document_forecasts, token_forecasts):
    for by_documents, by_tokens in zip(document_forecasts, token_forecasts, strict=True):
        assert by_documents.types.lower < by_tokens.types.lower
        assert by_tokens.types.upper < by_documents.types.upper


def test_token_limits_have_nominal_coverage(document_forecasts, corpora):
    covered_count = sum(
        result.token_limits.lower[0] <= corpus.n_tokens <= result.token_limits.upper[0]
        for result, corpus in zip(document_forecasts, corpora, strict=True)
    )
    assert 32 <= covered_count < 40
