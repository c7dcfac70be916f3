"""The Generalised Inverse Gauss-Poisson model."""

import mpmath as mp
import pytest
from pytest import approx

from vocabcast.models import GIGP


def evaluate_bessel_form(gamma, b, c, m, n):
    """Return E[V_m(n)] for the GIGP parameters `gamma`, `b` and `c`, with 60 digits of working precision.

    With z = 1 + n c, it is 2 z^(-gamma/2) / (b c K_{gamma+1}(b)) * (b c n / (2 √z))^m / m! * K_{m+gamma}(b √z).
    """
    with mp.workdps(60):
        gamma, b, c = mp.mpf(gamma), mp.mpf(b), mp.mpf(c)
        z = 1 + n * c
        scale = 2 / (b * c * mp.besselk(gamma + 1, b)) * z ** (-gamma / 2)
        power_term = (b * c * n / 2 / mp.sqrt(z)) ** m / mp.factorial(m)
        return float(scale * power_term * mp.besselk(m + gamma, b * mp.sqrt(z)))


@pytest.mark.parametrize(("b", "frequency"), [(1e-30, 1), (1e-9, 40), (0.02, 3), (0.02, 2000), (30, 7)])
def test_expected_spectrum_matches_bessel_form(b, frequency):
    expected = evaluate_bessel_form(-0.4, b, 0.01, frequency, 10**6)
    assert GIGP(gamma=-0.4, B=b, C=0.01).expected_spectrum(frequency, 10**6) == approx(expected, rel=1e-9)
