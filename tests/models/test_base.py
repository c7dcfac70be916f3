"""The contract of every registered model. Registering a new family adds it to these tests."""

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from pytest import approx
from support.errors import raises_code

import vocabcast as vc
from vocabcast.models import FAMILIES, GIGP, ZM

GIGP_SAMPLES = st.builds(
    lambda gamma, log_b, log_c, n_tokens, seed: GIGP(gamma=gamma, B=10**log_b, C=10**log_c).simulate_tokens(
        n_tokens, rng=seed
    ),
    st.floats(-0.85, -0.2),
    st.floats(-3, -1),
    st.floats(-2.5, -1),
    st.integers(1000, 30_000),
    st.integers(0, 1000),
)


@pytest.fixture(scope="module", params=FAMILIES)
def family_name(request):
    """The name of each registered family."""
    return request.param


@pytest.fixture(scope="module")
def fitted_model(family_name, sample):
    """The model of `family_name`, fitted to `sample`."""
    return vc.fit(family_name, sample).model


@pytest.mark.slow
@pytest.mark.parametrize("name", FAMILIES)
@settings(max_examples=15)
@given(GIGP_SAMPLES)
def test_growth_curve_has_declared_shape(name, sample):
    model = vc.fit(name, sample).model
    min_size, max_size = model.valid_range
    sizes = np.geomspace(max(min_size, 10) * 1.001, min(max_size, 1000 * sample.n_tokens), 60).clip(max=max_size)
    types, hapaxes = model.expected_types(sizes), model.expected_spectrum(1, sizes)
    slopes = np.diff(types) / np.diff(sizes)
    assert (types > 0).all()
    assert (types <= sizes * (1 + 1e-9)).all()
    assert (hapaxes >= 0).all()
    if model.is_increasing:
        assert (slopes > -1e-9).all()
    if model.is_concave:
        assert (np.diff(slopes) < 1e-6).all()
        assert (hapaxes <= types * (1 + 1e-9)).all()
    if model.is_poisson:
        # Under Poisson sampling, the expected hapaxes are the derivative of the expected types by log(size).
        type_increase = model.expected_types(sizes * 1.0001) - model.expected_types(sizes / 1.0001)
        assert hapaxes == approx(type_increase / (2 * np.log(1.0001)), rel=1e-5, abs=1e-4)
    if model.population_size is not None:
        assert (types <= model.population_size * (1 + 1e-9)).all()


def test_fit_by_class_equals_fit_by_name(family_name, fitted_model, sample):
    assert vc.fit(FAMILIES[family_name], sample).model == fitted_model


def test_expected_spectrum_broadcasts_frequencies_and_sizes(fitted_model):
    spectra = fitted_model.expected_spectrum([[1], [2], [3]], [0, 5000, 50_000])
    assert spectra.shape == (3, 3)
    assert spectra[1, 2] == approx(fitted_model.expected_spectrum(2, 50_000))


def test_expected_values_are_zero_at_size_zero(fitted_model):
    assert fitted_model.expected_spectrum([[1], [2], [3]], [0, 5000, 50_000])[:, 0] == approx(0)
    assert fitted_model.expected_types(0) == 0


def test_expected_types_returns_float_for_scalar_size(fitted_model):
    assert isinstance(fitted_model.expected_types(5000), float)


@pytest.mark.parametrize("name", ["good-toulmin", "gt-heaps", "gt-heaps-cvzmb"])
def test_good_toulmin_models_raise_beyond_twice_sample_size(name, sample):
    with raises_code("size_above_valid_range", vc.FitError):
        vc.forecast(sample, 60_001, model=name)


@pytest.mark.parametrize(
    ("family", "parameters"), [(ZM, {"alpha": 1.2, "B": 0.1}), (GIGP, {"gamma": 0.5, "B": 1, "C": 1})]
)
def test_model_raises_on_parameter_outside_domain(family, parameters):
    with raises_code("parameter_outside_domain"):
        family(**parameters)


def test_domain_error_gives_domain_in_interval_notation():
    with raises_code("parameter_outside_domain") as raised:
        ZM(alpha=2, B=0.1)
    assert raised.value.params["domain"] == "(0, 1)"
