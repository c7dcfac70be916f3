"""The plot of a forecast."""

from pytest import approx

import vocabcast as vc


def test_forecast_line_starts_at_end_of_observed_curve(sample):
    y_values = {line.get_label(): line.get_ydata() for line in vc.forecast(sample, "4x").plot().lines}
    assert y_values["observed"][-1] == y_values["types, forecast"][0] == sample.n_types


def test_band_reaches_upper_bound(sample):
    result = vc.forecast(sample, "4x")
    band = result.plot().collections[0].get_paths()[0]
    assert band.vertices[:, 1].max() == approx(result.types.upper)
