"""The plots of a forecast: the continued growth curve, the frequency spectrum, and the targets of a plan."""

from collections.abc import Iterable
from pathlib import PurePath
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator, PercentFormatter

from vocabcast._utils.arrays import Floats
from vocabcast.core.data import Data
from vocabcast.core.estimate import Estimate
from vocabcast.core.units import get_unit_labels
from vocabcast.plots.growth import draw_observed, get_short_name
from vocabcast.plots.style import OBSERVED_STYLE, PlotAxes, ensure_axes, get_series_style, label_axes

_forecast_names = WeakKeyDictionary[Artist, str]()
"""The legend name of each forecast that has been drawn, keyed by its vertical line at the sample size."""


class ForecastSeries(NamedTuple):
    """One forecast quantity: its curve and band at `sizes`, and its markers at the requested `target_sizes`."""

    label: str
    sizes: Floats
    band: Estimate[Floats]
    target_sizes: Floats
    target_values: Floats
    annotation: str
    """The text beside the marker of the largest target."""


def plot_forecast(
    ax: Axes | None, data: Data, series: list[ForecastSeries], level: float, model: str, observed: Floats | None
) -> PlotAxes:
    """Plot the growth curve of `data`, and the forecast `series` of `model`: the types, then optionally the hapaxes.

    If `observed` is given, its rows (sizes, types) replace the growth curve. If `ax` already has forecasts, each gets
    its own colour and legend entry.
    """
    ax = ensure_axes(ax)
    existing_artists = set(ax.get_children())
    if observed is None:
        draw_observed(data, ax)
    else:
        ax.plot(*observed, label="observed (interpolated)", **OBSERVED_STYLE)
    for index, (label, sizes, band, targets, values, annotation) in enumerate(series):
        style, is_extrapolated = get_series_style(index), targets.max() > data.n_tokens
        if is_extrapolated:
            draw_band(ax, sizes, band, style, f"{label}, forecast", None if index else level)
        ax.plot(targets, values, "o", color=style["color"], markersize=4, clip_on=False)
        point, offset = (targets.max(), values[targets.argmax()]), (6, 0) if is_extrapolated else (6, -8)
        ax.annotate(annotation, point, offset, textcoords="offset points", va="center")
    if len(series) > 1:
        draw_observed(data, ax, hapaxes=True, color="0.45", linewidth=1.2, label="hapaxes, observed")
    suffix = "" if model == "default" else f", by {model}"
    name = data.origin.name if data.origin.name and not PurePath(data.origin.name).is_absolute() else None
    _forecast_names[ax.axvline(data.n_tokens, color="0.7", linewidth=0.8)] = f"{name or get_short_name(data)}{suffix}"
    names = [_forecast_names[line] for line in ax.lines if line in _forecast_names]
    for artist in set(ax.get_children()) - existing_artists:
        artist.set_gid(f"forecast-{len(names) - 1}")
    ax.set(xlim=(0, ax.dataLim.x1 * 1.02), ylim=(0, ax.dataLim.y1 * 1.05))
    title = f"{get_short_name(data)}: vocabulary growth{suffix}"
    if len(names) > 1:
        title = "Observed (solid) and forecast (dashed)"
        _restyle_overlaid_forecasts(ax, names)
    return label_axes(ax, title, get_unit_labels(data).tokens, series[0].label)


def draw_band(ax: Axes, x: Floats, y: Iterable[Floats], style: dict[str, Any], label: str, level: float | None) -> None:
    """Draw `y` = (estimate, lower, upper) as a line in a shaded band. The band is in the legend if `level` is given."""
    estimate, lower, upper = y
    ax.plot(x, estimate, label=label, **style)
    band_label = None if level is None else f"{100 * level:g}% interval"
    ax.fill_between(x, lower, upper, color=style["color"], alpha=0.18, linewidth=0, label=band_label)


def _restyle_overlaid_forecasts(ax: Axes, names: list[str]) -> None:
    """Give all the artists of each forecast on `ax` one colour, and its item of `names` in the legend."""
    for index, name in enumerate(names):
        artists: list[Any] = [item for item in (*ax.lines, *ax.collections) if item.get_gid() == f"forecast-{index}"]
        for artist in artists:
            is_hapax_line = artist.get_linestyle() == get_series_style(1)["linestyle"]
            label = f"{name}: hapaxes" if is_hapax_line else "_nolegend_"
            artist.set(color=get_series_style(index)["color"], label=label)
        artists[0].set_label(name)


def plot_observed_growth(data: Data, ax: Axes | None) -> PlotAxes:
    """Plot the growth curve of `data`, without a forecast."""
    ax, labels = ensure_axes(ax), get_unit_labels(data)
    draw_observed(data, ax)
    return label_axes(ax, f"{get_short_name(data)}: vocabulary growth", labels.tokens, labels.types)


def plot_spectrum_forecast(ax: Axes | None, data: Data, class_sizes: Floats, token_count: int) -> PlotAxes:
    """Plot the spectrum of `data` as bars, beside the `class_sizes` (from frequency 1) forecast at `token_count`."""
    ax, labels = ensure_axes(ax), get_unit_labels(data)
    frequencies = np.arange(1, len(class_sizes) + 1)
    observed_bars = ax.bar(frequencies - 0.2, data.spectrum.class_size(frequencies), 0.4, color="0.45")
    forecast_bars = ax.bar(frequencies + 0.2, class_sizes, 0.4, color=get_series_style(0)["color"])
    observed_bars[0].set_label(f"observed, at {data.n_tokens:,} {labels.tokens}")
    forecast_bars[0].set_label(f"forecast, at {token_count:,}")
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    return label_axes(ax, f"{get_short_name(data)}: frequency spectrum", "frequency", labels.types)


def plot_plan(
    ax: Axes | None, data: Data, x: Floats, y: Floats, level: float, targets: list[float], ylabel: str, is_share: bool
) -> PlotAxes:
    """Plot a forecast for `data` at the sizes `x`, on a log scale, with a horizontal line at each of `targets`.

    The rows of `y` are the estimate, and its lower and upper limit at `level`. If `is_share`, the axis is in %.
    """
    ax = ensure_axes(ax)
    ax.set_xscale("log")
    draw_band(ax, x, y, get_series_style(0), "forecast", level)
    for index, target in enumerate(targets):
        ax.axhline(target, color="black", linewidth=0.8, label=None if index else "target")
    ax.set_ylim(bottom=0)
    if is_share:
        ax.yaxis.set_major_formatter(PercentFormatter(1))
    return label_axes(ax, f"{get_short_name(data)}: forecast by sample size", get_unit_labels(data).tokens, ylabel)
