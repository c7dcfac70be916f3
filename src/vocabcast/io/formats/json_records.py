"""JSON: a list of records or of texts, one record, an object of counts, or JSON Lines under the suffix .json."""

import json
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

import orjson

from vocabcast._utils.formatting import format_list
from vocabcast.core.invalid_records import InvalidRecordCollector, MalformedRecordError
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.io.formats import json_lines
from vocabcast.io.formats.json_parsing import parse_json, parse_json_sequence, to_record
from vocabcast.io.sources import Source
from vocabcast.io.sources.limits import limit_chunks
from vocabcast.io.sources.source import align_to_lines
from vocabcast.io.tabular.column_roles import TEXT_NAMES
from vocabcast.io.tabular.record_layout import Record, select_sample
from vocabcast.io.tabular.records import read_records
from vocabcast.io.tabular.table_notes import make_text_reading
from vocabcast.text.chunks import Content

__all__ = ["detect_json_lines", "parse_json", "read_source"]


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> Content:
    """Return the text or the counts in the JSON file `source`."""
    has_lines, chunks = detect_json_lines(source, options.encoding)
    if has_lines:
        return json_lines.read_chunks(source, source.align_chunks(chunks), options, log)
    text = b"".join(limit_chunks(source, chunks))
    items = parse_json_sequence(source, text)
    if isinstance(items, dict):
        items = _extract_records(source, items, text, options.text_columns, log)
    if not isinstance(items, list):
        raise InputError("invalid_record", t"{source.name} must hold records with a text field.")
    source = Source.from_name(source.name)  # the records are numbered as rows, not by their lines
    invalid, records = InvalidRecordCollector(source, options, log), []
    for number, item in enumerate(items, 1):
        try:
            records.append((number, to_record(item)))
        except MalformedRecordError as error:
            invalid.add(error.code, number, error.problem)
    invalid.log_note()
    return read_records(source, records, options, log, "JSON", select_sample(records, lambda item: item[1]))


def detect_json_lines(source: Source, encoding: str) -> tuple[bool, Iterator[bytes]]:
    """Return whether `source` has one record on each line, and all its chunks of UTF-8."""
    chunks, head, line_count = source.iter_chunks(encoding, checked=False), list[bytes](), 0
    for chunk in limit_chunks(source, chunks):
        head.append(chunk)
        line_count += chunk.count(b"\n") or chunk.count(b"\r")
        if line_count > json_lines.DETECTION_LINE_COUNT:
            break
    return line_count > 0 and json_lines.is_json_lines(b"".join(align_to_lines(head))), chain(iter(head), chunks)


def _extract_records(source: Source, root: Record, text: bytes, paths: Sequence[str], log: NoteLogger) -> list[Any]:
    """Return the records in the object `root`: counts, a data frame as pandas writes it, nested lists, or itself.

    `text` is the JSON of `root`, and `paths` are the text columns.
    """
    values = list(root.values())
    if all(isinstance(value, int | float) for value in values):
        # A dictionary would keep only the last count of a repeated key.
        pairs = json.loads(text, object_pairs_hook=list)
        return [{"type": word.encode(errors="replace").decode(), "count": count} for word, count in pairs]
    is_split_frame = all(isinstance(root.get(key), list) for key in ("columns", "data"))
    if is_split_frame and all(isinstance(row, list) for row in root["data"]):
        names = list(map(str, root["columns"]))
        return [dict(zip(names, row, strict=True)) if len(row) == len(names) else row for row in root["data"]]
    root_keys = [key for key in root if any(f"{path}.".startswith(f"{key}.") for path in paths)]
    if all(isinstance(value, dict) for value in values):
        if all(value.keys() == values[0].keys() for value in values) and all(map(str.isdigit, values[0])):
            return [{name: column[row] for name, column in root.items()} for row in values[0]]
        if not root_keys and set(values[0]).intersection(*values):
            return values

    lists = {key: items for key, items in root.items() if isinstance(items, list) and items and type(items[0]) is dict}
    if root_keys:
        if not lists.keys() >= {*root_keys}:
            return [root]
        _log_unread_fields(source, root, root_keys, log)
        return [_qualify_fields(item, key, paths) for key in root_keys for item in lists[key]]
    if not paths and (text_keys := [key for key in root if key.lower() in TEXT_NAMES and key not in lists]):
        _reject_nested_text(source, text_keys[0], lists)
    elif len(lists) == 1:
        other_bytes = len(orjson.dumps({key: value for key, value in root.items() if key not in lists}))
        if paths or 2 * other_bytes < len(text):  # otherwise the list is a detail of one record, such as its authors
            _log_unread_fields(source, root, list(lists), log)
            return next(iter(lists.values()))
    return [root]


def _qualify_fields(item: Any, list_key: str, paths: Sequence[str]) -> Any:
    """Return `item` of the list `list_key`, with that key as a prefix of each field name that `paths` go through."""
    if not isinstance(item, dict):
        return None
    is_used = {key: any(f"{path}.".startswith(f"{list_key}.{key}.") for path in paths) for key in item}
    return {f"{list_key}.{key}" if is_used[key] else key: value for key, value in item.items()}


def _reject_nested_text(source: Source, text_key: str, lists: dict[str, list[Record]]) -> None:
    """Raise an ambiguity error if the records in `lists` have text, as the root object has in `text_key`."""
    for key, items in lists.items():
        for name in (name for item in items if isinstance(item, dict) for name in item if name.lower() in TEXT_NAMES):
            path = f"{key}.{name}"
            readings = map(make_text_reading, ([text_key], [path], [text_key, path]))
            problem = t"{source.name} has text at two levels."
            raise make_ambiguity_error("ambiguous_text_field", problem, readings, path=path)


def _log_unread_fields(source: Source, root: Record, list_keys: list[str], log: NoteLogger) -> None:
    """Log the fields of `root` other than `list_keys`, which hold the records."""
    if other_keys := [key for key in root if key not in list_keys]:
        phrase = t"the records are in {format_list(map(repr, list_keys))}"
        omissions = {("top-level field", f"named {key[:40]!r}"): 1 for key in other_keys}
        log(ReadNote("json_fields_skipped", phrase, source.name, omissions))
