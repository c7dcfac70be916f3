"""Dotted paths to the nested fields of a record, such as `messages.content`. A path passes through lists."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np

LIST_TYPES = (list, tuple, np.ndarray)
MAX_PATH_DEPTH = 16
"""The nesting depth, lists included, to which `profile_paths` searches."""
PROSE = re.compile(r"[^\W\d_]{2}[,.!?:;]?\s+[^\W\d_]{2}|[^\0-\x7f]{6}")
"""Two words, or a run of a script that may have no spaces. Identifiers, dates and URLs have neither."""
PROSE_SEARCH_LENGTH = 200


@dataclass
class PathProfile:
    """What a sample of records holds at one path."""

    is_nested: bool
    character_count: int = 0
    has_prose: bool = False


def split_field(value: Any, path: str, leaves: list[Any]) -> Any:
    """Append the values at `path` in `value` to `leaves`, and return `value` without them. `value` is not modified.

    A key that contains a dot takes precedence over the nested field with the same path. The step `*` is every key.
    """
    if isinstance(value, dict):
        if path in value:
            remainder = dict(value)
            leaves.append(remainder.pop(path))
            return remainder
        for key, inner_path in _list_path_splits(path):
            if key in value:
                return value | {key: split_field(value[key], inner_path, leaves)}
        if path == "*":
            leaves += value.values()
            return {}
        if path.startswith("*."):
            return {key: split_field(item, path[2:], leaves) for key, item in value.items()}
    elif isinstance(value, LIST_TYPES):
        return [split_field(item, path, leaves) for item in value]
    return value


def get_field_values(record: dict[str, Any], path: str) -> list[Any]:
    """Return the values at `path` in `record` that are not null."""
    leaves: list[Any] = []
    split_field(record, path, leaves)
    return [leaf for leaf in leaves if leaf is not None]


def iter_unread_items(
    value: Any, paths: Sequence[str], prefix: str = "", *, is_item: bool = False
) -> Iterator[tuple[str, Any]]:
    """Yield the path and the value of each list item in `value`, or part of one, at which all of `paths` end early.

    `value` is at `prefix`, and `is_item` if it is inside a list.
    """
    if isinstance(value, LIST_TYPES):
        for item in value:
            yield from iter_unread_items(item, paths, prefix, is_item=True)
        return
    is_reached = False
    for key, item in value.items() if isinstance(value, dict) else ():
        if item is None:
            continue
        if key in paths or "*" in paths:
            is_reached = True
        elif inner_paths := _list_inner_paths(tuple(paths), key):
            is_reached = True
            yield from iter_unread_items(item, inner_paths, f"{prefix}.{key}" if prefix else key, is_item=is_item)
    if is_item and not is_reached and value is not None:
        yield prefix, value


@lru_cache(1024)
def _list_inner_paths(paths: tuple[str, ...], key: str) -> tuple[str, ...]:
    """Return the rest of each of `paths` that goes through `key`."""
    return tuple(path.removeprefix(start) for path in paths for start in (f"{key}.", "*.") if path.startswith(start))


@lru_cache(1024)
def _list_path_splits(path: str) -> list[tuple[str, str]]:
    """Return each way to split `path` at a dot into a key and a further path, with the longest key first."""
    return [(path[:index], path[index + 1 :]) for index in reversed(range(len(path))) if path[index] == "."]


def has_nested_fields(value: object) -> bool:
    """Return whether `value` is a record, or a list that starts with one."""
    while isinstance(value, LIST_TYPES) and len(value):
        value = value[0]
    return isinstance(value, dict)


def profile_paths(records: Iterable[Mapping[str, Any]]) -> dict[str, PathProfile]:
    """Return the profile of each path at which `records` have strings, in descending order of their total length."""
    profiles: dict[str, PathProfile] = {}
    for record in records:
        for key, value in record.items():
            for path, text in _iter_strings(value, str(key), MAX_PATH_DEPTH):
                profile = profiles.setdefault(path, PathProfile(is_nested=path != key))
                profile.character_count += len(text)
                profile.has_prose = profile.has_prose or bool(PROSE.search(text, 0, PROSE_SEARCH_LENGTH))
    return dict(sorted(profiles.items(), key=lambda item: (-item[1].character_count, item[0])))


def _iter_strings(value: object, path: str, max_depth: int) -> Iterator[tuple[str, str]]:
    """Yield each non-empty string in `value`, which is at `path`, with its own path."""
    if isinstance(value, str) and value:
        yield path, value
    elif isinstance(value, dict) and max_depth:
        for key, item in value.items():
            yield from _iter_strings(item, f"{path}.{key}", max_depth - 1)
    elif isinstance(value, LIST_TYPES) and max_depth and len(value) and not isinstance(value[0], int | float):
        for item in value:
            yield from _iter_strings(item, path, max_depth - 1)
