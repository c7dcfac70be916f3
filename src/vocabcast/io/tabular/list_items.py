"""Split records into the items of a list, so that a condition on that list selects items instead of whole records."""

import re
from collections.abc import Sequence
from itertools import takewhile
from typing import Any

from vocabcast.core.column_values import LENGTH_COLUMN, split_modifiers
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.exceptions import InputError
from vocabcast.io.chunking import Records
from vocabcast.io.field_paths import LIST_TYPES
from vocabcast.notes import Option

CONDITION_OPERATOR = re.compile("!=|[<=>]")
RECORD_MODIFIERS = {"all", "first", "last"}
"""A condition with one of these modifiers judges a list as a whole."""


def split_filtered_lists(
    name: str, records: Records, fields: Sequence[str], options: ReadOptions, log: NoteLogger
) -> Records:
    """Return `records`, with one for each item of a list that both the text `fields` and `options.where` go through."""
    item_paths, whole_paths = list[str](), list[str]()
    for condition in options.where:
        column, modifiers = split_modifiers(CONDITION_OPERATOR.split(condition)[0].strip())
        if column == LENGTH_COLUMN and column in fields:  # the length of a list of tokens, and not each of its items
            continue
        if path := max((_find_common_path(column, field) for field in fields), key=len):
            (whole_paths if modifiers & RECORD_MODIFIERS else item_paths).append(path)
    for path in dict.fromkeys(item_paths):
        is_separable = all(f"{field}.".startswith(f"{path}.") for field in fields)
        is_separable &= not any(_find_common_path(path, other) for other in whole_paths)
        records = _split_records(name, records, path, log, is_separable=is_separable)
    return records


def _find_common_path(first: str, second: str) -> str:
    """Return the leading steps that the dotted paths `first` and `second` share."""
    pairs = zip(first.split("."), second.split("."), strict=False)
    return ".".join(step for step, _ in takewhile(lambda pair: pair[0] == pair[1], pairs))


def _split_records(name: str, records: Records, path: str, log: NoteLogger, *, is_separable: bool) -> Records:
    """Yield one record for each list item at `path`. Raise `InputError` for several items, unless `is_separable`."""
    steps, is_split = path.split("."), False
    for number, record in records:
        variants = _expand_lists(record, steps)
        is_split = is_split or len(variants) > 1
        if is_split and not is_separable:
            message = t"{Option('where')} selects items of {path!r} in {name}. Every {Option('text_column')} must "
            message += t"then be inside {path!r}, and no condition on it can have :all, :first or :last."
            raise InputError("list_items_not_separable", message, path=path)
        yield from ((number, variant) for variant in variants)
    if is_split:
        log(ReadNote("list_items_as_documents", t"each item of {path!r} is one document", name))


def _expand_lists(value: Any, steps: Sequence[str]) -> list[Any]:
    """Return a copy of `value` for each item of the lists along `steps`, in which that item replaces its list."""
    if isinstance(value, LIST_TYPES) and len(value):
        return [variant for item in value for variant in _expand_lists(item, steps)]
    if steps and isinstance(value, dict) and steps[0] in value:
        return [value | {steps[0]: variant} for variant in _expand_lists(value[steps[0]], steps[1:])]
    return [value]
