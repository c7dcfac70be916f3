"""Reading of document-by-type matrices from files and Python objects."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from support.errors import get_readings, raises_code
from support.file_builders import build_csv

import vocabcast as vc
from vocabcast.notes import Note

COUNTS = np.array([[3, 0, 1], [1, 2, 0]])
# Every table contains `COUNTS` or its transpose.
MATRIX_TABLES = {
    "site-rows": "site,oak,ash,elm\nA,3,0,1\nB,1,2,0\n",
    "r-write-csv": '"","oak","ash","elm"\n"1",3,0,1\n"2",1,2,0\n',
    "r-row-names": "oak\tash\telm\nA\t3\t0\t1\nB\t1\t2\t0\n",
    "totals-and-blanks": "plot;habitat;oak;ash;elm;Total\n1;wet;3;;1;4\n2;dry;1;2;;3\nTotal;;4;2;1;7\n",
    "species-rows": "species,A,B\noak,3,1\nash,0,2\nelm,1,0\n",
    "site-columns": ",site 1,site 2\noak,3,1\nash,0,2\nelm,1,0\n",
    "place-names": "location,oak,ash,elm\nUpper meadow,3,0,1\nRiver bank,1,2,0\n",
    "numbered-sites": "Quadrat no.,oak,ash,elm\n17,3,0,1\n4,1,2,0\n",
    "trailing-delimiters": "site,oak,ash,elm\nA,3,0,1,\nB,1,2,0,\n",
    "repeated-column": "site,oak,ash,elm,oak\nA,1,0,1,2\nB,1,2,0,0\n",
    "biom": "# Constructed from biom file\n#OTU ID\tA\tB\ttaxonomy\n71\t3.0\t1.0\tk__X; p__Y\n"
    "5\t0.0\t2.0\tk__X\n9\t1.0\t0.0\tk__X\n",
    "unlabelled": "3,0,1\n1,2,0\n",
}

SPECIES_BY_SITE = np.random.default_rng(0).poisson(3, (8, 6))
SITE_TOTALS = SPECIES_BY_SITE.sum(0)
SPECIES_ROWS = [
    ["Species", *(f"F{index}" for index in range(6))],
    *([f"Abax sum{letter}a", *row] for letter, row in zip("abcdefgh", SPECIES_BY_SITE, strict=True)),
]
TABLES_WITH_EXTRA_CELLS = {
    "title": [["Pitfall traps"], *SPECIES_ROWS],
    "row-numbers": [[number or "No.", *row] for number, row in enumerate(SPECIES_ROWS)],
    "totals": [*SPECIES_ROWS, ["Total individuals", *SITE_TOTALS], ["No. of species", *(SPECIES_BY_SITE > 0).sum(0)]],
    "german-total": [*SPECIES_ROWS, ["Summe", *SITE_TOTALS]],
    "finnish-total-first": [SPECIES_ROWS[0], ["Yhteensä", *SITE_TOTALS], *SPECIES_ROWS[1:]],
}


def assert_sample_matches_counts(sample):
    """Assert that `sample` has the document sizes and document frequencies of `COUNTS`."""
    assert sample.boundaries.tolist() == [0, 4, 7]
    assert sample.document_spectrum.to_mapping() == {1: 2, 2: 1}


@pytest.mark.parametrize("name", MATRIX_TABLES)
def test_orientation_is_detected(write_file, name):
    sample = vc.read(write_file(MATRIX_TABLES[name], "plots.csv"), format="matrix")
    assert sample.boundaries.tolist() == [0, 4, 7]
    assert sorted(sample.tally.counts) == [1, 2, 4]


@pytest.mark.parametrize(
    ("matrix", "options"),
    [
        pytest.param(sparse.csr_array(COUNTS), {}, id="sparse"),
        pytest.param(sparse.csc_matrix(COUNTS.T), {"rows": "types"}, id="sparse-transposed"),
        pytest.param(COUNTS, {"format": "matrix"}, id="array"),
        pytest.param(COUNTS.tolist(), {"format": "matrix"}, id="nested-list"),
        pytest.param(pd.DataFrame(COUNTS, ["A", "B"], ["oak", "ash", "elm"]), {"format": "matrix"}, id="data-frame"),
    ],
)
def test_python_matrix_is_read(matrix, options):
    assert_sample_matches_counts(vc.read(matrix, **options))


@pytest.mark.parametrize(
    ("content", "row_kind"),
    [
        pytest.param("name,north,south\nQuercus robur,3,1\nAcer rubrum,0,2\nUlmus sp.,1,0\n", "types", id="binomials"),
        pytest.param("Art,Wiese,Wald\nEiche,3,1\nEsche,0,2\nUlme,1,0\n", "types", id="german-corner"),
        pytest.param("Standort,Eiche,Esche,Ulme\nWiese,3,0,1\nWald,1,2,0\n", "documents", id="german-sites"),
        pytest.param(",Upper meadow,River bank\noak,3,1\nash,0,2\nelm,1,0\n", None, id="empty-corner"),
        pytest.param("species,oak,ash,elm\nsite 1,3,0,1\nsite 2,1,2,0\n", "documents", id="contradictory-labels"),
        pytest.param("Art,2019,2020\nEiche,3,1\nEsche,0,2\nUlme,1,0\n", "types", id="numeric-header"),
    ],
)
def test_unstated_orientation_is_asked_once(write_file, content, row_kind):
    path = write_file(content, "a.csv")
    readings = get_readings(vc.read, path, format="matrix")
    samples = [vc.read(path, format="matrix", **reading) for reading in readings]
    assert {reading["rows"] for reading in readings} == {"documents", "types"}
    assert any(sample.boundaries.tolist() == [0, 4, 7] for sample in samples)
    assert row_kind in (None, readings[0]["rows"])


def test_note_gives_role_of_each_column(write_file):
    (note,) = vc.read(write_file(MATRIX_TABLES["totals-and-blanks"], "a.csv"), format="matrix").origin.note_records
    assert [role for role, _ in note.params["columns"]] == ["label", "label", "type", "type", "type", "total"]


def test_repeated_species_rows_are_added_with_note(write_file):
    path = write_file("layer,species,A,B\ntree,Acer rubrum,3,1\nherb,Poa annua,0,2\nshrub,Acer rubrum,1,0\n", "a.csv")
    sample = vc.read(path, format="matrix")
    assert sample.frequencies.to_mapping() == {"Acer rubrum": 5, "Poa annua": 2}
    assert "repeated_types_summed" in [note.code for note in sample.origin.note_records[0].find_params(Note)]


def test_repeated_epithet_is_asked_about(write_file):
    path = write_file("genus,species,A,B\nSalix,alba,3,1\nPoa,annua,0,2\nAbies,alba,1,0\n", "a.csv")
    readings = get_readings(vc.read, path, format="matrix")
    types = [vc.read(path, format="matrix", **reading).types for reading in readings]
    assert types == [("Salix alba", "Poa annua", "Abies alba"), ("alba", "annua")]


@pytest.mark.parametrize("label_columns", ["site,ash", "1,3", ["site", "3"]])
def test_label_columns_are_selected_by_name_or_number(write_file, label_columns):
    sample = vc.read(write_file(MATRIX_TABLES["site-rows"], "a.csv"), format="matrix", label_columns=label_columns)
    assert sample.types == ("oak", "elm")
    assert sample.metadata[1]["ash"] == "2"


@pytest.mark.parametrize("label_rows", ["A", "2"])
def test_label_rows_are_selected_by_name_or_line(write_file, label_rows):
    sample = vc.read(write_file(MATRIX_TABLES["site-rows"], "a.csv"), format="matrix", label_rows=label_rows)
    assert sample.frequencies.to_mapping() == {"oak": 1, "ash": 2}


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"label_columns": "none"}, "invalid_matrix_cell"),
        ({"label_columns": "site,pine"}, "invalid_choice"),
        ({"label_rows": "1"}, "invalid_choice"),
        ({"label_rows": "A,B"}, "matrix_without_counts"),
        ({"total_row": False}, "option_not_applicable"),
        ({"type_column": "site"}, "option_not_applicable"),
    ],
)
def test_read_raises_on_unusable_option(write_file, options, code):
    with raises_code(code):
        vc.read(write_file(MATRIX_TABLES["site-rows"], "a.csv"), format="matrix", **options)


def test_text_row_becomes_metadata(write_file):
    path = write_file("species,A,B\nhabitat,wet,dry\noak,3,1\nash,0,2\nelm,1,0\n", "a.csv")
    assert [record["habitat"] for record in vc.read(path, format="matrix").metadata] == ["wet", "dry"]


@pytest.mark.parametrize("mark", ["x", "P", "yes", "●", "○", "oui"])
def test_uniform_marks_are_presences(write_file, mark):
    path = write_file("site,oak,ash,elm\nA,#,,#\nB,#,#,\n".replace("#", mark), "a.csv")
    assert vc.read(path, format="matrix").frequencies.to_mapping() == {"oak": 2, "ash": 1, "elm": 1}


@pytest.mark.parametrize(
    ("content", "cell"),
    [
        pytest.param("site,oak,ash\nA,6.5,3\nB,1,0.5\n", "6.5", id="fractional"),
        pytest.param("site,oak,ash\nA,3,NA\nB,1,2\n", "NA", id="na"),
        pytest.param("site,oak,ash\nA,3,r\nB,1,\nC,2,4\n", "r", id="letter-in-sparse-column"),
        pytest.param('site,oak,ash,elm\nA,"1,200",3,1\nB,5,0,2\n', "1,200", id="thousands"),
    ],
)
def test_read_raises_on_non_integer_cell(write_file, content, cell):
    with raises_code("invalid_matrix_cell") as error_info:
        vc.read(write_file(content, "bad.csv"), format="matrix")
    assert error_info.value.params["cell"] == cell
    assert error_info.value.params["location"].endswith("line 2")


@pytest.mark.parametrize("name", TABLES_WITH_EXTRA_CELLS)
def test_titles_row_numbers_and_totals_are_not_counted(write_file, name):
    sample = vc.read(write_file(build_csv(TABLES_WITH_EXTRA_CELLS[name]), "a.csv"), format="matrix")
    assert (sample.n_tokens, sample.n_types, sample.n_documents) == (SITE_TOTALS.sum(), 8, 6)


def test_forecast_treats_sites_as_documents():
    sample = vc.read(np.random.default_rng(0).poisson(np.geomspace(0.005, 3, 200), (30, 200)), format="matrix")
    assert vc.forecast(sample, "90 sites").types == vc.forecast(sample, "90 documents", sampling="documents").types


@pytest.mark.parametrize("is_transposed", [False, True])
@pytest.mark.parametrize("mark", ["P", "v", "vorhanden"])
def test_odd_mark_is_asked_about(write_file, mark, is_transposed):
    rows = [["", "oak", "ash", "elm"], ["site 1", mark, "", "x"], ["site 2", mark, "x", ""], ["site 3", mark, "x", "x"]]
    rows.append(["site 4", "", "x", ""])
    path = write_file(build_csv(zip(*rows, strict=True) if is_transposed else rows), "a.csv")
    readings = get_readings(vc.read, path, format="matrix")
    assert [vc.read(path, format="matrix", **reading).n_tokens for reading in readings] == [8, 5]
