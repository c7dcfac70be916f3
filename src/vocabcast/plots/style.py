"""The style that all plots share, which is legible in greyscale and to colour-blind readers."""

import math
from collections.abc import Iterable
from itertools import count
from typing import TYPE_CHECKING, Any, cast

from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vocabcast.plots.fonts import configure_plain_text, shorten_label
from vocabcast.plots.legend import lay_out_title_and_legend
from vocabcast.plots.saving import JournalFigure

if TYPE_CHECKING:

    class PlotAxes(Axes):
        """Axes whose `figure` can be saved. In Matplotlib's types it can be a `SubFigure`, which cannot."""

        @property
        def figure(self) -> Figure:
            """The figure that contains these axes."""

else:
    PlotAxes = Axes

OBSERVED_STYLE: dict[str, Any] = {"color": "black", "linewidth": 1.8}

# Okabe & Ito's palette. Series also differ in dash and marker, so colour is never the only cue.
_COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#666666")
_DASHES = ("--", "-.", ":", (0, (6, 1.5, 1, 1.5, 1, 1.5)), (0, (8, 2)), (0, (2, 1)))
_MARKERS = "os^Dv<>PX"
_COMMON_MODELS = ("gigp", "fzm", "zm", "heaps", "cvzmb", "pitman-yor", "debowski")


def get_series_style(index: int, *, markers: bool = False) -> dict[str, Any]:
    """Return the line properties of series number `index`, with a marker if `markers`."""
    line = {"color": _COLOURS[index % len(_COLOURS)], "linestyle": _DASHES[index % len(_DASHES)], "linewidth": 1.6}
    return line | ({"marker": _MARKERS[index % len(_MARKERS)], "markersize": 4} if markers else {})


def get_model_styles(labels: Iterable[str], *, markers: bool = False) -> dict[str, dict[str, Any]]:
    """Return the line properties of each model in `labels`. A common model has the same ones in every plot."""
    labels = list(labels)
    indices = {label: _COMMON_MODELS.index(label) for label in labels if label in _COMMON_MODELS}
    unused_indices = (index for index in count() if index not in indices.values())
    styles = {
        label: get_series_style(indices[label] if label in indices else next(unused_indices), markers=markers)
        for label in labels
        if label != "default"
    }
    return styles | {"default": get_series_style(0, markers=markers) | OBSERVED_STYLE | {"linestyle": "-"}}


def new_axes(figure: Figure | None = None, panels: int = 1, columns: int | None = None) -> list[Axes]:
    """Create a grid of axes for results to plot on.

    Args:
        figure: The figure to add them to. By default a new one, which is not registered with pyplot.
        panels: The number of axes.
        columns: The number of columns. By default two, and up to four for many panels.

    Returns:
        The axes, row by row.

    Examples:
        >>> left, right = vc.plots.new_axes(panels=2)
        >>> vc.forecast("novel.txt").plot(left) is left
        True
    """
    figure = figure or JournalFigure()
    columns = min(columns or (2 if panels <= 4 else 3 if panels <= 12 else 4), panels)
    width, height = {1: (7, 4.8), 2: (5.8, 4.8)}.get(columns, (4.4, 3.6))
    row_count = math.ceil(panels / columns)
    figure.set_size_inches(width * columns, height * row_count)
    figure.set_layout_engine("constrained")
    grid = figure.add_gridspec(row_count, columns)
    return [figure.add_subplot(grid[panel]) for panel in range(panels)]


def ensure_axes(ax: Axes | None) -> Axes:
    """Return `ax`, or new pyplot axes if it is None."""
    return create_pyplot_axes(1)[0] if ax is None else ax


def create_pyplot_axes(panels: int) -> list[Axes]:
    """Return `panels` axes in a new figure that is registered with pyplot, so that a notebook shows it."""
    from matplotlib import pyplot

    return new_axes(pyplot.figure(FigureClass=JournalFigure), panels)


def label_axes(ax: Axes, title: str, xlabel: str, ylabel: str) -> PlotAxes:
    """Set the title and labels of `ax`, apply the shared style, add the legend, and return `ax`. Mathtext is off."""
    ax.set_title(shorten_label(title, 120), loc="left")
    ax.set(xlabel=xlabel, ylabel=ylabel)
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color="0.92")
    ax.set_axisbelow(True)
    texts = [*ax.texts, ax.xaxis.label, ax.yaxis.label]
    for axis in (ax.xaxis, ax.yaxis):
        if type(axis.get_major_formatter()) in (ticker.ScalarFormatter, ticker.LogFormatterSciNotation):
            low, high = axis.get_view_interval()
            if axis.get_scale() == "log" and high < 50 * low:
                axis.set_major_locator(ticker.LogLocator(subs=(1, 2, 5)))
            axis.set_major_formatter(lambda value, _: _format_tick(value))
            axis.set_minor_locator(ticker.NullLocator())
        if isinstance(axis.get_major_locator(), ticker.FixedLocator):  # the ticks have names, such as those of groups
            texts += axis.get_ticklabels()
    for text in texts:
        configure_plain_text(text)
    lay_out_title_and_legend(ax)
    return cast(PlotAxes, ax)


def _format_tick(value: float) -> str:
    """Return `value` to four significant digits, with an SI suffix from 1,000: 2.5k."""
    for scale, suffix in ((1e12, "T"), (1e9, "G"), (1e6, "M"), (1e3, "k")):
        if abs(value) >= scale:
            return f"{value / scale:.4g}{suffix}"
    return f"{value:.4g}"
