"""Assign a role to each column of a table, or ask if its columns can be read in several ways.

A table of text has one role: `text`, `ids` (lists of token ids) or `token` (one token in each row). A table of counts
has roles with zipfR's column names: `f` and `type`; `m` and `Vm`; or `N` and `V`.

Only a conventional name, such as `text`, `word` or `count`, chooses among several suitable columns, and only if the
cells do not contradict it. Any other name merely confirms a choice that the cells support.
"""

import re
from collections.abc import Sequence
from functools import partial
from string.templatelib import Template

from vocabcast._utils.formatting import format_list
from vocabcast.core.options import MATRIX_OPTIONS, ReadOptions
from vocabcast.core.read_notes import MAX_OMITTED_SHARE
from vocabcast.exceptions import InputError, require_choice
from vocabcast.io.tabular.column_profile import NUMBER as NUMBER
from vocabcast.io.tabular.column_profile import Column as Column
from vocabcast.io.tabular.column_profile import (
    are_counts_of,
    has_distinct_cells,
    has_fractions,
    has_only_years,
    has_words,
    is_constant_within,
    is_running_number,
    is_sum_of,
)
from vocabcast.io.tabular.column_profile import profile_columns as profile_columns
from vocabcast.io.tabular.readings import Reading, complete_readings, make_table_question
from vocabcast.notes import Option

ID_LIST = re.compile(r"\[[-\d,\s]*\]")
MIN_MATRIX_WIDTH = 6
MATRIX_HINT = t" If its columns are sites or species, add {Option('format', 'matrix')}."
MAX_WORDS_PER_TYPE = 7
"""A column with more words per cell, on average, holds documents even if each row has a count."""
MAX_WORDS_PER_LABEL = 3
"""A column with at most this many words per cell, on average, may hold labels or types."""
MIN_RIVAL_SHARE = 1 / 3
"""A column of prose with this share of the words of another could be the text too. Titles are shorter."""
MIN_SHAPE_ROW_COUNT = 10
"""With this many rows, a column that is distributed like counts raises a question whatever its name is."""
MAX_SUMMED_COLUMN_COUNT = 3
"""A question offers the sum of at most this many columns. More are likely to be a matrix."""
MAX_CANDIDATE_COUNT = 6
"""The number of columns for one role that a question offers."""

# Column names, as `normalize_column_name` returns them.
TOKEN_ID_NAMES = {*"inputids tokenids ids tokens".split()}
TEXT_NAMES = {*"text content body document sentence utterance transcript fulltext".split()}
CATEGORY_NAMES = {*"type item term form lemma".split()}
"""Names of types that may also name a class of the types in another column."""
TYPE_NAMES = CATEGORY_NAMES | {*"word token wordform ngram species taxon wort mot palabra".split()}
COUNT_NAMES = {*"f freq frequency count counts n abundance occurrences absolutefrequency häufigkeit anzahl".split()}
COUNT_NAMES.add("individualcount")  # Darwin Core
CLASS_NAMES = {*"m r freq frequency abundance occurrences individuals frequencyclass timesseen".split()}
CLASS_SIZE_NAMES = {*"vm nr types ntypes words species numberoftypes numberofwords numberofspecies".split()}
NON_COUNT_NAMES = {*"k rank id no index unnamed0 year date age line page position length label score rating".split()}
STRATUM_NAMES = {
    *"pos upos xpos tag postag wordclass partofspeech sex stage lifestage site plot sample transect station".split(),
    *"file filename doc docid document text speaker author corpus genre group year month day date".split(),
}
"""Names of columns that divide the tokens of a type among several rows, which are then added."""
DERIVED_NAME = re.compile(
    r"%|percent|pct|mill|thousand|per\W?\d|(?:\b|_|freq|[iwf])pmw?\b|(?:\b|_)(?:rel|norm|log|cum|disp)|band|class|zipf"
    r"|rank|range|doc\w*.?(?:freq|count)|\b(?:docf|df|arf|aldf|texts|files|docs|documents)\b"
)
"""Part of the lower-case name of a statistic that frequency lists have beside the counts."""
ID_NAME = re.compile(r"(?:[\W_](?i:id|key|code|no)|[a-z](?:ID|Id|Key))$")
KNOWN_NAMES = TEXT_NAMES | TYPE_NAMES | COUNT_NAMES | CLASS_NAMES | CLASS_SIZE_NAMES | NON_COUNT_NAMES

type Roles = dict[str, Column]


def normalize_column_name(name: str) -> str:
    """Return `name` in lower case, with only its letters and digits."""
    return re.sub(r"[\W_]", "", name.lower())


def is_known_name(name: str) -> bool:
    """Return whether `name` is a common name of a column."""
    return normalize_column_name(name) in KNOWN_NAMES


def assign_roles(table_name: str, columns: list[Column], options: ReadOptions) -> Roles:
    """Return the column for each role. Raise `InputError` with the possible readings if there are several."""
    options.reject_options(MATRIX_OPTIONS, t"it is for {Option('format', 'matrix')}")
    assign = partial(_assign_roles, table_name, columns)
    roles = complete_readings(
        partial(assign, options), lambda trial: trial.format == "matrix" or assign(trial), options
    )
    if not roles.keys().isdisjoint(("text", "ids", "token")):
        options.reject_options(["thousands_separator"], t"{table_name} has no counts")
    return roles


def _assign_roles(table_name: str, columns: list[Column], options: ReadOptions) -> Roles:
    """Return the column for each role. An error asks only about the first role that is ambiguous."""
    return _RoleInference(table_name, columns, options).assign_roles()


def _filter_by_name(columns: list[Column], names: set[str]) -> list[Column]:
    """Return the columns whose normalized name is in `names`."""
    return [column for column in columns if normalize_column_name(column.name) in names]


def _exclude_columns(columns: list[Column], *excluded: Column | None) -> list[Column]:
    """Return `columns` without those in `excluded`."""
    positions = {position for column in excluded if column for position in column.positions}
    return [column for column in columns if column.position not in positions]


def get_option_value(column: Column, names: Sequence[str]) -> str:
    """Return the value by which an option selects `column` among the columns `names`: its name, or else its number."""
    has_unique_name = column.name not in ("", "none") and names.count(column.name) == 1
    return column.name if has_unique_name else str(column.position + 1)


def _has_token_ids(column: Column) -> bool:
    """Return whether each profiled cell of `column` is a list of integers."""
    return bool(column.cells) and all(map(ID_LIST.fullmatch, column.cells))


def _has_containers(column: Column) -> bool:
    """Return whether each profiled cell of `column` is a list or a mapping, as in nested records."""
    return all(cell[0] + cell[-1] in ("[]", "{}") for cell in column.cells)


def _count_words(column: Column) -> float:
    """Return the approximate number of words in the profiled cells of `column`."""
    return column.words_per_cell * len(column.cells)


class _RoleInference:
    """The columns of the table `table_name`, from which those that `options` do not name are chosen."""

    def __init__(self, table_name: str, columns: list[Column], options: ReadOptions) -> None:
        self.table_name, self.columns, self.options = table_name, columns, options
        self.names = [column.name for column in columns]
        self.documents = next((column for column in columns if column.name in options.list_document_columns()), None)
        self.types = self._get_column("type_column", options.type_column)
        count_column = None if options.count_column == "none" else options.count_column
        self.counts = self._get_column("count_column", count_column)
        reserved_names = (*options.list_document_columns(), options.variant_column)
        self.eligible = [column for column in columns if column.name not in reserved_names]
        self.unassigned = [c for c in _exclude_columns(self.eligible, self.types, self.counts) if c.cells]
        self.numeric = [column for column in self.unassigned if column.is_numeric]
        self.textual = [column for column in self.unassigned if not column.is_numeric]
        self.may_hold_text = not (self.types or options.count_column or options.format in ("frequencies", "spectrum"))

    def assign_roles(self) -> Roles:
        """Return the column for each role, chosen by the options or else inferred."""
        texts = self._get_column("text_column", next(iter(self.options.text_columns), None))
        if not texts and self.may_hold_text:
            texts = self._infer_text_column() or self._infer_token_id_column()
            if not texts and (roles := self._infer_numeric_roles()):
                return roles
        if texts:
            return {"ids" if _has_token_ids(texts) else "text": texts}
        if self.options.format == "spectrum":
            return self._infer_spectrum_roles(is_declared=True)
        counts = self.counts if self.options.count_column else self._infer_count_column()
        types = self.types or self._infer_type_column(counts)
        if counts is None:
            if types and types.joined_positions:
                self.options.reject_options(["type_column"], "it can list several columns only in a table of counts")
            return {"token": types or self.columns[0]}
        return {"f": counts, "type": types} if types else {"f": counts}

    def _get_column(self, option_name: str, name_or_number: str | None) -> Column | None:
        """Return the column that the option `option_name` names or numbers from 1, or None if it is not set."""
        if name_or_number is None:
            return None
        if name_or_number and self.names.count(name_or_number) > 1:
            namesakes = [column for column in self.columns if column.name == name_or_number]
            readings = self._list_readings(option_name, namesakes, "it is that one")
            problem = t"{self.table_name} has several columns called {name_or_number!r}."
            raise make_table_question("duplicate_column", problem, readings)
        choices = {str(column.position + 1): column for column in self.columns}
        choices |= {column.name: column for column in self.columns if column.name}
        is_list = option_name != "text_column" and name_or_number not in choices
        keys = [key.strip() for key in name_or_number.split(",")] if is_list else [name_or_number]
        for key in keys:
            require_choice(t"column in {self.table_name}:", key, choices)
        first, *others = {choices[key].position: choices[key] for key in keys}.values()
        name = ",".join(column.name for column in (first, *others) if column.name)
        return first._replace(name=name, joined_positions=tuple(column.position for column in others))

    def _list_readings(self, option_name: str, candidates: list[Column], description: str) -> list[Reading]:
        """Return a reading for each of the first `candidates`, which the option `option_name` selects."""
        readings: list[Reading] = []
        for column in candidates[:MAX_CANDIDATE_COUNT]:
            examples = ", ".join(" ".join(cell[:20].split()) for cell in column.cells[:3])
            readings.append((f"{description} ({examples})", {option_name: get_option_value(column, self.names)}))
        return readings

    def _list_text_readings(self, candidates: list[Column]) -> list[Reading]:
        """Return the readings in which each row is a document, beginning with the longest of `candidates`."""
        suitable = [column for column in candidates if has_words(column) or _has_token_ids(column)] or candidates
        ranked = sorted(suitable, key=_count_words, reverse=True) if self.may_hold_text else []
        readings = self._list_readings("text_column", ranked, "each row is a document")
        prose = [column for column in suitable if column in ranked and column.words_per_cell > MAX_WORDS_PER_LABEL]
        if len(prose) > 1:
            names = tuple(get_option_value(column, self.names) for column in prose)
            readings.append(("these columns together are a document", {"text_column": names}))
        return readings

    def _list_count_readings(self, candidates: list[Column]) -> list[Reading]:
        """Return the readings in which one of `candidates` holds the counts."""
        return self._list_readings("count_column", candidates, "each row has a count")

    def _list_token_readings(self) -> list[Reading]:
        """Return the reading in which each row is one token, unless the table has only documents."""
        has_labels = not self.textual or any(column.words_per_cell <= MAX_WORDS_PER_TYPE for column in self.textual)
        return [("each row is one token", {"count_column": "none"})] if self.types or has_labels else []

    def _make_question(self, role: str, candidates: list[Column], readings: list[Reading]) -> InputError:
        """Return the error that asks which of `candidates` has `role`."""
        problem = t"Which column of {self.table_name} holds the {role}: {format_list(map(str, candidates), 12)}?"
        if role == "counts":
            problem += self._describe_count_candidates(candidates)
        if role == "counts" and len(candidates) > 2:
            problem += MATRIX_HINT
            readings = [*self._list_matrix_readings(), *readings]
        return make_table_question("ambiguous_column", problem, readings, role=role)

    def _list_matrix_readings(self) -> list[Reading]:
        """Return the reading as a matrix, if the table has many columns and most are numeric."""
        is_wide = len(self.numeric) >= max(MIN_MATRIX_WIDTH, len(self.names) / 2)
        return [("it is a matrix of counts", {"format": "matrix"})] if is_wide and not self.options.format else []

    def _describe_count_candidates(self, candidates: list[Column]) -> Template:
        """Return the sentences that say why some of `candidates` may not be readable as counts."""
        remarks = t""
        if derived := [str(column) for column in candidates if DERIVED_NAME.search(column.name.lower())]:
            remarks += t" Only raw counts can be used, not rates, ranks or bands, as {format_list(derived)} may be."
        if numberings := [str(column) for column in candidates if is_running_number(column)]:
            remarks += t" The values of {format_list(numberings)} rise like row numbers."
        row_count = max((len(column.cells) for column in self.columns), default=0)
        if incomplete := [str(column) for column in candidates if len(column.cells) < row_count]:
            remarks += t" A count cannot be blank, as some cells of {format_list(incomplete)} are."
        if self._may_be_side_by_side(candidates):
            remarks += t" If a list continues in further columns, move them below its first columns."
        return remarks

    def _may_be_side_by_side(self, candidates: list[Column]) -> bool:
        """Return whether a column of words lies between the `candidates` for the counts, as in adjacent lists."""
        positions = [column.position for column in candidates]
        between = [c for c in self.textual if positions and min(positions) < c.position < max(positions)]
        return len(self.textual) > 1 and any(map(has_distinct_cells, between))

    def _list_sum_readings(self, candidates: list[Column]) -> list[Reading]:
        """Return the reading in which the few `candidates` are added, as the counts of males and females are."""
        values = [get_option_value(column, self.names) for column in candidates]
        is_summable = 1 < len(candidates) <= MAX_SUMMED_COLUMN_COUNT and not any(map(self._is_explained, candidates))
        if not is_summable or self._may_be_side_by_side(candidates):
            return []
        return [(f"the counts are the sum of {format_list(map(str, candidates))}", {"count_column": ",".join(values)})]

    def _is_constant(self, column: Column) -> bool:
        """Return whether `column` has one value in several rows, or one value in each document."""
        if self.documents and is_constant_within(column, self.documents):
            return True
        return len(column.cells) > 2 and column.cells.count(column.cells[0]) == len(column.cells)

    def _is_explained(self, column: Column) -> bool:
        """Return whether the name or the cells of the numeric `column` show that it does not hold counts."""
        return (
            not column.name
            or normalize_column_name(column.name) in NON_COUNT_NAMES | STRATUM_NAMES | TYPE_NAMES
            or bool(DERIVED_NAME.search(column.name.lower()) or ID_NAME.search(column.name))
            or has_only_years(column)
            or self._is_constant(column)
        )

    def _find_count_candidates(self) -> list[Column]:
        """Return the columns whose cells could be counts: not fractions, or numbers of the rows."""
        return [
            column
            for column in self.numeric
            if not has_fractions(column) and not is_running_number(column, self._get_min_numbering_length(column))
        ]

    def _get_min_numbering_length(self, column: Column) -> int:
        """Return the number of rows from which 1, 2, 3... in `column` is a numbering, which its name can confirm."""
        name = normalize_column_name(column.name)
        return 1 if name in NON_COUNT_NAMES else 8 if name in COUNT_NAMES - {"n"} else 4

    def _infer_text_column(self) -> Column | None:
        """Return the column that is named like text, or None if there is none or it holds the types of a list."""
        textual = [column for column in self.eligible if not column.is_numeric]
        conventional = _filter_by_name(textual, {"text"})
        if not (named := conventional or _filter_by_name(textual, TEXT_NAMES)):
            return None
        texts, others = named[0], _exclude_columns(self.textual, named[0])
        is_short = texts.words_per_cell <= MAX_WORDS_PER_LABEL
        candidates = self._find_count_candidates() if texts.words_per_cell <= MAX_WORDS_PER_TYPE else []
        named_counts = _filter_by_name(candidates, COUNT_NAMES)
        if named_counts and is_short:
            return None
        unexplained = _exclude_columns(candidates, *_filter_by_name(candidates, NON_COUNT_NAMES))
        is_word_list = texts.words_per_cell < 2 and not any(" " in cell for cell in texts.cells)
        labels = max([texts, *others], key=lambda column: len({*column.cells})) if is_word_list else texts
        has_count_shape = (
            is_short and len(texts.cells) >= MIN_SHAPE_ROW_COUNT and any(are_counts_of(c, labels) for c in candidates)
        )
        may_be_list = (
            named_counts or has_count_shape or (is_word_list and (unexplained or (candidates and not conventional)))
        )
        has_types = _filter_by_name(others, TYPE_NAMES - CATEGORY_NAMES) and is_word_list
        has_counted_types = _filter_by_name(others, TYPE_NAMES) and _filter_by_name(self.numeric, COUNT_NAMES - {"n"})
        if len(named) > 1 or may_be_list or has_types or has_counted_types or self._has_rival(texts, others):
            readings = self._list_text_readings(textual)
            if may_be_list or has_counted_types:
                readings += self._list_count_readings(candidates or _filter_by_name(self.numeric, COUNT_NAMES))
            if has_types:
                readings += self._list_token_readings()
            raise self._make_question("text", textual, readings)
        return texts

    def _has_rival(self, texts: Column, others: list[Column]) -> bool:
        """Return whether one of `others` has so much prose that the name of `texts` cannot settle the choice."""
        min_word_count = MIN_RIVAL_SHARE * _count_words(texts)
        if normalize_column_name(texts.name) == "text":
            if texts.words_per_cell > MAX_WORDS_PER_TYPE and 2 * len({*texts.cells}) > len(texts.cells):
                return False
            min_word_count = 3 * _count_words(texts)  # the column may hold the titles of the texts
        return any(
            column.words_per_cell > MAX_WORDS_PER_LABEL and _count_words(column) >= min_word_count and has_words(column)
            for column in others
        )

    def _infer_token_id_column(self) -> Column | None:
        """Return the column that holds each document's token ids, or None."""
        id_columns = list(filter(_has_token_ids, self.unassigned))
        named = _filter_by_name(id_columns, TOKEN_ID_NAMES)
        if not id_columns or (_filter_by_name(self.unassigned, TYPE_NAMES) and not named):
            return None
        prose = [column for column in _exclude_columns(self.unassigned, *id_columns) if column.words_per_cell > 1]
        candidates = named if named or prose else id_columns
        if len(candidates) != 1:
            raise self._make_question("tokens", id_columns + prose, self._list_text_readings(id_columns + prose))
        return candidates[0]

    def _infer_numeric_roles(self) -> Roles | None:
        """Return the roles of a table that is a spectrum or a growth curve, or None for any other table."""
        roles = {c.name: c for c in self.columns if c.name in ("m", "Vm", "N", "V", "V1", "EV", "EV1")}
        if {"m", "Vm"} <= roles.keys() or ("N" in roles and {"V", "EV"} & roles.keys()):
            return roles
        list_columns = _filter_by_name(self.numeric, NON_COUNT_NAMES | COUNT_NAMES | (TYPE_NAMES - CLASS_SIZE_NAMES))
        has_two_counts = len(_filter_by_name(self.numeric, COUNT_NAMES)) > 1 and not _filter_by_name(
            self.numeric, TYPE_NAMES - CLASS_SIZE_NAMES
        )
        may_be_spectrum = has_two_counts or len(self.numeric) > max(len(list_columns), 1)
        if may_be_spectrum and not self.textual and not self.documents:
            return self._infer_spectrum_roles(is_declared=False)
        return None

    def _infer_spectrum_roles(self, is_declared: bool) -> Roles:
        """Return the columns of a spectrum's frequencies and class sizes.

        Columns with unknown names are accepted only if the table `is_declared` a spectrum by the option `format`.
        """
        classes = [self.counts] if self.counts else _filter_by_name(self.numeric, CLASS_NAMES)
        sizes = _filter_by_name(self.numeric, CLASS_SIZE_NAMES)
        unnamed = _exclude_columns(self.numeric, *classes, *sizes)
        if is_declared and len(classes + sizes + unnamed) == 2:
            unnamed.sort(key=lambda column: len({*column.cells}) < len(column.cells))  # a frequency is listed only once
            classes, sizes = classes or unnamed[:1], sizes or unnamed[-1:]
        if len(classes) == len(sizes) == 1:
            return {"m": classes[0], "Vm": sizes[0]}
        if is_declared:
            remedy = "Call its column of frequencies m, and its column of numbers of types Vm."
            raise InputError("spectrum_columns_not_found", t"{self.table_name} is not a plain spectrum. {remedy}")
        descriptions = {"spectrum": "each row is a frequency class", "frequencies": "each row is a type with a count"}
        readings = [
            (text, {"format": name, **keywords})
            for name, description in descriptions.items()
            for text, keywords in self._list_readings("count_column", self.numeric, description)
        ]
        problem = t"{self.table_name} may be a spectrum, or numbered types."
        if len(self.numeric) > 2:
            problem += MATRIX_HINT
            readings[:0] = self._list_matrix_readings()
        raise make_table_question("ambiguous_numeric_table", problem, readings)

    def _infer_count_column(self) -> Column | None:
        """Return the column that holds the frequencies, or None if each row is one token."""
        candidates = self._find_count_candidates()
        labels = self.types or next(iter(_filter_by_name(self.textual, TYPE_NAMES) or self.textual), None)
        unexplained = _exclude_columns(candidates, *_filter_by_name(candidates, NON_COUNT_NAMES))
        integers = [column for column in _filter_by_name(self.numeric, {"n"}) if not has_fractions(column)]
        has_prose = self.may_hold_text and any(column.words_per_cell > MAX_WORDS_PER_TYPE for column in self.textual)
        all_named = _filter_by_name(self.unassigned, COUNT_NAMES - {"n"}) + integers
        if all_named:
            candidates = [column for column in candidates if column in all_named or not has_only_years(column)]
        if len(named := _filter_by_name(candidates, COUNT_NAMES)) == 1:
            if normalize_column_name(named[0].name) != "n":
                candidates = [column for column in candidates if column is named[0] or not self._is_explained(column)]
                if len(candidates) == 1 or is_sum_of(named[0], _exclude_columns(candidates, *named)):
                    return named[0]
            elif self._is_only_count(named[0], candidates, labels):
                return named[0]
        elif len(all_named) == 1 and not candidates and not is_running_number(all_named[0], 4):
            return all_named[0]  # its cells are invalid, which is reported with their line
        elif not all_named:
            if self._is_token_table(candidates, unexplained):
                return None
            candidates = [column for column in candidates if not has_only_years(column)] or candidates
            is_only_candidate = len(candidates) == 1 and unexplained == candidates
            is_declared = self.options.format == "frequencies"
            may_be_raw = is_only_candidate and not DERIVED_NAME.search(candidates[0].name.lower())
            is_list = may_be_raw and not has_prose and labels and are_counts_of(candidates[0], labels)
            if is_list or (is_only_candidate and is_declared):
                return candidates[0]
        offered = [*all_named, *_exclude_columns(candidates, *all_named)]
        readings = self._list_count_readings(offered or self.numeric)
        other_readings = [*self._list_text_readings(self.textual), *self._list_token_readings()]
        if has_prose and not all_named:  # most likely documents, so only plausible counts are offered too
            offered = [
                column
                for column in offered
                if any(are_counts_of(column, c) for c in self.textual[:MAX_CANDIDATE_COUNT])
            ]
            raise self._make_question("text", self.textual, other_readings + self._list_count_readings(offered))
        if offered:
            raise self._make_question("counts", offered, readings + self._list_sum_readings(offered) + other_readings)
        raise self._make_question("text", self.unassigned, other_readings + readings)

    def _is_only_count(self, counts: Column, candidates: list[Column], labels: Column | None) -> bool:
        """Return whether the cells confirm `counts`, whose name `n` is also usual for row numbers and n-gram sizes."""
        has_ties = len({*counts.cells}) < len(counts.cells) or len(counts.cells) < 4
        has_rival = any(
            normalize_column_name(column.name) not in NON_COUNT_NAMES
            or (
                len(column.cells) >= MIN_SHAPE_ROW_COUNT
                and any(are_counts_of(column, c) for c in self.textual[:MAX_CANDIDATE_COUNT])
            )
            for column in _exclude_columns(candidates, counts)
        )
        return not has_rival and (has_ties or labels is None or has_distinct_cells(labels))

    def _is_token_table(self, candidates: list[Column], unexplained: list[Column]) -> bool:
        """Return whether the options declare a table of hits, and none of its numeric `candidates` may be counts.

        The `unexplained` candidates are those that are not named like ids, years or positions.
        """
        if documents := self.documents:
            return all(has_only_years(column) or is_constant_within(column, documents) for column in unexplained)
        if not self.types:
            return bool(self.options.document_column) and not unexplained
        return not unexplained and not any(are_counts_of(column, self.types) for column in candidates)

    def _infer_type_column(self, counts: Column | None) -> Column | None:
        """Return the column that is named like types, else the only non-numeric column, else None."""
        textual = _exclude_columns(self.textual, counts)
        candidates = _filter_by_name(_exclude_columns(self.unassigned, counts), TYPE_NAMES)
        if not candidates:
            candidates = [column for column in textual if not self._is_constant(column)] or textual
            candidates += self._find_type_ids(candidates, counts) if counts else []
        elif not counts and _filter_by_name(textual, {"genus"}) and candidates[0].words_per_cell < 1.5:
            distinct_count = len({*candidates[0].cells})  # `species` may hold only the epithets
            candidates += [c for c in _exclude_columns(textual, *candidates) if len({*c.cells}) >= distinct_count]
        if len(candidates) == 1 and _filter_by_name(candidates, CATEGORY_NAMES):
            distinct_count = 0 if candidates[0].is_numeric else len({*candidates[0].cells})
            others = _exclude_columns(textual, *candidates) if counts else []
            candidates += [column for column in others if len({*column.cells}) > distinct_count]
        if len(candidates) > 1 or any(column.words_per_cell > MAX_WORDS_PER_TYPE for column in candidates):
            short = [column for column in candidates if column.words_per_cell <= MAX_WORDS_PER_TYPE]
            min_cell_count = (1 - MAX_OMITTED_SHARE) * len(counts.cells) if counts else 0
            usable = [c for c in short or candidates if len(c.cells) >= min_cell_count and not _has_containers(c)]
            ranked = sorted(usable, key=lambda column: not has_words(column))
            readings = self._list_readings("type_column", ranked, "these are the types")
            prose = [column for column in textual if column.words_per_cell > MAX_WORDS_PER_LABEL]
            raise self._make_question("types", candidates, readings + self._list_text_readings(prose))
        return candidates[0] if candidates else None

    def _find_type_ids(self, labels: list[Column], counts: Column) -> list[Column]:
        """Return the numeric columns that may identify the types, if `labels` repeat as sites do, or are absent."""
        if any(map(has_distinct_cells, labels)) or not (labels or self.documents):
            return []
        numeric = _exclude_columns(self._find_count_candidates(), counts)
        numeric += [c for c in _exclude_columns(self.numeric, counts, *numeric) if not has_distinct_cells(c)]
        return [
            column
            for column in numeric
            if not (has_fractions(column) or has_only_years(column) or self._is_constant(column))
            and (ID_NAME.search(column.name) or not self._is_explained(column))
        ]
