"""The running words of a concordance's texts, from the metadata table; and that table's rows of totals."""

import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from vocabcast._utils.formatting import format_count
from vocabcast.core.column_values import split_modifiers
from vocabcast.core.data import Sample
from vocabcast.core.questions import make_question
from vocabcast.core.read_notes import MAX_OMITTED_SHARE
from vocabcast.core.sample import RunningWords
from vocabcast.exceptions import InputError, require_choice
from vocabcast.io.reading.metadata import MetadataTable, Row
from vocabcast.io.tabular.column_roles import normalize_column_name
from vocabcast.notes import Option

LENGTH_NAMES = {"runningwords", "words", "wordcount", "nwords", "numwords", "tokens", "ntokens"}
"""The normalized names that by convention mean each text's running words."""
TOTAL_KEY = re.compile(
    r"(?i)\b(?:(?:sub|grand)?tota(?:ls?|le|al)|sum(?:me|ma)?|(?:ins)?gesamt|итого|всего)\b|^all$|[合总總小][計计]"
)
MIN_SUMMED_ROW_COUNT = 3
"""A text can be as long as two others together by chance."""


def choose_length_column(table: MetadataTable, length_column: str | None) -> str | None:
    """Return the column of `table` that has running words, if any. Raise a question if two differ."""
    if length_column is not None:
        name, _ = split_modifiers(length_column, table.columns.__contains__)
        require_choice(Option("length_column"), name, [*table.columns, "none"])
        return name if name in table.columns else None
    names = sorted(name for name in table.columns if normalize_column_name(name.partition("#")[0]) in LENGTH_NAMES)
    if any(row.get(name) != row.get(names[0]) for name in names[1:] for row in table.rows):
        readings = [(f"{name!r} has the running words", {"length_column": name}) for name in names]
        raise make_question("ambiguous_length_column", t"{table.name} has several columns of lengths.", readings)
    return next(iter(names), None)


def parse_length(cell: object) -> int | None:
    """Return the whole number in `cell`, which may have separators of thousands; or else None."""
    match = re.fullmatch(r"(\d+|\d{1,3}(?:[,\s']\d{3})+)(?:\.0)?", str(cell))
    return int(re.sub(r"\D", "", match[1])) if match else None


def find_total_rows(
    rows: Mapping[str, Row], spare_keys: Collection[str], length_column: str | None
) -> tuple[list[str], list[str]]:
    """Return those of `spare_keys`, the `rows` without hits, that are totals; and those that may be.

    A total has both the label of one, and a length that is a sum of other rows.
    """
    lengths = {key: parse_length(row.get(length_column or "")) or 0 for key, row in rows.items()}
    matched = [row for key, row in rows.items() if key not in spare_keys]
    max_length = max((length for key, length in lengths.items() if key not in spare_keys), default=0)
    filled_columns = [column for column in next(iter(matched), {}) if all(row.get(column) for row in matched)]
    total, prefix_sums = sum(lengths.values()), [0, *accumulate(lengths.values())]
    prefix_indices = {prefix_sum: index for index, prefix_sum in enumerate(prefix_sums)}
    group_sums, group_sizes = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
    for key, row in rows.items() if spare_keys and length_column else ():
        for column, cell in row.items():
            group_sums[column, str(cell)] += lengths[key]
            group_sizes[column, str(cell)] += 1
    proven, suspected = list[str](), list[str]()
    for index, (key, row) in enumerate(rows.items()):
        if key not in spare_keys:
            continue
        length, cells = lengths[key], [(column, str(cell)) for column, cell in row.items()]
        # The number of rows that add up to `length`: above it, below it, in one of its groups, or in the whole table.
        counts = [
            index - prefix_indices.get(prefix_sums[index] - length, index),
            prefix_indices.get(prefix_sums[index + 1] + length, index + 1) - index - 1,
            *(group_sizes[cell] - 1 for cell in cells if group_sums[cell] == 2 * length),
            len(rows) - 1 if total in (2 * length, 3 * length) else 0,  # three times, if there are subtotals too
        ]
        summed_count = max(counts) if length else 0
        is_dominant = len(rows) > MIN_SUMMED_ROW_COUNT and length > (1 - MAX_OMITTED_SHARE) * (total - length)
        if TOTAL_KEY.search(key):
            (proven if summed_count > 1 else suspected).append(key)
        elif (
            is_dominant
            or (summed_count >= MIN_SUMMED_ROW_COUNT and length > max_length)
            or (summed_count > 1 and not all(map(row.get, filled_columns)))
        ):
            suspected.append(key)
    return proven, suspected


def assign_running_words(sample: Sample, cells: Sequence[object], keys: Sequence[str], length_column: str) -> Sample:
    """Return `sample` with the hits of each text, named in `keys`, spread evenly over the running words in `cells`."""
    hit_counts, lengths = np.diff(sample.boundaries), []
    for cell, key, hit_count in zip(cells, keys, hit_counts, strict=True):
        if (length := parse_length(cell)) is None or length < hit_count:
            hits, remedy = format_count(hit_count, "hit"), t"Correct it, or add {Option('length_column', 'none')}."
            message = t"The text {key!r} has {hits}, but {cell!r} under {length_column!r} as its length. {remedy}"
            raise InputError("invalid_text_length", message)
        lengths.append(length)
    starts, texts = np.cumsum([0, *lengths]), np.repeat(np.arange(len(hit_counts)), hit_counts)
    offsets = (np.arange(sample.n_tokens) - sample.boundaries[texts] + 0.5) / hit_counts[texts] * np.diff(starts)[texts]
    return replace(sample, running=RunningWords(starts[texts] + offsets.astype(np.int64), starts))
