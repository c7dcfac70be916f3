"""The formatting of numbers, and of rows as text or markup tables."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple
from unicodedata import category, east_asian_width

from vocabcast._utils.formatting import escape_control_characters
from vocabcast.core.estimate import Estimate

type Row = dict[str, Any]


def format_number(value: Any) -> str:
    """Return `value` as a cell: four significant digits, or from 1,000 an integer. None and NaN are empty."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, bool):
        return "yes" if value else "no"
    if not isinstance(value, int | float):
        return escape_control_characters(str(value)).replace("\n", "\\n")
    return f"{value:,.0f}" if 1000 <= abs(value) < 1e16 else f"{value:.4g}"


def format_rounded(amount: float) -> str:
    """Return `amount` to three significant digits, or from 100 as an integer."""
    return f"{amount:,.0f}" if abs(amount) >= 100 else f"{amount:.3g}"


def format_signed(value: float) -> str:
    """Return `value` with its sign, and with fewer decimals the larger it is."""
    return f"{value:+,.0f}" if abs(value) >= 100 else f"{value:+.1f}" if abs(value) >= 1 else f"{value:+.2g}"


def round_estimate(value: Estimate[float]) -> Estimate[float]:
    """Return the finite estimate and limits in `value`, rounded to about a hundredth of the interval's width."""
    width = min(value.upper - value.lower, 10 * value.lower)
    digits = min(0, 2 - math.floor(math.log10(max(width, 1))))
    return Estimate(*(round(number, digits) for number in value))


def format_estimate(value: Estimate[float]) -> list[str]:
    """Return the three numbers of `round_estimate(value)` as text, or three empty strings if any is not finite."""
    return [f"{number:,.0f}" for number in round_estimate(value)] if all(map(math.isfinite, value)) else ["", "", ""]


class Column(NamedTuple):
    """A formatted column of a table. Text is aligned to the left, and numbers to the right."""

    heading: str
    cells: list[str]
    is_text: bool


def format_columns(rows: Sequence[Row]) -> list[Column]:
    """Return one formatted column for each key of `rows`, in order of first occurrence."""
    columns = []
    for name in dict.fromkeys(name for row in rows for name in row):
        values = [row.get(name) for row in rows]
        is_text = all(_is_text(value) for value in values if value not in (None, ""))
        columns.append(Column(format_number(name), list(map(format_number, values)), is_text))
    return columns


def format_table(rows: Sequence[Row]) -> str:
    """Return `rows` as an aligned table for a terminal."""
    padded_columns = []
    for heading, cells, is_text in format_columns(rows):
        texts = [heading.strip(), *cells]
        column_width = max(_measure_display_width(texts[0]) + 2, *map(_measure_display_width, texts))
        pad_text = str.ljust if is_text else str.rjust
        padded = [pad_text(text, column_width + len(text) - _measure_display_width(text)) for text in texts]
        padded_columns.append([padded[0], "-" * column_width, *padded[1:]])
    return "\n".join("  ".join(line).rstrip() for line in zip(*padded_columns, strict=True))


def format_html_table(rows: Sequence[Row]) -> str:
    """Return `rows` as an HTML table."""
    from tabulate import tabulate

    if not (columns := format_columns(rows)):
        return ""
    headings, cells, text_flags = zip(*columns, strict=True)
    alignments = ["left" if is_text else "right" for is_text in text_flags]
    return tabulate(zip(*cells, strict=True), headings, "html", disable_numparse=True, colalign=alignments)


def _measure_display_width(text: str) -> int:
    """Return the terminal columns that `text` occupies: two for a Chinese character, none for a combining accent."""
    if text.isascii():
        return len(text)
    return sum((category(character) not in ("Mn", "Cf")) + (east_asian_width(character) in "WF") for character in text)


def _is_text(value: Any) -> bool:
    """Return whether `value` is a string with letters, other than a range ("1 to 2") or a multiple ("4x")."""
    return isinstance(value, str) and any(character.isalpha() for character in value.replace(" to ", "").rstrip("x"))
