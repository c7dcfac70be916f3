"""The possible readings of one number or date in metadata. `date_columns` chooses among them for a whole column."""

import re
import unicodedata
from collections.abc import Mapping
from datetime import UTC, datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import Literal, NamedTuple

from vocabcast.exceptions import InputError
from vocabcast.notes import Option

type Parts = tuple[int | Decimal, ...]
"""An exact number alone, or as much of (year, month, day, hour, minute, second) as a date gives."""

NUMBER_FORMAT, SERIAL_FORMAT, UNIX_FORMAT = "number", "serial", "unix"
RANGE_FORMATS = ("range-start", "range-middle", "range-end")
NAMED_FORMATS = (NUMBER_FORMAT, SERIAL_FORMAT, UNIX_FORMAT, *RANGE_FORMATS)
MIN_YEAR, MAX_YEAR = 1000, 2200
"""A number is examined as a date only if its year is in this range."""
SERIAL_EPOCH, UNIX_EPOCH = datetime(1899, 12, 30, tzinfo=UTC), datetime(1970, 1, 1, tzinfo=UTC)
MAX_SERIAL = 73_050
"""The last day of 2099."""
MONTH_NAMES = (
    "january janvier januar jänner enero gennaio janeiro januari",
    "february février februar febrero febbraio fevereiro februari",
    "march mars märz marzo março maart",
    "april avril abril aprile",
    "may mai mayo maggio maio mei",
    "june juin juni junio giugno junho",
    "july juillet juli julio luglio julho",
    "august août agosto augustus",
    "september septembre septiembre settembre setembro",
    "october octobre oktober octubre ottobre outubro",
    "november novembre noviembre novembro",
    "december décembre dezember diciembre dicembre dezembro",
)
"""In English, French, German, Spanish, Italian, Portuguese and Dutch."""

_NUMBER = re.compile(r"[-+]?\d+(?:\.\d+|,\d\d?)?(?:[eE][-+]?\d{1,3})?")
_TIME = re.compile(r"(?i)(?:T|,? +)(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)? ?([ap]m)? ?(?:Z|UTC|GMT)?(?:[-+][\d:]{2,5})?")
_YEAR_FIRST = re.compile(
    r"(\d{4})(?:[-/.年년] ?(\d\d?)(?:[-/.月월] ?(\d\d?))?)?(?:[年月日년월일.s]|T\d{2,6}Z?| [A-Z]{2,3}T)?"
)
_YEAR_LAST = re.compile(r"(?:(\d\d?)[-/.] ?)?(\d\d?)[-/.] ?(\d{4})")
_SHORT_YEAR = re.compile(r"(\d\d?)[-/.](\d\d?)[-/.](\d\d)")
_YEAR_RANGE = re.compile(r"(\d{3,4}) ?[-/\u2013\u2014] ?(\d{3,4})")
_FILLER = re.compile(
    r"(?<=\d)(?:st|nd|rd|th|er)\b|\b(?:of|de|the|(?:mon|tues?|wed(?:nes)?|thu(?:rs)?|fri|sat(?:ur)?|sun)(?:day)?)\b"
)
_DIGIT_FORMATS = {6: ("%Y%m", "%y%m%d"), 8: ("%Y%m%d", "%d%m%Y", "%m%d%Y"), 12: ("%Y%m%d%H%M",), 14: ("%Y%m%d%H%M%S",)}


class Interpretations(NamedTuple):
    """The readings of one value."""

    family: Literal["fixed", "number", "order", "range"]
    """What is in doubt: nothing; whether a number encodes a date; the order of the fields; or which year of a range."""
    parts: Mapping[str, Parts]
    """The value under each format that fits it. The one format of the family `fixed` is ""."""


def interpret_date(text: str) -> Interpretations:
    """Return each reading of `text` as a number or a date. Those of numbers as dates come from `decode_number`."""
    text = unicodedata.normalize("NFKC", text)
    if _NUMBER.fullmatch(text):
        return Interpretations("number", {NUMBER_FORMAT: (Decimal(text.replace(",", ".")),)})
    if (match := _YEAR_RANGE.fullmatch(text)) and (start := int(match[1])) <= (end := int(match[2])):
        years: list[Parts] = [(start,), (Decimal(start + end) / 2,), (end,)]
        return Interpretations("range", dict(zip(RANGE_FORMATS, years, strict=True)))
    text, time = _split_time(text)
    if match := _SHORT_YEAR.fullmatch(text):
        first, second, third = map(int, match.groups())
        orders = {"%d/%m/%y": (third, second, first), "%m/%d/%y": (third, first, second)}
        orders |= {"%y/%m/%d": (first, second, third)} if len(match[1]) == 2 else {}
        dates = {name: (year + (1900 if year > 68 else 2000), *rest, *time) for name, (year, *rest) in orders.items()}
        return Interpretations("order", _select_valid_dates(dates))
    if (match := _YEAR_LAST.fullmatch(text)) and match[1]:
        first, second, year = map(int, match.groups())
        dates = {"%d/%m/%Y": (year, second, first, *time), "%m/%d/%Y": (year, first, second, *time)}
        return Interpretations("order", _select_valid_dates(dates))
    if match:
        fields: tuple[int, ...] = (int(match[3]), int(match[2]))
    elif match := _YEAR_FIRST.fullmatch(text):
        fields = _strip_unknown_fields(*(int(field) for field in match.groups() if field))
    else:
        fields = _parse_month_name(text)
    return Interpretations("fixed", _select_valid_dates({"": (*fields, *time) if len(fields) == 3 else fields}))


def decode_number(text: str) -> dict[str, Parts]:
    """Return the dates that the number `text` may encode, by format: 20200315, 2020.07, a serial day or a timestamp."""
    dates = {name: parse_with_format(text, name) for name in _DIGIT_FORMATS.get(len(text), ()) if text.isdecimal()}
    if re.fullmatch(r"\d{4}\.\d\d?", text):
        dates["%Y.%m"] = parse_with_format(text, "%Y.%m")
    elif re.fullmatch(r"\d\d?\.\d{4}", text):
        dates["%m.%Y"] = parse_with_format(text, "%m.%Y")
    number = Decimal(text.replace(",", "."))
    if MAX_YEAR < number <= MAX_SERIAL:
        dates[SERIAL_FORMAT] = parse_with_format(text, SERIAL_FORMAT)
    elif number >= 10**8:
        dates[UNIX_FORMAT] = parse_with_format(text, UNIX_FORMAT)
    return {name: parts for name, parts in dates.items() if parts and MIN_YEAR <= parts[0] <= MAX_YEAR}


def parse_with_format(text: str, date_format: str) -> Parts:
    """Return `text` as read with `date_format`, which is `serial`, `unix` or a strptime pattern; or else `()`."""
    try:
        if date_format == SERIAL_FORMAT:
            moment = SERIAL_EPOCH + timedelta(seconds=round(float(text.replace(",", ".")) * 86_400))
        elif date_format == UNIX_FORMAT:
            seconds = float(text)
            while 1e11 <= abs(seconds) < 1e20:  # milliseconds, microseconds or nanoseconds
                seconds /= 1000
            moment = UNIX_EPOCH + timedelta(seconds=seconds)
        elif date_format == "%Y%m%d" and len(text) == 8:  # faster than strptime, and it allows 18500000
            fields = _strip_unknown_fields(int(text[:4]), int(text[4:6]), int(text[6:]))
            return _select_valid_dates({"": fields}).get("", ())
        else:
            moment = datetime.strptime(text, date_format)
            if text.isdecimal() and len(moment.strftime(date_format)) != len(text):  # strptime allows short fields
                return ()
    except ValueError, OverflowError:
        return ()
    return moment.timetuple()[: _get_precision(date_format)]


def split_date_format(text: str) -> tuple[str | None, str]:
    """Return the column, if any, and the validated format in `text`, which is [COLUMN=]FORMAT."""
    name, _, date_format = text.partition("=") if "=" in text.partition("%")[0] else (None, "", text)
    validate_date_format(date_format)
    return name, date_format


def validate_date_format(date_format: str) -> None:
    """Raise `InputError` unless `date_format` is one of `NAMED_FORMATS`, or a strptime pattern that gives a year."""
    try:
        if date_format in NAMED_FORMATS or (
            re.search("%[YyGF]", date_format) and datetime.strptime(UNIX_EPOCH.strftime(date_format), date_format)
        ):
            return
    except ValueError, re.PatternError:
        pass
    choices = f"a pattern with a year, such as %d/%m/%Y, or one of {', '.join(NAMED_FORMATS)}"
    raise InputError("invalid_date_format", t"{Option('date_format')} must be {choices}; not {date_format!r}.")


def to_fractional_year(parts: Parts) -> float:
    """Return the number in `parts`, or its date as a fractional year of twelve equal months."""
    year, month, day = map(float, (*parts, 1, 1)[:3])
    return year + (month - 1 + (day - 1) / 31) / 12 if len(parts) > 1 else year


def format_parts(parts: Parts) -> str:
    """Return `parts` as a number, or as an ISO date without its time."""
    return "-".join([str(parts[0]), *(f"{field:02}" for field in parts[1:3])])


@cache
def _get_precision(date_format: str) -> int:
    """Return how many of the six fields of `Parts` `date_format` gives."""
    if date_format in NAMED_FORMATS or re.search("%[HIT]", date_format):
        return 6
    return 3 if re.search("%[dejuwF]", date_format) else 2 if re.search("%[mbB]", date_format) else 1


def _split_time(text: str) -> tuple[str, tuple[int, ...]]:
    """Return `text` without its time of day, and the hour, minute and any second. A time zone is ignored."""
    if not (match := _TIME.search(text)):
        return text, ()
    hour, *rest = (int(field) for field in match.groups()[:3] if field)
    if match[4]:
        hour = hour % 12 + (12 if match[4].lower() == "pm" else 0)
    return f"{text[: match.start()]} {text[match.end() :]}".strip(), (hour, *rest)


def _strip_unknown_fields(*fields: int) -> tuple[int, ...]:
    """Return `fields` without a trailing month or day of zero, which catalogues write if it is unknown."""
    return _strip_unknown_fields(*fields[:-1]) if len(fields) > 1 and not fields[-1] else fields


def _parse_month_name(text: str) -> tuple[int, ...]:
    """Return the year, month and any day of a date such as "4 March 1700" or "Mar. 1700"; or else `()`."""
    words = re.findall(r"\d+|[^\W\d]+|[^\w\s,./-]", _FILLER.sub(" ", text.lower()))
    years = [int(word) for word in words if word.isdecimal() and len(word) in (3, 4)]
    days = [int(word) for word in words if word.isdecimal() and len(word) < 3]
    months = [month for word in words if (month := _get_month_numbers().get(word))]
    is_date = len(years) == len(months) == 1 and len(days) < 2 and len(words) == 2 + len(days)
    return (*years, *months, *days) if is_date else ()


@cache
def _get_month_numbers() -> dict[str, int]:
    """Return the month of each name, and of each abbreviation of at least three letters that only one month has."""
    months: dict[str, set[int]] = {}
    for number, names in enumerate(MONTH_NAMES, 1):
        for name in names.split():
            for length in range(3, len(name) + 1):
                months.setdefault(name[:length], set()).add(number)
    return {prefix: min(numbers) for prefix, numbers in months.items() if len(numbers) == 1}


def _select_valid_dates(dates: Mapping[str, tuple[int, ...]]) -> dict[str, Parts]:
    """Return those of `dates` that exist in the calendar."""
    valid: dict[str, Parts] = {}
    for name, fields in dates.items():
        try:
            if fields and datetime(*(*fields, 1, 1)[:3]):  # type: ignore[arg-type]
                valid[name] = fields
        except ValueError:  # there is no such month or day
            continue
    return valid
