"""The exponents of Zipf's two laws: frequency against rank, and the number of types against frequency."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple, Unpack

from vocabcast.core.data import Spectrum
from vocabcast.core.options import ReadKeywords
from vocabcast.exceptions import UndefinedError, require_choice
from vocabcast.io.reading.reader import Input, load_data
from vocabcast.measures import power_laws
from vocabcast.measures.inputs import get_spectrum
from vocabcast.measures.power_laws import BETA_CLASSES
from vocabcast.notes import Citation, Message, Note, Option
from vocabcast.results import Axes, PlotAxes, Row
from vocabcast.results.observed import DataSummary

type Range = tuple[int, int]
"""The first and the last rank or frequency, inclusive."""

PAPER_RANKS = ((1, 10), (1, 20), (101, 400))
"""The ranges of ranks that Tunnicliffe & Hunter (2021) use."""
_POINT_SELECTORS = {"ranks": power_laws.select_ranks, "frequencies": power_laws.select_frequency_classes}


class Exponent[Reason](NamedTuple):
    """Two estimates of one power-law exponent.

    Attributes:
        exponent: Its name: `alpha`, `beta` or `1/(beta-1)`.
        over: What the range consists of: `ranks` or `frequencies`.
        first: The start of the range.
        last: The end of the range, inclusive.
        regression: The estimate by regression on logarithms, or NaN.
        likelihood: The maximum-likelihood estimate, or NaN.
        reason: Why an estimate is NaN. In `ZipfIndices.exponents` it is text, which is empty if both are defined. In
            `ZipfIndices.exponent_records` it is a `Note` or None.
    """

    exponent: str
    over: str
    first: int
    last: int
    regression: float
    likelihood: float
    reason: Reason


@dataclass(frozen=True, eq=False, repr=False)
class ZipfIndices(DataSummary):
    """The exponents of Zipf's laws for one text, as `zipf_indices` returns them.

    Attributes:
        data: The text, or its counts.
        exponent_records: alpha for each range of ranks, then beta, then the alpha that beta implies. `exponents` has
            them with their reasons as text.

    Examples:
        >>> len(vc.zipf_indices("novel.txt").exponents)
        5
    """

    exponent_records: tuple[Exponent[Note | None], ...]

    @property
    def exponents(self) -> tuple[Exponent[str], ...]:
        """Each of `exponent_records`, with its `reason` as text."""
        return tuple(Exponent(*record[:-1], str(record.reason or "")) for record in self.exponent_records)

    def plot(self, ax: Axes | None = None, *, kind: Literal["ranks", "frequencies"] = "ranks") -> PlotAxes:
        """Plot one of Zipf's laws on logarithmic axes, with its regression lines.

        Args:
            ax: The axes to draw on. By default, those of a new figure.
            kind: `ranks` plots frequency against rank. `frequencies` plots the frequency spectrum.

        Returns:
            The axes.

        Raises:
            InputError: If `kind` is unknown.
        """
        from vocabcast.plots.diagnostics import plot_zipf_law

        require_choice(Option("kind"), kind, _POINT_SELECTORS)
        spectrum, lines = self.data.spectrum, []
        for name, over, first, last, slope, _, reason in self.exponent_records[:-1]:
            if over == kind and reason is None:
                x, counts = _POINT_SELECTORS[kind](spectrum, first, last)
                lines.append((f"{name} = {slope:.2f} over {first}-{last}", slope, x[counts > 0], counts[counts > 0]))
        return plot_zipf_law(self.data, lines, ax, is_by_rank=kind == "ranks")

    def describe_procedure(self) -> list[Message]:
        """Return the methods sentence on how the exponents were estimated."""
        return [
            t"The exponents of Zipf's laws ({Citation('Zipf', 1949):bare}) were estimated by regression on logarithms, "
            t"as in {Citation('Tunnicliffe & Hunter', 2021)}, and by maximum likelihood."
        ]

    def rows(self) -> list[Row]:
        """Return a row for each of `exponents`."""
        return [exponent._asdict() for exponent in self.exponents]

    def build_sections(self) -> list[str | list[Row]]:
        """Return the two laws' formulas and the table of exponents."""
        headings = ("exponent", "over", "by regression", "by maximum likelihood", "")
        rows = [(name, f"{over} {first}-{last}", *outcome) for name, over, first, last, *outcome in self.exponents]
        table = [dict(zip(headings, row, strict=True)) for row in rows]
        return [f"{self.name}: frequency ∝ rank^-alpha, and types with frequency m ∝ m^-beta", table]


def zipf_indices(
    data: Input, ranks: Sequence[Range] = PAPER_RANKS, classes: Range = BETA_CLASSES, **reading: Unpack[ReadKeywords]
) -> ZipfIndices:
    """Estimate the exponents of the two laws of Zipf (1949), by regression and by maximum likelihood.

    Frequency is proportional to rank^-alpha, and the number of types with frequency m to m^-beta.

    Args:
        data: Any input that `read` accepts.
        ranks: The inclusive ranges of ranks over which to estimate alpha. The default is that of
            Tunnicliffe & Hunter (2021).
        classes: The inclusive range of frequencies over which to estimate beta.
        reading: The keywords of `read`.

    Returns:
        The exponents. One that is undefined for `data` is NaN, and has a reason.

    Raises:
        InputError: If a range is not two increasing positive integers.
        UndefinedError: If `data` is a growth curve.

    Examples:
        >>> beta = vc.zipf_indices(vc.example("shakespeare")).exponents[-2]
        >>> beta.exponent, round(beta.likelihood, 2)
        ('beta', 1.62)
    """
    data = load_data(data, reading, keep_tokens=False)
    spectrum = get_spectrum(data)
    alphas = [_fit_exponent(spectrum, "alpha", "ranks", *rank_range) for rank_range in ranks]
    beta = _fit_exponent(spectrum, "beta", "frequencies", *classes)
    return ZipfIndices(data, (*alphas, beta, _derive_alpha(beta)))


def _fit_exponent(spectrum: Spectrum, name: str, over: str, first: int, last: int) -> Exponent[Note | None]:
    """Estimate the exponent `name` from the ranks or frequencies (`over`) of `spectrum` from `first` to `last`."""
    try:
        points = _POINT_SELECTORS[over](spectrum, first, last)
    except UndefinedError as error:
        return Exponent(name, over, first, last, math.nan, math.nan, error.note)
    estimates = power_laws.fit_exponent_by_regression(*points), power_laws.fit_exponent_by_likelihood(*points)
    return Exponent(name, over, first, last, *estimates, None)


def _derive_alpha(beta: Exponent[Note | None]) -> Exponent[Note | None]:
    """Return the exponent alpha = 1 / (beta - 1) that each estimate of `beta` implies."""
    estimates, reason = [], beta.reason
    for estimate in (beta.regression, beta.likelihood):
        try:
            estimates.append(power_laws.alpha_from_beta(estimate))
        except UndefinedError as error:
            estimates.append(math.nan)
            reason = reason or error.note
    return beta._replace(exponent="1/(beta-1)", regression=estimates[0], likelihood=estimates[1], reason=reason)
