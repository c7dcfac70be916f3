"""The burstiness of each frequent word: how much the gaps between its tokens vary."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, Unpack

import numpy as np

from vocabcast._utils.arrays import Floats, Ints, Seed, require_integer
from vocabcast._utils.formatting import format_amount
from vocabcast.analysis.diagnostics.baseline import MIN_SHUFFLE_COUNT, draw_shuffle, summarize_shuffles
from vocabcast.core.estimate import Estimate
from vocabcast.core.options import ReadKeywords
from vocabcast.core.screening import require_tokens
from vocabcast.io.reading.reader import Input, load_data
from vocabcast.measures.clustering import compute_gap_statistics
from vocabcast.measures.inputs import get_running_text
from vocabcast.notes import Citation, Message, Option
from vocabcast.results import Axes, PlotAxes, Row
from vocabcast.results.observed import DataSummary


@dataclass(frozen=True, eq=False, repr=False)
class Burstiness(DataSummary):
    """The gaps between the tokens of each frequent word, as `burstiness` returns them.

    Attributes:
        data: The text.
        words: The most frequent words, in descending order of frequency.
        counts: The frequency of each word.
        mean_gaps: The mean distance between each word's consecutive tokens.
        variation: sd / mean of those distances. In random order it is √(1 - p), for a word of probability p.
        shuffled_median: The median `variation` in shuffles of the text, with the limits of 95% of them.
        threshold: The `variation` that no word exceeds in 97.5% of shuffles. Only a word above it is called bursty.

    Examples:
        >>> vc.burstiness("novel.txt").to_frame().columns.tolist()
        ['word', 'count', 'mean_gap', 'variation', 'if_random']
    """

    words: tuple[Hashable, ...]
    counts: Ints
    mean_gaps: Floats
    variation: Floats
    shuffled_median: Estimate[float]
    threshold: float

    def plot(self, ax: Axes | None = None) -> PlotAxes:
        """Plot each word's `variation` against its mean gap.

        Args:
            ax: The axes to draw on. By default, those of a new figure.

        Returns:
            The axes.
        """
        from vocabcast.plots.diagnostics import plot_burstiness

        return plot_burstiness(
            self.data, list(map(str, self.words)), self.mean_gaps, self.variation, self.threshold, ax
        )

    def describe_procedure(self) -> list[Message]:
        """Return the methods sentences that define burstiness."""
        source, words = Citation("Tunnicliffe & Hunter", 2021), format_amount(len(self.words), "commonest words")
        return [
            t"Burstiness was the coefficient of variation of the gaps between a word's occurrences ({source:bare}), "
            t"for each of the {words}.",
            t"A word was called bursty if it exceeded every word in {MIN_SHUFFLE_COUNT} shuffles of the tokens.",
        ]

    def rows(self) -> list[Row]:
        """Return a row for each word. `if_random` is the `variation` expected in random order."""
        variation_if_random = np.sqrt(1 - self.counts / self.data.n_tokens)
        columns = (array.tolist() for array in (self.counts, self.mean_gaps, self.variation, variation_if_random))
        names = ("word", "count", "mean_gap", "variation", "if_random")
        return [dict(zip(names, row, strict=True)) for row in zip(self.words, *columns, strict=True)]

    def build_json_fields(self) -> dict[str, Any]:
        """Return the median variation, its baseline, the threshold and the rows."""
        names = ("shuffled_median", "shuffled_median_lower", "shuffled_median_upper")
        baseline = dict(zip(names, self.shuffled_median, strict=True))
        return {
            "median": float(np.median(self.variation)),
            **baseline,
            "threshold": self.threshold,
            "rows": self.rows(),
        }

    def build_sections(self) -> list[str | list[Row]]:
        """Return the median variation beside that of the shuffles, and a table of up to ten words above `threshold`."""
        bursty = sorted(
            (row for row in self.rows() if row["variation"] > self.threshold), key=lambda row: -row["variation"]
        )
        median, lower, upper = self.shuffled_median
        text = (
            f"{self.name}: over the {format_amount(len(self.words), 'commonest words')}, the gaps' coefficient of "
            f"variation has a median of {np.median(self.variation):.2f}, against {median:.2f} in shuffled text (95% of "
            f"shuffles: {lower:.2f} to {upper:.2f}). The burstiest word of any shuffle has {self.threshold:.2f}. "
            + (
                f"The text has {format_amount(len(bursty), 'words')} above that, led by:"
                if bursty
                else "No word is above that."
            )
        )
        return [text, bursty[:10]]


def burstiness(data: Input, top: int = 400, *, rng: Seed = 0, **reading: Unpack[ReadKeywords]) -> Burstiness:
    """Compute sd / mean of the gaps between the tokens of each frequent word.

    It is about 1 in random order, and higher for a word that occurs in bursts (Tunnicliffe & Hunter 2021).

    Args:
        data: A text, as any input that `read` accepts.
        top: The number of most frequent words to include. Words that occur fewer than 10 times are omitted.
        rng: The random seed or NumPy generator, for the shuffles that are the baseline.
        reading: The keywords of `read`.

    Returns:
        Each word's frequency, mean gap and coefficient of variation.

    Raises:
        InputError: If `top` is not an integer from 1 to 60,000.
        UndefinedError: If `data` is not running text, or no word occurs 10 times.

    Examples:
        >>> len(vc.burstiness("novel.txt", top=20).words)
        20
    """
    sample = get_running_text(require_tokens(load_data(data, reading), "burstiness"))
    top, generator = require_integer(top, Option("top"), 1, 60_000), np.random.default_rng(rng)
    ids, mean_gaps, variation = compute_gap_statistics(sample, top)
    shuffles = (draw_shuffle(sample, generator) for _ in range(MIN_SHUFFLE_COUNT))
    baselines = np.array([compute_gap_statistics(shuffle, top)[2] for shuffle in shuffles])
    words, shuffled_median = tuple(sample.types[i] for i in ids), summarize_shuffles(np.median(baselines, axis=1))
    return Burstiness(
        sample, words, sample.tally.counts[ids], mean_gaps, variation, shuffled_median, float(baselines.max())
    )
