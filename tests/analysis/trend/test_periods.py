"""The times of documents and the sliding periods."""

import math
import re

import numpy as np
import pytest
from pytest import approx
from support.errors import raises_code

import vocabcast as vc
from vocabcast.analysis.trend.periods import list_periods, parse_times

DATED_RECORDS = [{"date": value} for value in ("1850", 1850.0, "1850-06-30", "30.06.1850", "1850s", "c. 1850", None)]


@pytest.mark.parametrize(
    ("times", "period", "step", "expected"),
    [
        ([1543.0, 1600], 50, 10, [(1540, 1590), (1550, 1600), (1560, 1610)]),
        ([-25.0, -5], 20, 20, [(-40, -20), (-20, 0)]),
    ],
    ids=["overlapping", "negative"],
)
def test_periods_are_half_open_and_start_at_multiples_of_step(times, period, step, expected):
    assert list_periods(np.array(times), period, step, 0) == expected


def test_years_dates_and_decades_are_parsed_as_fractional_years():
    times, _ = parse_times(DATED_RECORDS, "date:readable")
    assert times[:5] == approx([1850, 1850, 1850.495, 1850.495, 1850], abs=1e-3)


def test_unparsable_times_are_listed():
    _, unparsed_values = parse_times(DATED_RECORDS, "date:readable")
    assert unparsed_values == ["'c. 1850'", "''"]


@pytest.mark.parametrize("value", ["1e999", "-1e999", "1e300", math.inf])
def test_infinite_or_absurd_time_is_invalid(value):
    times, invalid_values = parse_times([{"year": 1850}, {"year": value}], "year:readable")
    assert np.isnan(times[1])
    assert len(invalid_values) == 1


@pytest.mark.parametrize(
    ("option", "value"),
    [
        *((option, value) for option in ("period", "step", "offset") for value in (math.inf, math.nan, -1e300, "10")),
        *((option, value) for option in ("period", "step") for value in (0, 1e-320, 1e300)),
        ("step", 11),
        ("offset", 1e17),
    ],
)
def test_trend_raises_on_period_option_out_of_range(option, value):
    records = [{"year": year, "text": "a b c"} for year in (1900, 1950)]
    with raises_code("period_option_out_of_range") as raised:
        vc.trend(records, time="year", **{"period": 10, option: value})
    assert raised.value.options == (option,)


def test_too_many_periods_raise():
    with raises_code("too_many_periods"):
        list_periods(np.array([1800.0, 2000.0]), 0.1, 0.1, 0)


def test_out_of_range_message_gives_limits_as_plain_numbers():
    with raises_code("period_option_out_of_range") as raised:
        list_periods(np.array([1789.3, 2005.5]), 0, 0, 0)
    assert re.findall(r"\d[\d.e+-]*\d|\d", str(raised.value)) == ["0", "1789", "2006", "0"]
