"""Reproduce figures 1 to 19 of Tunnicliffe & Hunter (2021).

In every function, `table` is the data frame with a row for each book, and `ax` is the Matplotlib `Axes` to draw on.
"""

from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
from output_files import write_figure
from scipy import stats

import vocabcast as vc
from vocabcast.plots.style import OBSERVED_STYLE, get_series_style, label_axes

RANK_MODELS = ("cvzb", "cvzmb")
MODELS = ("good-toulmin", "heaps", *RANK_MODELS)
# Row numbers in Table 1, named for a word of each book's title.
BOAT, WORLDS, GULLIVER, RAILWAY, TARZAN, ULYSSES, MORMON = 1, 15, 21, 24, 37, 47, 50
OUTLIER_ROWS = (ULYSSES, MORMON)
ALPHA_COLUMNS = ("alpha 1-20", "alpha 101-400", "alpha from beta")


def plot_growth(book, share, ax):
    """Plot the growth curve of `book`, and forecasts from the first `share` of its tokens to twice that size."""
    prefix = book.prefix(int(np.ceil(share * book.n_tokens)))
    curve, sizes = book.growth_curve(), np.linspace(0, 2 * prefix.n_tokens, 200)
    ax.plot(curve.tokens, curve.types, label="observed", **OBSERVED_STYLE)
    for index, name in enumerate(("good-toulmin", "heaps")):
        ax.plot(sizes, vc.fit(name, prefix).model.expected_types(sizes), label=name, **get_series_style(index))
    ax.plot(
        sizes[100:], vc.forecast(prefix, sizes[100:].round()).types.estimate, label="default", **get_series_style(2)
    )
    ax.axvline(prefix.n_tokens, color="0.7", linewidth=0.8)
    label_axes(ax, book.origin.name, "tokens", "types")


def plot_scatter(table, x_columns, y_column, ax, log_axes="", theory=None):
    """Plot `y_column` of `table` against `x_columns` (one name or several), with each correlation in the legend.

    `log_axes` names the logarithmic axes, such as "y" or "xy". `theory` is the (label, function) of a curve to add.
    """
    for index, x_column in enumerate([x_columns] if isinstance(x_columns, str) else x_columns):
        x, y = table[x_column], table[y_column]
        r, p = stats.pearsonr(np.log(x) if "x" in log_axes else x, np.log(y) if "y" in log_axes else y)
        label = f"{x_column}: r = {r:.2f}, p = {p:.2g}"
        ax.plot(x, y, label=label, **{**get_series_style(index, markers=True), "linestyle": "none"})
    ax.set(xscale="log" if "x" in log_axes else "linear", yscale="log" if "y" in log_axes else "linear")
    if theory:
        label, predict_y = theory
        x = np.linspace(*ax.get_xlim(), 50)
        ax.plot(x, predict_y(x), color="black", linewidth=0.8, label=label)
    label_axes(ax, "", x_columns if isinstance(x_columns, str) else "measured Zipf index", y_column)


def plot_ecdf(values_by_label, x_label, ax, log_x=False):
    """Plot the empirical cumulative distribution function of each array in `values_by_label`."""
    for index, (label, values) in enumerate(values_by_label.items()):
        ax.ecdf(values, label=label, **get_series_style(index))
    ax.set_xscale("log" if log_x else "linear")
    label_axes(ax, "", x_label, "cumulative share")


def plot_mean_errors(table, forecasters, ax):
    """Plot the mean error of each of `forecasters`, with its 95% confidence interval."""
    errors = table[[f"{name} error" for name in forecasters]]
    margins = stats.t.ppf(0.975, len(table) - 1) * errors.sem()
    ax.errorbar(errors.mean(), forecasters, xerr=margins, fmt="o", color="black")
    ax.axvline(0, color="0.5", linewidth=0.8)
    label_axes(ax, "Forecasts from half of each book", "mean error in V, %, with its 95% interval", "")


def plot_rank_probabilities(book, ax):
    """Plot the probability of each rank in `book`, as observed and under each of `RANK_MODELS`."""
    counts = book.spectrum.to_counts()
    ranks = np.arange(1, len(counts) + 1)
    ax.loglog(ranks, counts / book.n_tokens * (1 - book.n_hapaxes / book.n_tokens), label="observed", **OBSERVED_STYLE)
    for index, name in enumerate(RANK_MODELS):
        ax.plot(ranks, vc.fit(name, book).model.compute_rank_probability(ranks), label=name, **get_series_style(index))
    label_axes(ax, book.origin.name, "rank", "probability")


def plot_correlations(table, ax):
    """Plot the correlations of fitted with measured parameters, with and without the books in `OUTLIER_ROWS`."""
    subsets = {"all books": table, "without the outliers": table[~table.row.isin(OUTLIER_ROWS)]}
    for index, (label, rows) in enumerate(subsets.items()):
        pairs = product(RANK_MODELS, ALPHA_COLUMNS)
        values = {f"{name}: {column}": rows[f"{name} alpha"].corr(rows[column]) for name, column in pairs}
        values |= {f"{name}: rho": np.log(rows[f"{name} vocabulary"]).corr(rows.rho) for name in RANK_MODELS}
        ax.plot(
            values.values(), list(values), label=label, **{**get_series_style(index, markers=True), "linestyle": "none"}
        )
    ax.axvline(0, color="0.5", linewidth=0.8)
    label_axes(ax, "Fitted against measured parameters", "Pearson's r", "")


def make_error_panels(table, forecasters):
    """Return functions that plot the distribution and the mean of the errors of `forecasters`."""
    errors = {name: table[f"{name} error"] for name in forecasters}
    return partial(plot_ecdf, errors, "error in V from half the book, %"), partial(plot_mean_errors, table, forecasters)


def make_parameter_panels(table, model):
    """Return functions that plot the fitted alpha and vocabulary of `model` against the measured indices."""
    plot_alpha = partial(plot_scatter, table, ALPHA_COLUMNS, f"{model} alpha")
    return plot_alpha, partial(plot_scatter, table, "rho", f"{model} vocabulary", log_axes="y")


def write_figures(directory, table, books):
    """Write the 19 figures to `directory`. `books` maps each row number of Table 1 to its sample."""
    titles = dict(zip(table.row, table.title, strict=True))
    books = {row: replace(book, origin=replace(book.origin, name=titles[row])) for row, book in books.items()}
    zipf_indices = {row: vc.zipf_indices(books[row]) for row in (BOAT, GULLIVER, RAILWAY)}
    burstiness = {titles[row]: vc.burstiness(books[row]) for row in (RAILWAY, WORLDS, TARZAN)}
    gap_variation = {title: result.variation for title, result in burstiness.items()}
    rms_errors = {name: table[f"{name} rms"] for name in MODELS}
    rms_difference = {"Good-Toulmin less Heaps": rms_errors["good-toulmin"] - rms_errors["heaps"]}
    ratios = {
        name: (table[f"{name} vocabulary"] / table[f"{name} half vocabulary"]).clip(0.2, 5) for name in RANK_MODELS
    }
    plot_columns = partial(plot_scatter, table)
    heaps_theory = ("1/alpha", lambda alpha: np.minimum(1 / alpha, 1))
    figures = {
        1: [partial(plot_growth, books[RAILWAY], 1)],
        2: [zipf_indices[RAILWAY].plot, partial(zipf_indices[RAILWAY].plot, kind="frequencies")],
        3: [
            vc.vocabulary_index(table.tokens, table.types, list(table.title)).plot,
            partial(plot_ecdf, {"rho": table.rho}, "rho"),
        ],
        4: [zipf_indices[BOAT].plot, zipf_indices[GULLIVER].plot],
        5: [
            partial(plot_columns, "alpha 1-10", "alpha 101-400"),
            partial(plot_columns, "beta", "alpha 101-400", theory=("1/(beta-1)", lambda beta: 1 / (beta - 1))),
        ],
        6: [partial(plot_growth, books[row], 1) for row in OUTLIER_ROWS],
        7: [
            partial(plot_columns, "good-toulmin rms", "heaps rms", log_axes="xy"),
            partial(plot_ecdf, rms_difference, "difference in RMS error"),
        ],
        8: [partial(plot_columns, ALPHA_COLUMNS, "heaps exponent", theory=heaps_theory)],
        9: [partial(plot_growth, books[row], 0.5) for row in (RAILWAY, WORLDS)],
        10: make_error_panels(table, ["good-toulmin", "heaps", "gt-heaps"]),
        11: [
            *(result.plot for result in burstiness.values()),
            partial(plot_ecdf, gap_variation, "sd / mean of the gaps", log_x=True),
        ],
        12: [partial(plot_ecdf, rms_errors, "RMS error of the fit", log_x=True)],
        13: [partial(plot_rank_probabilities, books[RAILWAY])],
        14: make_parameter_panels(table, "cvzb"),
        15: make_error_panels(table, ["heaps", "cvzb", "cvzmb", "gt-heaps", "gt-heaps-cvzmb", "default"]),
        16: make_parameter_panels(table, "cvzmb"),
        17: [partial(plot_correlations, table)],
        18: [
            partial(plot_columns, f"{name} half vocabulary", f"{name} vocabulary", log_axes="xy")
            for name in RANK_MODELS
        ],
        19: [
            partial(plot_ecdf, ratios, "vocabulary from the whole, over that from half (cut at 0.2 and 5)", log_x=True),
            vc.available_vocabulary(books[RAILWAY]).plot,
        ],
    }
    for number, panels in figures.items():
        write_figure(directory, f"figure-{number:02}", *panels)
