"""Conditions on metadata, such as gender=female, genre=letters,diaries and year>=1700."""

import operator
import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from types import MappingProxyType
from typing import NamedTuple

from vocabcast._utils.formatting import format_count, format_list
from vocabcast.core.column_values import UNMATCHED_COLUMN, MetadataColumn, fold_spelling
from vocabcast.core.date_columns import DateReading, choose_date_reading, list_date_readings, require_readable_share
from vocabcast.core.dates import Parts, format_parts, interpret_date
from vocabcast.core.metadata_paths import Metadata
from vocabcast.core.options import ReadOptions
from vocabcast.core.questions import Keywords, make_question, to_keyword_value
from vocabcast.core.read_notes import MAX_OMITTED_SHARE
from vocabcast.exceptions import InputError
from vocabcast.notes import Note, Option

ORDER_OPERATORS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
CONDITION = re.compile(r"\s*(.+?)\s*(!=|<=|>=|==?|<|>)\s*(.*?)\s*")
QUALIFIED_NUMBER = re.compile(r"\D*(\d{1,3}(?:[,.'’\s]\d{3})+|\d+)\D*")
_WHERE = Option("where")


class ColumnResult(NamedTuple):
    """The outcome of one condition on its `column`, for each document."""

    column: MetadataColumn
    reasons: list[str | None]
    """Why the document fails the condition, or None unless it certainly does."""
    are_undecided: list[bool]
    """Whether the outcome depends on one of `unreadable`."""
    unreadable: set[str]


class Selection(NamedTuple):
    """For each document, why it is left out, or None if it is kept; and a warning for each kind of doubtful value."""

    reasons: list[str | None]
    omissions: Counter[tuple[str, str]]
    """The documents that certainly fail a condition, by reason. `warnings` count the others."""
    warnings: list[Note]


class Condition(NamedTuple):
    """One value of the option `where`."""

    column: str
    relation: str
    value: str

    @classmethod
    def from_text(cls, text: str) -> Condition:
        """Parse `text`, such as "year>=1700"."""
        if not (match := CONDITION.fullmatch(text)):
            message = t"{_WHERE} takes a condition like gender=f, genre=letters,diaries or 'year>=1700', not {text!r}."
            raise InputError("invalid_condition", message)
        return cls(*match.groups())

    def __str__(self) -> str:
        return "".join(self)

    def evaluate_column(self, records: Sequence[Metadata], options: ReadOptions) -> ColumnResult:
        """Return the outcome for each of `records`.

        A list meets the condition if any of its values does, or with `:all` if each does. A missing value does not.
        """
        column = MetadataColumn(records, self.column, options, lambda name: self._replace_in(options, column=name))
        if self.relation in ORDER_OPERATORS:
            selected, unreadable = self._select_by_order(column)
        else:
            selected, unreadable = self._select_by_value(column), set()
        reasons: dict[tuple[str, ...], str | None] = dict.fromkeys(column.cells)
        quantifier, undecided = all if "all" in column.modifiers else any, set()
        for cell in reasons:
            if not cell:
                reasons[cell] = f"with no value for {column.name}"
            elif not quantifier(value in selected for value in cell):
                if quantifier(value in selected or value in unreadable for value in cell):
                    undecided.add(cell)
                else:
                    reasons[cell] = f"without {self}"
        are_undecided = [cell in undecided for cell in column.cells]
        return ColumnResult(column, [reasons[cell] for cell in column.cells], are_undecided, unreadable)

    def find_similar_values(self, column: MetadataColumn) -> list[str]:
        """Return the values of `column`, such as `1700?` or `1,200`, that `=` takes for text despite their number."""
        operands = {*map(str.strip, self.value.split(","))}
        if self.relation in ORDER_OPERATORS or not (numbers := {*filter(str.isdecimal, operands)}):
            return []
        matches = filter(None, map(QUALIFIED_NUMBER.fullmatch, column.values.keys() - operands))
        similar = (match[0] for match in matches if re.sub(r"\D", "", match[1]) in numbers)
        return sorted(value for value in similar if not _is_equal_date(value, numbers))

    def _replace_in(self, options: ReadOptions, **changes: str) -> Keywords:
        """Return the keyword `where` of `options`, with `changes` made to this condition."""
        texts = (str(self._replace(**changes)) if self.from_text(text) == self else text for text in options.where)
        return {"where": to_keyword_value(texts)}

    def _select_by_order(self, column: MetadataColumn) -> tuple[set[str], set[str]]:
        """Return the values of `column` that meet an inequality, and those that cannot be compared with its bound."""

        def compare_values(reading: DateReading) -> tuple[set[str], set[str]]:
            """Return the result under `reading`. Dates are compared at the precision of the bound."""
            if not (bound := self._parse_bound(column, reading, self.value)):
                message = t"{_WHERE} compares numbers and dates such as 1850-06-30, not {self.value!r}."
                raise InputError("invalid_condition_bound", message)
            dates = {value: _truncate(parts, bound) for value, parts in reading.parts.items()}
            # 1850 is before 1860-06, but is neither before nor after 1850-06.
            dates = {value: date for value, date in dates.items() if date == bound or date != bound[: len(date)]}
            selected = {value for value, date in dates.items() if ORDER_OPERATORS[self.relation](date, bound)}
            return selected, column.values.keys() - dates.keys()

        reading = choose_date_reading(column, list_date_readings(column, self.value), compare_values)
        selected, unreadable = compare_values(reading)
        if column.values and not reading.parts:
            invalid = format_list(map(repr, column.values))
            remedy = t"If they are dates, give their pattern with {Option('date_format')}."
            message = t"{_WHERE} cannot compare {invalid} with {self.value}. "
            message += t"In CHAT, use age_months." if column.name == "age" else remedy
            raise InputError("incomparable_values", message)
        return selected, unreadable

    def _parse_bound(self, column: MetadataColumn, reading: DateReading, text: str) -> Parts:
        """Return the number or date `text`, or `()` if it is neither. Raise a question if it can be several dates."""
        if len(bounds := reading.parse_bound(text)) > 1:
            dates = list(map(format_parts, bounds))
            replaced = (self._replace_in(column.options, value=self.value.replace(text, date)) for date in dates)
            readings = zip((f"it is {date}" for date in dates), replaced, strict=True)
            raise make_question("ambiguous_date_bound", t"In {_WHERE}, {text!r} can be more than one date.", readings)
        return bounds[0] if bounds else ()

    def _select_by_value(self, column: MetadataColumn) -> set[str]:
        """Return the values of `column` that meet `=` or `!=` with a list of values."""
        selected = set()
        for value in [self.value] if self.value in column.values else map(str.strip, self.value.split(",")):
            if not (equal := self._find_equal_values(column, value)):
                choices = list(column.values)
                message = (
                    t"Nothing has {column.name} {value!r}, as {_WHERE} asks. There are: {format_list(choices, 12)}."
                )
                raise InputError("condition_value_not_found", message, choices=choices)
            selected |= equal
        variants = column.find_spelling_variants()
        column.require_spelling_choice([values for values in variants if 0 < len(selected & {*values}) < len(values)])
        if self.relation == "!=":
            selected = column.values.keys() - selected
            column.require_declared_markers(selected)
        return selected

    def _find_equal_values(self, column: MetadataColumn, text: str) -> set[str]:
        """Return the values of `column` that equal `text`. A year or a month equals each date in it."""
        is_boolean = text.lower() in ("true", "false")  # each program displays these in its own case
        normalize = (
            fold_spelling if is_boolean or "merge" in column.modifiers else partial(unicodedata.normalize, "NFC")
        )
        if text in column.values and "merge" not in column.modifiers:
            equal = {text}
        else:
            key = normalize(text)
            equal = {value for value in column.values if normalize(value) == key}
        family, interpretations = interpret_date(text)
        if equal and family != "fixed" and not re.fullmatch(r"[1-9]\d{3}", text):
            # 7 is not the id 007, and 1.1 is not section 1.10
            return equal | ({f"{text}.0", text.removesuffix(".0")} & column.values.keys())
        if not interpretations and (equal or not column.options.date_format):
            return equal

        def find_dates(reading: DateReading) -> set[str]:
            """Return the values that equal `text` under `reading`."""
            bound = self._parse_bound(column, reading, text)
            return {value for value, parts in reading.parts.items() if bound and _truncate(parts, bound) == bound}

        return equal | find_dates(choose_date_reading(column, list_date_readings(column, text), find_dates))


def evaluate_conditions(
    conditions: Sequence[Condition],
    records: Sequence[Metadata],
    options: ReadOptions,
    derived_results: Mapping[Condition, ColumnResult] = MappingProxyType({}),
) -> Selection:
    """Return which `records` meet all `conditions`. Each judges its whole column, so their order has no effect.

    `derived_results` has the outcomes of those `conditions` whose column is not in `records`.
    """
    results = [
        derived_results.get(condition) or condition.evaluate_column(records, options) for condition in conditions
    ]
    reasons = [next(filter(None, row), None) for row in zip(*(result.reasons for result in results), strict=True)]
    warnings = []
    omissions = Counter(("document", reason) for reason in reasons if reason)
    for condition, result in zip(conditions, results, strict=True):
        _require_present_values(result.column, records, results)
        if similar := condition.find_similar_values(result.column):
            examples = format_list(map(repr, similar), 3)
            message = t"In the condition {str(condition)!r}, these values are text, and equal no number: {examples}."
            warnings.append(Note("values_compared_as_text", message, column=result.column.name))
    for name in sorted({result.column.name for result in results if result.unreadable}):
        own = [result for result in results if result.column.name == name]
        other_reasons = [result.reasons for result in results if result.column.name != name]
        scope = [index for index in range(len(records)) if not any(column[index] for column in other_reasons)]
        indices = [index for index in scope if not reasons[index] and any(r.are_undecided[index] for r in own)]
        if not indices:
            continue
        values = {value for r in own for index in indices for value in r.unreadable.intersection(r.column.cells[index])}
        for result in own:
            count = sum(result.are_undecided[index] for index in indices)
            require_readable_share(result.column, values, "incomparable_values", count, len(scope))
        reason = f"whose {name} is not comparable ({format_list(map(repr, sorted(values)), 3)})"
        for index in indices:
            reasons[index] = reason
        message = t"{_WHERE} left out {format_count(len(indices), 'document')} {reason}."
        warnings.append(Note("incomparable_values_omitted", message, column=name, omitted_count=len(indices)))
    return Selection(reasons, omissions, warnings)


def _require_present_values(column: MetadataColumn, records: Sequence[Metadata], results: list[ColumnResult]) -> None:
    """Raise a question if `column` is empty in over `MAX_OMITTED_SHARE` of the records that meet the other conditions.

    A column with only one value is a flag, and one with lists holds tags. In both, an empty cell means no.
    """
    if "present" in column.modifiers or len(column.values) < 2 or not any(column.are_empty):
        return
    if any(cell[1:] for cell in column.cells):
        return
    others = [result.reasons for result in results if result.column.name != column.name]
    scope = [index for index in range(len(records)) if not any(reasons[index] for reasons in others)]
    count = sum(column.are_empty[index] and UNMATCHED_COLUMN not in records[index] for index in scope)
    if count > MAX_OMITTED_SHARE * len(scope):
        options = column.options
        problem = t"{_WHERE} would leave out {count:,} of {len(scope):,}, which have no value for {column.name!r}."
        if options.metadata is not None and not options.document_column and not options.fill_down:
            problem += (
                t" If each empty cell of the metadata table repeats the one above, use {Option('fill_down', True)}."
            )
        raise column.make_modifier_question("empty_condition_values", problem, {"present": "they are to be left out"})


def _is_equal_date(text: str, years: set[str]) -> bool:
    """Return whether `text` is a number or a date, such as "March 1700", that equals one of `years`."""
    return any(parts[0] == int(year) for parts in interpret_date(text).parts.values() for year in years)


def _truncate(parts: Parts, bound: Parts) -> Parts:
    """Return `parts` with at most the precision of `bound`. A day without a time is at midnight."""
    return (*parts, 0, 0, 0)[: len(bound)] if len(parts) >= 3 else parts[: len(bound)]
