"""Plots of fitted models against the data."""

from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes

from vocabcast._utils.arrays import Floats
from vocabcast.core.data import Data
from vocabcast.core.estimate import Estimate
from vocabcast.plots.forecast import draw_band
from vocabcast.plots.growth import draw_observed, get_short_name
from vocabcast.plots.style import PlotAxes, ensure_axes, get_model_styles, label_axes

PLOTTED_FREQUENCIES = np.arange(1, 16)


def plot_fitted_curves(data: Data, curves: Mapping[str, tuple[Floats, Floats]], ax: Axes | None) -> PlotAxes:
    """Plot the growth curve of `data`, and the (tokens, types) in `curves` for each model label. Return the axes."""
    ax, styles = ensure_axes(ax), get_model_styles(curves)
    draw_observed(data, ax)
    for label, (tokens, types) in curves.items():
        ax.plot(tokens, types, label=label, **styles[label])
    ax.axvline(data.n_tokens, color="0.7", linewidth=0.8)
    ax.set(xlim=(0, None), ylim=(0, None))
    return label_axes(ax, f"{get_short_name(data)}: growth curve", "tokens", "types")


def plot_fitted_spectra(data: Data, spectra: Mapping[str, Floats | None], ax: Axes | None) -> PlotAxes:
    """Plot the spectrum of `data`, and the class sizes in `spectra` for each model label. Return the axes.

    The class sizes are at `PLOTTED_FREQUENCIES`. A model with None is not drawn, but keeps its colour reserved.
    """
    ax, observed = ensure_axes(ax), data.spectrum.class_size(PLOTTED_FREQUENCIES)
    ax.plot(PLOTTED_FREQUENCIES, observed, "o", color="black", fillstyle="none", markersize=9, label="observed")
    styles = get_model_styles(spectra, markers=True)
    for label, expected in spectra.items():
        if expected is not None:
            ax.plot(PLOTTED_FREQUENCIES, expected, label=label, **styles[label])
    ax.set(yscale="log", xticks=PLOTTED_FREQUENCIES[::2])
    ax.set_ylim(bottom=max(ax.get_ylim()[0], 0.1))
    return label_axes(ax, f"{get_short_name(data)}: frequency spectrum", "frequency m", "types seen m times")


def plot_bootstrap_band(
    data: Data, label: str, sizes: Floats, types: Estimate[Floats], level: float, ax: Axes | None
) -> PlotAxes:
    """Plot the growth curve of `data`, and a model's `types` at `sizes` with the band at `level`. Return the axes."""
    ax = ensure_axes(ax)
    draw_observed(data, ax)
    draw_band(ax, sizes, types, get_model_styles([label])[label], label, level)
    ax.set(xlim=(0, None), ylim=(0, None))
    return label_axes(ax, f"{get_short_name(data)}: expected growth, by the bootstrap", "tokens", "types")
