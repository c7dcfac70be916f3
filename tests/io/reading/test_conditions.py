"""Parsing and evaluation of `where=` conditions."""

import pytest
from support.concordance_files import read_concordance
from support.errors import get_note_codes, get_readings, raises_code

import vocabcast as vc

DATES = ("2000-01-31", "2000-03-15 00:00:00", "20.3.2000", "2000-10-01")
DATED_RECORDS = [{"text": "one", "date": date} for date in DATES]


@pytest.mark.parametrize(
    ("where", "code"),
    [
        pytest.param("gender=F", "condition_value_not_found", id="unknown-value"),
        pytest.param("year>x", "invalid_condition_bound", id="non-numeric-bound"),
        pytest.param("f", "invalid_condition", id="no-operator"),
    ],
)
def test_read_raises_on_invalid_condition(tmp_path, where, code):
    with raises_code(code):
        read_concordance(tmp_path, where=where)


def test_error_for_unknown_value_lists_values(tmp_path):
    with raises_code("condition_value_not_found") as error_info:
        read_concordance(tmp_path, where="gender=F")
    assert error_info.value.params["choices"] == ("m", "f")


@pytest.mark.parametrize(("where", "document_count"), [("date<=2000-03", 3), ("date>2000-03-15", 2), ("date=2000", 4)])
def test_dates_are_compared_at_precision_of_bound(where, document_count):
    assert vc.read(DATED_RECORDS, where=where).n_documents == document_count


def test_read_raises_on_many_unparsable_dates():
    with raises_code("incomparable_values") as error_info:
        vc.read([*DATED_RECORDS, {"text": "one", "date": "c.1994"}], where="date>1993")
    assert error_info.value.params["invalid"] == "'c.1994'"


def build_year_records(*years):
    """Return 20 letters from 1650 and 20 from 1750, and then a diary for each of `years`."""
    letters = [{"text": "one", "genre": "letter", "year": year} for year in ["1650", "1750"] * 20]
    return [*letters, *({"text": "one", "genre": "diary", "year": year} for year in years)]


@pytest.mark.parametrize("step", [1, -1])
def test_date_format_is_inferred_from_whole_column(step):
    records = [{"text": "one", "genre": "a", "date": "02/07/1850"}, {"text": "two", "genre": "b", "date": "30/01/1850"}]
    assert list(vc.read(records, where=["genre=a", "date>1850-06"][::step])) == ["one"]


@pytest.mark.parametrize("step", [1, -1])
def test_unreadable_share_is_of_documents_that_meet_other_conditions(step):
    where = ["genre=diary", "year>1700"][::step]
    records = build_year_records("1750", "c. 1750")
    (reading,) = get_readings(vc.read, records, where=where)
    assert vc.read(records, **reading).n_documents == 1
    assert vc.read(build_year_records(*["lost"] * 30), where=["genre=letter", "year>1700"][::step]).n_documents == 20


@pytest.mark.parametrize("year", ["1,200", "1 200", "1.200", "c. 1700", "1700?", "[1700]", ["950", "c. 1700"]])
def test_unreadable_value_is_reported_once(year):
    sample = vc.read(build_year_records(year), where=["year>1000", "year<1800"])
    (note,) = (note for note in sample.origin.note_records if note.code == "incomparable_values_omitted")
    assert (sample.n_documents, note.params["omitted_count"]) == (40, 1)


@pytest.mark.parametrize("where", ["year=1750", "year!=1750"])
@pytest.mark.parametrize(("year", "is_reported"), [("1750?", True), ("1,750", True), ("May 1750", False)])
def test_equality_reports_qualified_number(where, year, is_reported):
    assert ("values_compared_as_text" in get_note_codes(vc.read(build_year_records(year), where=where))) == is_reported


def test_date_format_for_unknown_column_is_rejected():
    with raises_code("invalid_choice"):
        vc.read(DATED_RECORDS, where="date>1993", date_format="dtae=%d.%m.%Y")


@pytest.mark.parametrize("header", ["Corpus,version 2,\n", "text,speaker,speaker\n", "Corpus,version 2\n"])
def test_column_below_metadata_header_is_explained(write_file, header):
    table = write_file(f"{header}id,sex,age\na,f,30\nb,m,40\n".encode(), "metadata.csv")
    with raises_code("misplaced_metadata_header"):
        vc.read([{"text": "one", "id": "a"}, {"text": "two", "id": "b"}], metadata=table, where="sex=f")
