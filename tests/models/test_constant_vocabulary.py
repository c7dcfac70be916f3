"""The constant-vocabulary models of Tunnicliffe & Hunter (2021)."""

import math

import numpy as np
import pytest
from pytest import approx

from vocabcast.models import CVZB, CVZMB


def evaluate_equation_8(alpha, vocabulary, m, sizes):
    """Return the expected types at `sizes` by the paper's equation 8, summed rank by rank.

    With `m` = 0 this is equation 7.
    """
    max_rank = math.floor(vocabulary)
    weights = (np.arange(1, max_rank + 1) + m) ** -alpha
    total = weights.sum() + ((vocabulary + m) ** (1 - alpha) - (max_rank + m) ** (1 - alpha)) / (1 - alpha)
    last_probability = (vocabulary + m) ** -alpha / total
    return [
        vocabulary - np.sum((1 - weights / total) ** size) - (vocabulary - max_rank) * (1 - last_probability) ** size
        for size in sizes
    ]


@pytest.mark.parametrize("alpha", [0.3, 0.999, 1.2, 2.5])
@pytest.mark.parametrize("vocabulary", [7.5, 100.2, 101.9, 4321.7, 300_000.5])
@pytest.mark.parametrize("m", [0.0, 2.7, 150.0])
def test_expected_types_match_sum_over_ranks(alpha, vocabulary, m):
    sizes = [10, 1000, 100_000, 10**7]
    model = CVZMB(alpha=alpha, vocabulary=vocabulary, m=m) if m else CVZB(alpha=alpha, vocabulary=vocabulary)
    assert model.expected_types(sizes) == approx(evaluate_equation_8(alpha, vocabulary, m, sizes), rel=1e-5)


def test_expected_types_are_continuous_at_alpha_one():
    below_one, at_one, above_one = (
        CVZB(alpha=alpha, vocabulary=500.5).expected_types(1000) for alpha in (1 - 1e-9, 1, 1 + 1e-9)
    )
    assert at_one == approx(below_one) == approx(above_one)
