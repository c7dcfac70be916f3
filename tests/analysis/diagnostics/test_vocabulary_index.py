"""The vocabulary index rho."""

import csv

import pytest
from pytest import approx
from support.errors import raises_code

import vocabcast as vc


def test_rho_matches_published_table(shared):
    rows = list(csv.DictReader((shared / "data/table1/paper_table1.csv").read_text().splitlines()))
    index = vc.vocabulary_index([int(row["tokens"]) for row in rows], [int(row["types"]) for row in rows])
    assert index.rho == approx([float(row["rho"]) for row in rows], abs=1e-4)


def test_rho_is_residual_from_regression_line():
    assert vc.vocabulary_index([100, 10**4, 10**4, 10**6], [10, 1000, 10, 1000]).rho == approx([0, 1, -1, 0], abs=1e-12)


@pytest.mark.parametrize(("types", "code"), [([5, 9], "length_mismatch"), ([5, 9, 41], "types_out_of_range")])
def test_vocabulary_index_raises_on_inconsistent_counts(types, code):
    with raises_code(code):
        vc.vocabulary_index([10, 20, 40], types)
