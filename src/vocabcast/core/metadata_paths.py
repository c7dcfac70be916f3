"""The values in a document's metadata: by column name, or by a dotted path through dictionaries and lists."""

import math
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import numpy as np

type Metadata = Mapping[str, Any]

LIST_TYPES = (list, tuple, np.ndarray)


def format_metadata_value(value: object) -> str:
    """Return a metadata value as text: "" if it is missing, and an integral float without decimals."""
    if value is None or (isinstance(value, float) and not math.isfinite(value)):
        return ""
    return f"{value:.0f}" if isinstance(value, float) and value.is_integer() else str(value).strip()


def find_path_values(value: Any, path: str | None) -> list[Any]:
    """Return the values at `path` in `value`, with lists flattened. A key that contains a dot precedes a nested one."""
    if isinstance(value, LIST_TYPES):
        return [found for item in value for found in find_path_values(item, path)]
    if path is None:
        return [value]
    if not isinstance(value, Mapping):
        return []
    if path in value:
        return find_path_values(value[path], None)
    end = len(path)
    while (end := path.rfind(".", 0, end)) > 0:
        if path[:end] in value and (values := find_path_values(value[path[:end]], path[end + 1 :])):
            return values
    return []


def has_path(records: Iterable[Metadata], path: str) -> bool:
    """Return whether any of `records` has the column or the dotted `path`."""
    return any(path in record or ("." in path and find_path_values(record, path)) for record in records)


def list_paths(records: Iterable[Metadata]) -> list[str]:
    """Return the distinct paths to the scalar values of `records`, in order of first occurrence."""
    return list(dict.fromkeys(path for record in records for path in _iter_paths(record, "")))


def _iter_paths(value: Any, path: str) -> Iterator[str]:
    """Yield the path of each scalar in `value`, which is at `path`."""
    if isinstance(value, LIST_TYPES):
        for item in value:
            yield from _iter_paths(item, path)
    elif isinstance(value, Mapping):
        for name, item in value.items():
            yield from _iter_paths(item, f"{path}.{name}" if path else str(name))
    else:
        yield path


def flatten_record(record: Metadata) -> dict[str, Any]:
    """Return `record` with each field of a nested dictionary as a column that is named by its dotted path."""
    columns: dict[str, Any] = {}
    for name, value in record.items():
        if isinstance(value, dict):
            for path, item in flatten_record(value).items():
                columns.setdefault(f"{name}.{path}", item)
        else:
            columns[name] = value
    return columns
