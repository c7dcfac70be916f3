"""The plots of measures and diagnostics. Each draws on `ax`, or on a new figure if it is None, and returns the axes."""

from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np
from matplotlib.axes import Axes
from matplotlib.ticker import MaxNLocator

from vocabcast._utils.arrays import Floats, Ints
from vocabcast.core.data import Data, Spectrum
from vocabcast.core.estimate import Estimate
from vocabcast.plots.fonts import shorten_label
from vocabcast.plots.growth import get_short_name
from vocabcast.plots.style import OBSERVED_STYLE, PlotAxes, ensure_axes, get_series_style, label_axes

DOT_STYLE = {"marker": "o", "linestyle": "none", "markersize": 3, "color": "0.35"}
MAX_LABELLED_TEXT_COUNT = 25
"""More texts are drawn as a histogram, because their names would overlap."""


def plot_measure(names: Sequence[str], table: Floats, title: str, xlabel: str, ax: Axes | None) -> PlotAxes:
    """Plot a dot for each of the texts `names`, from top to bottom; or a histogram if there are many.

    `table` has a row for each text: its value, optionally followed by its lower and upper confidence limits.
    """
    ax, colour = ensure_axes(ax), get_series_style(0)["color"]
    values, *limits = table[::-1].T
    is_histogram = len(names) > MAX_LABELLED_TEXT_COUNT
    if is_histogram:
        ax.hist(values[np.isfinite(values)], "sqrt", color=colour)
    else:
        ax.plot(values, range(len(names)), "o", color=colour)
        if limits:
            ax.hlines(range(len(names)), limits[0], limits[1], colour)
        ax.set_yticks(range(len(names)), [shorten_label(name, 24) for name in reversed(names)], fontsize=8)
        ax.set_ylim(-1, len(names))
    ax.xaxis.set_major_locator(MaxNLocator(4))
    if not np.isfinite(values).any():
        ax.set_xticks([])
        ax.text(0.5, 0.5, "undefined", transform=ax.transAxes, ha="center")
    return label_axes(ax, title, xlabel, "texts" if is_histogram else "")


def plot_zipf_law(
    data: Data, lines: Iterable[tuple[str, float, Ints, Ints]], ax: Axes | None, *, is_by_rank: bool
) -> PlotAxes:
    """Plot frequency against rank if `is_by_rank`, or else the frequency spectrum, of `data`.

    Each of `lines` is a power law to draw: its label, its exponent, and the x and y of the points it was fitted to.
    """
    ax, spectrum = ensure_axes(ax), data.spectrum
    if is_by_rank:
        ax.loglog(*_compute_rank_curve(spectrum), color="0.6", linewidth=3, label="observed")
    else:
        ax.loglog(spectrum.frequencies, spectrum.class_sizes, label="observed", **DOT_STYLE)
    for index, (label, exponent, x, y) in enumerate(lines):
        scale = np.exp(np.mean(np.log(y) + exponent * np.log(x)))
        ax.plot(x, scale * x**-exponent, label=label, **get_series_style(index))
    ordinal, xlabel, ylabel = ("first", "rank", "frequency") if is_by_rank else ("second", "frequency", "types")
    return label_axes(ax, f"{get_short_name(data)}: Zipf's {ordinal} law", xlabel, ylabel)


def plot_relative_frequencies(named_spectra: Iterable[tuple[str, Spectrum]], ax: Axes) -> PlotAxes:
    """Plot frequency per million tokens against rank, with a curve for each (name, spectrum) pair."""
    for index, (name, spectrum) in enumerate(named_spectra):
        ranks, frequencies = _compute_rank_curve(spectrum)
        ax.loglog(ranks, 1e6 * frequencies / spectrum.n_tokens, label=name, **get_series_style(index))
    return label_axes(ax, "Zipf's first law", "rank", "frequency per million")


def _compute_rank_curve(spectrum: Spectrum) -> tuple[Ints, Ints]:
    """Return the ranks and frequencies of the rank-frequency curve: the first and last rank of each frequency."""
    last_ranks = spectrum.n_unlisted + np.cumsum(spectrum.class_sizes[::-1])
    ranks = np.column_stack([last_ranks - spectrum.class_sizes[::-1] + 1, last_ranks]).ravel()
    return ranks, np.repeat(spectrum.frequencies[::-1], 2)


def plot_vocabulary_index(
    names: Sequence[str], tokens: Ints, types: Ints, rho: Floats, scale: float, exponent: float, ax: Axes | None
) -> PlotAxes:
    """Plot `types` against `tokens` with the trend V = `scale` N^`exponent`, and name the texts of extreme `rho`."""
    ax = ensure_axes(ax)
    ax.loglog(tokens, types, **{**DOT_STYLE, "markersize": 5})
    x_range = np.array([tokens.min(), tokens.max()], float)
    ax.plot(x_range, scale * x_range**exponent, label="trend (rho = 0)", **get_series_style(0))
    for index in {int(rho.argmin()), int(rho.argmax())}:
        label = f"{shorten_label(Path(names[index]).name, 30)} ({rho[index]:+.2f})"
        # A label extends towards the middle of the logarithmic axis, so that it stays inside the plot.
        offset, alignment = ((-6, 0), "right") if tokens[index] ** 2 > x_range.prod() else ((6, 0), "left")
        ax.annotate(label, (tokens[index], types[index]), offset, textcoords="offset points", ha=alignment, va="center")
    return label_axes(ax, "Vocabulary against length, and the vocabulary index rho", "tokens", "types")


def plot_burstiness(
    data: Data, words: list[str], mean_gaps: Floats, variation: Floats, threshold: float, ax: Axes | None
) -> PlotAxes:
    """Plot `variation` against `mean_gaps` and the curve of a random order. Label 3 `words` above `threshold`."""
    ax = ensure_axes(ax)
    ax.semilogx(mean_gaps, variation, **DOT_STYLE)
    gaps = np.sort(mean_gaps)
    ax.plot(gaps, np.sqrt(1 - 1 / np.maximum(gaps, 1.01)), label="in random order", **get_series_style(0))
    ax.axhline(threshold, label="highest in any shuffle", **get_series_style(1))
    for index in np.argsort(-variation)[: min(3, int((variation > threshold).sum()))]:
        point = (mean_gaps[index], variation[index])
        ax.annotate(shorten_label(words[index], 20), point, (4, 0), textcoords="offset points", fontsize=8)
    return label_axes(
        ax, f"{get_short_name(data)}: burstiness", "mean gap between occurrences", "sd / mean of the gaps"
    )


def plot_envelope(
    data: Data, curves: Floats, surges: Iterable[tuple[int, int]], level: float, p: float, ylabel: str, ax: Axes | None
) -> PlotAxes:
    """Plot a growth curve with the envelope of a random order at `level`, and hatch each (start, stop) of `surges`.

    The rows of `curves` are the sample sizes, the observed values, the expected values and the envelope's half-widths.
    The title names `data`, and gives the p-value `p`.
    """
    ax, style, label = ensure_axes(ax), get_series_style(0), f"{100 * level:g}% of shuffles"
    x, observed, expected, margin = (np.append(0, row) for row in curves)
    ax.plot(x, observed, label="observed", **OBSERVED_STYLE)
    ax.plot(x, expected, label="in random order", **style)
    ax.fill_between(x, expected - margin, expected + margin, color=style["color"], alpha=0.2, linewidth=0, label=label)
    hatching = {"facecolor": "none", "edgecolor": get_series_style(1)["color"], "hatch": "///", "linewidth": 0}
    for index, (start, stop) in enumerate(surges):
        ax.axvspan(start, stop, label=None if index else "surge", alpha=0.5, **hatching)
    return label_axes(ax, f"{get_short_name(data)}: non-randomness (p = {p:.2g})", "tokens", ylabel)


def plot_available_vocabulary(data: Data, model: str, prefixes: Floats, windows: Floats, ax: Axes | None) -> PlotAxes:
    """Plot the population size of `model` along `data`, over a band of 95% of its shuffles.

    The columns of `prefixes` and `windows` are the end position, the size, and the shuffles' median and two limits. A
    band whose upper limit is NaN extends to the top of the axes.
    """
    ax = ensure_axes(ax)
    top = 1.08 * np.nanmax([prefixes[:, 1:], windows[:, 1:]])
    series = [
        ("from the start to here", "shuffled (95%)", prefixes),
        ("window that ends here", "shuffled window (95%)", windows),
    ]
    for index, (label, baseline_label, table) in enumerate(series):
        (x, sizes, medians, lower, upper), style = table.T, get_series_style(index, markers=True)
        ax.plot(x, sizes, label=label, **style)
        ax.plot(x, medians, color=style["color"], linestyle=":", linewidth=1)
        upper = np.nan_to_num(upper, nan=top)
        ax.fill_between(x, lower, upper, color=style["color"], alpha=0.2, linewidth=0, label=baseline_label)
    ax.set_xlim(left=0)
    ax.set_ylim(0, top)
    return label_axes(ax, f"{get_short_name(data)}: available vocabulary ({model})", "tokens", "types")


def plot_window_types(data: Data, windows: Floats, shuffled: Estimate[float], p: float, ax: Axes | None) -> PlotAxes:
    """Plot the types in the `windows` of `data`, rows of (end position, types), and their mean against `shuffled`."""
    ax, (x, types), style = ensure_axes(ax), windows.T, get_series_style(0)
    ax.plot(x, types, "o", color=DOT_STYLE["color"], markersize=5, label="window that ends here")
    ax.axhline(types.mean(), label="mean of the windows", **OBSERVED_STYLE)
    ax.axhline(shuffled.estimate, label="mean in shuffled text", **style)
    ax.axhspan(
        shuffled.lower, shuffled.upper, color=style["color"], alpha=0.2, linewidth=0, label="95% of shuffled means"
    )
    ax.set_xlim(left=0)
    return label_axes(ax, f"{get_short_name(data)}: pool test (p = {p:.2g})", "tokens", "types in a window")
