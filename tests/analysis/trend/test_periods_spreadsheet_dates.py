"""Dates that a spreadsheet has reduced to a time of day."""

from support.errors import raises_code

import vocabcast as vc


def test_trend_raises_on_time_without_date():
    records = [{"date": date, "text": "a b c"} for date in ("00:00:00", "1950-01-01", "1990-01-01")]
    with raises_code("time_without_date"):
        vc.trend(records, time="date", period=50)
