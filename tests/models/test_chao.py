"""Chao's estimator, against the values of iNEXT."""

import numpy as np
import pytest
from pytest import approx

import vocabcast as vc


@pytest.fixture(scope="module")
def fitted_cases(reference, reference_spectrum):
    """The (fitted model, iNEXT values) of each reference spectrum."""
    return [(vc.fit("chao", reference_spectrum(name)).model, case) for name, case in reference("inext").items()]


def test_extrapolation_matches_inext(fitted_cases):
    for model, case in fitted_cases:
        sizes, expected = np.array(case["size"]), np.array(case["q0"])
        is_extrapolated = sizes >= case["N"]
        assert model.expected_types(sizes[is_extrapolated]) == approx(expected[is_extrapolated], rel=1e-8)


def test_population_size_matches_inext(fitted_cases):
    for model, case in fitted_cases:
        assert model.population_size == approx(case["asymptotic_q012"][0])
