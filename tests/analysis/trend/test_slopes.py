"""The slope of each series, and the differences between slopes."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats
from support.designs import make_corpus, measure_rejection_rate

import vocabcast as vc

YEARS = np.repeat(np.arange(0, 50, 10), 24)


def test_slope_of_scores_matches_regression_on_documents():
    corpus = make_corpus(np.random.default_rng(0), repeat_rates=YEARS / 1000, year=YEARS)
    scores = [vc.measures.windowed.mattr(corpus.select_documents([index])) for index in range(len(YEARS))]
    expected, (actual,) = (
        stats.linregress(YEARS, scores),
        vc.trend(corpus, time="year", period=10, measure="mattr").slopes,
    )
    assert actual.slope == approx(expected.slope)
    assert actual.mean_value - actual.slope * actual.mean_time == approx(expected.intercept)
    assert actual.upper - actual.slope == approx(1.98 * expected.stderr, rel=0.15)


def test_only_changing_group_has_significant_slope_and_slopes_differ():
    groups = np.arange(len(YEARS)) % 2
    corpus = make_corpus(np.random.default_rng(0), repeat_rates=groups * YEARS / 50, year=YEARS, group=groups)
    result = vc.trend(corpus, time="year", period=10, by="group")
    (constant, falling), (difference,) = result.slopes, result.slope_differences
    assert constant.lower < 0 < constant.upper
    assert falling.upper < 0
    assert difference.difference == approx(constant.slope - falling.slope)
    assert difference.p < 0.01
    assert result.to_dict()["slopes"][1]["slope"] == result.to_frame().slope.iloc[-1] == falling.slope


@pytest.mark.slow
@pytest.mark.parametrize("first_year", [0, 20], ids=["same periods", "one group starts later"])
def test_groups_that_follow_one_curve_have_equal_slopes(first_year):
    def run_test(rng):
        """Return the p-value of the difference, for groups whose sizes vary by period."""
        groups = (rng.random(len(YEARS)) < 0.3 + YEARS / 100) * (first_year <= YEARS)
        corpus = make_corpus(rng, repeat_rates=0.9 * (YEARS == 10) + 0.7 * (YEARS == 40), year=YEARS, group=groups)
        return [vc.trend(corpus, time="year", period=10, by="group", permutations=199, rng=rng).slope_differences[0].p]

    assert 0.02 <= measure_rejection_rate(run_test) <= 0.08


def test_many_groups_are_each_tested_against_rest():
    corpus = make_corpus(np.random.default_rng(0), year=YEARS, group=np.arange(len(YEARS)) % 6)
    result = vc.trend(corpus, time="year", period=10, by="group", permutations=99)
    slopes = np.array([slope.slope for slope in result.slopes])
    assert [row.difference for row in result.slope_differences] == approx(slopes - (slopes.sum() - slopes) / 5)


def test_repeated_measures_find_slope_that_variation_between_authors_hides():
    authors, years = np.repeat(np.arange(12), 4), np.tile(np.arange(4), 12)
    rates, names = np.linspace(0, 0.8, 12)[authors] + 0.05 * years, [f"writer {author}" for author in authors]
    corpus = make_corpus(np.random.default_rng(0), 600, rates, year=years, author=names)
    paired, unpaired = (
        vc.trend(corpus, time="year", period=1, measure="mattr", unit=unit) for unit in (None, "document")
    )
    assert (paired.test_method.is_paired, unpaired.test_method.is_paired) == (True, False)
    assert paired.slopes[0].slope == approx(unpaired.slopes[0].slope)
    assert paired.slopes[0].upper - paired.slopes[0].lower < 0.8 * (unpaired.slopes[0].upper - unpaired.slopes[0].lower)


@pytest.mark.slow
def test_false_positive_rate_is_nominal_if_each_author_has_own_slope():
    authors, years = np.repeat(np.arange(12), 5), np.tile(np.arange(5), 12)

    def run_test(rng):
        """Return the p-value of the slope, which is 0 on average over the authors."""
        rates = 0.45 + rng.uniform(-0.22, 0.22, 12)[authors] * (years - 2)
        corpus = make_corpus(rng, 300, rates, year=years, author=[f"writer {author}" for author in authors])
        return [vc.trend(corpus, time="year", period=1, measure="hdd", permutations=199, rng=rng).slopes[0].p]

    assert 0.02 <= measure_rejection_rate(run_test) <= 0.08


def test_slope_is_tested_if_each_period_has_one_author_and_some_have_two_periods():
    authors = np.repeat(np.arange(20), [1, 2] * 10)
    corpus = make_corpus(
        np.random.default_rng(0), 300, 0, 150 - 7 * authors, year=range(30), author=[f"writer {i}" for i in authors]
    )
    (slope,) = vc.trend(corpus, time="year", period=1).slopes
    assert slope.upper < 0
    assert slope.p < 0.01


def test_single_period_has_no_slope():
    assert vc.trend(make_corpus(np.random.default_rng(0), year=YEARS), time="year", period=100).slopes == ()
