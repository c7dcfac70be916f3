"""Forecasts for sizes below the sample size."""

import numpy as np
import pytest
from pytest import approx

import vocabcast as vc


@pytest.fixture(scope="module")
def document_interpolation(clustered):
    """The forecast for a quarter of the documents of `clustered`, which is 7,500 tokens."""
    return vc.forecast(clustered, "25 documents", sampling="documents")


def test_estimate_is_interpolated_from_spectrum(sample):
    assert vc.forecast(sample, "0.5x").types.estimate == approx(sample.spectrum.interpolate_types(15_000))


def test_interval_contains_type_count_of_random_subsample(sample):
    types = vc.forecast(sample, "0.5x").types
    assert types.lower < sample.shuffle_tokens().prefix(15_000).n_types < types.upper


def test_interval_between_curve_points_contains_true_counts(sample):
    sizes = np.arange(100, 30_000, 777)
    result = vc.forecast(sample.growth_curve(), sizes)
    types, hapaxes = sample.tally.types_at(sizes), sample.tally.hapaxes_at(sizes)
    assert (result.types.lower <= types).all() and (types <= result.types.upper).all()
    assert (result.hapaxes.lower <= hapaxes).all() and (hapaxes <= result.hapaxes.upper).all()


def test_document_interpolation_matches_mean_of_random_document_subsets(document_interpolation, clustered):
    subsets = [clustered.shuffle_documents(rng=seed).prefix(7500) for seed in range(40)]
    assert document_interpolation.types.estimate == approx(np.mean([subset.n_types for subset in subsets]), rel=0.01)
    assert document_interpolation.hapaxes.estimate == approx(
        np.mean([subset.n_hapaxes for subset in subsets]), rel=0.05
    )


def test_document_interpolation_is_below_token_interpolation_on_clustered_text(document_interpolation, clustered):
    assert document_interpolation.types.estimate < 0.9 * clustered.spectrum.interpolate_types(7500)
