"""The shape of the forecast for finite, nearly exhausted and tiny samples."""

import numpy as np
from pytest import approx

import vocabcast as vc

SATURATED_SPECTRUM = vc.Spectrum.from_mapping({1: 5, 2: 20, 3: 10, 4: 8})  # 43 types


def test_forecast_saturates_on_finite_population():
    sample = vc.Sample.from_tokens(np.random.default_rng(0).integers(0, 2000, 6000))
    result = vc.forecast(sample, ["10x", "100x", "10000x"])
    assert result.types.estimate == approx(2000, rel=0.025)
    assert result.hapaxes.estimate[1] < 20


def test_forecast_is_nearly_flat_for_saturated_sample():
    assert 43 <= vc.forecast(SATURATED_SPECTRUM, "4x").types.estimate < 55


def test_interval_is_narrow_for_saturated_sample():
    estimate, lower, upper = vc.forecast(SATURATED_SPECTRUM, "100x").types
    assert 43 <= lower <= estimate < 60
    assert upper < 150


def test_interval_is_wide_for_eleven_tokens():
    types = vc.forecast(vc.Spectrum.from_counts([5, 3, 1, 1, 1]), 30).types
    assert 5 <= types.lower < 7 < types.estimate < 12 < types.upper <= 24


def test_max_types_lowers_forecast_before_limit_is_reached(sample):
    bounded, unbounded = (vc.forecast(sample, "4x", max_types=max_types).types for max_types in (16_000, None))
    assert bounded.estimate < unbounded.estimate < 16_000


def test_forecast_increases_towards_max_types(sample):
    types = vc.forecast(sample, ["4x", "30x", "1e5x"], max_types=16_000).types
    assert types.estimate[0] < types.estimate[1] < types.estimate[2] <= types.upper[2] <= 16_000


def test_very_large_max_types_does_not_change_forecast(sample):
    assert vc.forecast(sample, "4x", max_types=1e15).types == approx(vc.forecast(sample, "4x").types, rel=1e-3)
