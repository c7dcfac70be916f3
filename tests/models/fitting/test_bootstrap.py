"""Bootstrap intervals for the parameters of a fit and for derived quantities."""

import numpy as np
import pytest
from pytest import approx
from support.errors import raises_code
from support.populations import GIGP_POPULATION
from support.samples import make_clustered_sample

import vocabcast as vc

WIDTH_95 = 3.92  # the width of a 95% normal interval, in standard deviations


def run_parametric_bootstrap(seed):
    """Return the 80% bootstrap of a GIGP fit to the spectrum that `seed` draws from `GIGP_POPULATION`."""
    fit = vc.fit("gigp", GIGP_POPULATION.simulate_spectrum(10**5, rng=seed))
    return vc.bootstrap(fit, 100, level=0.8, rng=1000 + seed)


@pytest.fixture(scope="module")
def bootstrap_with_failures():
    """Forty replicates of a sample so small that some cannot be fitted."""
    return vc.bootstrap(vc.fit("pitman-yor", vc.Spectrum.from_counts([9, 7, 3, 1, 1, 1])), 40)


@pytest.mark.slow
def test_parametric_intervals_have_nominal_coverage():
    true_type_count = GIGP_POPULATION.expected_types(1e6)
    is_covered = []
    for seed in range(60):
        result = run_parametric_bootstrap(seed)
        gamma, types = result.interval("gamma"), result.interval(lambda model: model.expected_types(1e6))
        is_covered += [gamma.lower < GIGP_POPULATION.gamma < gamma.upper, types.lower < true_type_count < types.upper]
    assert 0.68 <= np.mean(is_covered) <= 0.92


def test_parametric_bootstrap_is_reproducible_from_seed():
    assert run_parametric_bootstrap(59).rows() == run_parametric_bootstrap(59).rows()


@pytest.mark.slow
def test_document_bootstrap_matches_standard_deviation_between_corpora():
    fits = [vc.fit("zm", make_clustered_sample(seed)) for seed in range(60)]
    expected = np.std([fit.model.alpha for fit in fits])
    intervals = [vc.bootstrap(fit, 40, method="documents").interval("alpha") for fit in fits[:6]]
    standard_errors = [(interval.upper - interval.lower) / WIDTH_95 for interval in intervals]
    assert np.mean(standard_errors) == approx(expected, rel=0.3)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "method"), [("cvzb", "parametric"), ("heaps", "documents"), ("fzm+echo", "documents")]
)
def test_curve_and_adjusted_models_have_nonempty_intervals(name, method, clustered):
    for row in vc.bootstrap(vc.fit(name, clustered), 8, method=method).rows():
        assert row["lower"] < row["upper"]


def test_failed_replicates_are_counted(bootstrap_with_failures):
    assert 0 < bootstrap_with_failures.n_failed == 40 - len(bootstrap_with_failures.replicates)


def test_notes_report_failed_replicates(bootstrap_with_failures):
    (note,) = bootstrap_with_failures.note_records
    assert (note.code, note.params["n_failed"]) == ("failed_replicates", bootstrap_with_failures.n_failed)


def test_parametric_bootstrap_raises_on_model_without_population(sample):
    with raises_code("cannot_simulate", vc.FitError) as raised:
        vc.bootstrap(vc.fit("heaps", sample))
    assert raised.value.options == ("method",)


def test_document_bootstrap_raises_on_spectrum(sample):
    with raises_code("bootstrap_needs_tokens", vc.FitError):
        vc.bootstrap(vc.fit("zm", sample.spectrum), method="documents")
