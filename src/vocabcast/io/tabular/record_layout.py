"""Infer the layout of records with named fields, which may be nested, from a sample of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from decimal import Decimal
from itertools import chain
from typing import Any

import numpy as np

from vocabcast.core.groups import format_metadata_value
from vocabcast.core.options import ReadOptions
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.io.field_paths import PathProfile, get_field_values, has_nested_fields, profile_paths
from vocabcast.io.tabular.column_roles import (
    TEXT_NAMES,
    Column,
    Roles,
    assign_roles,
    normalize_column_name,
    profile_columns,
)
from vocabcast.io.tabular.layout import Layout
from vocabcast.io.tabular.table_notes import make_text_reading

type Record = dict[str, Any]

SAMPLE_ROW_COUNT = 200
"""The number of leading rows from which a table's layout is inferred."""
MAX_CANDIDATE_COUNT = 8
MAX_JOINED_COUNT = 20
"""The largest number of paths that a reading joins. With more, no reading claims to have all the text."""


def format_cell(value: object) -> str:
    """Return `value` as the text of a cell in a CSV file. A missing value is empty."""
    if isinstance(value, str):
        return value
    if type(value) is int:  # counts are frequent, and need none of the checks below
        return str(value)
    if isinstance(value, bytes):
        return value.decode(errors="backslashreplace")
    if isinstance(value, Decimal):
        value = int(value) if value.is_finite() and value == value.to_integral_value() else float(value)
    if isinstance(value, float) and not value.is_integer() and round(value, 3) == value:
        return f"{value:.4f}".removesuffix("00")  # exactly three decimals would be read as thousands
    return format_metadata_value(value.tolist() if isinstance(value, np.ndarray) else value)


def format_cells(values: list[Any]) -> list[str]:
    """Return `format_cell` of each of `values`. A column of only strings or integers needs no call for each."""
    return list(map(str if set(map(type, values)) <= {str, int} else format_cell, values))


def collect_field_names(records: Iterable[Record]) -> list[str]:
    """Return the distinct field names of `records`, in order of first occurrence."""
    return list(dict.fromkeys(chain.from_iterable(records)))


def is_text_field_settled(sample: Iterable[Record], options: ReadOptions) -> bool:
    """Return whether no later record can change the choice of the text field that `sample` and `options` imply."""
    return bool(options.text_columns) or any(record.get("text") for record in sample)


def select_sample[Item](items: Sequence[Item], parse: Callable[[Item], Record | None]) -> list[Record]:
    """Return the records of the first `items`, and those of evenly spaced later items that have further fields.

    `parse` returns None for an item that is not a record.
    """
    sample = [record for item in items[:SAMPLE_ROW_COUNT] if (record := parse(item)) is not None]
    later_items = items[SAMPLE_ROW_COUNT :: len(items) // SAMPLE_ROW_COUNT + 1]
    names = {name for record in sample for name in _collect_filled_paths(record)} if later_items else set()
    for item in later_items:
        record = parse(item) or {}
        if new_names := _collect_filled_paths(record) - names:
            sample.append(record)
            names |= new_names
    return sample


def _collect_filled_paths(record: Record) -> set[str]:
    """Return the fields of `record` that are not null, and the nested paths at which it has strings."""
    nested = {name: value for name, value in record.items() if has_nested_fields(value)}
    return {name for name, value in record.items() if value is not None}.union(profile_paths([nested]))


def detect_record_layout(name: str, format_label: str, sample: Sequence[Record], options: ReadOptions) -> Layout:
    """Return the layout of the input `name`. Its header has the field names of `sample`, and the paths in `options`.

    A path in `options` may be absent from `sample`, because other records or other shards may have it.
    """
    if not (names := collect_field_names(sample)):
        raise InputError("empty_table", t"{name} is empty.")
    column_numbers = {*map(str, range(1, len(names) + 1))}
    paths = [path for path in options.text_columns if path not in names and path not in column_numbers]
    rows = []
    for record in sample:
        values = [*map(record.get, names), *(next(iter(get_field_values(record, path)), None) for path in paths)]
        rows.append(list(map(format_cell, values)))
    header = names + paths
    columns = profile_columns(list(map(str, header)), rows)
    is_declared = options.text_columns or options.type_column or options.count_column
    nested = {key for record in sample for key, value in record.items() if has_nested_fields(value)}
    if is_declared or not nested or options.format in ("frequencies", "spectrum"):
        return Layout(format_label, 0, header, header, assign_roles(name, columns, options))
    # A field named like text keeps that role if only some of its values are records, which are then malformed.
    nested -= {key for record in sample for key in TEXT_NAMES & nested if isinstance(record.get(key), str)}
    flat_columns = [column for column in columns if names[column.position] not in nested]
    return Layout(format_label, 0, header, header, _assign_flat_roles(name, flat_columns, sample, options))


def _assign_flat_roles(name: str, columns: list[Column], sample: Sequence[Record], options: ReadOptions) -> Roles:
    """Return the roles of the top-level `columns`. Raise an ambiguity error if the text may be in a nested field."""
    try:
        roles = assign_roles(name, columns, options) if columns else {}
    except InputError as error:
        profiles = profile_paths(sample)
        has_flat_strings = any(not profile.is_nested for profile in profiles.values())
        if not profiles or (has_flat_strings and not _count_nested_prose(profiles)):
            raise
        raise _make_nested_text_error(name, profiles, {}) from error
    text_column = roles.get("text")
    if "ids" in roles or (text_column and normalize_column_name(text_column.name) == "text"):
        return roles
    profiles = profile_paths(sample)
    text_profile = profiles.get(text_column.name) if text_column else None
    if roles and _count_nested_prose(profiles) <= (text_profile.character_count if text_profile else 0):
        return roles
    if not profiles:
        raise InputError("field_not_text", t"The records of {name} have only nested fields, and none holds text.")
    raise _make_nested_text_error(name, profiles, roles)


def _is_candidate(path: str, profile: PathProfile) -> bool:
    """Return whether `path` holds prose, or ends with a name for text."""
    return profile.has_prose or normalize_column_name(path.rpartition(".")[2]) in TEXT_NAMES


def _count_nested_prose(profiles: Mapping[str, PathProfile]) -> int:
    """Return the number of characters in the nested fields that may hold the text."""
    nested = {path: profile for path, profile in profiles.items() if profile.is_nested}
    return sum(profile.character_count for path, profile in nested.items() if _is_candidate(path, profile))


def _merge_sibling_paths(paths: list[str]) -> list[str]:
    """Return `paths`, with `*` for a step that has more than `MAX_CANDIDATE_COUNT` keys, which are then identifiers."""
    split_paths = [path.split(".") for path in paths]
    for index in range(1, max(map(len, split_paths))):
        prefixes = {tuple(steps[: index + 1]) for steps in split_paths if len(steps) > index}
        key_counts = Counter(prefix[:-1] for prefix in prefixes)
        for steps in split_paths:
            if len(steps) > index and key_counts[tuple(steps[:index])] > MAX_CANDIDATE_COUNT:
                steps[index] = "*"
    return list(dict.fromkeys(map(".".join, split_paths)))


def _make_nested_text_error(name: str, profiles: Mapping[str, PathProfile], flat_roles: Roles) -> InputError:
    """Return the error that offers the candidate paths in `profiles`, and the counts that `flat_roles` would give."""
    candidates = [path for path, profile in profiles.items() if _is_candidate(path, profile)] or list(profiles)[:1]
    if len(candidates) > MAX_CANDIDATE_COUNT:
        candidates = _merge_sibling_paths(candidates)
    # A field that holds either a string or a list of parts is read together with the text of those parts.
    selections = [[path, *(other for other in candidates if other.startswith(f"{path}."))] for path in candidates]
    selections = [paths for paths in selections if not any(paths[0] in others[1:] for others in selections)]
    readings = list(map(make_text_reading, selections[:MAX_CANDIDATE_COUNT]))
    if 1 < len(selections) <= MAX_JOINED_COUNT:
        readings.append(make_text_reading(candidates))
    if {"f", "type"} <= flat_roles.keys():
        keywords = {"type_column": flat_roles["type"].name, "count_column": flat_roles["f"].name}
        readings.append(("it is a frequency list", keywords))
    return make_ambiguity_error("ambiguous_text_field", t"The records of {name} have nested text.", readings)
