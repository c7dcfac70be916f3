"""Fits with fixed parameters."""

import pytest
from pytest import approx
from support.errors import raises_code
from support.populations import LNRE_NAMES

import vocabcast as vc


@pytest.fixture(scope="module", params=[*LNRE_NAMES, "heaps", "cvzmb", "debowski", "pitman-yor"])
def family_name(request):
    """The name of each family under test."""
    return request.param


@pytest.fixture(scope="module")
def free_fit(family_name, sample):
    """The fit of `family_name` to `sample` with no parameter fixed."""
    return vc.fit(family_name, sample)


def test_fixing_one_parameter_at_its_optimum_keeps_cost(family_name, free_fit, sample):
    for parameter, value in free_fit.model.parameters.items():
        constrained_fit = vc.fit(family_name, sample, fixed={parameter: value})
        assert constrained_fit.model.parameters[parameter] == value
        assert constrained_fit.cost == approx(free_fit.cost, rel=1e-3, abs=0.01), parameter


def test_fixing_all_parameters_returns_same_model(family_name, free_fit, sample):
    assert vc.fit(family_name, sample, fixed=free_fit.model.parameters).model == free_fit.model


def test_fit_raises_with_suggestion_on_unknown_parameter(sample):
    with raises_code("invalid_choice") as raised:
        vc.fit("gigp", sample, fixed={"gama": -0.5})
    assert raised.value.params["closest"] == "gamma"
