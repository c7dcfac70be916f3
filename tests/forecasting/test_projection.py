"""Invariants of the default forecaster's curves and intervals, for any input."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx

import vocabcast as vc

SPECTRA = st.dictionaries(st.integers(1, 40), st.integers(1, 10**6), min_size=1, max_size=8).map(
    vc.Spectrum.from_mapping
)
HIGH_FREQUENCY_SPECTRA = st.dictionaries(st.integers(1, 150), st.integers(1, 10**5), min_size=1, max_size=8).map(
    vc.Spectrum.from_mapping
)
SAMPLES = st.lists(st.integers(0, 60), min_size=1, max_size=300).map(vc.Sample.from_tokens)
GROWTH_CURVES = SAMPLES.filter(lambda sample: len(sample) > 10).map(vc.Sample.growth_curve)
DOCUMENTS = st.lists(st.lists(st.integers(0, 40), min_size=1, max_size=30), min_size=4, max_size=20)
MIN_COUNTS = (1, 2, 3, 7, 100)


@pytest.fixture(scope="module", params=[None, "text", "documents", "random"])
def min_count_estimates(request, clustered):
    """The forecast types for each of `MIN_COUNTS` (rows) at seven sizes (columns). Column 3 is the sample size."""
    sizes = [3000, 15_000, 29_999, 30_000, 30_001, 60_000, 3_000_000]
    forecasts = [vc.forecast(clustered, sizes, sampling=request.param, min_count=count) for count in MIN_COUNTS]
    return np.array([forecast.types.estimate for forecast in forecasts])


@given(SPECTRA | SAMPLES | GROWTH_CURVES, st.floats(0.5, 0.99), st.sampled_from([None, "text", "random"]))
def test_forecast_satisfies_count_invariants(data, level, sampling):
    sampling = sampling if data.has_spectrum else None
    sizes = np.unique(np.round(data.n_tokens * np.geomspace(1, 10**5, 70)))
    result = vc.forecast(data, sizes, level=level, sampling=sampling, complete=True)
    types, hapaxes = result.types, result.hapaxes
    assert [values[0] for values in types] == [data.n_types] * 3
    assert [values[0] for values in hapaxes] == [data.n_hapaxes] * 3
    assert (data.n_types <= types.lower).all()
    assert (types.lower <= types.estimate).all() and (types.estimate <= types.upper).all()
    assert (types.upper <= data.n_types + sizes - data.n_tokens).all()
    assert (np.diff(types) >= 0).all()
    assert (np.diff(types.estimate) <= np.diff(sizes) * (1 + 1e-6)).all()
    assert (hapaxes.lower >= 0).all()
    assert (hapaxes.lower <= hapaxes.estimate).all() and (hapaxes.estimate <= hapaxes.upper).all()
    assert (np.array(hapaxes) <= np.array(types)).all()


@pytest.mark.slow
@given(DOCUMENTS, st.sampled_from([None, "documents"]))
def test_forecast_from_documents_satisfies_count_invariants(documents, sampling):
    data = vc.Sample.from_documents(documents)
    if not vc.forecast(data, complete=True).data.has_positions:
        return  # tokens that appear sorted are treated as a frequency list, which has no documents
    sizes = np.unique(np.round(data.n_tokens * np.geomspace(0.1, 10**4, 41)).clip(1))
    result = vc.forecast(data, sizes, sampling=sampling, complete=True)
    for estimate, lower, upper in (result.types, result.hapaxes):
        assert (lower >= 0).all()
        assert (lower <= estimate + 1e-9).all() and (estimate <= upper + 1e-9).all()
    assert (np.diff(result.types.estimate) >= -1e-9).all()
    assert tuple(vc.forecast(data, "1x", sampling=sampling, complete=True).types) == (data.n_types,) * 3


@settings(max_examples=30)
@given(HIGH_FREQUENCY_SPECTRA, st.sampled_from([None, "text", "random"]), st.sampled_from([None, 0, 3, 1000]))
def test_cumulative_spectrum_satisfies_count_invariants(spectrum, sampling, max_new_types):
    max_types = None if max_new_types is None else spectrum.n_types + max_new_types
    result = vc.forecast(spectrum, sampling=sampling, max_types=max_types, complete=True)
    counts = np.array(result.projection.at_least)  # axes: (estimate, lower, upper), minimum count, size
    estimate, lower, upper = counts
    observed = [spectrum.class_sizes[spectrum.frequencies >= min_count].sum() for min_count in range(1, 101)]
    assert counts[:, :, 0] == approx(np.array([observed] * 3))
    assert (np.diff(counts, axis=2) >= -1e-6).all()
    assert (np.diff(counts, axis=1) <= 0).all()
    assert (lower <= estimate).all() and (estimate <= upper).all()
    assert counts.max() <= (max_types or np.inf)


def test_intervals_are_nested_by_level(clustered):
    _, lower, upper = np.array([vc.forecast(clustered, "10x", level=level).types for level in (0.5, 0.7, 0.9, 0.99)]).T
    assert (np.diff(lower) < 0).all()
    assert (np.diff(upper) > 0).all()


def test_intervals_widen_with_size(clustered):
    types = vc.forecast(clustered, ["2x", "10x", "100x", "1000x", "10000x"]).types
    assert (np.diff(types.upper / types.lower) > 0).all()


@pytest.mark.slow
def test_min_count_forecast_equals_observed_count_at_sample_size(min_count_estimates, clustered):
    assert min_count_estimates[:, 3].tolist() == [(clustered.tally.counts >= count).sum() for count in MIN_COUNTS]


@pytest.mark.slow
def test_min_count_forecast_is_continuous_at_sample_size(min_count_estimates):
    assert min_count_estimates[:, 2] == approx(min_count_estimates[:, 4], abs=1)


@pytest.mark.slow
def test_min_count_forecast_is_nondecreasing_in_size(min_count_estimates):
    assert (np.diff(min_count_estimates, axis=1) >= 0).all()


@pytest.mark.slow
def test_min_count_forecast_is_decreasing_in_min_count(min_count_estimates):
    assert (np.diff(min_count_estimates, axis=0) < 0).all()
