"""Species richness estimators on site-by-species matrices."""

from itertools import combinations

import numpy as np
import pytest

import vocabcast as vc
from vocabcast.measures.species import interval

SITE_COUNT = 12
INCIDENCE = np.random.default_rng(1).random((SITE_COUNT, 80)) < np.geomspace(0.01, 0.6, 80)


def compute_mean_richness(omitted_site_count):
    """Return the mean number of species in `INCIDENCE` over all ways to omit `omitted_site_count` sites."""
    omissions = combinations(range(SITE_COUNT), omitted_site_count)
    return np.mean([np.delete(INCIDENCE, list(sites), axis=0).any(0).sum() for sites in omissions])


# Expected (estimate, lower, upper) are from `ChaoRichness` in iNEXT 3.0.2, for ten sites.
@pytest.mark.parametrize(
    ("counts", "estimator", "expected"),
    [
        ([9, 5, 3, 2, 2, 1, 1, 1], "chao1", (10.156, 8.253, 26.342)),
        ([9, 5, 3, 2, 2, 1, 1, 1], "chao2", (10.025, 8.236, 25.366)),
        ([9, 5, 3, 1, 1, 1], "chao1", (8.85, 6.346, 29.463)),
        ([9, 5, 3, 1, 1, 1], "chao2", (8.7, 6.327, 28.324)),
        ([9, 5, 3, 2, 2], "chao1", (5, 5, 6.426)),
        ([9, 5, 3, 2, 2], "chao2", (5, 5, 6.368)),
        ([9, 5, 3, 1], "chao1", (4, 4, 5.614)),
        ([9, 5, 3, 1], "chao2", (4, 4, 5.585)),
    ],
)
def test_chao_matches_inext(counts, estimator, expected):
    sample = vc.read(np.arange(10)[:, None] < np.array(counts), format="matrix")
    (row,) = vc.describe(sample, estimator).rows()
    assert [row[estimator + suffix] for suffix in ("", "_lower", "_upper")] == pytest.approx(expected, abs=6e-4)


def test_first_order_jackknife_matches_leave_one_out_definition():
    expected = 12 * compute_mean_richness(0) - 11 * compute_mean_richness(1)
    assert interval(vc.read(INCIDENCE, format="matrix"), "jackknife1").estimate == pytest.approx(expected)


def test_second_order_jackknife_matches_leave_two_out_definition():
    expected = (
        144 * compute_mean_richness(0) - 2 * 121 * compute_mean_richness(1) + 100 * compute_mean_richness(2)
    ) / 2
    assert interval(vc.read(INCIDENCE, format="matrix"), "jackknife2").estimate == pytest.approx(expected)


@pytest.mark.parametrize("estimator", ["chao2", "ice", "jackknife1", "jackknife2"])
def test_interval_has_nominal_coverage_for_equally_common_species(estimator):
    rng = np.random.default_rng(0)
    samples = (vc.read(rng.random((20, 300)) < 0.07, format="matrix") for _ in range(300))
    estimates, lower_bounds, upper_bounds = np.array([interval(sample, estimator) for sample in samples]).T
    # The other estimators are biased, so their intervals cover only their expected value.
    target = 300 if estimator == "chao2" else estimates.mean()
    assert 0.91 <= np.mean((lower_bounds <= target) & (upper_bounds >= target)) <= 0.99


def test_interval_without_singletons_contains_estimate():
    estimate, lower, upper = vc.measures.species.interval({"a": 2, "b": 2, "c": 2}, "chao1")
    assert estimate == lower == 3 < upper
