"""The direction of a difference, the number of permutations, and the adjustment of p-values."""

import math

import pytest
from pytest import approx
from support.errors import raises_code

import vocabcast as vc
from vocabcast.stats.p_values import Direction, adjust_p_values, find_direction, require_permutation_count


@pytest.mark.parametrize(
    ("difference", "p", "expected"),
    [(-1, 0.1, Direction.LOWER), (1, 0.11, Direction.NONE), (1, math.nan, Direction.NONE)],
)
def test_direction_is_given_only_if_significant(difference, p, expected):
    assert find_direction(difference, p, 0.9) is expected


@pytest.mark.parametrize(("level", "minimum"), [(0.9, 19), (0.95, 39), (0.99, 199)])
def test_minimum_permutation_count_is_smallest_that_can_reject(level, minimum):
    assert require_permutation_count(minimum, level) == minimum
    with pytest.raises(vc.InputError) as raised:
        require_permutation_count(minimum - 1, level)
    assert raised.value.options == ("permutations",)


def test_maximum_permutation_count_is_ten_million():
    assert require_permutation_count(10**7, 0.95) == 10**7
    with raises_code("invalid_integer"):
        require_permutation_count(10**7 + 1, 0.95)


def test_holm_adjustment_is_monotone_and_capped_at_one():
    assert adjust_p_values([0.012, 0.01, 0.6, 0.9]) == approx([0.04, 0.04, 1, 1])


def test_nan_does_not_count_as_test():
    assert adjust_p_values([0.01, math.nan, 0.5]) == approx([0.02, math.nan, 0.5], nan_ok=True)
