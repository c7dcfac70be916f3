"""The result of the `count` command."""

from typing import Any

from vocabcast.results import Axes, PlotAxes, Row
from vocabcast.results.observed import DataSummary, get_observed_counts


class Counts(DataSummary):
    """The observed numbers of tokens, types and hapaxes."""

    def rows(self) -> list[Row]:
        """Return one row with the counts, and with the number of running words if the tokens are hits."""
        running_word_count = getattr(self.data, "n_running_words", None)
        return [get_observed_counts(self.data) | ({"running_words": running_word_count} if running_word_count else {})]

    def build_json_fields(self) -> dict[str, Any]:
        """Return the counts as top-level keys."""
        return self.rows()[0]

    def plot(self, ax: Axes | None = None) -> PlotAxes:
        """Plot the observed growth curve on `ax`, or on a new figure, and return the axes."""
        from vocabcast.plots.forecast import plot_observed_growth

        return plot_observed_growth(self.data, ax)

    def describe_procedure(self) -> list[str]:
        """Return no sentences, because the methods paragraph already says how the tokens were counted."""
        return []
