"""Colours shared between plots."""

import pytest

import vocabcast as vc


@pytest.mark.slow
def test_model_has_same_colour_in_every_plot(sample):
    fits = vc.fit_several(["heaps", "gigp", "zm"], sample)
    backtest = vc.backtest(sample, ["default", "zm", "heaps"], shares=[0.5])
    axes = [fits.plot(), fits.plot(kind="spectrum"), backtest.plot()]
    for model in ("heaps", "zm"):
        assert len({line.get_color() for ax in axes for line in ax.lines if line.get_label() == model}) == 1
