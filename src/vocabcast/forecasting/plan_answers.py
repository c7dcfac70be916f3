"""The answers of `plan`, which invert the curves of a `Projection`."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from vocabcast._utils.arrays import Floats
from vocabcast._utils.formatting import format_amount
from vocabcast.core.data import Data
from vocabcast.core.estimate import Estimate
from vocabcast.core.origin import Record
from vocabcast.core.units import Unit, get_unit_labels
from vocabcast.exceptions import InputError
from vocabcast.forecasting.features import count_tokens_by_class
from vocabcast.forecasting.interpolation import interpolate_counts
from vocabcast.forecasting.options import ForecastOptions
from vocabcast.forecasting.projection import Projection
from vocabcast.forecasting.shape import MAX_HORIZON
from vocabcast.notes import Note, Option
from vocabcast.results import format_estimate

type Question = Literal["types", "coverage", "lexicon"]


class Answer(NamedTuple):
    """The answer to one question of `plan`.

    For `types` and `coverage`, `estimate` and its limits are the total tokens needed to reach `target`, or infinity if
    it is out of reach. For `lexicon`, they are the out-of-vocabulary rate of a lexicon of `target` types.
    """

    question: Question
    target: float
    estimate: float
    lower: float
    upper: float
    note_records: tuple[Note, ...]
    """The answer in words. The first note is the answer itself, and any others add detail."""
    more: float | None = None
    """The tokens that are needed beyond the sample."""
    amounts: Mapping[str, Estimate[float]] = Record()
    """The total that is needed in each other unit: running words, documents and custom units."""

    @property
    def text(self) -> str:
        """The text of `note_records`, as a paragraph."""
        return " ".join(map(str, self.note_records))


@dataclass(frozen=True)
class Planner:
    """Answers the questions of `plan` about `data`, from their `projection`, in tokens and in each of `units`."""

    data: Data
    options: ForecastOptions
    projection: Projection
    units: tuple[Unit, ...]

    def find_size_for_types(self, target: int) -> Answer:
        """Return the sample size at which `target` types have at least `min_count` tokens."""
        curves, labels = self.projection.types, get_unit_labels(self.data)
        goal = format_amount(target, labels.format_types_label(self.options.min_count))
        if target <= curves[0, 0]:
            size = self._find_size_inside_sample(target)
            message = t"The sample already had {goal} at {format_amount(round(size), labels.tokens)}."
            notes = [Note("target_already_reached", message)]
            return self._build_answer("types", target, Estimate(size, size, size), notes)
        # The lower limit of the types reaches the target last.
        estimate, upper, lower = (self._invert_curve(curve, target) for curve in curves)
        tokens = Estimate(estimate, lower, upper)
        if target > (ceiling := self.options.get_type_ceiling(self.data)):
            message = t"No amount of text gives {goal}: the vocabulary has only {ceiling:,.0f}."
            notes = [Note("target_above_max_types", message)]
        elif target == ceiling and estimate == math.inf:
            message = t"Do not expect to reach {goal}: that is the whole vocabulary, whose last few come very slowly."
            notes = [Note("target_equals_max_types", message)]
        else:
            max_types = float(np.interp(MAX_HORIZON, self.projection.horizons, curves[0]))
            notes = self._describe_size(goal, tokens, _format_three_digits(max_types))
        return self._build_answer("types", target, tokens, notes)

    def find_size_for_coverage(self, target: float) -> Answer:
        """Return the sample size whose types cover the share `target` of the tokens in further text."""
        if not 0 < target <= 1:
            message = t"{Option('coverage')} must be above 0 and at most 1, such as 0.98, not {target!r}."
            raise InputError("invalid_coverage", message)
        n = self.data.n_tokens
        coverage = 1 - np.array(self.projection.counts["unknown"]) / n
        # No amount of text makes it certain that the next token is known.
        tokens = Estimate(*(self._invert_curve(curve, target if target < 1 else math.inf) for curve in coverage))
        goal = f"a coverage of {100 * target:.6g}% of further text"
        current = Note("current_coverage", t"The sample's coverage is about {_format_percent(coverage[0, 0])}.")
        if tokens.estimate == n:
            notes = [Note("target_already_reached", t"The sample already gives {goal}."), current]
            if tokens.upper > n:
                message = t"At the pessimistic end of the {self._interval} it is {_format_percent(coverage[2, 0])}."
                notes.append(Note("pessimistic_coverage", message))
        else:
            max_coverage = np.interp(MAX_HORIZON, self.projection.horizons, coverage[0])
            notes = [*self._describe_size(goal, tokens, _format_percent(max_coverage)), current]
        return self._build_answer("coverage", target, tokens, notes)

    def estimate_miss_rate(self, lexicon_size: int) -> Answer:
        """Return the share of tokens in further text that are outside the `lexicon_size` most frequent types."""
        data, counts, labels = self.data, self.projection.counts, get_unit_labels(self.data)
        n, (frequencies, class_sizes) = data.n_tokens, data.spectrum.all_classes
        type_totals, token_totals = (np.append(0, np.cumsum(row)) for row in (class_sizes, frequencies * class_sizes))
        excluded_tokens = np.interp(max(data.n_types - lexicon_size, 0), type_totals, token_totals)
        # Within a frequency range, the excluded types recur in proportion to their tokens in the sample.
        range_ends = np.append(0, np.cumsum(count_tokens_by_class(data.spectrum)))
        mask = np.append(True, np.diff(range_ends) > 0)
        curves = np.column_stack([np.array(counts["unknown"])[:, 0], counts["outside"], np.full(3, n)])
        rates = Estimate(*(float(np.interp(excluded_tokens, range_ends[mask], curve[mask])) / n for curve in curves))
        lexicon, details = f"the {format_amount(lexicon_size, f'commonest {labels.types}')}", []
        if lexicon_size >= data.n_types:
            lexicon, rate = f"the sample's {format_amount(data.n_types, labels.types)}", data.spectrum.n_hapaxes / n
            message = t"Good-Turing, which assumes random sampling, says {_format_percent(rate)}."
            details.append(Note("good_turing_miss_rate", message))
        estimate, lower, upper = map(_format_percent, rates)
        message = t"A lexicon of {lexicon} will miss about {estimate} of the {labels.tokens} in further text "
        message += t"({self._interval} {lower} to {upper})."
        return Answer("lexicon", lexicon_size, *rates, (Note("lexicon_miss_rate", message), *details))

    @property
    def _interval(self) -> str:
        """The label of the intervals, such as "90% interval"."""
        return f"{100 * self.options.level:g}% interval"

    def _find_size_inside_sample(self, target: int) -> float:
        """Return the number of tokens after which the sample had `target` types.

        This is a token position if the data have an order and `min_count` is 1. Otherwise it inverts the interpolation
        of `forecast`. The rows of a matrix have positions, but these are arbitrary.
        """
        if self.data.has_positions and not self.data.origin.properties.is_unordered and self.options.min_count == 1:
            return float(np.partition(self.data.tally.first, target - 1)[target - 1] + 1)
        sizes = np.geomspace(1, self.data.n_tokens, 500).clip(max=self.data.n_tokens)
        return float(np.interp(target, interpolate_counts(self.data, sizes, self.options).types.estimate, sizes))

    def _invert_curve(self, curve: Floats, target: float) -> float:
        """Return the tokens at which the non-decreasing `curve` reaches `target`, or infinity past `MAX_HORIZON`."""
        index = int(np.searchsorted(curve, target))
        segment = slice(max(index - 1, 0), index + 1)
        horizon = float(np.interp(target, curve[segment], self.projection.horizons[segment], right=math.inf))
        return horizon * self.data.n_tokens if horizon <= MAX_HORIZON else math.inf

    def _build_answer(self, question: Question, target: float, tokens: Estimate[float], notes: list[Note]) -> Answer:
        """Return the `Answer` that `target` needs `tokens`, with that size converted to each of `units`."""
        amounts = Record({unit.name: unit.from_tokens(tokens, self.options.level) for unit in self.units})
        return Answer(question, target, *tokens, tuple(notes), max(tokens.estimate - self.data.n_tokens, 0), amounts)

    def _describe_size(self, goal: str, tokens: Estimate[float], max_value: str) -> list[Note]:
        """Return notes that say that `goal` needs `tokens`, or that `MAX_HORIZON` gives only `max_value`."""
        n, noun = self.data.n_tokens, get_unit_labels(self.data).tokens
        if tokens.estimate == math.inf:
            message = t"Do not expect to reach {goal}: even {MAX_HORIZON:,} times the sample would give about "
            message += t"{max_value}."
            if tokens.lower < math.inf:
                min_size = format_amount(_format_three_digits(tokens.lower), noun)
                message += t" At the optimistic end of the {self._interval} it takes {min_size}."
            return [Note("target_out_of_reach", message)]
        total, limits, increase = _format_size(tokens, n)
        message = t"Reaching {goal} takes about {format_amount(total, noun)} in all, {tokens.estimate / n:.3g}x the "
        message += t"sample ({self._interval} {limits}). That is {format_amount(increase, f'more {noun}')}."
        notes = [Note("target_reachable", message)]
        for unit in self.units:
            total, limits, increase = _format_size(unit.from_tokens(tokens, self.options.level), unit.total)
            notes.append(Note("size_in_unit", t"In {unit.name}: {total} in all ({limits}), or {increase} more."))
        return notes


def _format_size(size: Estimate[float], sample_size: float) -> tuple[str, str, str]:
    """Return as text the estimate of `size`, its limits, and its increase over `sample_size`."""
    finite = size if size.upper < math.inf else size._replace(upper=size.estimate)
    estimate, lower, upper = format_estimate(finite) if size.lower >= 100 else map(_format_three_digits, finite)
    limits = f"{lower} to {upper}" if size.upper < math.inf else f"from {lower}, with no upper limit in reach"
    return estimate, limits, _format_three_digits(size.estimate - sample_size)


def _format_three_digits(number: float) -> str:
    """Format `number` to three significant digits, with thousands separators and no exponent."""
    return f"{float(f'{number:.3g}'):,.15g}"


def _format_percent(share: float) -> str:
    """Format `share` as a percentage that shows three digits of its distance from 0 or 1, whichever is nearer."""
    if not 1e-9 < share < 1 - 1e-9:
        return f"{share:.0%}"
    return f"{share:.{min(6, math.ceil(-math.log10(min(share, 1 - share))))}%}"
