"""The vocabulary index rho: equation 1 of Tunnicliffe & Hunter (2021)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vocabcast._utils.arrays import Floats, Ints, to_count_array
from vocabcast.exceptions import InputError, UndefinedError
from vocabcast.notes import Citation, Message, Option
from vocabcast.results import Axes, MultiTextResult, PlotAxes, Row


@dataclass(frozen=True, eq=False, repr=False)
class VocabularyIndex(MultiTextResult):
    """Each text's vocabulary relative to the trend V = scale N^exponent of all, as `vocabulary_index` returns it.

    Attributes:
        names: The name of each text.
        tokens: The number of tokens N of each text.
        types: The number of types V of each text.
        scale: The trend's coefficient.
        exponent: The trend's exponent.
        files: The input files, if `describe` read the texts.
        settings: The options that `describe` read them with.

    Examples:
        >>> round(vc.vocabulary_index([1000, 5000, 20_000], [400, 1500, 3000]).exponent, 2)
        0.68
    """

    names: tuple[str, ...]
    tokens: Ints
    types: Ints
    scale: float
    exponent: float
    files: tuple[Path, ...] = ()
    settings: Mapping[str, Any] = field(default_factory=dict)
    note_records = ()

    @property
    def rho(self) -> Floats:
        """For each text, log10 of its number of types divided by the number that the trend predicts."""
        rho: Floats = np.log10(self.types / (self.scale * self.tokens.astype(float) ** self.exponent))
        return rho

    def plot(self, ax: Axes | None = None) -> PlotAxes:
        """Plot each text's types against its tokens, with the trend.

        Args:
            ax: The axes to draw on. By default, those of a new figure.

        Returns:
            The axes.
        """
        from vocabcast.plots.diagnostics import plot_vocabulary_index

        return plot_vocabulary_index(self.names, self.tokens, self.types, self.rho, self.scale, self.exponent, ax)

    def describe_procedure(self) -> list[Message]:
        """Return the methods sentence that defines rho."""
        source = Citation("Tunnicliffe & Hunter", 2021)
        return [t"The index rho was each text's residual from a regression of log V on log N ({source:bare})."]

    def rows(self) -> list[Row]:
        """Return a row for each text, with its tokens, types and rho."""
        rows = zip(self.names, self.tokens.tolist(), self.types.tolist(), self.rho.tolist(), strict=True)
        return [dict(zip(("text", "tokens", "types", "rho"), row, strict=True)) for row in rows]

    def build_sections(self) -> list[str | list[Row]]:
        """Return the trend's equation and the table of texts."""
        return [f"rho is relative to these texts' trend, V = {self.scale:.4g} N^{self.exponent:.4g}", self.rows()]


def vocabulary_index(tokens: ArrayLike, types: ArrayLike, names: Sequence[str] | None = None) -> VocabularyIndex:
    """Compute rho of Tunnicliffe & Hunter (2021): each text's residual from a regression of log10 V on log10 N.

    Args:
        tokens: The number of tokens N of each text.
        types: The number of types V of each text.
        names: The name of each text, for the table and the plot.

    Returns:
        The trend, and each text's `rho`. It is positive for a text that is rich for its length.

    Raises:
        InputError: If the arguments differ in length, or a V is not from 1 to its N.
        UndefinedError: If there are fewer than 3 texts, or all have the same length.

    Examples:
        >>> vc.vocabulary_index([1000, 5000, 20_000], [400, 1500, 3000]).rho.round(2).tolist()
        [-0.03, 0.07, -0.04]
    """
    n, v = to_count_array(tokens, Option("tokens")), to_count_array(types, Option("types"))
    if n.ndim != 1 or n.shape != v.shape or len(names or n) != len(n):
        parameters = t"{Option('tokens')}, {Option('types')} and {Option('names')}"
        raise InputError("length_mismatch", t"{parameters} must be lists with one item for each text.")
    if not ((v >= 1) & (v <= n)).all():
        raise InputError("types_out_of_range", t"Each of {Option('types')} must be from 1 to that text's tokens.")
    if len(n) < 3 or n.min() == n.max():
        raise UndefinedError("too_few_texts", t"rho needs three texts or more, not all of one length")
    exponent, intercept = np.polyfit(np.log10(n), np.log10(v), 1)
    labels = names or [f"text {index + 1}" for index in range(len(n))]
    return VocabularyIndex(tuple(labels), n, v, float(10**intercept), float(exponent))
