"""The time of each document, and the sliding periods."""

import math
import re
from collections.abc import Sequence
from functools import partial
from numbers import Real
from typing import NamedTuple

import numpy as np

from vocabcast._utils.arrays import Floats
from vocabcast._utils.formatting import format_list
from vocabcast.core.column_values import MetadataColumn
from vocabcast.core.date_columns import DateReading, choose_date_reading, list_date_readings, require_readable_dates
from vocabcast.core.dates import MAX_YEAR, MIN_YEAR, to_fractional_year
from vocabcast.core.metadata_paths import Metadata
from vocabcast.core.options import ReadOptions
from vocabcast.core.questions import Keywords, combine_questions, make_question, override_options, to_keyword_value
from vocabcast.exceptions import InputError
from vocabcast.notes import Option

type Span = tuple[float, float]
"""The start of a period, and its stop, which it excludes."""

MAX_PERIOD_COUNT = 1000
MAX_TIME = 4e18
"""The largest magnitude of a time or a period. It admits nanosecond timestamps, and a sum of two fits in 64 bits."""
TIME_DECIMALS, MAX_STEP_COUNT = 9, 1e12
"""Period limits are rounded to these decimals. Beyond this many steps from zero, a float cannot place them."""
MISSING_CODE = re.compile(r"0+|-?9+|-1")
"""The numbers that tables use for an unknown year."""


class PeriodGrid(NamedTuple):
    """The options that place the periods."""

    period: float
    step: float
    offset: float

    @property
    def is_valid(self) -> bool:
        """Whether the options are numbers that can place a time. `list_periods` reports any that are not."""
        are_numbers = all(isinstance(value, Real) and abs(value) <= MAX_TIME for value in self)
        return are_numbers and self.step >= 10**-TIME_DECIMALS

    def locate_time(self, time: float) -> tuple[int, int]:
        """Return the indices of the last period that starts, and of the last that stops, at or before `time`."""
        steps = (time - self.offset) / self.step + 1e-9
        return math.floor(steps), math.floor(steps - self.period / self.step)


def parse_times(
    records: Sequence[Metadata], column: str, options: ReadOptions | None = None, grid: PeriodGrid | None = None
) -> tuple[Floats, list[str]]:
    """Return each record's number or date in `column` (NaN if invalid), and the `repr` of each invalid value.

    Raise a question if two formats put a record in different periods of `grid`, which by default are years.
    """
    grid = grid if grid and grid.is_valid else None
    return combine_questions(partial(_parse_time_column, records, column, options or ReadOptions(), grid))


def _parse_time_column(
    records: Sequence[Metadata], name: str, options: ReadOptions, grid: PeriodGrid | None, overrides: Keywords
) -> tuple[Floats, list[str]]:
    """Return the result of `parse_times`. `overrides` can replace `options`, and `name` as the keyword `time`."""
    options = override_options(options, overrides)
    column = MetadataColumn(records, overrides.get("time", name), options, lambda text: {"time": text})
    cells = column.get_single_values()
    if "00:00:00" in column.values:
        raise InputError(
            "time_without_date",
            t"Some cells of {name!r} are only a time of day. That is how a spreadsheet's dates before 1900 are read: "
            t"save the table as CSV, or give the year in a column of its own.",
        )

    def locate_values(reading: DateReading) -> dict[str, tuple[int, int]]:
        """Return the periods of each value under `reading`."""
        return {cell: (grid or PeriodGrid(1, 1, 0)).locate_time(time) for cell, time in _to_times(reading).items()}

    readings = list_date_readings(column)
    if grid and grid.step >= MAX_YEAR:  # the periods are not in years
        readings = [reading for reading in readings if not reading.has_dates] or readings
    times = _to_times(choose_date_reading(column, readings, locate_values))
    _require_declared_codes(column, times)
    invalid_values = [repr(cell) for cell in dict.fromkeys(cells) if cell not in times]
    if times.keys().isdisjoint(cells):
        hint = t"If they are dates, give their pattern with {Option('date_format')}."
        hint = t"In CHAT, use {Option('time', 'age_months')}." if name == "age" else hint
        raise InputError(
            "no_valid_times",
            t"{Option('time')} needs numbers or dates, but {name!r} has {format_list(invalid_values, 3)}. {hint}",
        )
    require_readable_dates(column, column.values.keys() - times.keys(), "unreadable_times")
    time_array = np.array([times.get(cell, math.nan) for cell in cells])
    if overrides and grid:  # a reading is offered only if its periods can be listed
        list_periods(time_array, *grid)
    return time_array, invalid_values


def _require_declared_codes(column: MetadataColumn, times: dict[str, float]) -> None:
    """Raise a question if `times` are years, except for distant values such as 0 and 9999 that may mean missing."""
    codes, declared = sorted(filter(MISSING_CODE.fullmatch, times)), column.options.missing_values
    years = [time for cell, time in times.items() if cell not in codes]
    if "none" in declared or not years or min(years) < MIN_YEAR / 2 or max(years) > MAX_YEAR:
        return
    if codes := [code for code in codes if not MIN_YEAR / 2 <= times[code] <= MAX_YEAR]:
        examples = format_list(map(repr, codes))
        problem = t"Among its years, the column {column.name!r} has {examples}, which may mean a missing value."
        readings = [
            (f"{examples} means missing", {"missing_values": to_keyword_value([*declared, *codes])}),
            (f"{examples} is a real time", {"missing_values": to_keyword_value([*declared, "none"])}),
        ]
        raise make_question("ambiguous_missing_value", problem, readings, column=column.name)


def _to_times(reading: DateReading) -> dict[str, float]:
    """Return the time of each value of `reading`, unless it exceeds `MAX_TIME`."""
    times = {cell: to_fractional_year(parts) for cell, parts in reading.parts.items()}
    return {cell: time for cell, time in times.items() if abs(time) <= MAX_TIME}


def list_periods(times: Floats, period: float, step: float, offset: float) -> list[Span]:
    """Return the periods that cover `times`: from `offset` plus a multiple of `step`, to the first with the last time.

    Raise `InputError` if `period`, `step` or `offset` is out of range, or if there are too many periods.
    """
    _require_period_options(times, period, step, offset)
    first = offset + math.floor((np.nanmin(times) - offset) / step + 1e-9) * step
    count = max(math.floor((np.nanmax(times) - first - period) / step + 1e-9) + 2, 1)
    if count > MAX_PERIOD_COUNT:
        message = t"There would be {count:,} periods from {first:g} on, and the limit is {MAX_PERIOD_COUNT:,}."
        raise InputError("too_many_periods", message + t" Raise {Option('step')}.")
    return [(_round_time(first + index * step), _round_time(first + index * step + period)) for index in range(count)]


def _require_period_options(times: Floats, period: float, step: float, offset: float) -> None:
    """Raise `InputError` unless `period`, `step` and `offset` give period limits that floats can represent."""
    # The exact limits follow from floating-point precision and mean nothing to a user, so the message gives the scale.
    scale = f"on the scale of the times ({math.floor(np.nanmin(times))} to {math.ceil(np.nanmax(times))})"

    def require_range(name: str, value: float, minimum: float, maximum: float, rule: str) -> None:
        """Raise `InputError`, which states `rule`, unless `value` is a number from `minimum` to `maximum`."""
        if not (isinstance(value, Real) and minimum <= value <= maximum):
            raise InputError("period_option_out_of_range", t"{Option(name)} must be {rule}, {scale}; not {value!r}.")

    min_step = max(np.nanmax(np.abs(times)) / MAX_STEP_COUNT, 10**-TIME_DECIMALS)
    require_range("period", period, min_step, MAX_TIME, "a number above 0")
    require_range("step", step, min_step, period, f"a number above 0 and at most the period of {period}")
    max_offset = min(step * MAX_STEP_COUNT, MAX_TIME)
    require_range("offset", offset, -max_offset, max_offset, "a number")


def _round_time(time: float) -> float:
    """Return `time` as an int if it is whole, and otherwise without floating-point noise."""
    return int(time) if float(time).is_integer() else round(time, TIME_DECIMALS)
