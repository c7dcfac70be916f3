"""Plots of several groups: their growth curves, document scores, differences and trends."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import NDArray

from vocabcast._utils.arrays import Floats
from vocabcast.core.estimate import Estimate
from vocabcast.plots.fonts import shorten_label
from vocabcast.plots.style import PlotAxes, ensure_axes, get_series_style, label_axes

type Labels = tuple[str, str, str]
"""The title, the x label and the y label."""
type Curve = tuple[Floats, Estimate[Floats], int]
"""The sizes, the counts with their band, and the number of observed points, after which the curve is dashed."""

MAX_CURVE_COUNT = 14
"""More curves than this cannot be told apart."""
MAX_LABELLED_ROW_COUNT, MAX_HORIZONTAL_LABEL_COUNT = 50, 6
"""More tick labels than these would overlap."""
MARKER_SHARES = np.array([0.3, 0.65])
"""The positions of the markers on a curve, as shares of its observed part."""


def plot_group_curves(
    ax: Axes | None, curves: Mapping[str, Curve], points: Sequence[tuple[float, float]], labels: Labels
) -> PlotAxes:
    """Draw each group's growth curve with its band, and its item of `points`: the size and value compared."""
    ax = ensure_axes(ax)
    for index, (name, (sizes, (estimate, lower, upper), end)) in enumerate(curves.items()):
        style = get_series_style(index, markers=True)
        style.update(linestyle="-", markersize=6, markevery=np.searchsorted(sizes, sizes[end - 1] * MARKER_SHARES))
        ax.fill_between(sizes, lower, upper, color=style["color"], alpha=0.16, linewidth=0)
        ax.plot(sizes[:end], estimate[:end], label=name, **style)
        ax.plot(sizes[end - 1 :], estimate[end - 1 :], color=style["color"], linestyle="--", linewidth=1.4)
        ax.plot(*points[index], style["marker"], color=style["color"], markersize=9, markeredgecolor="black", zorder=3)
    ax.plot([], [], "o", color="white", markersize=9, markeredgecolor="black", label="value compared")
    if len({round(size) for size, _ in points}) == 1:
        ax.axvline(points[0][0], color="0.6", linewidth=0.8, zorder=0)
    ax.set_xlim(left=0)
    ax.set_ylim(bottom=0)
    return label_axes(ax, *labels)


def plot_group_scores(
    ax: Axes | None, means: Mapping[str, Estimate[float]], group_scores: Sequence[Floats], labels: Labels
) -> PlotAxes:
    """Draw each group's document scores as jittered points, beside its mean with its interval."""
    ax, rng = ensure_axes(ax), np.random.default_rng(0)
    for index, (mean, scores) in enumerate(zip(means.values(), group_scores, strict=True)):
        color = get_series_style(index)["color"]
        ax.plot(index + rng.uniform(-0.2, 0.1, len(scores)), scores, ".", color=color, alpha=0.5)
        ax.vlines(index + 0.22, mean.lower, mean.upper, "black")
        ax.plot(index + 0.22, mean.estimate, "o", color="black", markersize=4)
    rotation = 90 if len(means) > MAX_HORIZONTAL_LABEL_COUNT else 0
    ax.set_xticks(range(len(means)), [shorten_label(name, 20) for name in means], rotation=rotation)
    ax.set_xlim(-0.6, len(means) - 0.4)
    return label_axes(ax, *labels)


def plot_differences(
    ax: Axes | None, differences: Mapping[tuple[str, str], Estimate[float]], level: float, labels: Labels
) -> PlotAxes:
    """Draw the difference of each pair of groups, with its interval at `level`, from top to bottom."""
    ax, rows, color = ensure_axes(ax), np.arange(len(differences)), get_series_style(0)["color"]
    estimate, lower, upper = np.transpose(list(differences.values())[::-1])
    ax.hlines(rows, lower, upper, color, label=f"{100 * level:g}% interval")
    ax.plot(estimate, rows, "o", color=color)
    ax.axvline(0, color="black", linewidth=0.8)
    names = [" − ".join(shorten_label(Path(name).name or name, 24) for name in pair) for pair in differences][::-1]
    ax.set_yticks(rows, names if len(rows) <= MAX_LABELLED_ROW_COUNT else [""] * len(rows), fontsize=8)
    ax.set_ylim(-1, len(rows))
    return label_axes(ax, *labels)


class TrendSeries(NamedTuple):
    """One line of a trend. Each array has an item for each period, and NaN leaves a gap."""

    values: Estimate[Floats]
    differs_by_time: NDArray[np.bool_]
    differs_by_group: NDArray[np.bool_]
    fitted: Floats
    """The values on the line of the slope."""


def plot_trend(
    ax: Axes | None, times: Floats, series: Mapping[str, TrendSeries], level: float, labels: Labels
) -> PlotAxes:
    """Draw each of `series` over `times`, with its interval at `level`, its slope and its significant periods."""
    ax = ensure_axes(ax)
    for index, (name, ((values, lower, upper), by_time, by_group, fitted)) in enumerate(series.items()):
        style = get_series_style(index, markers=True)
        color, has_fit = style["color"], np.isfinite(fitted)
        ax.fill_between(times, lower, upper, color=color, alpha=0.14, linewidth=0)
        ax.vlines(times, lower, upper, color=color, alpha=0.25, linewidth=1)
        ax.plot(times, values, label=name if len(series) > 1 else None, markerfacecolor="white", **style)
        ax.plot(times[has_fit], fitted[has_fit], color=color, linewidth=0.9, linestyle=":")
        ax.plot(times[by_time], values[by_time], style["marker"], color=color, markersize=7)
        ax.plot(times[by_group], values[by_group], "o", color=color, markersize=14, markerfacecolor="none")
    if any(np.isfinite(line.fitted).any() for line in series.values()):
        ax.plot([], [], color="0.3", linewidth=0.9, linestyle=":", label="slope")
    if any(line.differs_by_time.any() for line in series.values()):
        ax.plot([], [], "o", color="0.3", label="filled: differs from other periods")
    if any(line.differs_by_group.any() for line in series.values()):
        ax.plot(
            [], [], "o", color="0.3", markersize=11, markerfacecolor="none", label="ring: differs from other groups"
        )
    ax.fill_between([], [], color="0.5", alpha=0.2, linewidth=0, label=f"{100 * level:g}% interval")
    ax.xaxis.set_major_formatter("{x:g}")
    return label_axes(ax, *labels)
