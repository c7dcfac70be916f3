"""The estimated population size in prefixes and windows of a text."""

import numpy as np
import pytest
from pytest import approx
from support.samples import make_zipf_ids

import vocabcast as vc
from vocabcast.analysis.diagnostics.available_vocabulary import list_windows, run_pool_test

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def stationary_sample():
    """Return 80,000 tokens from a constant population of 3,000 types."""
    return vc.models.CVZB(alpha=1.0, vocabulary=3000).simulate_tokens(80_000)


@pytest.fixture(scope="module")
def drifting_result(stationary_sample):
    """Return the estimates for a text in which each type above rank 300 is replaced every 60,000 tokens."""
    ranks = np.array(list(stationary_sample))
    generations = (np.arange(80_000) + ranks * 97 % 60_000) // 60_000
    ids = np.where(ranks > 300, ranks + 3000 * generations, ranks)
    return vc.available_vocabulary(vc.Sample.from_tokens(ids))


@pytest.fixture(scope="module")
def drifting_frame(drifting_result):
    """Return the table of `drifting_result`."""
    return drifting_result.to_frame()


@pytest.fixture(scope="module")
def heavy_tail_result():
    """Return the result for independent draws from a fixed population that CVZB does not describe."""
    return vc.available_vocabulary(vc.Sample.from_tokens(make_zipf_ids(30_000, 300_000, 1.3)))


def test_constant_population_size_is_recovered(stationary_sample):
    estimates = [row["vocabulary"] for row in vc.available_vocabulary(stationary_sample).rows()[4:]]
    assert estimates == approx([3000] * 16, rel=0.15)


def test_drifting_population_grows_with_prefix_length(drifting_frame):
    assert drifting_frame.vocabulary[9] > 1.25 * drifting_frame.vocabulary[2]


def test_drifting_population_is_constant_across_windows(drifting_frame):
    estimates = drifting_frame[drifting_frame.part == "window"].vocabulary
    assert estimates.max() < 1.4 * estimates.min()


def test_drifting_population_is_called_changing(drifting_result):
    fields = drifting_result.to_dict()
    assert (fields["is_changing"], fields["p"]) == (True, 2 / 200)
    assert fields["window_types"] < fields["shuffled_window_types_lower"]
    assert "the pool of words changes" in drifting_result.summary()


def test_growth_of_fitted_size_in_fixed_population_is_not_called_changing(heavy_tail_result):
    frame = heavy_tail_result.to_frame()
    assert frame.shuffled_vocabulary[9] > 1.25 * frame.shuffled_vocabulary[2]
    assert not heavy_tail_result.test.is_changing
    assert "no evidence" in heavy_tail_result.summary()


def test_fixed_population_lies_within_baseline(heavy_tail_result):
    frame = heavy_tail_result.to_frame().dropna()
    assert frame.vocabulary.between(frame.shuffled_vocabulary_lower, frame.shuffled_vocabulary_upper).mean() >= 0.8


def test_shuffled_types_match_interpolation(drifting_result, drifting_frame):
    expected = drifting_result.data.spectrum.interpolate_types((drifting_frame.stop - drifting_frame.start).to_numpy())
    assert drifting_frame.shuffled_types.to_numpy() == approx(expected, rel=0.01)


def test_fixed_populations_are_called_changing_at_nominal_rate():
    windows, rng = list_windows(2000, 0.25), np.random.default_rng(0)
    tests = [run_pool_test(make_zipf_ids(2000, 3000, seed=seed), windows, 39, rng) for seed in range(1000)]
    assert 0.01 <= np.mean([test.is_changing for test in tests]) <= 0.04


def test_evenly_spread_types_are_not_called_changing():
    test = run_pool_test(np.arange(2000) % 500, list_windows(2000, 0.25), 39, np.random.default_rng(0))
    assert (test.window_types, test.p, test.is_changing) == (500, 0.05, False)


def test_plot_of_types_shows_tested_mean_and_baseline(drifting_result):
    _, observed, shuffled = drifting_result.plot(vc.plots.new_axes()[0], kind="types").lines
    test = drifting_result.test
    assert (observed.get_ydata()[0], shuffled.get_ydata()[0]) == approx((test.window_types, test.shuffled.estimate))


def test_methods_state_number_of_shuffles(drifting_result):
    assert "199 shuffles" in drifting_result.methods().text


def test_too_few_shuffles_for_interval_are_rejected(stationary_sample):
    with pytest.raises(vc.InputError):
        vc.available_vocabulary(stationary_sample, shuffles=38)
