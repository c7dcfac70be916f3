"""Tests of linear combinations, on values whose null distribution is known."""

import numpy as np
import pytest
from pytest import approx
from scipy import stats

from vocabcast.stats.contrasts import run_linear_tests, run_rest_tests
from vocabcast.stats.engine import CellEstimates


def make_estimates(observed, order_count=40_000):
    """Return one family of cells with the `observed` values, and standard normal values in the other orders."""
    values = np.vstack([observed, np.random.default_rng(0).normal(size=(order_count, len(observed)))])
    families = np.zeros(len(observed), int)
    unidentified, zeros = np.empty((0, len(observed))), np.zeros(len(observed))
    return CellEstimates(values, np.ones(values.shape), families, unidentified, zeros)


def test_difference_has_normal_p_value_and_interval():
    (result,) = run_linear_tests(make_estimates([3, 0]), np.array([[1.0, -1]]), 0.95).results
    assert (result.p, result.p_adjusted) == approx([2 * stats.norm.sf(3 / 2**0.5)] * 2, rel=0.08)
    assert (result.lower, result.upper) == approx((3 - 1.96 * 2**0.5, 3 + 1.96 * 2**0.5), abs=0.04)


def test_independent_tests_get_step_down_sidak_adjustment():
    results = run_linear_tests(make_estimates([2.6, 2.2, 0.5]), np.eye(3), 0.95).results
    expected = 1 - (1 - 2 * stats.norm.sf([2.6, 2.2, 0.5])) ** [3, 2, 1]
    assert [result.p_adjusted for result in results] == approx(expected, rel=0.1)


def test_duplicate_tests_are_not_adjusted_for_each_other():
    first, second = run_rest_tests(make_estimates([3, 0]), 0.95).results
    assert first.p == first.p_adjusted == second.p == second.p_adjusted


def test_rest_is_mean_of_other_cells():
    assert [result.estimate for result in run_rest_tests(make_estimates([1, 2, 6]), 0.95).results] == [-3, -1.5, 4.5]


@pytest.mark.parametrize("cell_count", [5, 500])
def test_smallest_adjusted_p_value_does_not_depend_on_number_of_tests(cell_count):
    results, min_p = run_rest_tests(make_estimates([50] + [0] * (cell_count - 1), 199), 0.95)
    assert results[0].p_adjusted == min_p == approx(1 / 200)


def test_combination_with_undefined_cell_is_not_tested():
    results = run_linear_tests(make_estimates([1, 2, np.nan]), np.array([[1.0, -1, 0], [1, 0, -1]]), 0.95).results
    assert np.isnan([result.p for result in results]).tolist() == [False, True]
