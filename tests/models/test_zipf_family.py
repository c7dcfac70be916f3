"""The generalised Zipf model and its special cases, against their closed forms.

The symbols are Baayen's (2001): `Z` is the Zipf size, `t` is the sample size divided by `Z`, and `m` is a frequency.
"""

import mpmath as mp
import numpy as np
import pytest
from pytest import approx

from vocabcast.models import Davis, WaringHerdan, YuleSimon

parametrize_shapes = pytest.mark.parametrize(
    ("alpha", "beta"), [(1, 1), (1, 1.0001), (0.02, 0.5), (2, 1.01), (0.7, -0.2), (8, 20)]
)
parametrize_sizes = pytest.mark.parametrize("t", [1e-4, 1.0, 3e5])


@parametrize_shapes
@parametrize_sizes
def test_expected_types_match_hypergeometric_form(alpha, beta, t):
    actual = WaringHerdan(Z=1000, VZ=1, alpha=alpha, beta=beta).expected_types(1000 * t)
    with mp.workdps(30):
        alpha, beta, t = mp.mpf(alpha), mp.mpf(beta), mp.mpf(t)
        expected = t**alpha * mp.hyp2f1(beta, alpha, beta + 1, 1 - t)
    assert actual == approx(float(expected), rel=1e-9)


@parametrize_shapes
@parametrize_sizes
def test_expected_spectrum_matches_hypergeometric_form(alpha, beta, t):
    actual = WaringHerdan(Z=1000, VZ=1, alpha=alpha, beta=beta).expected_spectrum(3, 1000 * t)
    with mp.workdps(30):
        alpha, beta, t = mp.mpf(alpha), mp.mpf(beta), mp.mpf(t)
        beta_ratio = mp.beta(alpha + 1, beta + 3 - alpha) / mp.beta(alpha, beta + 1 - alpha)
        expected = t**alpha * beta_ratio * mp.hyp2f1(beta, alpha + 1, beta + 4, 1 - t)
    assert actual == approx(float(expected), rel=1e-9)


def test_yule_simon_spectrum_at_zipf_size_matches_closed_form():
    m = np.arange(1, 30)
    assert YuleSimon(Z=500, VZ=1, beta=0.7).expected_spectrum(m, 500) == approx(0.7 / ((m - 0.3) * (m + 0.7)))


def test_davis_spectrum_at_zipf_size_matches_closed_form():
    m = np.arange(1, 30)
    assert Davis(Z=500, VZ=1).expected_spectrum(m, 500) == approx(1 / (m * (m + 1)))


def test_davis_expected_types_match_closed_form():
    assert Davis(Z=500, VZ=90).expected_types(2000) == approx(90 * 4 * np.log(4) / 3)
