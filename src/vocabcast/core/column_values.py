"""The values of the metadata column that an option names. A value with several readings raises a question.

A *modifier* after the column's name, as in `level:merge`, is the answer to one such question.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from pathlib import PurePath
from typing import Any

from vocabcast._utils.formatting import format_count, format_list
from vocabcast.core.dates import interpret_date
from vocabcast.core.metadata_paths import Metadata, find_path_values, format_metadata_value, has_path, list_paths
from vocabcast.core.options import ReadOptions
from vocabcast.core.questions import Keywords, make_question, to_keyword_value
from vocabcast.core.read_notes import MAX_OMITTED_SHARE
from vocabcast.exceptions import InputError, require_choice
from vocabcast.notes import Message, Option

DOCUMENT_COLUMN = "document"
LENGTH_COLUMN = "tokens"
"""The derived column, for conditions, with each document's length in running words."""
FILE_COLUMNS = ("file", "folder", DOCUMENT_COLUMN)
"""The columns whose values are names, which are never missing or misspelt."""
IDENTIFYING_COLUMNS = (("id",), ("file",), ("file", "speaker"))
"""The combinations of metadata columns that can name the documents, in order of preference."""
UNMATCHED_COLUMN = "unmatched_key"
"""Only a document for which the metadata table has no row has this column. Its value is the key that was sought."""
DOCUMENT_SUFFIX, TABLE_SUFFIX = "#document", "#table"
"""These distinguish a document's own column from the metadata table's column of the same name."""
MODIFIERS = ("merge", "exact", "first", "last", "all", "matched", "readable", "nototals", "present", "pooled", "column")
HEADER_ADVICE = "If the metadata table has a title or a header of two rows, keep only one row of column names."
MISSING_MARKER = re.compile(r"(?i)na|#?n/a|n\.[ad]\.|<na>|nan|NaT|null|\\N|[-\u2013\u2014?.]+")
"""The values that programs and people write for a missing value. Each can also be a real value."""


def split_modifiers(text: str, is_column: Callable[[str], bool] = lambda _: False) -> tuple[str, frozenset[str]]:
    """Return the column name in `text`, and the `MODIFIERS` after it. A real column with a colon in its name wins."""
    modifiers = set()
    while (parts := text.rpartition(":"))[0] and parts[2] in MODIFIERS and not is_column(text):
        text = parts[0]
        modifiers.add(parts[2])
    return text, frozenset(modifiers)


def fold_spelling(text: str) -> str:
    """Return the key under which values that differ only in case or Unicode form are equal."""
    return unicodedata.normalize("NFKC", unicodedata.normalize("NFKC", text).casefold())


def derive_column(records: Sequence[Metadata], column: str) -> list[str] | None:
    """Return the values of `folder`, the directory of `file`, or of `document`, a unique name; else None."""
    if column == "folder" and has_path(records, "file"):
        return [str(PurePath(record.get("file", "")).parent) for record in records]
    if column != DOCUMENT_COLUMN:
        return None
    for columns in IDENTIFYING_COLUMNS:
        if all(has_path(records, name) for name in columns):
            names = [": ".join([format_metadata_value(record.get(name)) for name in columns]) for record in records]
            if len(set(names)) == len(records):
                return names
    return [f"document {number}" for number in range(1, len(records) + 1)]


class MetadataColumn:
    """One column of the documents' metadata.

    Attributes:
        name: The column's name or dotted path, without modifiers.
        cells: For each document, its distinct values as text. A missing value is left out.
        are_empty: For each document, whether it has neither a value nor a marker of a missing value.
        values: The number of documents with each value, in order of first occurrence.
    """

    def __init__(
        self, records: Sequence[Metadata], text: str, options: ReadOptions, to_keywords: Callable[[str], Keywords]
    ) -> None:
        """Read the column `text` of `records`. `to_keywords` returns the keywords that name another in its place."""
        self.options, self._text, self._to_keywords = options, text, to_keywords
        self.name, self.modifiers = split_modifiers(text, lambda name: has_path(records, name))
        self.cells = self._read_cells(records)
        self._merge_namesake_columns(records)
        self.are_empty = [not cell for cell in self.cells]
        self.values = Counter(value for cell in self.cells for value in cell)
        self._replace_values(dict.fromkeys(self.values.keys() & {*options.missing_values} - {"none"}, ""))
        self._markers = self._find_markers()
        if self._markers and self._has_only_numbers_or_dates():
            self._replace_values(dict.fromkeys(self._markers, ""))
            self._markers = []
        if self.modifiers & {"first", "last"}:
            self.cells = [cell[:1] for cell in self.cells]  # `_read_cells` reverses the values for `last`
            self.values = Counter(value for cell in self.cells for value in cell)
        self._require_matched_rows(records)

    def make_modifier_question(
        self, code: str, problem: Message, descriptions: Mapping[str, Message], **params: Any
    ) -> InputError:
        """Return the question whose readings each add one modifier, a key of `descriptions`, to the column."""
        readings = [(text, self._to_keywords(f"{self._text}:{modifier}")) for modifier, text in descriptions.items()]
        return make_question(code, problem, readings, column=self.name, **params)

    def get_single_values(self) -> list[str]:
        """Return each document's one value, or "" if it has none. Raise a question if a document has several."""
        if "all" not in self.modifiers and (several := next((cell for cell in self.cells if cell[1:]), None)):
            problem = t"A document has several values for {self.name!r}: {format_list(map(repr, several))}."
            descriptions = {
                "first": "its first value counts",
                "last": "its last value counts",
                "all": "each combination of values is a value of its own",
            }
            raise self.make_modifier_question("several_values", problem, descriptions)
        return [cell[0] if len(cell) == 1 else " + ".join(sorted(cell)) for cell in self.cells]

    def get_labels(self) -> list[str]:
        """Return `get_single_values` as the labels of groups. Raise a question for doubtful values."""
        self.require_declared_markers(self.values)
        if "exact" not in self.modifiers and self.name not in FILE_COLUMNS:  # a data frame exports 1 as 1.0
            integers = (value for value in self.values if value.removeprefix("-").isdecimal())
            self._replace_values({f"{value}.0": value for value in integers if f"{value}.0" in self.values})
        variants = self.find_spelling_variants()
        self.require_spelling_choice(variants)
        for_merging = variants if "merge" in self.modifiers else []
        self._replace_values({spelling: spellings[0] for spellings in for_merging for spelling in spellings})
        return self.get_single_values()

    def require_declared_markers(self, values: Collection[str]) -> None:
        """Raise a question if any of `values` looks like a missing value, and `missing_values` does not settle it."""
        declared = self.options.missing_values
        if "none" in declared or not (markers := [marker for marker in self._markers if marker in values]):
            return
        examples = format_list(map(repr, markers))
        problem = t"The column {self.name!r} has {examples}, which may mean a missing value."
        readings = [
            (f"{examples} means missing", {"missing_values": to_keyword_value([*declared, *markers])}),
            (f"{examples} is a real value", {"missing_values": to_keyword_value([*declared, "none"])}),
        ]
        raise make_question("ambiguous_missing_value", problem, readings, column=self.name)

    def find_spelling_variants(self) -> list[list[str]]:
        """Return each set of values that differ only in case or Unicode form, with its commonest spelling first."""
        spellings = defaultdict(list)
        for value in self.values if self.name not in FILE_COLUMNS else ():
            spellings[fold_spelling(value)].append(value)
        variants = (values for values in spellings.values() if len(values) > 1)
        return [sorted(values, key=lambda value: (-self.values[value], value)) for values in variants]

    def require_spelling_choice(self, variants: Sequence[Sequence[str]]) -> None:
        """Raise a question if there are `variants`, and no modifier says whether to merge them."""
        if variants and not self.modifiers & {"merge", "exact"}:
            examples = format_list((" and ".join(map(repr, spellings)) for spellings in variants), 3)
            problem = t"Values of {self.name!r} differ only in case or Unicode form: {examples}."
            descriptions = {"merge": "such spellings are one value", "exact": "each spelling is a value of its own"}
            raise self.make_modifier_question("ambiguous_spelling", problem, descriptions)

    def _read_cells(self, records: Sequence[Metadata]) -> list[tuple[str, ...]]:
        """Return the values of each of `records`. Raise `InputError` if the column is absent or holds dictionaries."""
        if not has_path(records, self.name):
            if (derived := derive_column(records, self.name)) is None:
                raise self._make_absent_column_error(records)
            return [(value,) for value in derived]
        cells: list[tuple[str, ...]] = []
        for record in records:
            if isinstance(value := record.get(self.name), str | int):
                cells.append((text,) if (text := str(value).strip()) else ())
                continue
            values = find_path_values(record, self.name)
            if fields := list_paths({self.name: value} for value in values if isinstance(value, Mapping)):
                message = t"{self.name!r} has several fields. Name one of them: {format_list(fields, 12)}."
                raise InputError("column_has_fields", message, choices=fields)
            texts = [format_metadata_value(value) for value in values if not isinstance(value, Mapping)]
            cells.append(_drop_duplicates(reversed(texts) if "last" in self.modifiers else texts))
        return cells

    def _merge_namesake_columns(self, records: Sequence[Metadata]) -> None:
        """Fill `cells` under `:merge` where a record spells the column's name differently, or raise a question."""
        indices = [index for index, cell in enumerate(self.cells) if not cell and self.name not in records[index]]
        names = {name for index in indices for name in records[index]}
        namesakes = sorted(name for name in names if fold_spelling(str(name).strip()) == fold_spelling(self.name))
        if not namesakes or "exact" in self.modifiers:
            return
        if "merge" not in self.modifiers:
            problem = t"Some documents have no column {self.name!r}, but have {format_list(map(repr, namesakes))}."
            descriptions = {"merge": "these are one column", "exact:present": "they are different columns"}
            raise self.make_modifier_question("ambiguous_column_spelling", problem, descriptions)
        for index in indices:
            values = (value for name in namesakes for value in find_path_values(records[index], name))
            self.cells[index] = _drop_duplicates(map(format_metadata_value, values))

    def _make_absent_column_error(self, records: Sequence[Metadata]) -> InputError:
        """Return the question between the columns that shared this name. If none did, raise `InputError`."""
        paths = [path for path in list_paths(records) if path != UNMATCHED_COLUMN]
        suffixes = [path.removeprefix(self.name) for path in paths if path.startswith(f"{self.name}#")]
        descriptions = {suffix: f"you mean number {suffix[1:]} of them, from the left" for suffix in suffixes}
        if TABLE_SUFFIX in descriptions:
            descriptions |= {TABLE_SUFFIX: "you mean the table's", DOCUMENT_SUFFIX: "you mean the documents' own"}
        if not descriptions:
            derived_columns = ["folder", DOCUMENT_COLUMN] if "file" in paths else [DOCUMENT_COLUMN]
            try:
                require_choice("metadata column", self.name, [*paths, *derived_columns])
            except InputError as error:
                if any(f"/{self.name}=" in f"/{record.get('file')}" for record in records):
                    option = Option("include", f"{self.name}=VALUE")
                    message = t"{error.note} To select a partition directory, use {option}."
                    raise InputError(error.code, message, **error.params) from None
                if self.options.metadata is None or error.params["closest"]:
                    raise
                raise InputError(error.code, t"{error.note} {HEADER_ADVICE}", **error.params) from None
        modifiers = self._text.removeprefix(self.name)
        readings = [(text, self._to_keywords(self.name + suffix + modifiers)) for suffix, text in descriptions.items()]
        problem = t"Several metadata columns are called {self.name!r}, and their values differ."
        return make_question("ambiguous_metadata_column", problem, readings, column=self.name)

    def _find_markers(self) -> list[str]:
        """Return the values that look like a missing value. A minus does not, beside a plus."""
        markers = filter(MISSING_MARKER.fullmatch, self.values if self.name not in FILE_COLUMNS else ())
        return sorted(marker for marker in markers if marker != "-" or "+" not in self.values)

    def _has_only_numbers_or_dates(self) -> bool:
        """Return whether the values beside the markers prove that these are missing, and the user does not deny it."""
        others = self.values.keys() - {*self._markers}
        is_denied = "none" in self.options.missing_values
        return bool(others) and not is_denied and all(interpret_date(value).parts for value in others)

    def _replace_values(self, replacements: Mapping[str, str]) -> None:
        """Replace the keys of `replacements` in `cells` and `values`. The replacement "" removes a value."""
        if replacements:
            self.cells = [_drop_duplicates(replacements.get(value, value) for value in cell) for cell in self.cells]
            self.values = Counter(value for cell in self.cells for value in cell)

    def _require_matched_rows(self, records: Sequence[Metadata]) -> None:
        """Raise a question if many documents lack the column because the metadata table has no row for them."""
        empty = (record for record, cell in zip(records, self.cells, strict=True) if not cell)
        unmatched = [record for record in empty if UNMATCHED_COLUMN in record]
        if "matched" in self.modifiers or len(unmatched) <= MAX_OMITTED_SHARE * len(records):
            return
        if not has_path((record for record in records if UNMATCHED_COLUMN in record), self.name):
            names = format_list(dict.fromkeys(record[UNMATCHED_COLUMN] for record in unmatched), 3)
            share = f"{len(unmatched):,} of {format_count(len(records), 'document')}"
            problem = t"The metadata table has no row, and so no {self.name!r}, for {share}: {names}. Add the rows."
            descriptions = {"matched": "only the documents with a row count"}
            raise self.make_modifier_question("documents_without_row", problem, descriptions)


def _drop_duplicates(values: Iterable[str]) -> tuple[str, ...]:
    """Return the distinct non-empty `values`, in order."""
    return tuple(dict.fromkeys(filter(None, values)))
