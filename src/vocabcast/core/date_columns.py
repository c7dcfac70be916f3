"""Choose the format of a column of numbers or dates from all its values, for both `where` and `time`."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from vocabcast._utils.formatting import format_count, format_list
from vocabcast.core.column_values import MetadataColumn
from vocabcast.core.dates import (
    MAX_YEAR,
    MIN_YEAR,
    NAMED_FORMATS,
    NUMBER_FORMAT,
    RANGE_FORMATS,
    SERIAL_FORMAT,
    UNIX_FORMAT,
    Interpretations,
    Parts,
    decode_number,
    format_parts,
    interpret_date,
    parse_with_format,
    split_date_format,
)
from vocabcast.core.questions import make_question, to_keyword_value
from vocabcast.core.read_notes import MAX_OMITTED_SHARE
from vocabcast.exceptions import InputError
from vocabcast.notes import Option

type Choices = dict[str, dict[str, Parts]]
"""For each format that may apply to some values of a column, what it makes of those values."""

ELAPSED_TIME_FORMATS = (SERIAL_FORMAT, UNIX_FORMAT)
"""These fit most numbers of their magnitude, so a fit is weak evidence."""
MIN_ELAPSED_TIME_YEAR, MIN_SUSPECTED_SERIAL = 1900, 10_000
MIN_SUSPECTED_SERIAL_YEAR, MAX_YEAR_GAP = 1927, 20
_GROUPED_NUMBER = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_SHORT_RANGE = re.compile(r"(\d\d)(\d\d)[-/\u2013](\d\d)")


class DateReading(NamedTuple):
    """One way to read a column."""

    formats: tuple[str, ...]
    """The formats that were inferred for values that have several readings."""
    declared_formats: tuple[str, ...]
    """The formats from `date_format` that apply."""
    parts: dict[str, Parts]
    """Each value that can be read."""

    @property
    def has_dates(self) -> bool:
        """Whether any value has a month, rather than being a number or a year."""
        return any(len(parts) > 1 for parts in self.parts.values())

    def parse_bound(self, text: str) -> list[Parts]:
        """Return the readings of `text`, a value in a condition: in this column's format if that fits, else in any."""
        family, parts = interpret_date(text)
        is_year = family == "number" and len(text) <= len(str(MAX_YEAR))
        for name in () if is_year else (*self.declared_formats, *self.formats):
            if name != NUMBER_FORMAT and (
                date := parts.get(_to_canonical_format(name)) or parse_with_format(text, name)
            ):
                return [date]
        if family == "number" and not is_year and self.has_dates:
            return list({date for name, date in decode_number(text).items() if name.startswith("%Y")})
        return [] if family == "range" else sorted({*parts.values()})


def list_date_readings(column: MetadataColumn, bound: str | None = None) -> list[DateReading]:
    """Return each way to read `column` that its values and `date_format` allow. A condition passes its `bound`."""
    declared, parts = _apply_declared_formats(column, bound)
    shapes = {_get_shape(value) for value in parts}
    remaining = [
        value for value in column.values if value not in parts and not (shapes and _get_shape(value) in shapes)
    ]
    if NUMBER_FORMAT not in declared and _may_group_thousands(remaining):
        remaining = [value for value in remaining if not _GROUPED_NUMBER.fullmatch(value)]
    families: dict[str, dict[str, Interpretations]] = defaultdict(dict)
    for value, text in _expand_abbreviations(remaining).items():
        if (interpretations := interpret_date(text)).parts:
            families[interpretations.family][value] = interpretations
    parts |= {value: item.parts[""] for value, item in families.pop("fixed", {}).items()}
    has_dates = bool(parts) or "order" in families
    all_choices = []
    for family, values in families.items():
        choices: Choices = defaultdict(dict)
        for value, item in values.items():
            for name, date in item.parts.items():
                choices[name][value] = date
        if selected := [name for name in map(_to_canonical_format, declared) if name in choices]:
            parts |= choices[selected[0]]
        elif family == "number":
            all_choices.append(_list_number_choices(choices[NUMBER_FORMAT], bound, has_dates))
        else:  # a format is ruled out if another reads all that it does, and more
            keys = [dates.keys() for dates in choices.values()]
            all_choices.append(
                {name: dates for name, dates in choices.items() if not any(dates.keys() < other for other in keys)}
            )
    readings = []
    for combination in product(*(sorted(choices.items()) for choices in all_choices)):
        inferred = {value: date for _, dates in combination for value, date in dates.items()}
        readings.append(DateReading(tuple(name for name, _ in combination), declared, parts | inferred))
    return readings


def choose_date_reading(
    column: MetadataColumn, readings: Sequence[DateReading], get_answer: Callable[[DateReading], object]
) -> DateReading:
    """Return the first of `readings`. Raise a question if they differ in `get_answer`, or if a century is unknown."""
    first, *others = readings
    lacks_century = any("%y" in name for name in first.formats)
    answer = get_answer(first) if others else None
    if not lacks_century and all(get_answer(other) == answer for other in others):
        return first
    values = sorted(set().union(*(reading.parts for reading in readings)))
    differing = (value for value in values if len({reading.parts.get(value) for reading in readings}) > 1)
    example, offered = next(differing, values[0]), []
    for reading in readings:
        formats = [*column.options.date_format, *(f"{column.name}={name}" for name in reading.formats)]
        meaning = format_parts(reading.parts[example]) if example in reading.parts else "not a date"
        offered.append((f"{example!r} is {meaning}", {"date_format": to_keyword_value(formats)}))
    problem = t"The values of {column.name!r} can be read in more than one way."
    if lacks_century:
        problem += t" Years of two digits are read as 1969 to 2068: write any others in full."
    raise make_question("ambiguous_date_format", problem, offered, column=column.name)


def require_readable_dates(column: MetadataColumn, unreadable: Collection[str], code: str) -> None:
    """Raise the question `code` if over `MAX_OMITTED_SHARE` of the documents have only `unreadable` values."""
    count = sum(bool(cell) and all(value in unreadable for value in cell) for cell in column.cells) if unreadable else 0
    require_readable_share(column, unreadable, code, count, len(column.cells))


def require_readable_share(
    column: MetadataColumn, unreadable: Collection[str], code: str, count: int, document_count: int
) -> None:
    """Raise the question `code` if the `count` with `unreadable` values is too large a share of `document_count`."""
    if count > MAX_OMITTED_SHARE * document_count and "readable" not in column.modifiers:
        invalid = format_list(repr(value) for value in column.values if value in unreadable)
        share = f"{count:,} of {format_count(document_count, 'document')}"
        problem = t"In {share}, {column.name!r} is not a number or a precise enough date: {invalid}. "
        problem += t"Correct them, or give their pattern with {Option('date_format')}."
        descriptions = {"readable": "those documents are to be left out"}
        raise column.make_modifier_question(code, problem, descriptions, invalid=invalid)


def _apply_declared_formats(column: MetadataColumn, bound: str | None) -> tuple[tuple[str, ...], dict[str, Parts]]:
    """Return the formats in `date_format` that apply to `column`, and the values that they read.

    A format without a column's name may be meant for another column, so it need not fit a column of small numbers.
    """
    own, general = list[str](), list[str]()
    for item in column.options.date_format:
        name, date_format = split_date_format(item)
        if name in (None, column.name):
            (own if name else general).append(date_format)
    formats, parts = list[str](), dict[str, Parts]()
    for date_format in own or general:
        if date_format not in (NUMBER_FORMAT, *RANGE_FORMATS):
            texts = _expand_abbreviations(column.values) if date_format == "%Y.%m" else {}
            dates = {
                value: date
                for value in column.values
                if (date := parse_with_format(texts.get(value, value), date_format))
            }
            items = [interpret_date(value) for value in column.values]
            numbers = [item.parts[NUMBER_FORMAT][0] for item in items if item.family == "number"]
            is_numeric = len(numbers) == len(items)
            if date_format in ELAPSED_TIME_FORMATS:
                if not own and is_numeric and (max(numbers, default=0) <= MAX_YEAR or not _is_recent_date(bound)):
                    continue
                if max(numbers, default=0) > MIN_SUSPECTED_SERIAL:  # a year among them remains a year
                    dates = {value: date for value, date in dates.items() if not _is_year(value)}
            if not dates and not any(_to_canonical_format(date_format) in item.parts for item in items):
                if not own and (is_numeric or len(general) > 1):
                    continue
                examples = format_list(map(repr, column.values), 3)
                message = t"{Option('date_format', date_format)} fits no value of {column.name!r}: {examples}. "
                raise InputError("date_format_mismatch", message + t"Correct it, or write it as COLUMN=FORMAT.")
            parts = dates | parts
        formats.append(date_format)
    return tuple(formats), parts


def _list_number_choices(numbers: Mapping[str, Parts], bound: str | None, has_dates: bool) -> Choices:
    """Return the readings of `numbers`: as they are, and in each format that makes dates of nearly all of them.

    `has_dates` says whether the column's other values are dates, which makes any fit plausible.
    """
    choices: Choices = {NUMBER_FORMAT: dict(numbers)}
    bound_family, bound_parts = interpret_date(bound or "")
    is_number_bound = bound_family == "number"
    is_date_bound = bound and is_number_bound and (_is_year(bound) or {"%Y.%m", "%m.%Y"} & decode_number(bound).keys())
    if is_number_bound and not has_dates and not is_date_bound:
        return choices
    years = {value: parts for value, parts in numbers.items() if value.lstrip("-").isdecimal() and parts[0] <= MAX_YEAR}
    texts = _expand_abbreviations(numbers.keys() - years.keys())
    decoded = {value: decode_number(text) for value, text in texts.items()}
    sizes = [parts[0] for parts in numbers.values()]
    for name, count in Counter(name for dates in decoded.values() for name in dates).items():
        is_plausible = has_dates or count >= (1 - MAX_OMITTED_SHARE) * len(decoded)
        if name in ELAPSED_TIME_FORMATS and not has_dates:
            is_in_range = is_number_bound and min(sizes) <= bound_parts[NUMBER_FORMAT][0]
            is_large = max(sizes) >= MIN_SUSPECTED_SERIAL and len(years) < len(numbers) / 2
            is_mixed = _are_near_years([dates[name] for dates in decoded.values() if name in dates], years.values())
            is_plausible = is_plausible and _is_recent_date(bound) and (is_mixed or (is_large and not is_in_range))
        if is_plausible:
            choices[name] = years | {value: dates[name] for value, dates in decoded.items() if name in dates}
    if bound_parts and not is_number_bound and len(choices) > 1 and min(sizes) > MAX_YEAR:
        del choices[NUMBER_FORMAT]  # the user compares these numbers with a date
    return choices


def _are_near_years(dates: Collection[Parts], years: Collection[Parts]) -> bool:
    """Return whether `years` are all recent, and one of `dates` is within `MAX_YEAR_GAP` of their range."""
    if not years or min(years)[0] < MIN_ELAPSED_TIME_YEAR - MAX_YEAR_GAP:
        return False
    first, last = max(min(years)[0] - MAX_YEAR_GAP, MIN_SUSPECTED_SERIAL_YEAR), max(years)[0] + MAX_YEAR_GAP
    return any(first <= date[0] <= last for date in dates)


def _may_group_thousands(values: Collection[str]) -> bool:
    """Return whether the point in `values` such as 1.200 may separate thousands: others, such as 950, lead up to it."""
    integer_length = max((len(value) for value in values if value.isdecimal()), default=0)
    decimals = (value for value in values if value.replace(".", "", 1).isdecimal() and "." in value)
    return integer_length >= 3 and all(map(_GROUPED_NUMBER.fullmatch, decimals))


def _is_year(text: str) -> bool:
    """Return whether `text` is a whole number from `MIN_YEAR` to `MAX_YEAR`."""
    return len(text) == len(str(MAX_YEAR)) and text.isdecimal() and MIN_YEAR <= int(text) <= MAX_YEAR


def _is_recent_date(bound: str | None) -> bool:
    """Return whether `bound` is absent, or is a year or date that `ELAPSED_TIME_FORMATS` can represent."""
    readings = interpret_date(bound).parts.values() if bound else [(MAX_YEAR,)]
    return any(MIN_ELAPSED_TIME_YEAR <= parts[0] <= MAX_YEAR for parts in readings)


def _expand_abbreviations(values: Collection[str]) -> dict[str, str]:
    """Map each of `values` to its full form, where the other values show that it is abbreviated.

    Beside 1850-51, the value 1901-02 is a range of years. Beside 2020.07, the value 2020.1 is 2020.10 as a float.
    """
    texts = {value: value for value in values}
    matches = list(filter(None, map(_SHORT_RANGE.fullmatch, values)))
    if any(int(match[3]) > 12 for match in matches) and all(
        match[2] < match[3] or match[2] == "99" for match in matches
    ):
        for match in matches:
            texts[match[0]] = f"{match[1]}{match[2]}-{int(match[1]) + (match[3] < match[2])}{match[3]}"
    if any(re.fullmatch(r"\d{4}\.0\d", value) for value in values):
        texts |= {value: f"{value}0" for value in values if re.fullmatch(r"\d{4}\.1", value)}
    return texts


def _to_canonical_format(date_format: str) -> str:
    """Return `date_format` as `interpret_date` names it: with slashes, and without a time of day."""
    return date_format if date_format in NAMED_FORMATS else re.sub(r"[-.] ?", "/", date_format).partition(" ")[0]


def _get_shape(value: str) -> str:
    """Return `value` with each digit as 0. A value with the shape of a declared format is read in no other."""
    return re.sub(r"\d", "0", value)
