"""Parse JSON values, and the lines of JSON Lines as records."""

import json
import re
from itertools import accumulate
from typing import Any

import orjson

from vocabcast.core.invalid_records import MalformedRecordError
from vocabcast.exceptions import InputError
from vocabcast.io.sources import Source
from vocabcast.notes import Option

DIGITS_TO_ZERO = bytes.maketrans(b"-123456789", b"0" * 10)
OBJECT_BOUNDARY = re.compile(rb"(?<=\n\})(?=\s*\{)")
"""The end of an indented top-level object that another follows. It cannot occur within one valid JSON value."""
LONG_INTEGER = b"0" * 20
"""After `DIGITS_TO_ZERO`, the shortest integer that may exceed 64 bits. orjson rounds those to floats."""


def may_have_long_integer(text: bytes) -> bool:
    """Return whether the JSON `text` may have an integer that exceeds 64 bits."""
    return LONG_INTEGER in text.translate(DIGITS_TO_ZERO)


def parse_json(source: Source, text: bytes, line_number: int) -> Any:
    """Return the JSON value in `text`, which starts at `line_number` of `source`."""
    with source.translate_errors():
        try:
            return parse_value(text, is_exact=True)
        except (json.JSONDecodeError, RecursionError) as error:
            location = source.format_location(line_number + getattr(error, "lineno", 1) - 1)
            reason = getattr(error, "msg", "too deep")
            raise InputError("invalid_json", t"{location} is not valid JSON: {reason}.") from error


def parse_json_sequence(source: Source, text: bytes) -> Any:
    """Return the JSON value in `text`, or a list of its objects if several are concatenated, as jq writes them."""
    try:
        return parse_json(source, text, 1)
    except InputError as error:
        if getattr(error.__cause__, "msg", None) != "Extra data" or len(parts := OBJECT_BOUNDARY.split(text)) < 2:
            raise
    line_numbers = accumulate((part.count(b"\n") for part in parts), initial=1)
    return [parse_json(source, part, number) for part, number in zip(parts, line_numbers, strict=False)]


def parse_value(text: bytes, *, is_exact: bool = False) -> Any:
    """Return the JSON value in `text`. If `is_exact`, an integer that exceeds 64 bits is a string of its digits.

    NaN and lone surrogates are allowed: Python's `json` writes them, although JSON forbids them.
    """
    if not (is_exact and may_have_long_integer(text)):
        try:
            return orjson.loads(text)
        except orjson.JSONDecodeError:
            pass
    string = text.rstrip().decode().removeprefix("\ufeff")
    value = json.loads(string, parse_constant=lambda _: None, parse_int=_parse_integer)
    return json.loads(json.dumps(value, ensure_ascii=False).encode(errors="replace")) if "\\u" in string else value


def _parse_integer(digits: str) -> int | str:
    """Return `digits` as an integer if that fits in 64 bits, and otherwise as they are."""
    return number if len(digits) <= len(LONG_INTEGER) and -(1 << 63) <= (number := int(digits)) < 1 << 64 else digits


def parse_record(line: bytes, *, is_exact: bool = False) -> dict[str, Any]:
    """Return the record in `line`, parsed as by `parse_value`; or raise `MalformedRecordError`."""
    try:
        item = parse_value(line, is_exact=is_exact)
    except UnicodeDecodeError as error:
        problem = t"the record is not UTF-8. If the file has another encoding, name it with {Option('encoding')}"
        raise MalformedRecordError("invalid_encoding", problem) from error
    except (ValueError, RecursionError) as error:
        problem = t"the record is not valid JSON ({getattr(error, 'msg', 'too deep')})"
        if line.strip() in (b"[", b"{"):
            problem += t". If the file is one JSON value, add {Option('format', 'json')}"
        raise MalformedRecordError("invalid_json", problem) from error
    return item if type(item) is dict else to_record(item)


def to_record(item: object) -> dict[str, Any]:
    """Return the JSON value `item` as a record, or raise `MalformedRecordError`. A string becomes the field `text`."""
    if isinstance(item, dict):
        return item
    if isinstance(item, str):
        return {"text": item}
    raise MalformedRecordError("invalid_record", "expected a record with named fields")
