"""The default choice of the metadata columns for a report's comparisons and trend."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np

from vocabcast.analysis.trend.periods import parse_times
from vocabcast.core.column_values import MISSING_MARKER, UNMATCHED_COLUMN, derive_column, fold_spelling, split_modifiers
from vocabcast.core.data import Data
from vocabcast.core.dates import interpret_date
from vocabcast.core.metadata_paths import LIST_TYPES, Metadata, flatten_record, format_metadata_value
from vocabcast.io.tabular.column_roles import normalize_column_name

TIME_COLUMN_NAMES = ("year", "date", "agemonths", "decade", "time")
MAX_GROUP_COUNT, MAX_COLUMN_COUNT = 8, 3
MIN_MEAN_GROUP_SIZE = 3
"""In documents. A column with smaller groups is probably an id."""
TARGET_PERIOD_COUNT = 5


def find_grouping_columns(data: Data, time_column: str | None) -> list[str]:
    """Return up to `MAX_COLUMN_COUNT` metadata columns, other than `time_column`, that give a few groups."""
    if not data.has_tokens:
        return []
    columns = _collect_columns(data.metadata)
    if "folder" not in columns and (folders := derive_column(data.metadata, "folder")):
        columns["folder"] = Counter(folders)
    time_name, _ = split_modifiers(time_column or "")
    excluded_columns = {"file", UNMATCHED_COLUMN, time_name, *(data.origin.properties.hit_columns or ())}
    grouping_columns = []
    for column in (column for column in columns if column not in excluded_columns):
        sizes = Counter[str]()
        for value, count in columns[column].items():
            if column == "folder" or not (
                MISSING_MARKER.fullmatch(value) or value in data.origin.options.missing_values
            ):
                sizes[fold_spelling(value)] += count
        if 2 <= len(sizes) <= min(MAX_GROUP_COUNT, sizes.total() / MIN_MEAN_GROUP_SIZE) and min(sizes.values()) > 1:
            grouping_columns.append(column)
    return grouping_columns[:MAX_COLUMN_COUNT]


def find_time_column(data: Data) -> str | None:
    """Return the first metadata column in `TIME_COLUMN_NAMES` that has at least three distinct times, if any."""
    if not data.has_tokens:
        return None
    columns = _collect_columns(data.metadata)
    # Of several columns with one name, the outermost is the last to be stored.
    by_depth = sorted(columns, key=lambda column: -column.count("."))
    columns_by_name = {normalize_column_name(column.rpartition(".")[2]): column for column in by_depth}
    for column in filter(None, map(columns_by_name.get, TIME_COLUMN_NAMES)):
        if sum(bool(data.origin.options.date_format or interpret_date(value).parts) for value in columns[column]) > 2:
            return column
    return None


def _collect_columns(records: Sequence[Metadata]) -> dict[str, Counter[str]]:
    """Return the number of `records` with each value of each column or nested field, except those that hold lists."""
    columns, list_columns = defaultdict[str, Counter[str]](Counter), set()
    for record in records:
        for column, value in flatten_record(record).items():
            if isinstance(value, LIST_TYPES):
                list_columns.add(column)
            elif text := format_metadata_value(value):
                columns[column][text] += 1
    return {column: counts for column, counts in columns.items() if column not in list_columns}


def choose_period(data: Data, time_column: str) -> float:
    """Return the period of 1, 2 or 5 times a power of ten that gives about `TARGET_PERIOD_COUNT` periods."""
    assert data.has_tokens
    times, _ = parse_times(data.metadata, time_column, data.origin.options)
    exact_period = float(np.nanmax(times) - np.nanmin(times)) / TARGET_PERIOD_COUNT or 1
    unit = 10.0 ** math.floor(math.log10(exact_period))
    return min((unit * multiple for multiple in (1, 2, 5, 10)), key=lambda period: abs(math.log(period / exact_period)))
