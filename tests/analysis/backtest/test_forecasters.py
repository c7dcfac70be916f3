"""Backtests of named models."""

import pytest
from pytest import approx
from support.errors import raises_code

import vocabcast as vc

Z_90 = 1.644854  # the half-width of a 90% normal interval, in standard deviations


@pytest.mark.slow
def test_named_models_match_zipfr_backtest(shared, reference):
    for expected in reference("lnre_backtest"):
        path = shared / "reference/suffixes" / f"{expected['sequence']}.txt"
        share = expected["N0"] / expected["N"]
        actual = vc.backtest(path, expected["model"], shares=[share], tokenizer="lines").cases[0]
        assert (actual.tokens_seen, actual.truth) == (expected["N0"], expected["V_true"])
        if "EV" in expected:
            assert actual.estimate == approx(expected["EV"], rel=0.005)
            assert (actual.upper - actual.estimate) / Z_90 == approx(expected["sd"], rel=0.02)


def test_backtest_raises_on_unknown_model(sample):
    with raises_code("invalid_choice"):
        vc.backtest(sample, models="gipg")


def test_backtest_raises_on_unknown_keyword(sample):
    with raises_code("invalid_choice"):
        vc.backtest(sample, tokeniser="a")
