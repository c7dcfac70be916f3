"""The mid-p value of the test of types3."""

import math

import numpy as np
from pytest import approx

from vocabcast.stats.types3 import compute_mid_p_value

PERMUTED = np.array([*range(17), 17, 17], float)


def test_tie_counts_as_half_an_extreme_value():
    assert compute_mid_p_value(17, PERMUTED) == approx((2 * 2 / 20, 8))


def test_undefined_permutations_are_not_counted():
    assert compute_mid_p_value(20, np.append(PERMUTED, [np.nan] * 5))[0] == approx(2 / 20)


def test_undefined_observation_has_no_p_value():
    assert math.isnan(compute_mid_p_value(math.nan, PERMUTED)[0])
