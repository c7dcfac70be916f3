"""Comparisons of assemblages, whose sites stay whole."""

from itertools import combinations

import numpy as np
import pytest
from pytest import approx
from scipy.sparse import csr_array
from support.designs import measure_rejection_rate
from support.errors import raises_code

import vocabcast as vc
from vocabcast.stats.significance import DesignKind

DENSITIES = 4 / (np.arange(300) + 3.0)


def draw_counts(rng, site_count, plot_size=1, effort=1):
    """Return the counts at sites of `plot_size` patches. Each has its own composition, and gets `effort`."""
    patches = rng.gamma(0.3, 1 / 0.3, (site_count, plot_size, len(DENSITIES))) * DENSITIES
    return rng.poisson(patches.sum(1) * effort)


def read_matrix(counts):
    """Return the sample of the matrix `counts`."""
    return vc.read(csr_array(counts), format="matrix")


@pytest.mark.parametrize("size", ["sites", "4 sites", "4 plots"])
def test_value_at_equal_sites_is_mean_over_subsets_of_sites(size):
    rng = np.random.default_rng(0)
    small, large = draw_counts(rng, 4), draw_counts(rng, 9, 2)
    large[0] = 0
    expected = np.mean([large[list(subset)].any(0).sum() for subset in combinations(range(9), 4)])
    result = vc.compare([read_matrix(small), read_matrix(large)], size=size, unit="document")
    assert [group.value for group in result.groups] == approx([small.any(0).sum(), expected])
    assert result.basis == ("4 plots" if "plots" in size else "4 sites")


@pytest.mark.parametrize(("size", "code"), [("5 sites", "size_exceeds_group"), ("2.5 sites", "fractional_size")])
def test_impossible_number_of_sites_raises(size, code):
    with raises_code(code):
        vc.compare([read_matrix(draw_counts(np.random.default_rng(seed), 4)) for seed in (0, 1)], size=size)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("are_presences", "options"),
    [(True, {"plot_size": 4}), (False, {"plot_size": 3}), (False, {"effort": 3})],
    ids=["presences", "larger plots", "more effort"],
)
def test_unequal_plots_do_not_pass_for_difference(are_presences, options):
    def run_test(rng):
        """Return the p-value of one comparison."""
        matrices = draw_counts(rng, 36), draw_counts(rng, 12, **options)
        samples = [read_matrix(np.sign(counts) if are_presences else counts) for counts in matrices]
        return [vc.compare(samples, unit="document", permutations=199, rng=rng).differences[0].p]

    assert 0.02 <= measure_rejection_rate(run_test, 300) <= 0.08


def test_small_presence_plots_are_pooled():
    rng = np.random.default_rng(0)
    samples = [read_matrix(np.sign(draw_counts(rng, 40, plot_size))) for plot_size in (1, 4)]
    assert vc.compare(samples, unit="document").test_method.uses_design(DesignKind.POOLED_SITES)


def test_presence_plots_that_cannot_be_pooled_raise():
    rng = np.random.default_rng(0)
    samples = [read_matrix(np.sign(draw_counts(rng, 6, plot_size))) for plot_size in (1, 40)]
    with raises_code("unequal_sites") as raised:
        vc.compare(samples, unit="document")
    assert raised.value.options == ("size",)
