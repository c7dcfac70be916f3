"""Extract the text of a record from one or more of its fields, and account for the records that have none."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import orjson

from vocabcast.core.invalid_records import MalformedRecordError
from vocabcast.io.field_paths import iter_unread_items, profile_paths, split_field
from vocabcast.notes import Message, Option
from vocabcast.text.tokenization.word_rule import TextKind

MASK_FIELD = "attention_mask"
FORMATTED_IDS = re.compile(r"[-\d,\s\[\]]*")
MAX_PROFILED_RECORD_COUNT = 100
MAX_UNREAD_FIELD_COUNT = 6


class BinaryValue(bytes):
    """A cell of a binary column that is not UTF-8."""


@dataclass
class TextCoverage:
    """How many of the records of an input have text in `fields`."""

    fields: tuple[str, ...]
    record_count: int = 0
    missing_count: int = 0
    """The records that have none of `fields`. They are left out."""
    null_count: int = 0
    """The records in which `fields` are null. They are empty documents, as empty cells are."""
    unread_item_count: int = 0
    """The list items that have none of `fields`, in records that are read. They are left out."""
    unread_fields: set[str] = field(default_factory=set)
    """The paths at which such items have prose."""
    found_fields: set[str] = field(default_factory=set)
    alternative_fields: set[str] = field(default_factory=set)
    """Other paths that may hold text, such as those at which the first records without text have prose."""
    competing_fields: set[str] = field(default_factory=set)
    """The fields that are named like text, but were not in the sample from which `fields` were inferred."""


class RecordTextExtractor:
    """Removes `fields`, which are names or dotted paths, from each record, and joins their values as text of `kind`.

    Attributes:
        coverage: The counts of the records so far.
    """

    def __init__(self, fields: Sequence[str], kind: TextKind = "prose") -> None:
        self.kind, self.coverage = kind, TextCoverage(tuple(fields))
        self._only_field = fields[0] if len(fields) == 1 and kind != "ids" else None
        self._has_paths = any("." in path for path in fields)

    def extract_text(self, record: dict[str, Any]) -> str | bytes | None:
        """Remove the text from `record`, and return it; or None if it has none of the fields.

        Raises `MalformedRecordError` if a field holds anything but text.
        """
        coverage, name = self.coverage, self._only_field
        text: str | bytes | None
        if name is not None and (type(text := record.get(name)) is str or type(text) is bytes):
            del record[name]
            coverage.found_fields.add(name)
        else:
            try:
                text = self._join_fields(record)
            except RecursionError as error:
                raise MalformedRecordError("field_not_text", "the record is nested too deeply") from error
        coverage.record_count += 1
        return text

    def _join_fields(self, record: dict[str, Any]) -> str | None:
        """Remove the fields from `record`, and return their values one on each line; or None if it has none."""
        coverage, remainder, leaves = self.coverage, record, list[tuple[str, Any]]()
        for path in coverage.fields:
            values: list[Any] = []
            remainder = split_field(remainder, path, values)
            if values:
                coverage.found_fields.add(path)
                leaves += [(path, value) for value in values]
        present = [(path, value) for path, value in leaves if not _is_null(value)]
        if self.kind == "ids":
            mask = remainder.pop(MASK_FIELD, None) if len(coverage.fields) == 1 else None
            texts = [_format_token_ids(value, mask) for _, value in present]
        else:
            texts = [text for path, value in present for text in self._iter_texts(path, value)]
        if not present:
            coverage.null_count += bool(leaves)
            coverage.missing_count += not leaves
            if coverage.null_count + coverage.missing_count <= MAX_PROFILED_RECORD_COUNT:
                profiles = profile_paths([remainder]).items()
                coverage.alternative_fields.update(path for path, profile in profiles if profile.has_prose)
        for path, item in iter_unread_items(record, coverage.fields) if self._has_paths else ():
            coverage.unread_item_count += bool(present)
            if len(coverage.unread_fields) < MAX_UNREAD_FIELD_COUNT:
                profiles = profile_paths([{path: item}]).items()
                coverage.unread_fields.update(path for path, profile in profiles if profile.has_prose)
        if not leaves:
            return None
        record.clear()
        record.update(remainder)
        return "\n".join(texts)

    def _iter_texts(self, path: str, value: Any, *, is_item: bool = False) -> Iterator[str]:
        """Yield the strings in the `value` at `path`. A number is text, unless it `is_item` of a list."""
        if isinstance(value, str):
            yield value
        elif isinstance(value, bytes):
            yield decode_field(path, value)
        elif isinstance(value, int | float) and not is_item:
            yield str(value)
        elif isinstance(value, Iterable) and not isinstance(value, Mapping):
            for item in value:
                yield from () if item is None else self._iter_texts(path, item, is_item=True)
        elif isinstance(value, Mapping) and (inner_paths := self._list_inner_paths(path)):
            for inner_path in inner_paths:  # a message's content may be either a string or a list of parts
                values: list[Any] = []
                value = split_field(value, inner_path.removeprefix(f"{path}."), values)
                for item in values:
                    self.coverage.found_fields.add(inner_path)
                    yield from () if item is None else self._iter_texts(inner_path, item)
        else:
            raise MalformedRecordError("field_not_text", self._describe_non_text(path, value))

    def _describe_non_text(self, path: str, value: Any) -> Message:
        """Return the problem with the `value` at `path`, and the option that reads any text nested in it."""
        if not (profiles := profile_paths([{path: value}])):
            return t"the field {path!r} holds no text"
        inner_path = max(profiles, key=lambda name: (profiles[name].has_prose, name.endswith(".text")))
        option = Option("text_column", [*self.coverage.fields, inner_path])
        return t"the field {path!r} holds an object. To read its text too, use {option}"

    def _list_inner_paths(self, path: str) -> list[str]:
        """Return the fields that are nested in the field `path`."""
        return [other for other in self.coverage.fields if other.startswith(f"{path}.")]


def decode_field(path: str, value: bytes) -> str:
    """Return the `value` of the field `path` as a string. Raise `MalformedRecordError` unless it is UTF-8."""
    try:
        return value.decode()
    except UnicodeDecodeError as error:
        raise MalformedRecordError("invalid_encoding", t"the field {path!r} is not UTF-8 text") from error


def _is_null(value: object) -> bool:
    """Return whether `value` is None or NaN."""
    return value is None or (isinstance(value, float) and value != value)


def _format_token_ids(ids: Any, mask: Any) -> str:
    """Return the token `ids` one on each line, without those that `mask` marks as padding.

    Either list may be a string such as "[1, 2]", as in a CSV file.
    """
    problem = "the token ids are not a list of integers, or the mask has another length"
    try:
        ids, mask = map(_parse_integer_list, (ids, mask))
        ids = np.asarray(ids)
        if mask is not None and len(mask):
            ids = ids[np.asarray(mask) > 0]
    except (ValueError, IndexError, TypeError, OverflowError) as error:
        raise MalformedRecordError("invalid_token_ids", problem) from error
    if ids.ndim != 1 or (ids.size and ids.dtype.kind not in "iu"):
        raise MalformedRecordError("invalid_token_ids", problem)
    return orjson.dumps(ids.astype(np.int64), option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].replace(b",", b"\n").decode()


def _parse_integer_list(value: Any) -> Any:
    """Return a string such as "[1, 2]" as an array, and any other `value` as it is."""
    if not isinstance(value, str):
        return value
    if not FORMATTED_IDS.fullmatch(value):
        raise ValueError(value)
    return np.array(re.findall(r"-?\d+", value), int)
