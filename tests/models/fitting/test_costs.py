"""Each cost function of an LNRE fit, against its definition, and the chi-squared test of a fit."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from support.populations import GIGP_POPULATION, LNRE_NAMES

import vocabcast as vc
from vocabcast.models.fitting import costs

CLASS_COUNT = 15


def split_into_classes(counts):
    """Convert `counts` from (V, V_1, ..., V_M) to (V_1, ..., V_M, the number of types with a higher frequency)."""
    return np.append(counts[1:], counts[0] - counts[1:].sum())


def compute_cost(cost_name, model, sample):
    """Return the cost `cost_name` of `model` on `sample`, computed directly from its definition."""
    n_tokens = sample.n_tokens
    observed = costs.get_observed_vector(sample.spectrum, CLASS_COUNT)
    frequencies = np.arange(1, CLASS_COUNT + 1)
    expected = np.append(model.expected_types(n_tokens), model.expected_spectrum(frequencies, n_tokens))
    errors = observed - expected
    counts, means = split_into_classes(observed), split_into_classes(expected)
    return {
        "chi-squared": errors @ np.linalg.solve(model.covariance(n_tokens), errors),
        "likelihood": 2 * np.sum(counts * np.log(counts / means) - counts + means),
        "c1": abs(errors[:2]).sum(),
        "c2": np.mean(errors**2),
    }[cost_name]


@pytest.fixture(
    scope="module", params=list(product(LNRE_NAMES, ["chi-squared", "likelihood", "c1", "c2"])), ids="-".join
)
def cost_and_fit(request, sample):
    """The name of a cost, and the fit to `sample` that minimises it, for each LNRE family."""
    family_name, cost_name = request.param
    return cost_name, vc.fit(family_name, sample, cost=cost_name)


def test_reported_cost_matches_definition(cost_and_fit, sample):
    cost_name, fit = cost_and_fit
    assert fit.cost == approx(compute_cost(cost_name, fit.model, sample), rel=1e-6, abs=1e-6)


def test_fit_converges_to_local_minimum(cost_and_fit, sample):
    cost_name, fit = cost_and_fit
    assert fit.converged
    for parameter in fit.model.coordinates.keys() - fit.boundaries.keys():
        for factor in (0.999, 1.001):
            perturbed_parameters = {**fit.model.parameters, parameter: fit.model.parameters[parameter] * factor}
            assert compute_cost(cost_name, type(fit.model)(**perturbed_parameters), sample) > fit.cost - 0.02


def test_fixed_parameter_adds_one_degree_of_freedom(sample):
    free_fit, constrained_fit = vc.fit("gigp", sample), vc.fit("gigp", sample, fixed={"gamma": -0.5})
    assert constrained_fit.goodness_of_fit.df == free_fit.goodness_of_fit.df + 1


@pytest.mark.slow
def test_false_positive_rate_is_nominal_under_true_model():
    spectra = (GIGP_POPULATION.simulate_spectrum(10**5, rng=seed) for seed in range(300))
    assert 0.02 <= np.mean([vc.fit("gigp", spectrum).goodness_of_fit.p < 0.05 for spectrum in spectra]) <= 0.09
