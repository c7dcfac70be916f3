"""The base class of results, which renders one list of rows as text, HTML, JSON or a data frame."""

import html
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from vocabcast._utils.formatting import escape_control_characters
from vocabcast.notes import Message, Note
from vocabcast.results.methods import Methods, build_methods
from vocabcast.results.tables import Row, format_html_table, format_table

if TYPE_CHECKING:
    import matplotlib.axes
    import pandas as pd

    from vocabcast.plots import style

# These aliases are evaluated lazily, so a result's module can use them without loading Matplotlib or pandas.
type Axes = matplotlib.axes.Axes
type PlotAxes = style.PlotAxes
type DataFrame = pd.DataFrame


JSON_SCHEMA_VERSION = 1


class Result(ABC):
    """The result of an analysis. It prints as text, displays in a notebook, and has a table, a plot and methods."""

    note_records: tuple[Note, ...]
    """The notes of reading and analysis, as data."""
    settings: Mapping[str, Any]
    """How the data were read and counted."""

    @property
    def notes(self) -> tuple[str, ...]:
        """The text of each of `note_records`."""
        return tuple(map(str, self.note_records))

    @property
    @abstractmethod
    def inputs(self) -> tuple[Path, ...]:
        """The files that the result came from, which no output may replace."""

    @abstractmethod
    def rows(self) -> list[Row]:
        """Return the values as a tidy table, at full precision.

        Returns:
            One dictionary for each row, keyed by column name.
        """

    def build_sections(self) -> list[str | list[Row]]:
        """Return the paragraphs and tables of the text and HTML output."""
        return [self.rows()]

    def to_dict(self) -> dict[str, Any]:
        """Return the result as the command line prints it in JSON.

        Returns:
            The result's own keys, with `schema_version`, `settings`, `notes` and `note_codes`.
        """
        return {
            "schema_version": JSON_SCHEMA_VERSION,
            **self.build_json_fields(),
            "settings": dict(self.settings),
            "notes": list(self.notes),
            "note_codes": [note.code for note in self.note_records],
        }

    def build_json_fields(self) -> dict[str, Any]:
        """Return the keys of `to_dict` that are particular to this kind of result."""
        return {"rows": self.rows()}

    def to_frame(self) -> DataFrame:
        """Return `rows` as a data frame.

        Returns:
            A pandas data frame.
        """
        import pandas as pd

        return pd.DataFrame(self.rows())

    def summary(self, *, notes: bool = True) -> str:
        """Return the result as text.

        Args:
            notes: Whether to append the notes.

        Returns:
            The paragraphs and aligned tables, with control characters escaped.
        """
        parts = [part if isinstance(part, str) else format_table(part) for part in self.build_sections()]
        if notes:
            parts.append("\n".join(f"Note: {note}" for note in self.notes))
        return escape_control_characters("\n\n".join(filter(None, parts)))

    @abstractmethod
    def plot(self, ax: Axes | None = None) -> PlotAxes:
        """Draw the result.

        Args:
            ax: The Matplotlib axes to draw on. By default a new figure is created.

        Returns:
            The axes.
        """

    def methods(self) -> Methods:
        """Return a paragraph for a paper's methods section.

        Returns:
            The paragraph, which states the version and the settings, and its references.
        """
        return build_methods(self.settings, self.note_records, self.describe_procedure())

    @abstractmethod
    def describe_procedure(self) -> Sequence[Message]:
        """Return the sentences of `methods` that describe the analysis. They cite works as `Citation` values."""

    def __repr__(self) -> str:
        return self.summary()

    def _repr_html_(self) -> str:
        """Return the sections and notes as HTML, for a notebook."""
        parts = [*self.build_sections(), *(f"Note: {note}" for note in self.notes)]
        blocks = (f"<p>{html.escape(part)}</p>" if isinstance(part, str) else format_html_table(part) for part in parts)
        return "\n".join(blocks)


class MultiTextResult(Result):
    """A result about several texts or groups, which were read from `files`."""

    files: tuple[Path, ...]

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The input files, which no output may replace."""
        return self.files
