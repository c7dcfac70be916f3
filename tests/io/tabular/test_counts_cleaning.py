"""Handling of total rows and thousands separators in tables of counts."""

import pytest
from support.errors import get_readings, raises_code

import vocabcast as vc

TABLE = "word,count\nthe,50\nof,30\ncat,2\ndog,1\n"


@pytest.mark.parametrize("last_row", ["Yhteensä,83\n", "Total,9000\n"], ids=["unknown-label", "wrong-sum"])
def test_error_for_ambiguous_total_names_total_row_option(write_file, last_row):
    with raises_code("ambiguous_total_row") as error_info:
        vc.read(write_file(TABLE + last_row, "a.csv"))
    assert "total_row" in error_info.value.options


@pytest.mark.parametrize(
    ("last_row", "total_row", "token_count"),
    [("Yhteensä,83\n", True, 83), ("Yhteensä,83\n", False, 166), ("Total,9000\n", True, 83)],
)
def test_total_row_option_resolves_ambiguous_total(write_file, last_row, total_row, token_count):
    assert vc.read(write_file(TABLE + last_row, "a.csv"), total_row=total_row).n_tokens == token_count


@pytest.mark.parametrize(
    ("content", "token_count"),
    [
        pytest.param("the,50\nof,30\ntotal,2\n", 82, id="word-total"),
        pytest.param("a,4\nb,2\nc,1\nd,1\n", 8, id="count-equals-sum-of-others"),
    ],
)
def test_row_resembling_total_is_counted(write_file, content, token_count):
    assert vc.read(write_file(content, "a.csv")).n_tokens == token_count


def test_read_raises_on_ambiguous_thousands_separator(write_file):
    with raises_code("ambiguous_thousands_separator") as error_info:
        vc.read(write_file("word;count\na;1.234\nb;1.100\n", "table.csv"))
    assert error_info.value.params["location"].endswith("line 2")


@pytest.mark.parametrize(
    ("counts", "token_count"),
    [(['"1,200"', 9, 7], 1216), (['"1,234"', 9, 7], 1250), (["1.200", 9], 1209), (["1.234.567", "2.345"], 1236912)],
)
def test_thousands_separator_is_inferred_from_other_counts(write_file, counts, token_count):
    content = "word,count\n" + "".join(f"w{index},{count}\n" for index, count in enumerate(counts))
    assert vc.read(write_file(content, "a.csv")).n_tokens == token_count


def test_declared_thousands_separator_makes_other_mark_decimal(write_file):
    with raises_code("invalid_count"):
        vc.read(write_file("word;count\na;1.234\nb;56\n", "a.csv"), thousands_separator="comma")


def test_many_rows_without_type_raise(write_file):
    with raises_code("missing_type"):
        vc.read(write_file(TABLE + ",7\n,9\n", "a.csv"))


@pytest.mark.parametrize("footer", ["Total tokens,83\nTotal types,4\nHapaxes,1\n", "Total,83\nMean,21\nMax,50\n"])
def test_labelled_statistics_after_total_are_omitted(write_file, footer):
    data = vc.read(write_file(TABLE + footer, "a.csv"))
    assert (data.n_tokens, data.n_types) == (83, 4)


@pytest.mark.parametrize(
    "footer", ["Total,83\nKeskiarvo,21\n", "Yhteensä,83\nKeskiarvo,21\nSuurin,50\n", "Lajien määrä,4\n", "Max,50\n"]
)
def test_unconfirmed_statistics_raise_question(write_file, footer):
    path = write_file(TABLE + footer, "a.csv")
    assert get_readings(vc.read, path) == ({"total_row": True}, {"total_row": False})
    assert vc.read(path, total_row=True).n_tokens == 83


def test_word_whose_count_equals_type_count_is_counted(write_file):
    assert vc.read(write_file(TABLE + "eel,4\n", "a.csv")).n_tokens == 87


def test_untyped_row_with_many_tokens_raises_question(write_file):
    path = write_file(TABLE + ",40\n", "a.csv")
    (reading,) = get_readings(vc.read, path)
    data = vc.read(path, **reading)
    assert data.n_tokens == 83
    assert "40 tokens" in str(data.origin.note_records[0])


@pytest.mark.parametrize("skip_invalid", [False, True])
def test_error_for_open_frequency_class_names_totals(write_file, skip_invalid):
    with raises_code("invalid_count") as error_info:
        vc.read(write_file("m,Vm\n1,18\n2,7\n3+,10\n", "a.csv"), skip_invalid=skip_invalid)
    assert {*error_info.value.options} == {"total_tokens", "total_types"}


def test_skip_invalid_applies_to_long_table(write_file):
    path = write_file("site,species,count\na,wren,X\na,kite,3\nb,rook,\nb,kite,5\nb,jay,2\n", "a.csv")
    data = vc.read(path, document_column="site", skip_invalid=True)
    assert (data.n_tokens, data.n_types, data.n_documents) == (10, 2, 2)
    assert data.origin.note_records[0].params["omitted_count"] == 2
