"""The plot of a backtest: each model's score against the share of the text that it received."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import PercentFormatter
from numpy.typing import ArrayLike

from vocabcast.plots.style import PlotAxes, ensure_axes, get_model_styles, label_axes


def plot_backtest(
    shares: Sequence[float], scores: Mapping[str, ArrayLike], quantity: str, ax: Axes | None, *, is_bias: bool
) -> PlotAxes:
    """Plot each model's scores for `quantity` against `shares`.

    `scores` has, for each model, a row (score, lower limit, upper limit) for each share. If `is_bias`, the scores are
    signed errors, and the limits are drawn. Otherwise they are absolute errors.
    """
    ax = ensure_axes(ax)
    styles, max_y = get_model_styles(scores, markers=True), 2.0
    for index, (model, rows) in enumerate(scores.items()):
        values, lower, upper = np.transpose(rows)
        # Each model has its own horizontal offset, so that the intervals do not overlap.
        x = np.arange(len(shares)) + 0.3 * (index - (len(scores) - 1) / 2) / len(scores)
        ax.plot(x, values, label=model, **styles[model])
        if is_bias:
            ax.vlines(x, lower, upper, styles[model]["color"])
        max_y = np.nanmax([max_y, *(1.1 * values)])
    ax.axhline(0, color="black", linewidth=0.8)
    ax.set_xticks(range(len(shares)), [f"{100 * share:g}%" for share in shares])
    ax.yaxis.set_major_formatter(PercentFormatter(1))
    # A small number of texts gives very long intervals. The limits clip those, but never a point.
    ax.set_ylim(max(ax.get_ylim()[0], -1), min(ax.get_ylim()[1], max_y))
    ylabel = "mean error (bias)" if is_bias else "mean absolute error"
    return label_axes(ax, f"Forecasts of the whole text's {quantity}", "share of the text seen", ylabel)
