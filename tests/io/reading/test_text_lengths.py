"""Running words from the metadata table of a concordance, and rows of totals in that table."""

import pytest
from support.errors import raises_code
from support.metadata_records import follow_readings

import vocabcast as vc

ROWS = ["a,110,f", "b,230,f", "c,370,m", "d,50,m", "e,90,m"]


@pytest.fixture
def count_running_words(write_file):
    """A function that returns the running words of a concordance with hits in the texts a, b and c."""
    hits_path = write_file("id,lemma\na,ability\nb,city\nb,city\nc,oddity\n", "hits.csv")

    def read_with_table(rows, header="id,words,sex", **keywords):
        """Read the concordance with a metadata table of `rows`."""
        table_path = write_file("\n".join([header, *rows]), "texts.csv")
        sample = vc.read(hits_path, type_column="lemma", document_column="id", metadata=table_path, **keywords)
        return sample.n_running_words

    return read_with_table


@pytest.mark.parametrize("position", [0, 2, 5])
@pytest.mark.parametrize("total_row", ["Total,850,", "Gesamt,850,all", ",850,"])
def test_total_row_is_left_out(count_running_words, position, total_row):
    assert count_running_words([*ROWS[:position], total_row, *ROWS[position:]]) == 850


def test_subtotals_are_left_out(count_running_words):
    assert count_running_words([*ROWS[:2], "Total f,340,f", *ROWS[2:], "Total m,510,m", "Total,850,"]) == 850


@pytest.mark.parametrize(("row", "total"), [("Yhteensä,850,x", 1700), ("Yhteensä,840,x", 1690), ("Total,7,", 857)])
def test_possible_total_raises_question(count_running_words, row, total):
    assert follow_readings(count_running_words, [*ROWS, row]) == [850, total]


@pytest.mark.parametrize("name", ["size", "length"])
def test_other_column_gives_running_words_only_by_option(count_running_words, name):
    assert count_running_words(ROWS, f"id,{name},sex") is None
    assert count_running_words(ROWS, f"id,{name},sex", length_column=name) == 850


def test_two_length_columns_raise_question(count_running_words):
    assert follow_readings(count_running_words, [f"{row},100" for row in ROWS], "id,words,sex,tokens") == [500, 850]


def test_many_hits_without_row_raise_question(count_running_words):
    assert follow_readings(count_running_words, ROWS[1:]) == [740, None]


def test_length_column_is_rejected_for_running_text():
    with raises_code("option_not_applicable"):
        vc.read(
            [{"id": 1, "text": "the ferry left before the baker woke"}],
            document_column="id",
            metadata=[{"id": 1, "n": 9}],
            length_column="n",
        )
