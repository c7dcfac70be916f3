"""LNRE models: expected values and distributions against references, posteriors, and random samples."""

from itertools import product

import mpmath as mp
import numpy as np
import pytest
from pytest import approx
from support.populations import POPULATIONS, compute_integral, get_model_name

from vocabcast.models import FAMILIES, Davis, YuleSimon

parametrize_populations = pytest.mark.parametrize("model", POPULATIONS, ids=get_model_name)


def integrate_density(density, lower, upper):
    """Return the integral of `density` over the probabilities from `lower` to `upper`, computed on a log scale."""
    return compute_integral(lambda log_p: density(float(mp.exp(log_p))) * mp.exp(log_p), *np.log([lower, upper]), 5)


def test_population_size_matches_reference(reference):
    for case in reference("lnre_values")["models"]:
        model = FAMILIES[case["model"]](**case["params"])
        assert model.population_size == approx(case["S"]["exact"] or np.inf, rel=1e-8)


@pytest.mark.slow
def test_means_and_variances_match_reference(reference):
    cases = reference("lnre_values")
    frequencies = cases["m"]
    for case in cases["models"]:
        model = FAMILIES[case["model"]](**case["params"])
        for point in case["points"]:
            n_tokens = point["N"]
            actual = {
                "EV": model.expected_types(n_tokens),
                "VV": model.variance_types(n_tokens),
                "EVm": model.expected_spectrum(frequencies, n_tokens),
                "VVm": model.variance_spectrum(frequencies, n_tokens),
            }
            for name, value in actual.items():
                assert value == approx(point["exact"][name], rel=1e-8, abs=1e-298), (case["params"], n_tokens, name)


@parametrize_populations
def test_types_above_is_integral_of_type_density(model):
    expected = integrate_density(model.type_density, 1e-5, 1e-3)
    assert model.types_above(1e-5) - model.types_above(1e-3) == approx(expected, rel=1e-8)


@parametrize_populations
def test_mass_below_is_integral_of_probability_density(model):
    expected = integrate_density(model.probability_density, 1e-5, 1e-3)
    assert model.mass_below(1e-3) - model.mass_below(1e-5) == approx(expected, rel=1e-8)


@parametrize_populations
def test_mass_below_ranges_from_zero_to_one(model):
    assert model.mass_below([0, 1e9]) == approx([0, 1], abs=1e-9)


@parametrize_populations
def test_probability_quantile_inverts_mass_below(model):
    assert model.mass_below(model.probability_quantile([0.01, 0.5, 0.99])) == approx([0.01, 0.5, 0.99])


@parametrize_populations
def test_type_quantile_inverts_types_above(model):
    assert model.types_above(model.type_quantile([1, 1000])) == approx([1, 1000])


@pytest.fixture(
    scope="module",
    params=list(product([*POPULATIONS, Davis(Z=9000, VZ=1800)], [1, 40])),
    ids=lambda case: f"{case[0].name}-{case[1]}",
)
def posterior(request):
    """The posterior of each model, for a type seen once and for a type seen 40 times in 50,000 tokens."""
    model, frequency = request.param
    return model.posterior(frequency, 50_000)


@pytest.fixture(scope="module")
def quadrature(posterior):
    """The probabilities on a logarithmic grid, and the mass of `posterior` at each."""
    lower, upper = np.log(posterior.quantile([1e-7, 1 - 1e-7]))
    grid = np.exp(np.linspace(lower, upper, 20_001))
    return grid, posterior.density(grid) * grid * (upper - lower) / 20_000


def test_density_integrates_to_one(quadrature):
    _, weights = quadrature
    assert weights.sum() == approx(1, abs=1e-3)


def test_mean_matches_density(posterior, quadrature):
    grid, weights = quadrature
    assert weights @ grid == approx(posterior.mean, rel=1e-3)


def test_median_matches_density(posterior, quadrature):
    grid, weights = quadrature
    assert weights[grid < posterior.quantile(0.5)].sum() == approx(0.5, abs=2e-3)


@pytest.fixture(scope="module", params=[*POPULATIONS, YuleSimon(Z=9000, VZ=1800, beta=1.3)], ids=get_model_name)
def spectrum_simulation(request):
    """A model, and [V, V_1, V_2, V_3] of 400 spectra of 40,000 tokens simulated from it."""
    model = request.param
    spectra = [model.simulate_spectrum(40_000, max_frequency=3, rng=seed) for seed in range(400)]
    return model, np.array([[spectrum.n_types, *spectrum.class_size([1, 2, 3])] for spectrum in spectra])


@pytest.fixture(scope="module", params=POPULATIONS, ids=get_model_name)
def token_simulation(request):
    """A model, and 40 samples of 20,000 tokens simulated from it."""
    model = request.param
    return model, [model.simulate_tokens(20_000, rng=seed) for seed in range(40)]


@pytest.mark.slow
def test_simulated_spectra_have_expected_means(spectrum_simulation):
    model, counts = spectrum_simulation
    standard_deviations = np.sqrt(np.diag(model.covariance(40_000, 3)))
    expected = [model.expected_types(40_000), *model.expected_spectrum([1, 2, 3], 40_000)]
    assert (counts.mean(axis=0) - expected) / standard_deviations == approx(0, abs=0.2)


@pytest.mark.slow
def test_simulated_spectra_have_expected_covariances(spectrum_simulation):
    model, counts = spectrum_simulation
    expected = model.covariance(40_000, 3)
    standard_deviations = np.sqrt(np.diag(expected))
    assert (np.cov(counts.T) - expected) / np.outer(standard_deviations, standard_deviations) == approx(0, abs=0.2)


def test_simulated_samples_have_requested_size(token_simulation):
    _, samples = token_simulation
    assert {sample.n_tokens for sample in samples} == {20_000}


def test_simulated_samples_have_expected_means(token_simulation):
    model, samples = token_simulation
    assert np.mean([sample.n_types for sample in samples]) == approx(model.expected_types(20_000), rel=0.01)
    assert np.mean([sample.n_hapaxes for sample in samples]) == approx(model.expected_spectrum(1, 20_000), rel=0.02)
