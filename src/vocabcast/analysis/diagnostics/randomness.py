"""A test of whether a text's growth curve is that of a random order, and the detection of surges of new types."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal, NamedTuple, Unpack

import numpy as np

from vocabcast._utils.arrays import Floats, Ints, Seed, require_integer
from vocabcast._utils.formatting import format_amount
from vocabcast.core.data import Spectrum, Tally
from vocabcast.core.estimate import require_level
from vocabcast.core.options import ReadKeywords
from vocabcast.core.screening import require_tokens
from vocabcast.exceptions import UndefinedError, require_choice
from vocabcast.io.reading.reader import Input, load_data
from vocabcast.notes import Citation, Message, Option
from vocabcast.results import Axes, PlotAxes, Row
from vocabcast.results.observed import DataSummary

SEGMENT_COUNT = 50
MIN_TOKEN_COUNT = 200
MAD_TO_SD = 1.4826
"""The ratio of a normal distribution's standard deviation to its median absolute deviation."""
MIN_NOISE_SCORE, MIN_SPREAD_SCORE = 3.5, 2.2
"""The z-scores that a surge must exceed: against Poisson noise, and against the text's own spread about its trend."""


class Surge(NamedTuple):
    """A range of tokens with far more new types than the text's own trend predicts.

    Attributes:
        start: The position of its first token.
        stop: The position after its last token.
        new_types: The number of types that first occur in it.
        usual: The number of new types that the trend predicts.
        examples: The five most frequent new types, separated by commas.
    """

    start: int
    stop: int
    new_types: int
    usual: float
    examples: str


@dataclass(frozen=True, eq=False, repr=False)
class NonRandomness(DataSummary):
    """A text's growth curve against that of a random order, as `non_randomness` returns it.

    Attributes:
        data: The text.
        tokens: Fifty evenly spaced sample sizes.
        observed: The number of types at each size.
        expected: The number of types expected at each size in random order.
        margin: The half-width at each size of a simultaneous envelope about `expected`.
        level: The probability that the whole curve of a shuffled text stays within the envelope.
        p: The p-value of the largest standardised difference between `observed` and `expected`.
        surges: The ranges of tokens with far more new types than the text's own trend predicts.
        shuffles: The number of simulated random orders.

    Examples:
        >>> len(vc.non_randomness("novel.txt").to_frame())
        50
    """

    tokens: Ints
    observed: Ints
    expected: Floats
    margin: Floats
    level: float
    p: float
    surges: tuple[Surge, ...]
    shuffles: int

    def plot(self, ax: Axes | None = None, *, kind: Literal["difference", "curves"] = "difference") -> PlotAxes:
        """Plot the observed growth curve against the envelope of a random order.

        Args:
            ax: The axes to draw on. By default, those of a new figure.
            kind: `difference` subtracts the expected curve from both. `curves` does not.

        Returns:
            The axes.

        Raises:
            InputError: If `kind` is unknown.
        """
        from vocabcast.plots.diagnostics import plot_envelope

        require_choice(Option("kind"), kind, ("difference", "curves"))
        baseline, ylabel = (self.expected, "types, less those expected") if kind == "difference" else (0, "types")
        curves = np.array([self.tokens, self.observed - baseline, self.expected - baseline, self.margin])
        surge_ranges = [(surge.start, surge.stop) for surge in self.surges]
        return plot_envelope(self.data, curves, surge_ranges, self.level, self.p, ylabel, ax)

    def describe_procedure(self) -> list[Message]:
        """Return the methods sentence on the test."""
        source = Citation("Evert & Baroni", 2005)
        return [
            t"The growth curve was compared with the one expected in random order ({source:bare}), and its largest "
            t"standardised difference was tested against {self.shuffles:,} simulated shuffles."
        ]

    def rows(self) -> list[Row]:
        """Return a row for each sample size, with the observed and expected types and the envelope's limits."""
        columns = (self.tokens, self.observed, self.expected, self.expected - self.margin, self.expected + self.margin)
        names = ("tokens", "observed", "expected", "lower", "upper")
        return [dict(zip(names, row, strict=True)) for row in zip(*(array.tolist() for array in columns), strict=True)]

    def build_json_fields(self) -> dict[str, Any]:
        """Return the p-value, the surges and the rows."""
        return {"p": self.p, "surges": [surge._asdict() for surge in self.surges], "rows": self.rows()}

    def build_sections(self) -> list[str | list[Row]]:
        """Return a paragraph with the outcome of the test, and a table of the surges."""
        index = int(np.argmax(np.abs(self.observed - self.expected)))
        conclusion = "is not that of" if self.p <= 1 - self.level else "is consistent with"
        text = (
            f"{self.name}: the growth curve {conclusion} a random order (p = {self.p:.2g}). It is furthest off at "
            f"{self.tokens[index]:,} tokens, with {format_amount(int(self.observed[index]), 'types')} "
            f"against {self.expected[index]:,.0f}. "
            + ("New vocabulary surges in these stretches:" if self.surges else "New vocabulary has no clear surge.")
        )
        return [text, [surge._asdict() for surge in self.surges]]


def non_randomness(
    data: Input, *, shuffles: int = 999, level: float = 0.95, rng: Seed = 0, **reading: Unpack[ReadKeywords]
) -> NonRandomness:
    """Test whether the vocabulary grows as it would in a random order (Evert & Baroni 2005), and find where it surges.

    Args:
        data: A text, as any input that `read` accepts.
        shuffles: The number of random orders to simulate, from 19 to 100,000.
        level: The confidence level of the envelope. The test's significance level is 1 - `level`.
        rng: The random seed, or a NumPy generator.
        reading: The keywords of `read`.

    Returns:
        The observed and expected curves, the p-value and the surges.

    Raises:
        InputError: If `shuffles` or `level` is out of range.
        UndefinedError: If `data` has no token positions, or has fewer than 200 tokens.

    Examples:
        >>> 0 < vc.non_randomness("novel.txt").p <= 1
        True
    """
    data = load_data(data, reading, keep_tokens=False)
    tally = (data if data.has_positions else require_tokens(data, "a test of randomness")).tally
    if tally.n_tokens < MIN_TOKEN_COUNT:
        raise UndefinedError("too_few_tokens", t"a test of randomness needs {MIN_TOKEN_COUNT} tokens")
    shuffles = require_integer(shuffles, Option("shuffles"), 19, 10**5)
    sizes = np.arange(1, SEGMENT_COUNT + 1) * tally.n_tokens // SEGMENT_COUNT
    observed, expected = tally.types_at(sizes), tally.spectrum.interpolate_types(sizes)
    null_deviations = _simulate_deviations(tally.spectrum, sizes, shuffles, np.random.default_rng(rng))
    # Adding 1 to each variance keeps a deviation of one type from being significant where the shuffles do not vary.
    scale = np.sqrt(null_deviations.var(0) + 1)
    null_statistics, statistic = np.abs(null_deviations / scale).max(1), np.abs((observed - expected) / scale).max()
    margin = np.quantile(null_statistics, require_level(level)) * scale
    p = (1 + int((null_statistics >= statistic - 1e-9).sum())) / (1 + shuffles)
    surges = tuple(_find_surges(tally, sizes, np.diff(observed, prepend=0), np.diff(expected, prepend=0)))
    return NonRandomness(data, sizes, observed, expected, margin, level, p, surges, shuffles)


def _simulate_deviations(spectrum: Spectrum, sizes: Ints, shuffle_count: int, rng: np.random.Generator) -> Floats:
    """Return V minus its expectation at each of `sizes` (columns), in `shuffle_count` random orders (rows).

    The number of unseen types in each frequency class is drawn from a binomial distribution, so no token is moved.
    """
    frequencies, unseen = spectrum.frequencies, np.tile(spectrum.class_sizes, (shuffle_count, 1))
    deviations = np.zeros((shuffle_count, len(sizes)))
    unread_shares = 1 - np.append(0, sizes) / spectrum.n_tokens
    for step in range(len(sizes) - 1):
        unseen = rng.binomial(unseen, (unread_shares[step + 1] / unread_shares[step]) ** frequencies)
        deviations[:, step] = unread_shares[step + 1] ** spectrum.frequencies @ spectrum.class_sizes - unseen.sum(1)
        has_unseen = unseen.any(0)
        frequencies, unseen = frequencies[has_unseen], unseen[:, has_unseen]
    # Binomial draws let the number of tokens vary, which a shuffle does not, so rescale to a shuffle's variance.
    exact_variances = spectrum.interpolate_variances(sizes)[0]
    rescaled: Floats = deviations * np.sqrt(exact_variances / np.maximum(np.mean(deviations**2, axis=0), 1e-9))
    return rescaled


def _compute_trend_residuals(x: Floats, y: Floats) -> Floats:
    """Return the residuals of `y` from its Theil-Sen regression line on `x`, which outliers barely affect."""
    i, j = np.triu_indices(len(x), 1)
    residuals: Floats = y - x * np.median((y[i] - y[j]) / (x[i] - x[j]))
    return residuals - float(np.median(residuals))


def _find_surges(tally: Tally, sizes: Ints, new_counts: Ints, expected_counts: Floats) -> Iterator[Surge]:
    """Yield each run of segments whose numbers of new types, `new_counts`, lie significantly above the text's trend.

    The segments end at `sizes`. `expected_counts` are their numbers of new types in random order.
    """
    # Clustering alone delays new types, so the baseline is a trend in the ratio to random order, not that order itself.
    log_ratios = np.log((new_counts + 1) / (expected_counts + 1))
    residuals = _compute_trend_residuals(np.log(sizes), log_ratios)
    trend_counts = (expected_counts + 1) * np.exp(log_ratios - residuals) - 1
    noise, spread = (trend_counts + 1) ** -0.5, max(MAD_TO_SD * float(np.median(np.abs(residuals))), 0.05)
    are_elevated = residuals > np.maximum(noise, max(spread / 2, 0.1))
    for is_elevated, indices in groupby(range(len(sizes)), key=lambda index: are_elevated[index]):
        run = list(indices)
        noise_score = (residuals[run] / noise[run]).sum() / len(run) ** 0.5
        spread_score = residuals[run].sum() / spread / len(run) ** 0.5
        if is_elevated and noise_score > MIN_NOISE_SCORE and spread_score > MIN_SPREAD_SCORE:
            start, stop = int(sizes[run[0] - 1]) if run[0] else 0, int(sizes[run[-1]])
            new_ids = np.flatnonzero((tally.first >= start) & (tally.first < stop))
            example_ids = new_ids[np.argsort(-tally.counts[new_ids], kind="stable")[:5]]
            examples = ", ".join(str(tally.types[type_id]) for type_id in example_ids)
            yield Surge(start, stop, int(new_counts[run].sum()), float(trend_counts[run].sum()), examples)
