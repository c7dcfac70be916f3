"""Tables in memory: pandas, Polars and Arrow frames, and Hugging Face datasets.

They are recognised by their attributes, because importing any of these libraries, or narwhals, would slow start-up.
"""

from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from vocabcast.exceptions import InputError

BATCH_ROW_COUNT = 2000


def is_frame(value: object) -> bool:
    """Return whether `value` is a data frame or a dataset."""
    value_type = type(value)  # reading `columns` from a lazy frame itself would run its query
    is_arrow_or_dataset = hasattr(value_type, "column_names") and not isinstance(value, dict)
    return is_arrow_or_dataset or (hasattr(value_type, "columns") and not hasattr(value_type, "dtype"))


def iter_frame_records(frame: Any) -> Iterator[dict[str, Any]]:
    """Yield each row of `frame` as a dictionary, with None for missing values."""
    if hasattr(frame, "with_format"):  # a dataset, which may be larger than memory
        for table in frame.with_format("arrow").iter(BATCH_ROW_COUNT):
            yield from iter_frame_records(table)
    elif hasattr(frame, "to_pylist"):  # Arrow
        require_distinct_names("The table", frame.column_names)
        has_maps = any("map<" in str(column.type) for column in frame.schema)
        for start in range(0, len(frame), BATCH_ROW_COUNT):
            yield from frame.slice(start, BATCH_ROW_COUNT).to_pylist(maps_as_pydicts="strict" if has_maps else None)
    elif hasattr(frame, "reset_index"):
        yield from _iter_pandas_records(frame)
    else:  # Polars
        yield from frame.lazy().collect().iter_rows(named=True)


def require_distinct_names(table_name: str, names: Iterable[str]) -> None:
    """Raise `InputError` if two columns have the same name, because a record would keep only one of them."""
    for name, count in Counter(names).items():
        if count > 1:
            raise InputError("duplicate_column", t"{table_name} has two columns called {name!r}. Rename one.")


def has_labels(index: Any) -> bool:
    """Return whether the pandas `index` holds labels, such as the words of `value_counts`, rather than row numbers."""
    return any(index.names) or index.dtype.kind not in "iu"


def _flatten_names(columns: Iterable[tuple[Any, ...]]) -> list[str]:
    """Return the names of the MultiIndex `columns` without constant levels. Raise `InputError` if levels cross."""
    keys = [tuple(map(str, key)) for key in columns]
    full_keys = list(filter(all, keys))  # `reset_index` pads the name of an index with ""
    levels = {index: level for index, level in enumerate(zip(*full_keys, strict=True)) if len(set(level)) > 1}
    if len(levels) > 1 and all(len(set(level)) < len(level) for level in levels.values()):
        message = t"The table's columns are a MultiIndex with {len(levels)} crossed levels. Select or sum over one."
        raise InputError("multilevel_header", message)
    return [" ".join([key[i] for i in levels] if levels and all(key) else filter(None, key)) for key in keys]


def _iter_pandas_records(frame: Any) -> Iterator[dict[str, Any]]:
    """Yield each row of a pandas `frame` as a dictionary. An index of labels becomes a column, as it does in CSV."""
    if frame.columns.nlevels > 1:
        frame = frame.set_axis(_flatten_names(frame.columns), axis=1)
    if has_labels(frame.index) and not set(frame.index.names) & set(frame.columns):
        frame = frame.reset_index(names=[name or f"label {level}" for level, name in enumerate(frame.index.names, 1)])
    names = list(map(str, frame.columns))
    require_distinct_names("The table", names)
    for start in range(0, len(frame), BATCH_ROW_COUNT):
        batch = frame.iloc[start : start + BATCH_ROW_COUNT].astype(object).set_axis(names, axis=1)
        yield from batch.where(batch.notna(), None).to_dict("records")
