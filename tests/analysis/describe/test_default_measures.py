"""The default measures of matrices and of counts of species."""

import numpy as np
import pytest
from pytest import approx
from support.errors import raises_code

import vocabcast as vc

COUNTS = np.array([[4, 1, 0, 1, 0], [2, 0, 1, 1, 0], [2, 0, 0, 0, 2]])


def test_matrix_has_species_measures():
    result = vc.describe(COUNTS, format="matrix", show="usual")
    (row,) = result.rows()
    assert (result.measures, result.diagnostics, row["reasons"]) == (
        ("V", "hill_1", "hill_2", "chao1", "chao2"),
        (),
        "",
    )
    assert (row["hill_2"], row["chao1"], row["chao2"]) == approx((14**2 / 74, 5 + 13 / 14, 5 + 2 / 3 * 9 / 2))


def test_single_sites_have_no_incidence_estimator():
    assert vc.describe(COUNTS, format="matrix", by="document").measures == ("V", "hill_1", "hill_2", "chao1")


def test_presences_have_no_abundance_measure():
    assert vc.describe(np.minimum(COUNTS, 1), format="matrix").measures == ("V", "chao2", "jackknife1")


def test_species_counts_have_abundance_measures():
    assert vc.describe(vc.example("butterflies")).measures == ("V", "hill_1", "hill_2", "chao1")


def test_named_measures_replace_species_measures():
    assert vc.describe(COUNTS, "P", format="matrix").measures == ("P",)


@pytest.mark.parametrize("keywords", [{"window": 50}, {"threshold": 0.7}])
def test_parameter_of_text_measure_is_rejected_for_matrix(keywords):
    with raises_code("unused_measure_parameter"):
        vc.describe(COUNTS, format="matrix", **keywords)
