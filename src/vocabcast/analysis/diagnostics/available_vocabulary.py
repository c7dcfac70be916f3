"""A check of Tunnicliffe & Hunter's hypothesis that a writer draws on a finite vocabulary that changes along a text.

A fitted population size grows with the sample even in a shuffled text, and in many novels it grows no faster. The test
therefore uses no model: if the pool changes, a window has fewer of the text's types than a window of a shuffle.
"""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, NamedTuple, Unpack

import numpy as np

from vocabcast._utils.arrays import Floats, Ints, Seed, require_integer
from vocabcast._utils.parallel import map_with_progress
from vocabcast.analysis.diagnostics.baseline import (
    MIN_SHUFFLE_COUNT,
    compute_two_sided_p,
    draw_shuffle,
    summarize_shuffles,
)
from vocabcast.core.data import Data, Sample
from vocabcast.core.estimate import Estimate
from vocabcast.core.options import ReadKeywords
from vocabcast.core.screening import require_tokens, screen_data
from vocabcast.exceptions import FitError, InputError, UndefinedError, require_choice
from vocabcast.io.reading.reader import Input, load_data
from vocabcast.models.fitting.fit import fit_screened_data
from vocabcast.notes import Citation, Message, Option
from vocabcast.results import Axes, PlotAxes, Row
from vocabcast.results.observed import DataSummary

PART_COUNT = 10
"""The number of prefixes, and the number of windows."""
BASELINE_SUFFIXES = ("", "_lower", "_upper")
"""The suffixes of the columns with the median and the 95% limits of the shuffles."""

type Span = tuple[int, int]
"""The position of a part's first token, and the position after its last."""


class PoolTest(NamedTuple):
    """A permutation test of whether the windows of a text have as many types as those of its shuffles.

    Attributes:
        window_types: The mean number of types in the text's windows.
        shuffled: The median of that mean over the shuffles, and the limits of 95% of them.
        p: The two-sided p-value.
        shuffles: The number of shuffles.
    """

    window_types: float
    shuffled: Estimate[float]
    p: float
    shuffles: int

    @property
    def is_changing(self) -> bool:
        """Whether `window_types` is below the interval of the shuffles, as it is for 2.5% of fixed pools."""
        return self.window_types < self.shuffled.lower


@dataclass(frozen=True, eq=False, repr=False)
class AvailableVocabulary(DataSummary):
    """The vocabulary of parts of a text against that of its shuffles, as `available_vocabulary` returns it.

    Attributes:
        data: The text.
        model: The name of the fitted model.
        parts: A row for each prefix (`beginning`) and each `window`. Its `vocabulary` is the fitted population size,
            or NaN if the fit failed or the size is not finite. `shuffled_types` and `shuffled_vocabulary` are medians
            over shuffles, with pointwise 95% limits in the columns that end in `_lower` and `_upper`.
        test: The test of whether the pool of words changes.

    Examples:
        >>> vc.available_vocabulary("novel.txt").parts[0]["part"]
        'beginning'
    """

    model: str
    parts: tuple[Row, ...]
    test: PoolTest

    def plot(self, ax: Axes | None = None, *, kind: Literal["vocabulary", "types"] = "vocabulary") -> PlotAxes:
        """Plot the text against its shuffles, by position in the text.

        Args:
            ax: The axes to draw on. By default, those of a new figure.
            kind: `vocabulary` plots the fitted population sizes. `types` plots the windows' types, which are tested.

        Returns:
            The axes.

        Raises:
            InputError: If `kind` is unknown.
        """
        from vocabcast.plots.diagnostics import plot_available_vocabulary, plot_window_types

        require_choice(Option("kind"), kind, ("vocabulary", "types"))
        columns = ("stop", kind, *(f"shuffled_{kind}{suffix}" for suffix in BASELINE_SUFFIXES))
        prefixes, windows = np.split(np.array([[part[column] for column in columns] for part in self.parts], float), 2)
        if kind == "types":
            return plot_window_types(self.data, windows[:, :2], self.test.shuffled, self.test.p, ax)
        return plot_available_vocabulary(self.data, self.model, prefixes, windows, ax)

    def describe_procedure(self) -> list[Message]:
        """Return the methods sentences on the test, and on how the available vocabulary was estimated."""
        return [
            t"A change in the pool of words was tested by comparing the mean number of types in {PART_COUNT} evenly "
            t"spaced windows with its distribution in {self.test.shuffles:,} shuffles of the tokens (two-sided).",
            t"The vocabulary available to the writer was the population size of the model {self.model}, fitted "
            t"to growing prefixes of the text and to a moving window, after {Citation('Tunnicliffe & Hunter', 2021)}.",
            t"Its baseline was the same fit to {MIN_SHUFFLE_COUNT} shuffles, whose range is a pointwise 95% interval.",
        ]

    def rows(self) -> list[Row]:
        """Return a row for each prefix and each window, with its types, its fitted size, and those of the shuffles."""
        return [dict(part) for part in self.parts]

    def build_json_fields(self) -> dict[str, Any]:
        """Return the outcome of the test, and the rows."""
        window_types, shuffled, p, shuffles = self.test
        outcome = {"is_changing": self.test.is_changing, "p": p, "shuffles": shuffles, "window_types": window_types}
        return outcome | _build_baseline_columns("window_types", shuffled) | {"rows": self.rows()}

    def build_sections(self) -> list[str | list[Row]]:
        """Return the outcome of the test, the table of parts, and a caution about the fitted sizes."""
        window_types, (median, lower, upper), p, _ = self.test
        conclusion = "the pool of words changes" if self.test.is_changing else "no evidence that the pool changes"
        outcome = (
            f"{self.name}: {conclusion} along the text. A window has {window_types:,.1f} types on average, against "
            f"{median:,.1f} in shuffled text (95% of shuffles: {lower:,.1f} to {upper:,.1f}; p = {p:.2g})."
        )
        table = [
            {column: part[column] for column in ("part", "start", "stop", "types")}
            | {"types if shuffled": _format_baseline(part, "types")}
            | {"vocabulary": "undetermined" if math.isnan(part["vocabulary"]) else part["vocabulary"]}
            | {"vocabulary if shuffled": _format_baseline(part, "vocabulary")}
            for part in self.parts
        ]
        footnote = (
            f"The vocabulary is the population size that {self.model} fits. It can grow with the share used even in "
            "shuffled text, so its growth does not show a changing pool. Brackets hold 95% of shuffles, row by row."
        )
        return [outcome, table, footnote]


def available_vocabulary(
    data: Input,
    *,
    model: str = "cvzb",
    window: float = 0.25,
    shuffles: int = 199,
    rng: Seed = 0,
    **reading: Unpack[ReadKeywords],
) -> AvailableVocabulary:
    """Test whether the pool of words changes along a text, and estimate its size after Tunnicliffe & Hunter (2021).

    Args:
        data: A text, as any input that `read` accepts.
        model: The name of the model to fit to the first 10%, 20%, ... of the text, and to ten evenly spaced windows.
        window: The length of a window, as a share of the text.
        shuffles: The number of shuffles in the test, from 39 to 100,000. The model is always fitted to 39.
        rng: The random seed, or a NumPy generator.
        reading: The keywords of `read`.

    Returns:
        The test, and the fitted population size of each prefix and window beside that of the shuffled text.

    Raises:
        InputError: If `window` is not above 0 and at most 1, `shuffles` is out of range, or `model` is unknown.
        UndefinedError: If `data` has only counts, or no part has a finite population size.

    Examples:
        >>> len(vc.available_vocabulary("novel.txt").parts)
        20
    """
    sample = require_tokens(load_data(data, reading), "estimating the available vocabulary")
    if not 0 < window <= 1:
        raise InputError("invalid_window_share", t"{Option('window')} must be above 0 and at most 1, not {window!r}.")
    shuffles = require_integer(shuffles, Option("shuffles"), MIN_SHUFFLE_COUNT, 10**5)
    prefixes = [(0, sample.n_tokens * step // PART_COUNT) for step in range(1, PART_COUNT + 1)]
    windows = list_windows(sample.n_tokens, window)
    parts = [_fit_part(sample, model, "beginning", span) for span in prefixes]
    parts += [_fit_part(sample, model, "window", span) for span in windows]
    if all(math.isnan(part["vocabulary"]) for part in parts):
        raise UndefinedError("no_finite_vocabulary", t"{model} gives no finite vocabulary for any part of this text")

    test_rng, *generators = np.random.default_rng(rng).spawn(1 + MIN_SHUFFLE_COUNT)
    # All the windows of a shuffle have the same distribution, so the first is the baseline of each.
    fit_shuffle = partial(_fit_shuffle, sample, model, [*prefixes, windows[0]])
    baselines = np.array(map_with_progress(fit_shuffle, generators, len(generators), "Shuffling", jobs=1))
    for index, part in enumerate(parts):
        for name, values in zip(("types", "vocabulary"), baselines[:, min(index, PART_COUNT)].T, strict=True):
            part |= _build_baseline_columns(name, summarize_shuffles(values))
    return AvailableVocabulary(sample, model, tuple(parts), run_pool_test(sample.ids, windows, shuffles, test_rng))


def list_windows(token_count: int, share: float) -> list[Span]:
    """Return `PART_COUNT` evenly spaced windows, each with `share` of `token_count` tokens."""
    width = round(share * token_count)
    return [(start, start + width) for start in np.linspace(0, token_count - width, PART_COUNT).astype(int).tolist()]


def run_pool_test(ids: Ints, windows: Sequence[Span], shuffle_count: int, rng: np.random.Generator) -> PoolTest:
    """Compare the mean number of types in `windows` of `ids` with that in `shuffle_count` permutations of `ids`."""

    def compute_mean_types(order: Ints) -> float:
        """Return the mean number of distinct ids in the `windows` of `order`."""
        return sum(int(np.count_nonzero(np.bincount(order[start:stop]))) for start, stop in windows) / len(windows)

    observed = compute_mean_types(ids)
    values = np.array([compute_mean_types(rng.permutation(ids)) for _ in range(shuffle_count)])
    return PoolTest(observed, summarize_shuffles(values), compute_two_sided_p(observed, values), shuffle_count)


def _fit_part(sample: Sample, model: str, kind: str, span: Span) -> Row:
    """Screen the tokens of `sample` in `span`, fit `model` to them, and return the observed columns of their row."""
    part = sample.window(*span)
    size = _fit_population_size(model, screen_data(part)) if part.n_tokens else math.nan
    return {"part": kind, "start": span[0], "stop": span[1], "types": part.n_types, "vocabulary": size}


def _fit_shuffle(sample: Sample, model: str, spans: Sequence[Span], rng: np.random.Generator) -> Floats:
    """Return a row with the number of types and the population size of `model` for each of `spans` in one shuffle."""
    shuffled = draw_shuffle(sample, rng)
    parts = (shuffled.window(*span) for span in spans)
    return np.array([(part.n_types, _fit_population_size(model, part)) for part in parts])


def _fit_population_size(model: str, data: Data) -> float:
    """Return the population size of `model` fitted to `data`, or NaN if the fit fails or the size is not finite."""
    with suppress(FitError):
        size = fit_screened_data(model, data).population_size if data.n_tokens else None
        if size is not None and size < math.inf:
            return size
    return math.nan


def _build_baseline_columns(name: str, baseline: Estimate[float]) -> Row:
    """Return the columns `shuffled_NAME`, `shuffled_NAME_lower` and `shuffled_NAME_upper` of `baseline`."""
    return {f"shuffled_{name}{suffix}": value for suffix, value in zip(BASELINE_SUFFIXES, baseline, strict=True)}


def _format_baseline(part: Row, name: str) -> str:
    """Return the median and the limits of the column `name` in the shuffles of `part`, as one cell."""
    values = [part[f"shuffled_{name}{suffix}"] for suffix in BASELINE_SUFFIXES]
    median, lower, upper = ("undetermined" if math.isnan(value) else f"{value:,.0f}" for value in values)
    return median if math.isnan(values[0]) else f"{median} ({lower} to {upper})"
