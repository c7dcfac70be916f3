"""Least-squares fits to a growth curve, by SciPy and by the optimiser of Tunnicliffe & Hunter (2021)."""

import csv

import numpy as np
import pytest
from pytest import approx
from support.errors import raises_code

import vocabcast as vc


@pytest.fixture(scope="module")
def table_1_books(shared):
    """The (sample, published type count) of each book in Table 1 of Tunnicliffe & Hunter (2021)."""
    directory = shared / "data/table1"
    rows = csv.DictReader((directory / "manifest.csv").read_text().splitlines())
    return [(vc.read(directory / row["file"], tokenizer="ascii"), int(row["paper_types"])) for row in rows]


@pytest.fixture(scope="module")
def table_1_fits(table_1_books):
    """The (cvzb fit, cvzmb fit) of each book in `table_1_books`."""
    return [(vc.fit("cvzb", book), vc.fit("cvzmb", book)) for book, _ in table_1_books]


def test_default_step_is_1000_tokens(sample):
    assert vc.fit("heaps", sample.prefix(12_345)).curve.tokens.tolist() == list(range(1000, 12_001, 1000))


def test_curve_of_short_text_has_20_points(sample):
    assert len(vc.fit("heaps", sample.prefix(400)).curve.tokens) == 20


def test_fit_raises_on_curve_with_too_few_points(sample):
    with raises_code("too_few_curve_points", vc.FitError):
        vc.fit("cvzmb", sample.prefix(5))


@pytest.mark.slow
def test_table_1_books_have_published_type_counts(table_1_books):
    relative_errors = [abs(book.n_types / expected - 1) for book, expected in table_1_books]
    assert len(relative_errors) == 41
    assert np.median(relative_errors) < 0.003


@pytest.mark.slow
def test_fits_converge_on_table_1_books(table_1_fits):
    for cvzb_fit, cvzmb_fit in table_1_fits:
        assert cvzb_fit.converged
        assert cvzmb_fit.converged


@pytest.mark.slow
def test_cvzmb_cost_is_at_most_cvzb_cost_on_table_1_books(table_1_fits):
    for cvzb_fit, cvzmb_fit in table_1_fits:
        assert cvzmb_fit.cost <= cvzb_fit.cost * (1 + 1e-5)


@pytest.mark.parametrize("name", ["heaps", "cvzb", pytest.param("cvzmb", marks=pytest.mark.slow)])
def test_paper_optimiser_reaches_same_optimum_as_default(name, sample):
    default_fit, paper_fit = vc.fit(name, sample), vc.fit(name, sample, optimiser="paper")
    assert default_fit.converged
    assert paper_fit.converged
    assert default_fit.cost <= paper_fit.cost * (1 + 1e-6)
    assert default_fit.cost == approx(paper_fit.cost, rel=1e-3)
    assert default_fit.model.parameters == approx(paper_fit.model.parameters, rel=0.05)
