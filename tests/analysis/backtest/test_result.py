"""The scores of a backtest, against their definitions."""

import numpy as np
import pytest
from pytest import approx
from support.errors import get_note_codes

import vocabcast as vc
from vocabcast.core.estimate import Estimate, Prediction

# Of a forecast of 100 types, for texts of 80, 100 and 125 types.
RELATIVE_ERRORS = np.array([0.25, 0, -0.2])


def predict_constant(sample, size, level):
    """Predict 100 types with the interval [90, 105]. Raise `FitError` if `sample` has fewer than 50 tokens."""
    if sample.n_tokens < 50:
        raise vc.FitError("too short")
    return Prediction(Estimate(100, 90, 105), Estimate(np.nan, np.nan, np.nan))


def make_cyclic_sample(n_types, n_tokens=400):
    """Return a sample of `n_tokens` tokens that cycles through `n_types` types."""
    return vc.Sample.from_tokens(np.arange(n_tokens) % n_types)


@pytest.fixture(scope="module")
def scores():
    """The scores of the constant forecaster on three texts that it accepts and one that it rejects."""
    texts = [make_cyclic_sample(80), make_cyclic_sample(100), make_cyclic_sample(125), make_cyclic_sample(10, 60)]
    return vc.backtest(texts, {"constant": predict_constant}, shares=[0.5], level=0.8).rows()[0]


def test_scores_count_texts_and_failures(scores):
    assert (scores["quantity"], scores["texts"], scores["failed"]) == ("types", 4, 1)


def test_bias_is_mean_relative_error(scores):
    assert scores["bias"] == approx(RELATIVE_ERRORS.mean())


def test_error_is_mean_absolute_relative_error(scores):
    assert scores["error"] == approx(0.15)


def test_coverage_is_share_of_intervals_containing_truth(scores):
    assert scores["coverage"] == approx(1 / 3)


def test_bias_interval_uses_t_distribution(scores):
    t_quantile = 4.302653  # the 97.5th percentile with 2 degrees of freedom
    assert scores["bias_upper"] - scores["bias"] == approx(t_quantile * RELATIVE_ERRORS.std(ddof=1) / 3**0.5)


def test_interval_score_is_width_plus_penalty_relative_to_truth(scores):
    assert scores["interval_score"] == approx(np.mean([(15 + 10 * 10) / 80, 15 / 100, (15 + 10 * 20) / 125]))


def test_summary_names_document_sampling(clustered, sample):
    result = vc.backtest(
        [clustered, sample], {"constant": predict_constant}, shares=[0.1], sampling="documents", jobs=1
    )
    assert "documents drawn" in result.summary()


def test_failure_is_note_in_case_records_and_text_in_cases():
    result = vc.backtest(make_cyclic_sample(10, 60), {"constant": predict_constant}, shares=[0.5])
    assert result.case_records[0].failure.code == "custom"
    assert result.cases[0].failure == "too short"
    assert result.to_dict()["cases"][0]["failure"] == result.cases_frame().failure[0] == "too short"
    assert get_note_codes(result)[-1] == "forecast_failed"


def test_failure_of_successful_case_is_empty_string():
    result = vc.backtest(make_cyclic_sample(10, 60), "default", shares=[0.5])
    assert [case.failure for case in result.cases] == ["", ""]
