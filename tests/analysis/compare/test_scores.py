"""Comparisons of per-document scores."""

import numpy as np
import pytest
from comparison_texts import simulate_documents
from pytest import approx
from scipy import stats
from support.document_samples import reduce_vocabulary
from support.samples import make_clustered_sample

import vocabcast as vc


@pytest.fixture(scope="module")
def groups(clustered):
    """Two groups, of 30 and 12 documents, that differ in vocabulary size."""
    return [clustered.select_documents(range(30)), reduce_vocabulary(make_clustered_sample(3, 12))]


@pytest.fixture(scope="module")
def comparison(groups):
    """The comparison of `groups` by MATTR."""
    return vc.compare(groups, measure="mattr", window=50)


@pytest.fixture(scope="module")
def scores_by_group(groups):
    """For each group, the MATTR of each document."""
    return [
        [vc.measures.windowed.mattr(group.select_documents([index]), 50) for index in range(group.n_documents)]
        for group in groups
    ]


def test_p_value_and_interval_match_scipy_welch_test(comparison, scores_by_group):
    (actual,) = comparison.differences
    expected = stats.ttest_ind(*scores_by_group, equal_var=False)
    assert (actual.p, actual.lower, actual.upper) == approx((expected.pvalue, *expected.confidence_interval()))


def test_effect_size_is_standardized_difference(comparison, scores_by_group):
    (difference,) = comparison.differences
    standard_deviation = np.sqrt(np.mean([np.var(scores, ddof=1) for scores in scores_by_group]))
    assert difference.effect_size == approx(difference.difference / standard_deviation, rel=0.05)


def test_effect_size_lies_within_its_interval(comparison):
    (difference,) = comparison.differences
    assert difference.effect_lower < difference.effect_size < difference.effect_upper


def test_plot_labels_y_axis_with_measure(comparison):
    assert comparison.plot().get_ylabel() == "mattr"


@pytest.mark.slow
def test_mtld_false_positive_rate_is_nominal_with_unequal_document_lengths():
    p_values = []
    for rng in map(np.random.default_rng, range(200)):
        groups = [vc.Sample.from_documents(simulate_documents(rng, [length] * 15, True)) for length in (400, 120)]
        p_values.append(vc.compare(groups, measure="mtld", rng=rng).differences[0].p)
    assert 0.02 <= np.mean(np.less_equal(p_values, 0.05)) <= 0.08


def test_documents_without_score_are_noted(groups):
    with_short_document = vc.Sample.from_documents([list(range(100)), list(range(50)) * 2, [1, 2]])
    (note,) = vc.compare([groups[0], with_short_document], measure="mattr", window=50, size="own").score_notes
    assert (note.code, note.params["reason"].code) == ("documents_without_score", "shorter_than_window")
