"""The result of `describe`."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from vocabcast._utils.formatting import format_amount
from vocabcast.analysis.diagnostics.vocabulary_index import VocabularyIndex, vocabulary_index
from vocabcast.core.data import Data
from vocabcast.exceptions import require_choice
from vocabcast.notes import Citation, Message, Note, group_similar_notes, join_messages
from vocabcast.results import Axes, MultiTextResult, PlotAxes, Result, Row
from vocabcast.stats.measure_registry import MEASURES, cite_measure
from vocabcast.stats.scorers import MAX_PART_COUNT, is_in_order

MAX_MEASURE_COLUMN_COUNT = 7
"""The table of a single text with more measures is printed transposed, to fit a terminal."""
DOCUMENT_MEAN_SUFFIX = "_mean"
"""The suffix of the column that holds the mean of the scores of a group's documents."""


@dataclass(frozen=True, eq=False, repr=False)
class Description(MultiTextResult):
    """A table of measures, as `describe` returns it. An undefined value is NaN, and its row's `reasons` say why.

    Attributes:
        records: A row for each text, whose `reasons` are a tuple of `Note`s. `table` and `rows()` have them as text.
        measures: The names of the measures.
        size: The number of tokens at which the measures that depend on length were computed. None if each text was
            measured whole.
        texts: The texts that could be read.
        files: The input files.
        note_records: The notes on reading the texts, and on undefined diagnostics.
        level: The confidence level of the columns that end in `_lower` and `_upper`.
        settings: The options that the texts were read with, and the parameters of the measures.
        diagnostics: The name and result of each diagnostic that `show` requested.
        running_size: The number of running words at which `P*` was computed. None if each text was measured whole.

    Examples:
        >>> vc.describe("austen", ["mtld", "yule_k"]).to_frame()[["mtld", "yule_k"]].shape
        (4, 2)
    """

    records: tuple[Row, ...]
    measures: tuple[str, ...]
    size: int | None
    texts: tuple[Data, ...]
    files: tuple[Path, ...]
    note_records: tuple[Note, ...]
    level: float
    settings: Mapping[str, Any]
    diagnostics: tuple[tuple[str, Result], ...] = ()
    running_size: int | None = None

    @property
    def table(self) -> tuple[Row, ...]:
        """A row for each text, with its `reasons` as text."""
        return tuple(self.rows())

    @property
    def sized(self) -> list[str]:
        """The names of the measures that were computed at a common size: `size`, or `running_size` for `P*`."""
        return [name for name in self.measures if self._format_size(name)]

    def _format_size(self, measure: str) -> str:
        """Return the common size of `measure` with its unit, or "" if it was computed on each whole text."""
        if MEASURES[measure].requires_unmatched_tokens:
            return format_amount(self.running_size, "running words") if self.running_size else ""
        return format_amount(self.size, "tokens") if self.size and MEASURES[measure].depends_on_length else ""

    def _describe_sizes(self, measures: Iterable[str]) -> str:
        """Return the common sizes of `measures`. A second size follows the first in brackets, with its measure."""
        by_unit = sorted(measures, key=lambda name: MEASURES[name].requires_unmatched_tokens)
        (first, _), *others = {self._format_size(name): name for name in by_unit}.items()
        return first + "".join(f" (for {name}, {size})" for size, name in others)

    @property
    def n_unread(self) -> int:
        """The number of rows whose text could not be read."""
        return len(self.records) - len(self.texts)

    def _find_measures_with_column(self, suffix: str) -> list[str]:
        """Return the measures that have a further column, named with `suffix`."""
        return [name for name in self.measures if name + suffix in self.records[0]]

    def plot(self, ax: Axes | None = None, *, measure: str | None = None) -> PlotAxes:
        """Plot one measure of each text. Without arguments, plot every measure in a panel of its own.

        Args:
            ax: The axes to draw on. By default, those of a new figure.
            measure: The measure to plot. If only `ax` is given, the first.

        Returns:
            The axes, or those of the first panel.

        Raises:
            InputError: If `measure` is not in the table.
        """
        from vocabcast.plots.diagnostics import plot_measure
        from vocabcast.plots.style import create_pyplot_axes

        if ax is None and measure is None:
            panels = zip(create_pyplot_axes(len(self.measures)), self.measures, strict=True)
            first_panel, *_ = (self.plot(panel, measure=name) for panel, name in panels)
            return first_panel
        measure = measure or self.measures[0]
        require_choice("measure in this table", measure, self.measures)
        columns = [column for column in (measure, f"{measure}_lower", f"{measure}_upper") if column in self.records[0]]
        values = np.array([[row[column] for column in columns] for row in self.records], float)
        title = f"{measure} at {self._format_size(measure)}" if measure in self.sized else measure
        return plot_measure([row["text"] for row in self.records], values, title, measure, ax)

    def describe_procedure(self) -> list[Message]:
        """Return the methods sentences on the measures that have a value, and on the diagnostics."""
        defined = [name for name in self.measures if any(not math.isnan(row[name]) for row in self.records)]
        sentences: list[Message] = []
        if defined:
            *others, last = map(cite_measure, defined)
            labels = t"{join_messages(others, ', ')} and {last}" if others else last
            sentences.append(t"Each text was measured by {labels}.")
        if sized := [name for name in self.sized if name in defined]:
            kinds = {"windows" if is_in_order(data) else "random subsamples" for data in self.texts}
            parts = f"up to {MAX_PART_COUNT} {' or '.join(sorted(kinds))} of {self._describe_sizes(sized)}"
            sentences.append(f"A measure that depends on length was averaged over {parts}.")
        if self._find_measures_with_column("_lower"):
            sentences.append(t"The {100 * self.level:g}% intervals are lognormal, after {Citation('Chao', 1987)}.")
        return sentences + [sentence for _, result in self.diagnostics for sentence in result.describe_procedure()]

    def rows(self) -> list[Row]:
        """Return a row for each text, with its `reasons` joined into one string."""
        return [row | {"reasons": "; ".join(map(str, row["reasons"]))} for row in self.records]

    def vocabulary_index(self) -> VocabularyIndex:
        """Compute rho for the texts that could be read.

        Returns:
            The result of `vocabulary_index`, with this table's files and settings.

        Raises:
            UndefinedError: If there are fewer than 3 texts, or all have the same length.
        """
        rows = [row for row in self.records if row["tokens"]]
        index = vocabulary_index(*([row[column] for row in rows] for column in ("tokens", "types", "text")))
        return replace(index, files=self.files, settings=self.settings)

    def build_json_fields(self) -> dict[str, Any]:
        """Return the common sizes, the rows and the diagnostics."""
        diagnostics = [
            {"diagnostic": name, "text": getattr(result, "name", None), **result.to_dict()}
            for name, result in self.diagnostics
        ]
        return {"size": self.size, "running_size": self.running_size, "texts": self.rows(), "diagnostics": diagnostics}

    def build_sections(self) -> list[str | list[Row]]:
        """Return the table, its footnotes, the reasons for its undefined values, and each diagnostic's sections."""
        # Without a common size, the column V would repeat the column types.
        hidden = {"size", "running_size", "reasons"} | (set() if self.size or "V" not in self.measures else {"V"})
        headings = {key: f"{key}†" if key in self.sized else key for key in self.records[0] if key not in hidden}
        table = [{heading: row[key] for key, heading in headings.items()} for row in self.records]
        if len(table) == 1 and len(self.measures) > MAX_MEASURE_COLUMN_COUNT:
            table = [{"measure": key, str(table[0]["text"]): value} for key, value in table[0].items() if key != "text"]
        diagnostics = (section for _, result in self.diagnostics for section in result.build_sections())
        return [table, self.format_footnotes(), "\n".join(map(str, self.group_reasons())), *diagnostics]

    def format_footnotes(self) -> str:
        """Return the lines that explain the table's † marks, document means and confidence limits."""
        lines = []
        if self.sized:
            lines.append(f"† Depends on length, so it is the mean over parts of {self._describe_sizes(self.sized)}.")
        for name in self._find_measures_with_column(DOCUMENT_MEAN_SUFFIX)[:1]:
            mean = name + DOCUMENT_MEAN_SUFFIX
            lines.append(f"{name} is of each group's documents joined end to end; {mean} is their mean score.")
        if self._find_measures_with_column("_lower"):
            lines.append(f"The limits are of {100 * self.level:g}% intervals.")
        return "\n".join(lines)

    def group_reasons(self) -> list[Note]:
        """Return the reasons for undefined values, with one note for all the texts that have similar reasons."""
        notes = []
        for row in self.records:
            name, reasons = row["text"], join_messages(row["reasons"], "; ")
            if row["tokens"] is None:  # the reason is an error message, which is already a sentence
                notes.append((name, Note("unreadable_text", t"{name}: {reasons}")))
            elif row["reasons"]:
                notes.append((name, Note("undefined_measures", t"{name}: {reasons}.")))
        return group_similar_notes(notes)
