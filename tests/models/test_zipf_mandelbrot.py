"""The finite Zipf-Mandelbrot model."""

import mpmath as mp
import pytest
from pytest import approx
from support.errors import raises_code
from support.populations import compute_integral

from vocabcast.models import FZM


@pytest.mark.parametrize("alpha", [1e-9, 0.005, 0.5, 1 - 1e-9])
def test_fzm_expected_types_match_quadrature_at_extreme_alpha(alpha):
    with mp.workdps(30):
        exponent, lower, upper = mp.mpf(alpha), mp.log(1e-9), mp.log(0.01)
        mass = compute_integral(lambda log_p: mp.exp((1 - exponent) * log_p), lower, upper)
        types = compute_integral(
            lambda log_p: -mp.expm1(-1e5 * mp.exp(log_p)) * mp.exp(-exponent * log_p), lower, upper
        )
    assert FZM(alpha=alpha, A=1e-9, B=0.01).expected_types(1e5) == approx(types / mass, rel=1e-10)


def test_fzm_raises_if_lower_cutoff_exceeds_upper_cutoff():
    with raises_code("inconsistent_parameters"):
        FZM(alpha=0.5, A=0.2, B=0.1)
