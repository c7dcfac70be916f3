"""The readings of one number or date."""

import pytest
from support.errors import raises_code

from vocabcast.core.dates import decode_number, interpret_date, validate_date_format


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        *((text, (1893, 6, 1)) for text in ("1893-06-01", "1893.06.01", "1893/6/1", "1893. 06. 01.", "1893年6月1日")),
        *((text, (1700, 3, 4)) for text in ("4 March 1700", "March 4th, 1700", "4. März 1700", "4 de marzo de 1700")),
        *((text, (1700, 3)) for text in ("Mar. 1700", "03/1700", "1700-03", "1700-03-00")),
        *((text, (1850, 6, 30)) for text in ("06/30/1850", "30.06.1850", "30-06-1850")),
        ("1850s", (1850,)),
        ("2020-03-04T10:20:30.5+01:00", (2020, 3, 4, 10, 20, 30)),
        ("Wed, 04 Mar 2020 10:20:30 +0000", (2020, 3, 4, 10, 20, 30)),
        ("Wed Mar 04 10:20:30 +0000 2020", (2020, 3, 4, 10, 20, 30)),
        ("3/14/2020 12:05 AM", (2020, 3, 14, 0, 5)),
        ("104857600123456789002", (104857600123456789002,)),
    ],
)
def test_value_has_one_reading(text, expected):
    assert list(interpret_date(text).parts.values()) == [expected]


@pytest.mark.parametrize(
    "text",
    ["c. 1850", "1850-02-30", "31/31/1850", "before March 1700", "March 1700?", "1210-1205", "2;06", "", "1850 1860"],
)
def test_value_has_no_reading(text):
    assert not interpret_date(text).parts


@pytest.mark.parametrize(
    ("text", "date_format"),
    [
        ("20200315", "%Y%m%d"),
        ("15032020", "%d%m%Y"),
        ("43905", "serial"),
        ("1584230400", "unix"),
        ("1584230400000", "unix"),
    ],
)
def test_number_can_encode_date(text, date_format):
    assert decode_number(text)[date_format][:3] == (2020, 3, 15)


@pytest.mark.parametrize("date_format", ["dd/mm/yyyy", "%d/%m", "%Y%Y", "%Y-%Q", ""])
def test_invalid_date_format_raises(date_format):
    with raises_code("invalid_date_format"):
        validate_date_format(date_format)
