"""The lognormal model, against mpmath quadrature."""

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from support.populations import compute_integral

from vocabcast.models import Lognormal

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize(("mu", "sigma", "n_tokens"), [(-7, 2.5, 1e5), (-9, 0.3, 1e3), (-5, 9, 1e9), (-12, 1, 1e7)]),
]


def integrate_over_types(compute_probability, mu, sigma, n_tokens):
    """Return the expected number of types with a property, in `n_tokens` tokens from a lognormal population.

    `compute_probability` takes the expected frequency of a type and returns the probability that it has the property.
    """
    lower = min(-np.log(n_tokens), mu) - 12 * sigma
    upper = max(mu + 9 * sigma, 5 - np.log(n_tokens))
    return compute_integral(
        lambda log_p: compute_probability(n_tokens * mp.exp(log_p)) * mp.exp(-log_p) * mp.npdf(log_p, mu, sigma),
        lower,
        upper,
        100,
    )


def test_expected_types_match_quadrature(mu, sigma, n_tokens):
    expected = integrate_over_types(lambda rate: -mp.expm1(-rate), mu, sigma, n_tokens)
    assert Lognormal(mu=mu, sigma=sigma).expected_types(n_tokens) == approx(expected, rel=1e-8)


@pytest.mark.parametrize("frequency", [1, 2, 15])
def test_expected_spectrum_matches_quadrature(mu, sigma, n_tokens, frequency):
    expected = integrate_over_types(
        lambda rate: rate**frequency * mp.exp(-min(rate, 1e4)) / mp.factorial(frequency), mu, sigma, n_tokens
    )
    assert Lognormal(mu=mu, sigma=sigma).expected_spectrum(frequency, n_tokens) == approx(expected, rel=1e-7)
