"""Matrices with several headers, environmental variables, and cells that are not counts."""

import numpy as np
import pandas as pd
import pytest
from support.errors import get_readings, raises_code
from support.file_builders import build_csv

import vocabcast as vc
from vocabcast.notes import Note

SPECIES = ["Carex flava", "Poa annua", "Salix alba", "Quercus robur", "Acer rubrum", "Ulmus sp."]
COUNTS = np.array([[1, 14, 8, 0, 2, 3], [9, 0, 5, 1, 8, 0], [0, 3, 23, 0, 1, 7], [4, 0, 0, 14, 0, 1]] * 2)
ROWS = [["site", *SPECIES], *([f"P{index}", *row] for index, row in enumerate(COUNTS.tolist()))]
LONG_FRAME = pd.DataFrame(ROWS[1:], columns=ROWS[0]).melt("site", var_name="species", value_name="count")


@pytest.fixture(params=[False, True], ids=["site-rows", "species-rows"])
def write_matrix(request, write_file):
    """Return a function that writes rows like `ROWS` to a file, in each orientation."""

    def write_rows(rows):
        """Return the path of a file with `rows`, or with their transpose."""
        transposed = zip(["species", *rows[0][1:]], *rows[1:], strict=True)
        return write_file(build_csv(transposed if request.param else rows), "a.csv")

    return write_rows


@pytest.mark.parametrize(
    ("index", "column"),
    [
        *(
            (i, [name, 0, 1, 3, 0, 12, 1, 0, 4])
            for i in (1, 7)
            for name in ("Leaf litter", "Distance to road", "Feuer")
        ),
        (3, ["Strato erbaceo", 0, 35, 70, 15, 50, 5, 20, 10]),
    ],
)
def test_environmental_variable_is_asked_about(write_matrix, index, column):
    path = write_matrix([[*row[:index], cell, *row[index:]] for row, cell in zip(ROWS, column, strict=True)])
    readings = get_readings(vc.read, path, format="matrix")
    token_counts = [vc.read(path, format="matrix", **reading).n_tokens for reading in readings]
    assert token_counts == [COUNTS.sum(), COUNTS.sum() + sum(column[1:])]


@pytest.mark.parametrize("cells", [["5 ad", "", "2 juv", "", "", "1 ad"], [">100", 0, 1, 2, 0, 1]])
def test_question_names_invalid_cell(write_matrix, cells):
    path = write_matrix([*ROWS[:3], ["P9", *cells], *ROWS[3:]])
    with pytest.raises(vc.InputError, match=cells[0]):
        vc.read(path, format="matrix")


@pytest.mark.parametrize("marker", ["NA", "-99"])
def test_declared_missing_values_are_absences(write_matrix, marker):
    path = write_matrix([[cell or marker for cell in row] for row in ROWS])
    with raises_code("invalid_matrix_cell") as error_info:
        vc.read(path, format="matrix")
    assert "missing_values" in error_info.value.options
    sample = vc.read(path, format="matrix", missing_values=marker)
    assert sample.n_tokens == COUNTS.sum()
    assert "missing_cells_absent" in [note.code for note in sample.origin.note_records[0].find_params(Note)]


def test_second_header_must_equal_first(write_file):
    path = write_file(build_csv([*ROWS[:5], ROWS[0], *ROWS[5:]]), "a.csv")
    assert vc.read(path, format="matrix").n_tokens == COUNTS.sum()
    with raises_code("stacked_matrices"):
        vc.read(write_file(build_csv([*ROWS[:5], [*ROWS[0][:-1], "Pinus nigra"], *ROWS[5:]]), "b.csv"), format="matrix")


def test_constant_header_level_is_dropped(write_file):
    frame = LONG_FRAME.pivot_table(index="site", columns="species")
    pc_ord_rows = [[8, "plots"], [6, "species"], ["", *"QQQQQQ"], ["", *SPECIES], *ROWS[1:]]
    paths = write_file(frame.to_csv(), "a.csv"), write_file(build_csv(pc_ord_rows), "b.csv")
    for source in (frame, frame.reset_index(), *paths):
        sample = vc.read(source, format="matrix")
        assert (set(sample.types), sample.n_tokens, sample.n_documents) == (set(SPECIES), COUNTS.sum(), 8)


def test_crossed_header_levels_are_refused(write_file):
    frame = LONG_FRAME.assign(cover=1).pivot_table(index="site", columns="species")
    for source in (frame, write_file(frame.to_csv(), "a.csv")):
        with raises_code("multilevel_header"):
            vc.read(source, format="matrix")


def test_open_epithet_is_a_type(write_file):
    path = write_file("genus,species,A,B\nPoa,sp.,3,1\nPoa,annua,0,2\nCarex,sp.,1,0\n", "a.csv")
    reading = get_readings(vc.read, path, format="matrix")[0]
    assert vc.read(path, format="matrix", **reading).types == ("Poa sp.", "Poa annua", "Carex sp.")


def test_sparse_proportions_are_refused(write_file):
    with raises_code("invalid_matrix_cell"):
        vc.read(write_file("site,oak,ash,elm,fir,yew\nA,0.4,0.6,0,0,0\nB,0.7,0.3,0,0,0\n", "a.csv"), format="matrix")
