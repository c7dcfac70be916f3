"""The initial estimate of how many types will reach a minimum count."""

import numpy as np
from pytest import approx
from scipy import stats

import vocabcast as vc
from vocabcast.forecasting.recurrence import estimate_recurrence_by_tokens


def test_hapaxes_recur_with_negative_binomial_probability():
    # This spectrum gives α = 0.5, so the shape parameter for a hapax is 1 - α = 0.5.
    spectrum = vc.Spectrum.from_mapping({1: 10**6, 2: 250_000})
    recurring_hapax_count = estimate_recurrence_by_tokens(spectrum, np.array([1.0, 4.0])).from_seen_types[1, 1]
    assert recurring_hapax_count == approx(10**6 * stats.nbinom.sf(0, 0.5, 1 / 4), rel=1e-4)
