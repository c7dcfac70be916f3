"""Decide whether a Python object holds paths, tokens, documents or counts. An ambiguous object raises `InputError`."""

import os
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from numbers import Number
from typing import Any, cast

import numpy as np

from vocabcast._utils.formatting import format_list
from vocabcast._utils.urls import is_url
from vocabcast.core.data import Data, FrequencyList, Sample
from vocabcast.core.sample import unwrap_token_objects
from vocabcast.exceptions import InputError
from vocabcast.io.reading.counted_data import join_samples
from vocabcast.io.sources.discovery import is_existing_path
from vocabcast.io.tabular.column_roles import COUNT_NAMES, normalize_column_name
from vocabcast.io.tabular.frames import has_labels, is_frame
from vocabcast.notes import Note, Option

PEEK_COUNT = 100
"""The number of leading items that suggest the kind of a collection. `_validate_tokens` then checks all its types."""
FILE_NAME = re.compile(r".*(?:[\w*]\.[A-Za-z]\w{1,6}|\w[/\\][\w*].*|\w/)|\.{1,2}[/\\].*|[~/\\].*\w")
MAX_NGRAM_LENGTH = 5
"""A tuple or a string with more words is a text, not a token."""


def peek_items(items: Iterable[Any]) -> tuple[list[Any], Iterable[Any]]:
    """Return the items that decide the kind of `items`, and an iterable of them all, even if `items` is an iterator.

    Those are the first `PEEK_COUNT`; or all, if the first may be paths or documents and later items could disprove it.
    """
    iterator = iter(items)
    head = list(islice(iterator, PEEK_COUNT))
    has_tuples_of_several_lengths = len({len(item) for item in head if isinstance(item, tuple)}) > 1
    if len(head) == PEEK_COUNT and (has_tuples_of_several_lengths or _look_like_paths(head) or may_be_paths(head)):
        head += iterator
    return head, chain(head, iterator) if iterator is items else items


def _is_column(value: object) -> bool:
    """Return whether `value` is an array or a series, of any library."""
    return hasattr(value, "dtype") or (hasattr(value, "to_pylist") and not is_frame(value))


def is_list(value: object) -> bool:
    """Return whether `value` is a generic iterable, whose meaning depends on its items."""
    is_specific = isinstance(value, Data | str | bytes | Mapping) or is_frame(value) or _is_column(value)
    return isinstance(value, Iterable) and not is_specific and not _is_unique_result(value)


def is_record(item: object) -> bool:
    """Return whether `item` is a dictionary of fields, as opposed to one of counts."""
    return isinstance(item, dict) and not is_counts(item)


def is_counts(mapping: Mapping[Any, Any]) -> bool:
    """Return whether `mapping` is a `Counter`, or its values are all numbers."""
    return isinstance(mapping, Counter) or _are_instances(mapping.values(), Number)


def _are_instances(items: Iterable[Any], expected_type: Any) -> bool:
    """Return whether all `items` are of `expected_type`. This tests each class once, not each item."""
    return all(issubclass(item_type, expected_type) for item_type in set(map(type, items)))


def are_paths(items: Sequence[Any]) -> bool:
    """Return whether `items` name files, judging by their types and spelling.

    The working directory never decides. Raise `InputError` if what is spelt as tokens could also be existing paths.
    """
    if _look_like_paths(items):
        return True
    if may_be_paths(items) and (len({*items}) == len(items) or all(map(FILE_NAME.fullmatch, items))):
        remedy = "For files, pass pathlib.Path objects. For tokens, use Sample.from_tokens()."
        raise InputError("ambiguous_strings", t"{format_list(items, 3)} may be tokens or paths. {remedy}")
    return False


def _look_like_paths(items: Sequence[Any]) -> bool:
    """Return whether `items` include a path object, or are distinct strings of which half are spelt as paths."""
    if not items or not _are_instances(items, str | os.PathLike):
        return False
    if not _are_instances(items, str):
        return True
    if len({*items}) < len(items):
        return False
    return 2 * sum(is_url(item) or FILE_NAME.fullmatch(item) is not None for item in items) >= len(items)


def may_be_paths(items: Sequence[Any]) -> bool:
    """Return whether `items` are strings that all name existing paths."""
    return bool(items) and all(isinstance(item, str) and is_existing_path(item) for item in items)


def are_texts(items: Sequence[Any]) -> bool:
    """Return whether each of `items` is a text, rather than a token."""
    if items and all(isinstance(item, tuple) for item in items):
        return max(map(len, items)) > MAX_NGRAM_LENGTH
    # A spaCy span, which has `label_`, is iterable but stands for one token, such as a name.
    containers = (item for item in items if not isinstance(item, str | bytes | tuple | frozenset))
    return any(isinstance(item, Data | Iterable) and not hasattr(item, "label_") for item in containers)


def coerce_to_data(value: Any) -> Data:
    """Return the sample or the frequency list that the Python object `value` holds."""
    if _is_unique_result(value):
        return FrequencyList(tuple(value[0].tolist()), value[1])
    if isinstance(value, Mapping):
        return _convert_mapping(value)
    if _is_column(value):
        return _convert_column(value)
    if isinstance(value, bytes) or not isinstance(value, Iterable):
        type_name = type(value).__name__
        raise InputError("invalid_input_type", t"Expected a path, a table, tokens or counts, not {type_name}.")
    head, items = peek_items(value)
    if any(isinstance(item, Data) for item in head):
        return join_samples(list(items))
    if are_texts(head):
        return _validate_tokens(Sample.from_documents(items))
    sample = Sample.from_tokens(items)
    if sample.n_tokens == sample.n_types > 1 and _are_word_count_pairs(sample.types):
        message = t"These look like words with counts. Pass dict(pairs), or Sample.from_tokens(pairs) for tokens."
        raise InputError("ambiguous_pairs", message)
    if head and isinstance(head[0], tuple) and are_texts(sample.types):  # a later tuple is too long for a token
        return _validate_tokens(Sample.from_documents(cast(Any, sample)))
    return _validate_tokens(sample)


def _are_word_count_pairs(items: Sequence[Any]) -> bool:
    """Return whether each of `items` is a tuple of a distinct string and a number."""
    if not all(isinstance(item, tuple) and len(item) == 2 for item in items):
        return False
    words, counts = zip(*items, strict=True)
    return _are_instances(words, str) and _are_instances(counts, Number) and len({*words}) == len(words)


def _is_unique_result(value: object) -> bool:
    """Return whether `value` is a result of `np.unique(tokens, return_counts=True)`."""
    match value:
        case tuple([np.ndarray() as types, np.ndarray() as counts]):
            return bool(types.shape == counts.shape and counts.dtype.kind == "i" and (types[:-1] < types[1:]).all())
    return False


def _convert_mapping(mapping: Mapping[Any, Any]) -> FrequencyList:
    """Return the frequency list in a `mapping` from types to counts."""
    first_key = next(iter(mapping), None)
    if not is_counts(mapping):
        message = t"The values of this mapping are not counts. Choose one of them, such as [{first_key!r}]."
        raise InputError("mapping_without_counts", message)
    if not isinstance(mapping, Counter) and all(isinstance(key, Number) for key in mapping):
        remedy = "Use Spectrum.from_mapping() or FrequencyList.from_mapping()."
        raise InputError("ambiguous_mapping", t"Numbers mapped to numbers may be a spectrum or counts. {remedy}")
    if isinstance(getattr(first_key, "text", None), str):  # token objects, such as spaCy's
        mapping = Counter(unwrap_token_objects(Counter(mapping).elements()))
    return FrequencyList.from_mapping(mapping)


def _convert_column(column: Any) -> Data:
    """Return the tokens, or the counts, in an array or a series."""
    values = np.asarray(column)
    if values.ndim != 1:
        message = t"An array of tokens has one dimension. Pass a list of documents, or {Option('format', 'matrix')}."
        raise InputError("multidimensional_tokens", message)
    if hasattr(column, "isna") and column.isna().any():
        message = t"The Series has missing values. If they were words such as NA, use keep_default_na=False."
        raise InputError("missing_tokens", message)
    if values.dtype == object and all(_are_instances(part, Number) for part in (values[:1], values)):
        values = np.array(values.tolist())
    if values.dtype == object:
        return coerce_to_data(values.tolist())
    if values.dtype.kind in "iuf" and hasattr(column, "value_counts"):
        return _convert_numeric_series(column, values)
    return _validate_tokens(Sample.from_tokens(values))


def _convert_numeric_series(series: Any, values: Any) -> Data:
    """Return the `values` of `series` as counts or as token ids, according to its name, index and distribution."""
    name, index = getattr(series, "name", None), getattr(series, "index", series)
    is_labelled = hasattr(index, "names") and has_labels(index)
    # `value_counts` names its result, and a mapping or `groupby(...).size()` leaves distinct labels and no name.
    has_count_name = normalize_column_name(str(name)) in COUNT_NAMES
    if is_labelled and index.dtype.kind in "iu" and normalize_column_name(str(index.name)) in {*COUNT_NAMES, "m"}:
        remedy = "Use Spectrum.from_mapping(series.to_dict()), or FrequencyList.from_mapping() if they are types."
        raise InputError("ambiguous_mapping", t"The index {index.name!r} may hold a spectrum's frequencies. {remedy}")
    if is_labelled and (has_count_name or (name is None and index.is_unique and index.dtype.kind not in "iuM")):
        return FrequencyList.from_mapping(series.groupby(index, sort=False).sum())
    if name == "count":
        return FrequencyList(tuple(range(len(values))), values)
    if is_labelled or has_count_name or _are_plausible_counts(values):
        remedy = "Use Sample.from_tokens(series), or Spectrum.from_counts(series) if each is the count of one type."
        raise InputError("ambiguous_numbers", t"These numbers may be tokens, such as ids, or counts. {remedy}")
    return _validate_tokens(Sample.from_tokens(values))


def _are_plausible_counts(values: Any) -> bool:
    """Return whether `values` are few, sorted or often at most 2, as counts are and a long run of token ids is not."""
    is_sorted = (values[:-1] >= values[1:]).all() or (values[:-1] <= values[1:]).all()
    return len(values) > 0 and values.min() >= 0 and (len(values) < 1000 or is_sorted or np.mean(values <= 2) > 0.25)


def _validate_tokens(sample: Sample) -> Sample:
    """Return `sample`, with a note if its tokens are numbers. Raise `InputError` if they are missing or whole texts."""
    if any(word is None or word != word for word in sample.types):
        raise InputError("missing_tokens", t"The tokens include None or NaN. Drop them, or use Sample.from_tokens().")
    classes = set(map(type, sample.types))
    if len(classes) > 1 and any(isinstance(word, os.PathLike | Data) or hasattr(word, "text") for word in sample.types):
        names = format_list(sorted(item.__name__ for item in classes))
        raise InputError("mixed_items", t"The items are of different kinds: {names}. Pass tokens, paths or data alone.")
    strings = [word for word in sample.types if isinstance(word, str)]
    if "".join(strings).count(" ") > (MAX_NGRAM_LENGTH - 1) * len(strings):
        message = t"These look like texts, not tokens. Use read_text(), or Sample.from_tokens() if they are tokens."
        raise InputError("untokenized_texts", message)
    if classes and sample.n_documents == 1 and all(issubclass(item, Number) for item in classes):
        message = t"The numbers were taken as tokens. If each is one type's count, pass Spectrum.from_counts(numbers)."
        return replace(sample, origin=sample.origin.append_note(Note("numbers_read_as_tokens", message)))
    return sample
