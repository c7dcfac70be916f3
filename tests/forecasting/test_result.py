"""The summary of a `Forecast`, two forecasts plotted on the same axes, and the forecast spectrum."""

import numpy as np
import pytest
from pytest import approx
from support.errors import raises_code
from support.samples import make_random_clustered_sample

import vocabcast as vc


@pytest.fixture(scope="module")
def large_forecast(sample):
    """A forecast to 300,000 tokens."""
    return vc.forecast(sample, "10x")


@pytest.fixture(scope="module")
def overlay_axes(large_forecast, clustered):
    """The axes of `large_forecast`, with a forecast to 18,000 tokens drawn on top."""
    axes = large_forecast.plot(hapaxes=False)
    return vc.forecast(clustered.prefix(9000), "2x").plot(axes, hapaxes=False)


def test_overlay_keeps_axis_limits_of_larger_forecast(overlay_axes, large_forecast):
    assert overlay_axes.get_xlim()[1] > 300_000
    assert overlay_axes.get_ylim()[1] > large_forecast.types.upper


def test_overlay_has_one_color_and_legend_entry_per_forecast(overlay_axes):
    assert len({line.get_color() for line in overlay_axes.lines}) == 2
    assert len(overlay_axes.get_legend().get_texts()) == 2


def test_summary_states_target_in_tokens(cli, book):
    assert "At 120,000 tokens (4x the sample), expect about" in cli("forecast", book, "--to", "4x").stdout


def test_summary_states_target_in_custom_unit(cli, book):
    output = cli("forecast", book, "--to", "40 hours", "--amounts-to", "12 hours").stdout
    assert "(40 hours, 3.33x the sample)" in output


def test_summary_does_not_round_upper_limit_above_max_types(sample):
    _, (row,), _ = vc.forecast(sample, "1000x", max_types=59_999).build_sections()
    assert row["90% interval"].endswith(" to 59,999")


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"model": "zm"}, "spectrum_with_model"),
        ({"to": "0.5x"}, "spectrum_below_sample"),
        ({"min_count": 2}, "spectrum_with_min_count"),
    ],
)
def test_spectrum_raises_on_incompatible_forecast(sample, options, code):
    result = vc.forecast(sample, **options)
    with raises_code(code):
        result.spectrum()


@pytest.fixture(scope="module")
def forecast(sample):
    """The forecast at ten times the size of `sample`."""
    return vc.forecast(sample, "10x")


@pytest.fixture(scope="module")
def spectrum_frame(forecast):
    """The spectrum of `forecast`, as a data frame."""
    return forecast.spectrum().to_frame()


def test_first_row_matches_forecast_hapaxes_and_types(spectrum_frame, forecast):
    assert spectrum_frame.types[0] == approx(forecast.hapaxes.estimate)
    assert spectrum_frame.at_least[0] == approx(forecast.types.estimate)


def test_cumulative_count_matches_min_count_forecast(spectrum_frame, sample):
    assert spectrum_frame.at_least[4] == approx(vc.forecast(sample, "10x", min_count=5).types.estimate)


def test_observed_column_starts_with_sample_hapaxes(spectrum_frame, sample):
    assert spectrum_frame.observed[0] == sample.n_hapaxes


def test_spectrum_of_random_sample_decreases_with_frequency(spectrum_frame):
    assert spectrum_frame.types.is_monotonic_decreasing


@pytest.mark.slow
@pytest.mark.parametrize("size", ["100x", "1000x"])
def test_spectrum_of_clustered_documents_decreases_with_frequency(size):
    for seed in range(12):
        spectrum = vc.forecast(make_random_clustered_sample(seed, 80, 200), size, sampling="documents").spectrum(12)
        assert (np.diff(spectrum.exactly) < 0).all()
