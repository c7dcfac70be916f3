"""Reading of tables with one row for each document, type and count."""

import pytest
from support.errors import get_readings, raises_code
from support.file_builders import build_csv

import vocabcast as vc

POND = [["pond", "newt", 4], ["pond", "frog", 7], ["pond", "snail", 2]]
DITCH = [["ditch", "frog", 3], ["ditch", "leech", 1], ["ditch", "newt", 5]]
EXPECTED_COUNTS = {"newt": 9, "frog": 10, "snail": 2, "leech": 1}
PROVED_TOTALS = {
    "none": [*POND, *DITCH],
    "by-site": [*POND, ["pond", "Total", 13], *DITCH, ["ditch", "Total", 9]],
    "first": [["ditch", "total", 9], ["pond", "total", 13], *POND, *DITCH],
    "grand": [*POND, ["pond", "Total", 13], *DITCH, ["ditch", "Total", 9], ["", "Total", 22]],
    "pivot-table": [*POND, ["pond Total", "", 13], *DITCH, ["ditch Total", "", 9], ["Grand Total", "", 22]],
    "by-species": [*POND, *DITCH, *(["Total", *item] for item in EXPECTED_COUNTS.items())],
}
DOUBTFUL_TOTALS = {
    "stale": [*POND, ["pond", "Total", 12], *DITCH, ["ditch", "Total", 9]],
    "finnish": [*POND, ["pond", "Yhteensä", 13], *DITCH, ["ditch", "Yhteensä", 9]],
    "finnish-site": [*POND, *DITCH, ["moor", "newt", 0], *(["Kaikki", *item] for item in EXPECTED_COUNTS.items())],
}


@pytest.fixture
def read_rows(write_file):
    """A function that reads rows of site, species and count."""

    def read_table(rows, **options):
        """Return the sample in `rows`."""
        path = write_file(build_csv([["site", "species", "count"], *rows]), "a.csv")
        return vc.read(path, document_column="site", count_column="count", **options)

    return read_table


@pytest.mark.parametrize("name", PROVED_TOTALS)
def test_proved_totals_are_not_counted(read_rows, name):
    sample = read_rows(PROVED_TOTALS[name])
    assert (sample.frequencies.to_mapping(), sample.n_documents) == (EXPECTED_COUNTS, 2)


@pytest.mark.parametrize("name", DOUBTFUL_TOTALS)
def test_doubtful_totals_are_asked_about(read_rows, name):
    rows = DOUBTFUL_TOTALS[name]
    without_totals, with_totals = (read_rows(rows, **reading) for reading in get_readings(read_rows, rows))
    assert without_totals.frequencies.to_mapping() == EXPECTED_COUNTS
    assert with_totals.n_tokens == sum(count for _, _, count in rows)


def test_word_total_is_counted(read_rows):
    assert read_rows([*POND, ["pond", "total", 3], *DITCH]).n_tokens == 25


def test_row_without_type_is_reported(read_rows):
    sample = read_rows([*POND, ["pond", "", 1], *DITCH, ["moor", "", ""]])
    assert (sample.n_tokens, sample.n_documents) == (22, 3)
    assert sample.origin.note_records[0].params["omitted_count"] == 1


def test_read_raises_on_many_tokens_without_type(read_rows):
    with raises_code("rows_without_type"):
        read_rows([*POND, ["pond", "", 6], *DITCH])


def test_site_named_only_in_its_total_is_filled_down(read_rows):
    rows = [["pond", "Total", 13], *(["", *row[1:]] for row in POND), ["ditch", "Total", 9]]
    sample = read_rows([*rows, *(["", *row[1:]] for row in DITCH)], fill_down=True)
    assert sample.boundaries.tolist() == [0, 13, 22]
