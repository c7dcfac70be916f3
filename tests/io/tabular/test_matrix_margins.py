"""Detection of the totals and measurements in a matrix, as distinct from its counts."""

import numpy as np
import pytest
from support.errors import get_readings, raises_code
from support.file_builders import build_csv
from support.samples import make_word

import vocabcast as vc

COUNTS = np.random.default_rng(2).poisson(2, (6, 7))
HEADER = ["site", *(f"Abax {letter}us" for letter in "abcdefg")]
SITE_ROWS = [[f"F{index}", *row] for index, row in enumerate(COUNTS)]
NORTH_ROWS, SOUTH_ROWS = SITE_ROWS[:3], SITE_ROWS[3:]
NORTH_SUMS, SOUTH_SUMS = COUNTS[:3].sum(0), COUNTS[3:].sum(0)
TOTAL_ROW = ["Total", *COUNTS.sum(0)]


def append_columns(rows, **columns):
    """Return `rows`, of which the first is the header, with one more column for each keyword in `columns`."""
    extra_cells = zip(*([name, *values] for name, values in columns.items()), strict=True)
    return [[*row, *cells] for row, cells in zip(rows, extra_cells, strict=True)]


TABLES_WITH_MARGINS = {
    "subtotals": [
        HEADER,
        *NORTH_ROWS,
        ["Subtotal north", *NORTH_SUMS],
        *SOUTH_ROWS,
        ["Subtotal south", *SOUTH_SUMS],
        TOTAL_ROW,
    ],
    "subtotals-first": [HEADER, ["north Total", *NORTH_SUMS], *NORTH_ROWS, ["south Total", *SOUTH_SUMS], *SOUTH_ROWS],
    "total-and-richness": append_columns([HEADER, *SITE_ROWS], Total=COUNTS.sum(1), S=(COUNTS > 0).sum(1)),
    "abundance-and-richness": append_columns([HEADER, *SITE_ROWS], N=COUNTS.sum(1), S=(COUNTS > 0).sum(1)),
    "totals-first": [HEADER, TOTAL_ROW, *SITE_ROWS],
}
DOUBTFUL_COLUMNS = {
    "year": range(2020, 2026),
    "Jahr": [2020] * 6,
    "Höhe (m)": [0, 15, 6, 0, 45, 60],
    "Feuchte": [2, 7, 1, 1, 4, 3],
    "slope": [0, 5, 0, 2, 1, 0],
    "Säure": [6.5, 7, 5.5, 6.1, 4.9, 6.8],
    "grazed": ["yes", "no", "no", "yes", "yes", "yes"],
    "Total": COUNTS.sum(1) + 40,
}


@pytest.fixture
def read_matrix(write_file):
    """A function that writes rows to a CSV file and reads it as a matrix."""

    def read_rows(rows, /, *, is_transposed=False, **options):
        """Return the sample of `rows`, one per document, written with types in rows if `is_transposed`."""
        if is_transposed:
            rows = zip(*rows, strict=True)
        path = write_file(build_csv(rows), "a.csv")
        return vc.read(path, format="matrix", **{"rows": "types" if is_transposed else "documents", **options})

    return read_rows


@pytest.mark.parametrize("is_transposed", [False, True])
@pytest.mark.parametrize("name", TABLES_WITH_MARGINS)
def test_margins_are_not_counted(read_matrix, name, is_transposed):
    sample = read_matrix(TABLES_WITH_MARGINS[name], is_transposed=is_transposed)
    assert (sample.n_tokens, sample.n_types, sample.n_documents) == (COUNTS.sum(), 7, 6)


def test_note_names_totals(read_matrix):
    (note,) = read_matrix(TABLES_WITH_MARGINS["total-and-richness"]).origin.log
    assert note.omissions == {("total", "('Total', 'S')"): 2}


@pytest.mark.parametrize("is_transposed", [False, True])
@pytest.mark.parametrize("name", DOUBTFUL_COLUMNS)
def test_doubtful_line_is_asked_about(read_matrix, name, is_transposed):
    rows = append_columns([HEADER, *SITE_ROWS], **{name: DOUBTFUL_COLUMNS[name]})
    readings = get_readings(read_matrix, rows, is_transposed=is_transposed)
    first, *others = (read_matrix(rows, is_transposed=is_transposed, **reading) for reading in readings)
    assert (first.n_tokens, first.n_types) == (COUNTS.sum(), 7)
    assert [record[name] for record in first.metadata] == list(map(str, DOUBTFUL_COLUMNS[name]))
    assert all(sample.n_types == 8 for sample in others)


@pytest.mark.parametrize(
    "values",
    [[2] * 6, [4, 2, 6, 1, 3, 5], [1, 1, 2, 2, 3, 3], [420, 515, 610, 380, 745, 560], [14, 15, 14, 13, 15, 14]],
    ids=["constant", "running-number", "code", "outlying", "underdispersed"],
)
def test_doubt_does_not_depend_on_name(read_matrix, values):
    rows = append_columns([HEADER, *SITE_ROWS], **{"Abax zus": values})
    sizes = [read_matrix(rows, **reading).n_tokens for reading in get_readings(read_matrix, rows)]
    assert sizes == [COUNTS.sum() + sum(values), COUNTS.sum()]


def test_id_among_documents_is_asked_about(read_matrix):
    rows = [HEADER, ["Kennung", 562, 1280, 817, 1351, 287, 1423, 96], *SITE_ROWS]
    reading, _ = get_readings(read_matrix, rows, is_transposed=True)
    assert read_matrix(rows, is_transposed=True, **reading).n_tokens == COUNTS.sum()


def test_sampling_unit_row_is_asked_about(write_file):
    path = write_file("species,heath,wood\nProben,20,15\nKlee,9,4\nWicke,6,7\nDistel,3,0\n", "a.csv")
    readings = get_readings(vc.read, path, format="matrix")
    assert [vc.read(path, format="matrix", **reading).n_tokens for reading in readings] == [29, 64]


def test_subtotals_without_known_label_are_asked_about(read_matrix):
    rows = [HEADER, *NORTH_ROWS, ["pohjoinen", *NORTH_SUMS], *SOUTH_ROWS, ["etelä", *SOUTH_SUMS]]
    assert read_matrix(rows, **get_readings(read_matrix, rows)[0]).n_tokens == COUNTS.sum()


def test_total_beside_measurement_is_asked_about(read_matrix):
    header = ["site", *["Klee", "Wicke", "Distel", "Segge", "Binse", "Mohn", "Ampfer"]]
    rows = append_columns([header, *SITE_ROWS], Hang=[0, 5, 0, 2, 9, 0], Kaikki=COUNTS.sum(1))
    assert read_matrix(rows, **get_readings(read_matrix, rows)[0]).n_tokens == COUNTS.sum()


def test_total_missing_from_label_columns_is_asked_about(read_matrix):
    rows = append_columns([HEADER, *SITE_ROWS], Total=COUNTS.sum(1))
    readings = get_readings(read_matrix, rows, label_columns="site")
    sizes = [read_matrix(rows, **{"label_columns": "site", **reading}).n_tokens for reading in readings]
    assert sizes == [COUNTS.sum(), 2 * COUNTS.sum()]


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(20))
def test_reordering_or_transposing_never_changes_total_silently(read_matrix, seed):
    rng = np.random.default_rng(seed)
    site_count, type_count = rng.integers(3, 12, 2)
    counts = rng.poisson(rng.uniform(2, 20) / np.arange(1, type_count + 1), (site_count, type_count))
    extras = {
        "Total": counts.sum(1),
        "Yhteensä": counts.sum(1),
        "Korkeus": rng.integers(300, 900, site_count),
        "Nro": range(1, site_count + 1),
        "habitat": rng.choice(["wet", "dry"], site_count),
    }
    columns = {f"Abax {make_word(index)}us": column for index, column in enumerate(counts.T)}
    columns |= {name: extras[name] for name in rng.choice(list(extras), rng.integers(3), replace=False).tolist()}
    rows = append_columns([["site"], *([f"F{index}"] for index in range(site_count))], **columns)
    if rng.random() < 0.5:
        rows.append(["Total", *(sum(columns[name]) if name.startswith("Abax") else "" for name in columns)])
    table, totals = np.array(rows, object), set()
    for index in range(8):
        row_order, column_order = ([0, *rng.permutation(range(1, size))] for size in table.shape)
        shuffled, options = table[np.ix_(row_order, column_order)].tolist(), {"is_transposed": bool(index % 2)}
        try:
            totals.add(read_matrix(shuffled, **options).n_tokens)
        except vc.InputError as error:
            assert counts.sum() in [read_matrix(shuffled, **options, **reading).n_tokens for reading in error.readings]
    assert totals <= {counts.sum()}


@pytest.mark.parametrize("is_transposed", [False, True])
@pytest.mark.parametrize(("corner_label", "filler_count"), [("document", 8), ("", 200)])
def test_words_resembling_margin_labels_are_counted(read_matrix, corner_label, filler_count, is_transposed):
    filler_counts = np.random.default_rng(0).poisson(3, (filler_count, 6)) + np.eye(6)[0]
    columns = {"the": range(50, 56), "day": range(1, 7), "year": range(2, 8), "twice": [2] * 6, "all": range(3, 9)}
    columns |= {make_word(index): counts for index, counts in enumerate(filler_counts)}
    label_rows = [[corner_label], *([f"t{index}"] for index in range(6))]
    sample = read_matrix(append_columns(label_rows, **columns), is_transposed=is_transposed)
    assert (sample.n_types, sample.n_tokens) == (len(columns), sum(map(sum, columns.values())))


def test_read_raises_on_matrix_of_only_labels(read_matrix):
    with raises_code("matrix_without_counts"):
        read_matrix([["site", "habitat"], ["Total", "forest"]])
