"""Reproduce Evert & Baroni (2005): `python evert_baroni.py DATA_DIRECTORY`, which holds `data/` and `reference/`.

The suffix data are the paper's. Its corpora are not freely available, so others are substituted.
"""

import argparse
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from accuracy.datasets import get_corpus_fold
from calibration.build import get_calibration_path
from joblib import Parallel, delayed
from output_files import OUTPUT_DIRECTORY, write_figure, write_table
from scipy import stats

import vocabcast as vc
from vocabcast.forecasting.calibration import DEFAULT_CALIBRATION_PATH
from vocabcast.plots.style import OBSERVED_STYLE, get_series_style, label_axes

SUBSTITUTE_CORPORA = {"LOB": "brown", "BNC": "linux-docs", "SZ": "reuters", "JP Web": "treebank-ja"}
# As in the paper: the LEXSTATS models are fitted with the cost C2.
COSTS = {"zm": "chi-squared", "fzm": "chi-squared", "gigp": "c2", "lognormal": "c2", "yule-simon": "c2", "zipf": "c2"}
SHARES = (0.75, 0.5, 0.25, 0.1, 0.01)
N_SHUFFLES = 5
Z_999 = stats.norm.ppf(0.9995)


def load_datasets(data_directory):
    """Return, by name, each data set's sample and the path of a calibration that was trained without it."""
    datasets = {
        f"-{name}": (
            vc.read(data_directory / f"reference/suffixes/{name}.txt", tokenizer="lines"),
            DEFAULT_CALIBRATION_PATH,
        )
        for name in ("bar", "lich")
    }
    for name in SUBSTITUTE_CORPORA.values():
        path = data_directory / f"data/corpora/{name}.jsonl.gz"
        datasets[name] = vc.read(path), get_calibration_path(get_corpus_fold(name))
    return datasets


def generate_forecasts(prefix, calibration_path, sizes):
    """Yield each model's name, its V and V1 at `sizes` as (estimate, lower, upper), and its fit to `prefix`.

    The named models' bands are at 99.9%. The default forecaster's are at 90%, and its fit is `None`.
    """
    result = vc.forecast(prefix, sizes, calibration=calibration_path)
    yield "default", result.types, result.hapaxes, None
    for name, cost in COSTS.items():
        try:
            fit = vc.fit(name, prefix, cost=cost)
        except vc.FitError:
            continue
        model, z_scores = fit.model, Z_999 * np.array([[0], [-1], [1]])
        types = model.expected_types(sizes) + z_scores * np.sqrt(model.variance_types(sizes))
        hapaxes = model.expected_spectrum(1, sizes) + z_scores * np.sqrt(model.variance_spectrum(1, sizes))
        yield name, types, hapaxes, fit


def score_forecasts(name, sample, calibration_path, shuffle_seed):
    """Return a row of errors for each model and prefix of `sample`. A `shuffle_seed` of 0 keeps the original order."""
    if shuffle_seed:
        sample = sample.shuffle_tokens(rng=shuffle_seed)
    metadata = {"data": name, "order": "random" if shuffle_seed else "original", "shuffle": shuffle_seed}
    rows = []
    for share in SHARES:
        prefix = sample.prefix(round(share * len(sample)))
        for model, types, hapaxes, fit in generate_forecasts(prefix, calibration_path, [len(sample)]):
            row = metadata | {"share": share, "model": model}
            quantities = (("V", types, sample.n_types), ("V1", hapaxes, sample.n_hapaxes))
            for label, (estimate, lower, upper), truth in quantities:
                row[f"{label} error"] = 100 * (estimate[0] / truth - 1)
                row[f"{label} covered"] = lower[0] <= truth <= upper[0]
            if fit is not None:
                residuals = fit.model.expected_types(fit.curve.tokens) - fit.curve.types
                row["X2"] = fit.goodness_of_fit.X2
                row["curve error"] = fit.rms_error / prefix.n_types
                row["curve excess"] = np.mean(residuals) / prefix.n_types
            rows.append(row)
    return rows


def plot_forecasts(name, sample, calibration_path, share, quantity, ax):
    """Plot the observed growth of `quantity` in `sample`, and each model's forecast from the first `share` of it."""
    prefix, curve = sample.prefix(round(share * len(sample))), sample.growth_curve(len(sample) // 200)
    sizes = np.linspace(len(prefix), len(sample), 50).round()
    ax.plot(curve.tokens, getattr(curve, quantity), label="observed", **OBSERVED_STYLE)
    for index, (model, types, hapaxes, _) in enumerate(generate_forecasts(prefix, calibration_path, sizes)):
        estimate, lower, upper = types if quantity == "types" else hapaxes
        ax.plot(sizes, estimate, label=model, **get_series_style(index))
        ax.fill_between(sizes, lower, upper, color=get_series_style(index)["color"], alpha=0.12, linewidth=0)
    ax.axvline(len(prefix), color="0.7", linewidth=0.8)
    ax.set_ylim(0, 1.6 * getattr(curve, quantity).max())
    label_axes(ax, f"{name}, from the first {share:.0%}", "tokens", quantity)


def compute_mean_rank_correlation(groups, column):
    """Return the mean over the data frames `groups` of Spearman's correlation between `column` and the error."""
    return np.mean([group[column].corr(group.error, method="spearman") for group in groups])


def evaluate_error_predictors(cases):
    """Tabulate how well goodness of fit predicts the forecast error in `cases`: the paper's closing question."""
    fitted = cases.dropna(subset="X2").assign(error=lambda frame: frame["V error"].abs())
    rows = []
    for order, order_cases in fitted.groupby("order"):
        by_sample = [group for _, group in order_cases.groupby(["data", "shuffle", "share"])]
        by_model = [group for _, group in order_cases.groupby(["model", "share"])]
        for predictor in ("X2", "curve error"):
            is_best = [group[predictor].idxmin() == group.error.idxmin() for group in by_sample]
            rows.append(
                {
                    "order": order,
                    "sign": predictor,
                    "rank correlation among models": compute_mean_rank_correlation(by_sample, predictor),
                    "picks the best model, %": 100 * np.mean(is_best),
                    "error of its pick, %": np.mean([group.error[group[predictor].idxmin()] for group in by_sample]),
                    "error of the average model, %": order_cases.error.mean(),
                    "rank correlation across samples": compute_mean_rank_correlation(by_model, predictor),
                }
            )
    return pd.DataFrame(rows)


def compare_shuffle_errors(sample):
    """Tabulate the forecast errors on `sample` and on 200 shuffles of it.

    The paper reports, without an explanation, that one shuffle of -bar was harder to forecast than the original.
    """
    shuffled = vc.backtest([sample] * 200, ["zm", "fzm", "gigp"], shares=[0.25], shuffle="tokens").cases_frame()
    original = vc.backtest(sample, ["zm", "fzm", "gigp"], shares=[0.25]).cases_frame()
    original_errors, shuffled_errors = (
        100 * frame[frame.quantity == "types"].set_index("model").error for frame in (original, shuffled)
    )
    return pd.DataFrame(
        {
            "model": model,
            "original, %": error,
            "shuffles: mean": shuffled_errors[model].mean(),
            "sd": shuffled_errors[model].std(),
            "worse than the original, %": 100 * (shuffled_errors[model].abs() > abs(error)).mean(),
        }
        for model, error in original_errors.items()
    )


def compare_zm_costs(sample):
    """Tabulate ZM's forecast error on `sample` by cost function: ZM fits so poorly that the choice matters."""
    rows = []
    for share in SHARES:
        prefix, row = sample.prefix(round(share * len(sample))), {"share": share}
        for cost in ("chi-squared", "c1", "c2"):
            row[cost] = 100 * (vc.fit("zm", prefix, cost=cost).model.expected_types(len(sample)) / sample.n_types - 1)
        rows.append(row)
    return pd.DataFrame(rows)


def write_tables(output_directory, datasets):
    """Score the forecasts of `datasets`, write the tables to `output_directory`, and print the summaries."""
    seeds = range(N_SHUFFLES + 1)
    tasks = (delayed(score_forecasts)(name, *dataset, seed) for name, dataset in datasets.items() for seed in seeds)
    cases = pd.DataFrame(row for rows in Parallel(-1, max_nbytes=None)(tasks) for row in rows)
    write_table(output_directory, "cases", cases)
    write_summary = partial(write_table, output_directory, show=True)

    def write_pivot(name, rows, column, index, aggregate="mean"):
        """Write the table `name`: `column` of `rows`, aggregated by `index` and by model."""
        write_summary(name, rows.pivot_table(column, index, "model", aggregate, sort=False).reset_index())

    for quantity in ("V", "V1"):
        column = f"{quantity} error"
        write_pivot(f"{quantity}-mean-absolute-error", cases, column, ["order", "share"], lambda x: x.abs().mean())
        write_pivot(f"{quantity}-error-from-a-quarter", cases[cases.share == 0.25], column, ["data", "order"])
    write_pivot("V-coverage", cases, "V covered", "order")
    write_pivot("brown-V-error", cases[cases.data == "brown"], "V error", ["order", "share"])
    write_pivot("bar-V-error", cases[(cases.data == "-bar") & (cases.shuffle == 0)], "V error", "share")
    write_pivot("brown-X2-from-a-tenth", cases[(cases.data == "brown") & (cases.share == 0.1)], "X2", "order")
    write_summary("what-predicts-error", evaluate_error_predictors(cases))
    write_summary("brown-zm-by-cost", compare_zm_costs(datasets["brown"][0]))
    write_summary("bar-shuffles", compare_shuffle_errors(datasets["-bar"][0]))


def write_figures(output_directory, datasets):
    """Write the forecast and non-randomness figures of `datasets` to `output_directory`."""
    for name, (sample, calibration_path) in datasets.items():
        orders = [(name, sample), (f"{name}, shuffled", sample.shuffle_tokens(rng=1))]
        plotters = [partial(plot_forecasts, *order, calibration_path) for order in orders]
        for quantity in ("types", "hapaxes"):
            panels = [partial(plotter, share, quantity) for share in SHARES for plotter in plotters]
            write_figure(output_directory, f"{name.strip('-')}-{quantity}", *panels)
        write_figure(output_directory, f"{name.strip('-')}-randomness", vc.non_randomness(sample).plot)
        if name == "brown":
            write_figure(output_directory, "summary", *(partial(plotter, 0.1, "types") for plotter in plotters))


def main():
    """Parse the command line, and write the study's tables and figures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    parser.add_argument("--output", type=Path, default=OUTPUT_DIRECTORY / "evert-baroni")
    arguments = parser.parse_args()
    datasets = load_datasets(arguments.data_directory)
    write_tables(arguments.output, datasets)
    write_figures(arguments.output, datasets)


if __name__ == "__main__":
    main()
