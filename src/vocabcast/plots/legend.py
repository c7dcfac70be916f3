"""The layout of the title and the legend, which depends on the figure's size. The legend is below the axes."""

import math
import textwrap

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from vocabcast.plots.fonts import configure_plain_text, shorten_label

POINTS_PER_INCH = 72
TITLE_POINTS, LEGEND_POINTS = 11, 9
X_LABEL_POINTS, Y_LABEL_POINTS = 34, 55
"""The height of the x axis's tick labels and label, and the width of the y axis's."""
RIGHT_MARGIN_POINTS = 50
"""The width of the number that annotates the end of a forecast."""
HANDLE_POINTS = 40
"""The width of a legend entry's handle, with its padding."""
CHARACTER_WIDTH = 0.56
"""The mean width of a character, as a fraction of the font size."""
MIN_TITLE_LINE_LENGTH, MIN_LABEL_LENGTH, MAX_LABEL_LENGTH = 12, 16, 44


def lay_out_title_and_legend(ax: Axes) -> None:
    """Wrap the title of `ax` to its width, and draw a legend below it, in as many columns as fit."""
    width = _measure_axes_width(ax)
    line_length = max(int(width / (CHARACTER_WIDTH * TITLE_POINTS)), MIN_TITLE_LINE_LENGTH)
    title = textwrap.fill(" ".join(ax.get_title("left").split()), line_length)
    configure_plain_text(ax.set_title(title, loc="left", fontsize=TITLE_POINTS))
    # Matplotlib labels an artist `_child0` or `_nolegend_` if it has no label. A user's label can start with `_` too.
    artists = [*ax.lines, *ax.collections, *ax.patches]
    handles = [artist for artist in artists if not str(artist.get_label() or "_child").startswith(("_child", "_no"))]
    if not handles:
        return
    label_length = max(int((width - HANDLE_POINTS) / (CHARACTER_WIDTH * LEGEND_POINTS)), MIN_LABEL_LENGTH)
    labels = [shorten_label(str(handle.get_label()), min(label_length, MAX_LABEL_LENGTH)) for handle in handles]
    # Matplotlib would hide a label that starts with an underscore, so the texts are set afterwards.
    legend = ax.legend(
        handles, ["entry"] * len(handles), loc="upper left", bbox_to_anchor=(0, 0), ncols=_count_columns(ax, labels),
        bbox_transform=offset_copy(ax.transAxes, get_root_figure(ax), y=-X_LABEL_POINTS, units="points"),
        borderaxespad=0, borderpad=0.2, columnspacing=1.2, frameon=False, fontsize=LEGEND_POINTS,
    )  # fmt: skip
    for entry, label in zip(legend.get_texts(), labels, strict=True):
        entry.set_text(label)
        configure_plain_text(entry)
    if isinstance(ax.figure, Figure) and ax.figure.get_layout_engine() is None:
        ax.figure.set_layout_engine("constrained")  # otherwise the legend is outside a figure that the user created


def resize_figure(ax: Axes, axes_inches: float) -> None:
    """Fit the figure's height to its only axes `ax`, `axes_inches` high. A layout engine would draw it twice."""
    figure, legend = get_root_figure(ax), ax.get_legend()
    labels = [entry.get_text() for entry in legend.get_texts()] if legend else []
    legend_row_count = math.ceil(len(labels) / _count_columns(ax, labels)) if labels else 0
    top_margin = 8 + 1.25 * TITLE_POINTS * (1 + ax.get_title("left").count("\n"))
    bottom_margin = X_LABEL_POINTS + 4 + 1.5 * LEGEND_POINTS * legend_row_count
    axes_height = POINTS_PER_INCH * axes_inches
    width, height = POINTS_PER_INCH * figure.get_figwidth(), top_margin + axes_height + bottom_margin
    figure.set_layout_engine(None)
    figure.set_figheight(height / POINTS_PER_INCH)
    width_fraction = 1 - (Y_LABEL_POINTS + RIGHT_MARGIN_POINTS) / width
    ax.set_position((Y_LABEL_POINTS / width, bottom_margin / height, width_fraction, axes_height / height))


def get_root_figure(ax: Axes) -> Figure:
    """Return the top-level figure that contains `ax`."""
    figure = ax.get_figure(root=True)
    assert figure is not None
    return figure


def _count_columns(ax: Axes, labels: list[str]) -> int:
    """Return how many legend columns with these `labels` fit in the width of `ax`."""
    column_width = HANDLE_POINTS + CHARACTER_WIDTH * LEGEND_POINTS * max(map(len, labels))
    return max(int(_measure_axes_width(ax) / column_width), 1)


def _measure_axes_width(ax: Axes) -> float:
    """Return the approximate width of `ax` in points, without drawing the figure."""
    subplot = ax.get_subplotspec()
    fraction = len(subplot.colspan) / subplot.get_gridspec().ncols if subplot else ax.get_position().width
    return float(POINTS_PER_INCH * get_root_figure(ax).get_figwidth() * fraction - Y_LABEL_POINTS)
