"""The choice of a column's date format, in conditions and in trends."""

import pytest
from support.errors import get_readings, raises_code
from support.metadata_records import follow_readings, make_records, select_numbers

import vocabcast as vc
from vocabcast.analysis.trend.periods import PeriodGrid, parse_times
from vocabcast.core.options import parse_read_options


def list_times(dates, period=0.25, time="date", **keywords):
    """Return the time of each of `dates`, to two decimals, for a trend with this `period`."""
    grid = PeriodGrid(period, period, 0)
    times, _ = parse_times(make_records(date=dates), time, parse_read_options(keywords), grid)
    return times.round(2).tolist()


@pytest.mark.parametrize(
    ("dates", "where", "expected"),
    [
        (["02/07/2020", "13/07/2020", "01/12/2020"], "date>=13/07/2020", [1, 2]),
        (["02/07/2020", "07/13/2020", "01/12/2020"], "date>=2020-02", [0, 1]),
        (["02/07/2019", "03/04/2020"], "date>=2020", [1]),
        (["2020-01-05", "2021-01-05"], "date>=20210101", [1]),
        (["2020-01-05", "2020-08-05"], "date>=2020.07", [1]),
        (["20200105", "20210105"], "date>=20210101", [1]),
        (["43905", "44215"], "date>=2021-01-01", [1]),
        (["43905", "44215"], "date>=44000", [1]),
        (["1205-1210", "1305-1310", "1400"], "date>1300", [1, 2]),
        (["850", "980", "1205-03-01"], "date>900", [1, 2]),
        (["1850", "1870-03-01"], "date>=1860-06", [1]),
        (["1850", "4 March 1850", "1851"], "date=1850", [0, 1]),
        (["2020-01-01T09:00:00", "2020-01-01T15:00:00"], "date>2020-01-01T12:00", [1]),
        ([1500, 12_000, 30_000, 45_000], "date>2000", [1, 2, 3]),
    ],
)
def test_condition_needs_no_option_if_all_formats_agree(dates, where, expected):
    assert select_numbers(make_records(date=dates), where=where) == expected


@pytest.mark.parametrize(
    ("dates", "where", "expected"),
    [
        (["02/07/2020", "07/02/2020"], "date>=2020-06", [[0], [1]]),
        (["20200315", "20210119"], "date>=2021", [[1], [0, 1]]),
        (["43905", "44215"], "date>=2021", [[0, 1], [1]]),
        (["43905", "44215"], "date<2021", [[0]]),
        ([1584230400, 1611014400], "date>=2021", [[0, 1], [1]]),
        (["1899-05-01", "3000", "1890-01-01"], "date>1950", [[1]]),
        (["2019.07", "2020.07"], "date<=2020", [[0, 1], [0]]),
        (["1205-1215", "1300"], "date>=1210", [[0, 1], [0, 1], [1]]),
        (["2020-01-15", "2020-03-15"], "date>=01/02/2020", [[0, 1], [1]]),
        (["06/30/50", "06/30/99"], "date>=2000", [[0]]),
    ],
)
def test_condition_raises_question_if_formats_disagree(dates, where, expected):
    assert follow_readings(select_numbers, make_records(date=dates), where=where) == expected


@pytest.mark.parametrize("position", [0, 500, 1000])
def test_one_value_anywhere_in_column_decides_format(position):
    dates = ["01/07/2020"] * 1000
    dates.insert(position, "13/07/2020")
    assert len(select_numbers(make_records(date=dates), where="date>=2020-07")) == 1001


@pytest.mark.parametrize(
    ("dates", "expected"),
    [
        (["06/30/1850", "01/07/1850"], [1850.49, 1850.02]),
        (["1893.06.01", "4 March 1700"], [1893.42, 1700.17]),
    ],
)
def test_times_need_no_option_if_one_format_fits(dates, expected):
    assert list_times(dates, 0.25) == expected


def test_times_need_no_option_if_formats_give_same_periods():
    assert [int(time) for time in list_times(["02/07/1850", "03/04/1875"], 10)] == [1850, 1875]


@pytest.mark.parametrize(
    ("dates", "period", "expected"),
    [
        (["2020.07", 2020.1], 0.25, [[2020.5, 2020.75], [2020.07, 2020.1]]),
        (["1205-1215", "1300"], 5, [[1215, 1300], [1210, 1300], [1205, 1300]]),
        (["1850-52", "1901-03"], 1, [[1852, 1903], [1851, 1902], [1850, 1901]]),
        (["20200101", "20220101"], 1, [[2020, 2022]]),
    ],
)
def test_times_raise_question_if_formats_give_different_periods(dates, period, expected):
    assert follow_readings(list_times, dates, period) == expected


def test_timestamps_are_numbers_if_period_is_not_in_years():
    assert list_times([1584230400, 1611014400], 86_400) == [1584230400, 1611014400]


@pytest.mark.parametrize(
    ("dates", "date_format"),
    [
        (["x 2020/032", "x 2021/032"], "x %Y/%j"),
        (["01-Feb-20", "01-Feb-21"], "%d-%b-%y"),
        (["2020-01-02", "2021"], "%Y-%d-%m"),
    ],
)
def test_date_format_reads_any_pattern(dates, date_format):
    assert list_times(dates, date_format=date_format)[0] == 2020.08


def test_date_format_that_fits_no_value_raises():
    with raises_code("date_format_mismatch"):
        list_times(["2020-01-05", "2021-01-05"], date_format="%d %B %Y")


@pytest.mark.parametrize("date_format", ["serial", "date=serial"])
def test_date_format_leaves_other_numbers_unchanged(date_format):
    records = make_records(date=[43905, 44215, 44216], age=[40, 20, 40], words=[900, 9000, 15_000])
    assert select_numbers(records, where=["date>=2021", "age>30", "words>500"], date_format=date_format) == [2]


def test_date_format_applies_to_data_that_are_already_read():
    sample = vc.read(make_records(date=["02/07/2020", "07/02/2020"]), date_format="%d/%m/%Y")
    assert select_numbers(sample, where="date>=2020-06") == [0]
    assert select_numbers(sample, where="date>=2020-06", date_format="%m/%d/%Y") == [1]


def test_few_unreadable_dates_are_reported():
    sample = vc.read(make_records(date=[*range(1850, 1860), "c. 1850"]), where="date>=1850")
    assert sample.n_documents == 10
    assert sample.origin.note_records[-1].params["omitted_count"] == 1


def test_many_unreadable_dates_raise_question():
    dates = ["1850", "1860", "c. 1850"]
    assert follow_readings(select_numbers, make_records(date=dates), where="date>1855") == [[1]]
    assert get_readings(list_times, dates, 10) == ({"time": "date:readable"},)


def test_one_reading_settles_questions_on_two_conditions():
    records = make_records(born=["02/07/1950", "07/02/1950"] * 2, date=[43905, 43905, 44215, 44215])
    results = follow_readings(select_numbers, records, where=["born>=1950-06", "date>=2021"])
    assert results == [[0, 2], [2], [1, 3], [3]]
