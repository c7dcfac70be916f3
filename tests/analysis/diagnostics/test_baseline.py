"""The summary of a statistic over shuffles."""

import numpy as np
import pytest
from pytest import approx

from vocabcast.analysis.diagnostics.baseline import compute_two_sided_p, summarize_shuffles


@pytest.mark.parametrize(("count", "expected"), [(39, (20, 1, 39)), (40, (20.5, 1, 40)), (199, (100, 5, 195))])
def test_limits_are_order_statistics(count, expected):
    assert tuple(summarize_shuffles(np.arange(count, 0.0, -1))) == expected


def test_undetermined_value_makes_only_upper_limit_undetermined():
    values = np.append(np.nan, np.arange(1.0, 39))
    assert tuple(summarize_shuffles(values)) == approx((20, 1, np.nan), nan_ok=True)


@pytest.mark.parametrize(("observed", "expected"), [(0, 0.01), (4.5, 0.05), (5, 0.06), (100, 1), (200, 0.01)])
def test_p_value_doubles_smaller_tail(observed, expected):
    assert compute_two_sided_p(observed, np.arange(1.0, 200)) == approx(expected)
