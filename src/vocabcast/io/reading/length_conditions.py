"""Conditions on the derived column `tokens`, a document's length, and the choice between it and a real column."""

import re
from collections.abc import Callable, Iterable, Sequence
from decimal import Decimal

import numpy as np

from vocabcast._utils.formatting import format_list
from vocabcast.core.column_values import LENGTH_COLUMN, MetadataColumn, fold_spelling
from vocabcast.core.data import Sample
from vocabcast.core.options import SELECTION_OPTIONS, ReadOptions
from vocabcast.core.questions import Keywords, make_question, override_options, to_keyword_value
from vocabcast.core.sizes import MULTIPLIERS
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.io.reading.conditions import ORDER_OPERATORS, ColumnResult, Condition
from vocabcast.notes import Option

RUNNING_COLUMN, SELECTED_COLUMN, REAL_COLUMN = (f"{LENGTH_COLUMN}:{name}" for name in ("running", "selected", "column"))
"""The readings of `tokens`: the running words, the tokens that remain after a selection, and a real column."""
TOKEN_COUNT = re.compile(r"(?P<digits>0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)|(?P<factor>\d+(?:\.\d+)?)(?P<suffix>[kKmM])")


def find_real_length_columns(columns: Iterable[object]) -> list[str]:
    """Return the names among `columns` that equal `tokens` apart from case, without suffixes such as `#table`."""
    names = {str(column).partition("#")[0] for column in columns}
    return sorted(name for name in names if fold_spelling(name.strip()) == LENGTH_COLUMN)


def is_length_condition(condition: Condition, real_columns: Sequence[str]) -> bool:
    """Return whether `condition` is on the derived column. Plain `tokens` is, unless there are `real_columns`."""
    is_plain = condition.column == LENGTH_COLUMN
    return condition.column in (RUNNING_COLUMN, SELECTED_COLUMN) or (is_plain and not real_columns)


def evaluate_length_condition(condition: Condition, sample: Sample, options: ReadOptions) -> ColumnResult:
    """Return the outcome of `condition` for each document of `sample`. Lengths are never dates or missing values."""
    is_order = condition.relation in ORDER_OPERATORS
    bounds = [_parse_token_count(text) for text in ([condition.value] if is_order else condition.value.split(","))]
    boundaries = sample.boundaries
    if condition.column != SELECTED_COLUMN:
        _require_running_words(condition, sample, options)
        boundaries = boundaries if sample.running is None else sample.running.boundaries
    lengths = np.diff(boundaries).tolist()
    if is_order:
        are_kept = [ORDER_OPERATORS[condition.relation](length, bounds[0]) for length in lengths]
    else:
        are_kept = [(length in bounds) != (condition.relation == "!=") for length in lengths]
    # The name with a modifier keeps this column apart from a real one in another condition.
    column = MetadataColumn([{RUNNING_COLUMN: n} for n in lengths or [0]], RUNNING_COLUMN, ReadOptions(), lambda _: {})
    reasons = [None if is_kept else f"without {condition}" for is_kept in are_kept]
    return ColumnResult(column, reasons, [False] * len(lengths), set())


def resolve_length_column(
    select: Callable[[Keywords], Sample], options: ReadOptions, real_columns: Sequence[str], overrides: Keywords
) -> Sample:
    """Return `select(overrides)`, unless a condition on plain `tokens` can also mean one of `real_columns`.

    Then every reading is tried, and a question is raised unless all select the same tokens. If the running words are
    unknown, or the value is not a number of tokens, the real column is the only reading.
    """
    conditions = list(map(Condition.from_text, override_options(options, overrides).where))
    if not real_columns or all(condition.column != LENGTH_COLUMN for condition in conditions):
        return select(overrides)
    readings = [("you mean each document's length in running words", _rename_column(conditions, RUNNING_COLUMN))]
    for name in real_columns:
        keywords = _rename_column(conditions, REAL_COLUMN if name == LENGTH_COLUMN else name)
        readings.append((f"you mean the column {name!r}", keywords))
    samples = []
    for index, (_, keywords) in enumerate(readings):
        try:
            samples.append(select({**overrides, **keywords}))
        except InputError as error:
            if index == 0 and error.code in ("unknown_document_lengths", "invalid_length_bound"):
                return select(overrides)
    if len(samples) == len(readings) and all(_is_same_selection(samples[0], sample) for sample in samples[1:]):
        return samples[0]
    names = format_list(map(repr, real_columns))
    problem = t"In {Option('where')}, {LENGTH_COLUMN} can be a document's length, or the metadata column {names}."
    raise make_question("ambiguous_tokens_column", problem, readings, column=LENGTH_COLUMN)


def _is_same_selection(first: Sample, second: Sample) -> bool:
    """Return whether `first` and `second`, which are selected from one sample, have the same documents and tokens."""
    if not np.array_equal(first.boundaries, second.boundaries) or first.types != second.types:
        return False
    return np.array_equal(first.tally.counts, second.tally.counts) and repr(first.metadata) == repr(second.metadata)


def _rename_column(conditions: Sequence[Condition], new: str, old: str = LENGTH_COLUMN) -> Keywords:
    """Return the keyword `where` for `conditions`, with the column `new` in place of `old`."""
    renamed = (condition._replace(column=new) if condition.column == old else condition for condition in conditions)
    return {"where": to_keyword_value(map(str, renamed))}


def _require_running_words(condition: Condition, sample: Sample, options: ReadOptions) -> None:
    """Raise a question if the tokens of `sample` were selected from documents whose lengths it does not record."""
    applied, is_hits = sample.origin.options, sample.origin.properties.is_hits
    is_selected = is_hits or not applied.non_defaults.keys().isdisjoint(SELECTION_OPTIONS)
    if not applied.pos and (sample.running is not None or not is_selected):
        return
    problem = t"{Option('where')} needs each document's length in running words, but only selected tokens were kept."
    if is_hits:
        problem += t" For a concordance, give {Option('metadata')} with a column called words."
    keywords = _rename_column(list(map(Condition.from_text, options.where)), SELECTED_COLUMN, condition.column)
    # Unlike a question from `make_question`, this is raised even if its reading selects no document.
    raise make_ambiguity_error(
        "unknown_document_lengths", problem, [("you mean the number of selected tokens", keywords)]
    )


def _parse_token_count(text: str) -> Decimal:
    """Return the number in `text`, such as 1000, 1,000 or 1.5k. Raise `InputError` for any other form."""
    if not (match := TOKEN_COUNT.fullmatch(text.strip())):
        message = t"In {Option('where')}, {LENGTH_COLUMN} takes a whole number such as 1000 or 10k, not {text!r}."
        raise InputError("invalid_length_bound", message)
    if match["digits"]:
        return Decimal(match["digits"].replace(",", ""))
    return Decimal(match["factor"]) * MULTIPLIERS[match["suffix"].lower()]
