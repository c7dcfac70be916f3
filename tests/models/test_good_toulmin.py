"""The Good-Toulmin series, against published values, and its smoothed form."""

import numpy as np
from pytest import approx
from support.populations import GIGP_POPULATION

import vocabcast as vc

SHAKESPEARE_TYPE_COUNT = 31_534


def test_new_types_in_shakespeare_match_efron_and_thisted():
    result = vc.forecast(vc.example("shakespeare"), "2x", model="good-toulmin")
    assert 11_400 <= result.types.estimate - SHAKESPEARE_TYPE_COUNT <= 11_500


def test_expected_types_match_zipfr(reference, reference_spectrum):
    for name, case in reference("interpolation_productivity").items():
        model = vc.fit("good-toulmin", reference_spectrum(name)).model
        for point in case["good_toulmin"]:
            assert model.expected_types(point["N"]) == approx(point["EV"], rel=1e-9)


def test_mean_forecast_matches_known_population():
    fits = [vc.fit("smoothed-good-toulmin", GIGP_POPULATION.simulate_tokens(30_000, rng=seed)) for seed in range(20)]
    mean_forecast = np.mean([fit.model.expected_types(90_000) for fit in fits])
    assert mean_forecast == approx(GIGP_POPULATION.expected_types(90_000), rel=0.02)
