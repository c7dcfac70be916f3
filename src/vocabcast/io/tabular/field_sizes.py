"""Measure the prose in each field of all the records, to verify a text field that was inferred from a sample."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from vocabcast.core.read_notes import MAX_OMITTED_SHARE
from vocabcast.io.field_paths import MAX_PATH_DEPTH
from vocabcast.io.record_text import RecordTextExtractor, TextCoverage
from vocabcast.io.tabular.column_profile import Column, estimate_word_count, has_words
from vocabcast.io.tabular.column_roles import MAX_WORDS_PER_LABEL, MIN_RIVAL_SHARE, TEXT_NAMES
from vocabcast.text.chunks import DOCUMENT_SEPARATOR

SERIALIZED = re.compile(r"""\s*(?:<[!?a-zA-Z]|\[?\{["'])|.{0,2000}?</\w+>""", re.DOTALL)
"""Matches raw HTML, XML or JSON."""
WINDOW_COUNT, WINDOW_BYTES = 64, 1024
"""The words of a longer text are estimated from this many evenly spaced windows."""
MIN_BODY_RATIO = 3
"""A field with this many times the words of the field `text` may hold the texts, and `text` only their titles."""


@dataclass
class MeasuredCoverage(TextCoverage):
    """A `TextCoverage` with the approximate number of words in the text, and in each other field."""

    text_word_count: float = 0
    word_counts: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    cell_counts: Counter[str] = field(default_factory=Counter)
    omitted_word_counts: defaultdict[str, float] = field(default_factory=lambda: defaultdict(float))
    """The part of `word_counts` that is in the records without text."""
    serialized_fields: set[str] = field(default_factory=set)


class MeasuringExtractor(RecordTextExtractor):
    """Extracts the inferred field `name`. The caller passes what it extracts, in batches, to `measure_records`."""

    coverage: MeasuredCoverage

    def __init__(self, name: str, source_name: str, sample: Sequence[Mapping[str, Any]]) -> None:
        super().__init__([name])
        self.coverage, self._source_name = MeasuredCoverage((name,)), source_name
        self._sampled_names = collect_filled_names(sample) | {"file"}
        self._unsampled_text_names = set() if name == "text" else TEXT_NAMES - self._sampled_names - {name}

    def measure_records(self, records: Iterable[Mapping[str, Any]], text: bytes = b"") -> None:
        """Add the words of `records`, from which `text` was removed, to `coverage`."""
        coverage = self.coverage
        coverage.text_word_count += _estimate_text_words(text)
        columns = self._collect_cells(records)
        coverage.competing_fields |= self._unsampled_text_names.intersection(columns)
        for name, cells in columns.items():
            coverage.cell_counts[name] += len(cells)
            coverage.word_counts[name] += (word_count := count_field_words(name, cells))
            if word_count > MAX_WORDS_PER_LABEL * len(cells) and is_serialized(cells):
                coverage.serialized_fields.add(name)

    def _collect_cells(self, records: Iterable[Mapping[str, Any]]) -> dict[str, list[str]]:
        """Return the strings at each path of `records`, except in the nested fields that the layout has judged."""
        judged_names = () if self.coverage.fields == ("text",) else self._sampled_names
        columns, source_name = defaultdict[str, list[str]](list), self._source_name
        for record in records:
            for name, value in record.items():
                if (value_type := type(value)) is str:
                    if value is not source_name and value:
                        columns[name].append(value)
                elif (value_type is dict or value_type is list) and name not in judged_names:
                    collect_strings(value, name, columns)
        return columns

    def _join_fields(self, record: dict[str, Any]) -> str | None:
        """Return the text of `record`. One that has none is left out of the batches, so it is measured here."""
        if (text := super()._join_fields(record)) is None:
            self.measure_records([record])
        if not text:
            for name, cells in self._collect_cells([record]).items():
                self.coverage.omitted_word_counts[name] += count_field_words(name, cells)
        return text


def collect_strings(value: Any, path: str, columns: defaultdict[str, list[str]], depth: int = 0) -> None:
    """Append each non-empty string in `value`, which is at `path`, to the entry of `columns` for its own path."""
    if type(value) is str:
        if value:
            columns[path].append(value)
    elif depth < MAX_PATH_DEPTH and type(value) is dict:
        for key, item in value.items():
            if item and type(item) in (str, dict, list):
                collect_strings(item, f"{path}.{key}", columns, depth + 1)
    elif depth < MAX_PATH_DEPTH and type(value) is list and value and not isinstance(value[0], int | float):
        for item in value:
            collect_strings(item, path, columns, depth + 1)


def count_field_words(name: str, cells: list[str]) -> float:
    """Return the approximate number of words in the `cells` of the field `name`, or 0 if they are codes or URLs."""
    word_count = estimate_word_count(cells)
    return word_count if has_words(Column(0, name, cells, False, word_count / len(cells))) else 0


def is_serialized(cells: Sequence[str]) -> bool:
    """Return whether most of the first `cells` are raw HTML, XML or JSON."""
    return 2 * sum(bool(SERIALIZED.match(cell)) for cell in cells[:20]) > len(cells[:20])


def _estimate_text_words(text: bytes) -> float:
    """Return the approximate number of words in the documents of the UTF-8 `text`."""
    step = max(len(text) // WINDOW_COUNT, WINDOW_BYTES)
    sample = b"".join(text[start : start + WINDOW_BYTES] for start in range(0, len(text), step))
    spaced_text = sample.replace(DOCUMENT_SEPARATOR, b" ").decode(errors="ignore").rstrip()
    return estimate_word_count([spaced_text]) * len(text) / max(len(sample), 1)


def collect_filled_names(sample: Sequence[Mapping[str, Any]]) -> set[str]:
    """Return the fields in which any record of `sample` has something other than null or an empty list."""
    items = (item for record in sample for item in record.items())
    return {name for name, value in items if value is not None and (type(value) is not list or value)}


def has_prose(name: str, sample: Sequence[Mapping[str, Any]]) -> bool:
    """Return whether the field `name` of `sample`, or one nested in it, has a string that is longer than a label."""
    columns = defaultdict[str, list[str]](list)
    for record in sample:
        collect_strings(record.get(name), name, columns)
    return any(count_field_words(name, [cell]) > MAX_WORDS_PER_LABEL for cells in columns.values() for cell in cells)


def find_rival_fields(coverages: Collection[TextCoverage]) -> set[str]:
    """Return the fields with so much prose that they could be the text, by the rule for the columns of a CSV file."""
    measured = [coverage for coverage in coverages if isinstance(coverage, MeasuredCoverage)]
    fields = {name for coverage in coverages for name in coverage.fields}
    text_word_count = sum(coverage.text_word_count for coverage in measured)
    min_word_count = (MIN_BODY_RATIO if fields == {"text"} else MIN_RIVAL_SHARE) * text_word_count
    word_counts, omitted_counts = defaultdict[str, float](float), defaultdict[str, float](float)
    cell_counts = Counter[str]()
    for coverage in measured:
        cell_counts.update(coverage.cell_counts)
        for name, word_count in coverage.word_counts.items():
            word_counts[name] += word_count
            omitted_counts[name] += coverage.omitted_word_counts.get(name, 0)
    names = {name for name, word_count in word_counts.items() if word_count > MAX_WORDS_PER_LABEL * cell_counts[name]}
    if fields == {"text"} and text_word_count > MAX_WORDS_PER_LABEL * sum(item.record_count for item in measured):
        names -= {name for coverage in measured for name in coverage.serialized_fields}  # the source of `text`
    totals = defaultdict[str, float](float)  # by last step, because replies to replies are one field at several depths
    for name in names:
        totals[str(name).rpartition(".")[2]] += word_counts[name]
    return {
        name
        for name in names
        if totals[str(name).rpartition(".")[2]] >= min_word_count
        or omitted_counts[name] > MAX_OMITTED_SHARE * (text_word_count + omitted_counts[name])
    }
