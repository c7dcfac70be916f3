"""Parsing of sample sizes (250000, 250k, 1e6, or 4x for four times the sample), amounts with a unit, and shares."""

import math
import re
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from vocabcast._utils.arrays import MAX_COUNT
from vocabcast.exceptions import InputError

type Size = float | str
type Sizes = Sequence[Size] | NDArray[Any]

MULTIPLIERS = {"": 1, "k": 10**3, "m": 10**6, "g": 10**9, "b": 10**9, "million": 10**6, "billion": 10**9}
_NUMBER = r"(?P<number>(?:\d+\.?\d*|\.\d+)(?:e\+?\d+)?)"
SIZE = re.compile(rf"{_NUMBER} ?(?P<suffix>[x×kmgb]?)", re.IGNORECASE)
AMOUNT = re.compile(rf"{_NUMBER}(?P<suffix>[kmgb]| [mb]illion|) +(?P<unit>[^\W\d_][\w -]*)", re.IGNORECASE)
GROUPED_DIGITS = r"\d{1,3}([,_ ]\d{3})+"
SIZE_EXAMPLES = "4x, 250000, 250k or 1e6"


def is_size_list(text: str) -> bool:
    """Return whether `text` is one size without a unit, or several separated by commas."""
    return all(SIZE.fullmatch(item) for item in _split_at_commas(text))


def parse_amount(text: object) -> tuple[float, str] | None:
    """Return the number and the unit in `text`, such as "2.5M words", or None if it is not a string with a unit."""
    if not isinstance(text, str) or SIZE.fullmatch(text.strip()):
        return None
    match = AMOUNT.fullmatch(_remove_digit_grouping(text.strip()))
    return match and (float(match["number"]) * MULTIPLIERS[match["suffix"].strip().lower()], match["unit"])


def parse_sizes(sizes: Size | Iterable[Size], n_tokens: int) -> list[int]:
    """Convert one size or several to numbers of tokens. A multiple such as "4x" is relative to `n_tokens`."""
    return [_convert_to_token_count(size, n_tokens) for size in split_sizes(sizes)]


def parse_size(size: Size, n_tokens: int) -> int:
    """Convert exactly one size to a number of tokens. A multiple such as "4x" is relative to `n_tokens`."""
    token_count, *others = parse_sizes(size, n_tokens)
    if others:
        raise InputError("several_sizes", t"Expected one size, not {size!r}.")
    return token_count


def split_sizes(sizes: Size | Iterable[Size]) -> list[Size]:
    """Return `sizes` as a flat, non-empty list of unparsed sizes. A string may list several, separated by commas."""
    values = list(sizes) if isinstance(sizes, Iterable) and not isinstance(sizes, str) else [sizes]
    items = [item for value in values for item in (_split_at_commas(value) if isinstance(value, str) else [value])]
    if not items:
        raise InputError("no_sizes", t"Give at least one size, such as {SIZE_EXAMPLES}.")
    return items


def _remove_digit_grouping(text: str) -> str:
    """Return `text` without thousands separators in the numbers that precede a unit: "8,000 documents"."""
    # Before a unit, 8,000 is one number. But in 8.000 and 1,5 the separator may or may not be a decimal mark.
    if re.search(r"(?<![\d.,])(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+,\d{1,2})[kmgb]? [^\W\d_]{2}", text, re.IGNORECASE):
        raise InputError("ambiguous_size", t"The size {text!r} is ambiguous. Write it like 1.5 hours or 8000 words.")
    return re.sub(rf"(?<![\d.]){GROUPED_DIGITS}(?= [^\W\d_]{{2}})", lambda match: re.sub(r"\D", "", match[0]), text)


def _split_at_commas(text: str) -> list[str]:
    """Split `text` at the commas that separate sizes, as opposed to those that separate thousands."""
    text = _remove_digit_grouping(text.strip())
    if re.fullmatch(GROUPED_DIGITS, text):
        return [re.sub(r"\D", "", text)]
    if re.fullmatch(r"\d{1,2},\d{1,2} ?[x×kmgb]|[1-9]\d{0,2}(\.\d{3})+", text, re.IGNORECASE):
        raise InputError("ambiguous_size", t"The size {text!r} is ambiguous. Write it like 1.5x, 250000 or 2x,4x.")
    return [item.strip() for item in text.split(",")]


def _convert_to_token_count(size: object, n_tokens: int) -> int:
    """Return the number of tokens in the single size `size`. Raise `InputError` unless it is from 1 to `MAX_COUNT`."""
    token_count = math.nan
    if isinstance(size, str) and (match := SIZE.fullmatch(size)):
        token_count = float(match["number"]) * MULTIPLIERS.get(match["suffix"].lower(), n_tokens)
        if not match["suffix"] and token_count % 1:
            raise InputError("fractional_size", t"{size} is not a whole number of tokens. Did you mean {size}x?")
    elif isinstance(size, int | float | np.number) and not isinstance(size, bool) and size <= MAX_COUNT:
        token_count = float(size)
    if not 0.5 < token_count <= MAX_COUNT:
        message = t"{size!r} is not a size from 1 to {MAX_COUNT:.0e} tokens. Write it like {SIZE_EXAMPLES}."
        raise InputError("invalid_size", message)
    return round(token_count)


def parse_share(share: float | str) -> float:
    """Convert `share`, a number or a percentage such as "98%", to a fraction. Its range is not checked."""
    try:
        return float(share[:-1]) / 100 if isinstance(share, str) and share.endswith("%") else float(share)
    except (TypeError, ValueError) as error:
        raise InputError("invalid_share", t"Write a share like 0.98 or 98%, not {share!r}.") from error
