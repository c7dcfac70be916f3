"""Dębowski's logistic model of the hapax rate."""

import mpmath as mp
from pytest import approx

from vocabcast.models import Debowski


def evaluate_growth_curve(n_tokens):
    """Return the expected types in `n_tokens` tokens for a = 10, b = 0.1 and c = 0.33, as an mpmath number."""
    return n_tokens * ((1 + mp.exp(-3.3)) / (1 + (n_tokens * mp.exp(-10)) ** 0.33)) ** (0.9 / 0.33)


def test_expected_spectrum_matches_derivatives_of_growth_curve():
    # E[V_m(n)] = -(-n)^m / m! times the m-th derivative of E[V(n)].
    n, frequencies = 10**5, range(1, 7)
    with mp.workdps(40):
        expected = [float(-((-n) ** m) * mp.diff(evaluate_growth_curve, n, m) / mp.factorial(m)) for m in frequencies]
    assert Debowski(a=10, b=0.1, c=0.33).expected_spectrum(frequencies, 1e5) == approx(expected, rel=1e-7)
