"""Fits of LNRE models to a spectrum, against the reference fits of zipfR."""

import numpy as np
import pytest
from pytest import approx

import vocabcast as vc
from vocabcast.models import FAMILIES
from vocabcast.models.fitting import costs

pytestmark = pytest.mark.slow


def compute_chi_squared(case, parameters, spectrum):
    """Return the chi-squared cost of `parameters` on `spectrum`, with the family and class count of `case`."""
    n_classes = case["m_max_fit"]
    moments = costs.compute_moments(
        FAMILIES[case["model"]], parameters, spectrum.n_tokens, n_classes, for_covariance=True
    )
    return float(np.sum(costs.compute_whitened_residuals(moments, costs.get_observed_vector(spectrum, n_classes)) ** 2))


@pytest.fixture(scope="module")
def fitted_cases(reference, reference_spectrum):
    """The (reference case, spectrum, vocabcast fit) of each reference fit."""
    cases = reference("lnre_fits")
    spectra = [reference_spectrum(case["spectrum"]) for case in cases]
    return [(case, spectrum, vc.fit(case["model"], spectrum)) for case, spectrum in zip(cases, spectra, strict=True)]


def test_all_reference_fits_converge(fitted_cases):
    assert len(fitted_cases) == 138
    for case, _, fit in fitted_cases:
        assert fit.converged, case["spectrum"]


def test_reported_cost_is_chi_squared_of_fitted_parameters(fitted_cases):
    for case, spectrum, fit in fitted_cases:
        assert fit.cost == approx(compute_chi_squared(case, fit.model.parameters, spectrum))


def test_chi_squared_of_reference_parameters_matches_exact_cost(fitted_cases):
    for case, spectrum, _ in fitted_cases:
        if "exact" in case:
            assert compute_chi_squared(case, case["params"], spectrum) == approx(case["exact"]["cost"], rel=1e-6)


def test_goodness_of_fit_matches_reference_at_interior_optimum(fitted_cases):
    for case, _, fit in fitted_cases:
        if "exact" in case and not case["boundary"]:
            assert fit.goodness_of_fit.df == case["df"]
            assert approx(case["exact"]["X2"], rel=0.01) == fit.goodness_of_fit.X2


def test_cost_is_at_most_best_zipfr_cost(fitted_cases):
    for case, spectrum, fit in fitted_cases:
        if case.get("best_of_4_seeds"):
            zipfr_cost = compute_chi_squared(case, case["best_of_4_seeds"]["params"], spectrum)
            assert fit.cost <= zipfr_cost + 1e-4, case["spectrum"]
