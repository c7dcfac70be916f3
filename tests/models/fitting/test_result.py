"""What a fit reports: the size of the population, its notes and its methods paragraph."""

import numpy as np
import pytest
from pytest import approx
from support.errors import get_note_codes

import vocabcast as vc
from vocabcast.models import FZM, ZM
from vocabcast.models.fitting.costs import COST_FUNCTIONS
from vocabcast.models.fitting.result import COST_DESCRIPTIONS

FINITE_POPULATION = FZM(alpha=0.5, A=1e-7, B=0.01)


@pytest.fixture(scope="module")
def power_law_fit():
    """The fit of cvzmb to a growth curve that never levels off."""
    sizes = np.arange(1000, 50_001, 1000)
    return vc.fit("cvzmb", vc.GrowthCurve(sizes, 3 * sizes**0.7))


@pytest.fixture(scope="module", params=["fzm", "gigp"])
def infinite_population_fit(request):
    """The fit of a finite model to the expected spectrum of an infinite population, plus 300 hapaxes."""
    class_sizes = ZM(alpha=0.5, B=0.01).expected_spectrum(np.arange(1, 41), 1e6).round()
    class_sizes[0] += 300
    spectrum = vc.Spectrum.from_mapping(dict(enumerate(class_sizes, 1)), n_tokens=10**6, n_types=17_925)
    return vc.fit(request.param, spectrum)


def test_population_size_is_none_for_unbounded_curve(power_law_fit):
    assert power_law_fit.population_size is None


def test_vocabulary_is_undetermined_for_unbounded_curve(power_law_fit):
    assert power_law_fit.undetermined_parameters == ("vocabulary",)


def test_summary_omits_value_of_undetermined_parameter(power_law_fit):
    assert "vocabulary = undetermined" in power_law_fit.summary()


def test_average_prefixes_undetermined_parameter_with_its_part():
    sample = ZM(alpha=0.8, B=0.01).simulate_tokens(20_000)
    assert vc.fit("gt-heaps-cvzmb", sample).undetermined_parameters == ("cvzmb vocabulary",)


def test_population_size_is_none_for_infinite_population(infinite_population_fit):
    assert infinite_population_fit.converged
    assert infinite_population_fit.population_size is None


def test_infinite_population_ends_on_lower_bound_of_cut(infinite_population_fit):
    parameter = infinite_population_fit.model.population_parameter
    assert infinite_population_fit.boundary_records[parameter].code == "lower_bound"
    assert "parameter_on_boundary" in get_note_codes(infinite_population_fit)


def test_summary_shows_population_as_undetermined(infinite_population_fit):
    assert "undetermined" in infinite_population_fit.summary()


def test_population_size_is_none_for_small_sample():
    assert vc.fit("fzm", FINITE_POPULATION.simulate_spectrum(3000)).population_size is None


def test_population_size_is_recovered_from_large_sample():
    fit = vc.fit("fzm", FINITE_POPULATION.simulate_spectrum(10**7))
    assert fit.population_size == approx(FINITE_POPULATION.population_size, rel=0.02)


@pytest.mark.parametrize("cost", COST_FUNCTIONS)
def test_methods_paragraph_describes_cost(cost, sample):
    fit = vc.fit("zm", sample, cost=cost)
    assert COST_DESCRIPTIONS[fit.cost_name] in fit.methods().text


def test_json_of_one_fit_equals_json_of_collection():
    fit = vc.fit("zm", vc.example("shakespeare"))
    assert fit.to_dict() == vc.Fits((fit,)).to_dict()
    assert "model_rejected" in fit.to_dict()["note_codes"]


def test_row_of_partition_fit_keeps_parameter_and_p_value(clustered):
    fit = vc.fit("gigp+partition", clustered)
    (row,) = fit.rows()
    assert (row["partition_p"], row["p"]) == pytest.approx(
        (fit.model.parameters["p"], fit.goodness_of_fit.p), nan_ok=True
    )
