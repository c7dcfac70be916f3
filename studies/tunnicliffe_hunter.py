"""Reproduce Tunnicliffe & Hunter (2021): `python tunnicliffe_hunter.py [DIRECTORY]`.

DIRECTORY is a directory with the 41 public-domain books of their Table 1. If it is omitted, the books are downloaded.
"""

import argparse
import math
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pandas as pd
from books import read_book, read_paper_table
from output_files import OUTPUT_DIRECTORY, write_table
from scipy import stats
from tunnicliffe_hunter_figures import ALPHA_COLUMNS, MODELS, OUTLIER_ROWS, write_figures

import vocabcast as vc

FORECASTERS = [*MODELS, "gt-heaps", "gt-heaps-cvzmb", "default"]
# Alternative ranges of frequency classes for estimating beta, to test how much the conclusions depend on the range.
ALTERNATIVE_CLASS_RANGES = ((1, 5), (1, 20), (1, 50))
EXPONENT_COLUMNS = ("alpha 1-10", "alpha 1-20", "alpha 101-400", "beta", "alpha from beta")
SIGNIFICANCE_LEVEL = 0.05


class Bias(NamedTuple):
    """A forecaster's mean percentage error, formatted as `text`, and the bounds of its 95% confidence interval."""

    text: str
    lower: float
    upper: float


def measure_book(row, book):
    """Return the counts, Zipf indices, fitted parameters and forecast errors of `book`, which is `row` of Table 1."""
    exponents = vc.zipf_indices(book).exponents
    values = {"row": int(row["row"]), "title": row["title"], "tokens": book.n_tokens, "types": book.n_types}
    values |= {f"paper {key}": float(row[key]) for key in ("tokens", "types", "rho")}
    values |= {column: exponent.regression for column, exponent in zip(EXPONENT_COLUMNS, exponents, strict=True)}
    for first, last in ALTERNATIVE_CLASS_RANGES:
        implied_alpha = vc.zipf_indices(book, classes=(first, last)).exponents[-1]
        values[f"alpha from beta {first}-{last}"] = implied_alpha.regression
    first_half = book.prefix(math.ceil(book.n_tokens / 2))
    for name in MODELS:
        fit = vc.fit(name, book)
        values[f"{name} rms"] = fit.rms_error
        values |= {f"{name} {key}": value for key, value in fit.model.parameters.items()}
        if "vocabulary" in fit.model.parameters:
            half_fit = vc.fit(name, first_half)
            values[f"{name} half vocabulary"] = half_fit.model.vocabulary
            values[f"{name} determined"] = fit.population_size is not None
            values[f"{name} both determined"] = None not in (fit.population_size, half_fit.population_size)
    cases = vc.backtest(book, FORECASTERS, shares=[0.5]).cases
    return values | {
        f"{case.model} error": 100 * (case.estimate / case.truth - 1) for case in cases if case.quantity == "types"
    }


def format_correlation(x, y):
    """Return Pearson's r of `x` and `y`, and its p-value, as text."""
    return "r = {:.2f}, p = {:.2g}".format(*stats.pearsonr(x, y))


def check_correlation(x, y, expected_sign):
    """Return the formatted correlation of `x` and `y`, and whether it is significant with `expected_sign` (1 or -1)."""
    r, p = stats.pearsonr(x, y)
    return format_correlation(x, y), expected_sign * r > 0 and p < SIGNIFICANCE_LEVEL


def check_better_fit(table, model, baseline):
    """Return a summary of the RMS errors in `table`, and whether `model`'s are significantly below `baseline`'s."""
    errors, baseline_errors = table[f"{model} rms"], table[f"{baseline} rms"]
    share_better = (errors < baseline_errors).mean()
    text = f"RMS {errors.mean():.0f} against {baseline_errors.mean():.0f}; better on {share_better:.0%}"
    return text, stats.wilcoxon(errors, baseline_errors, alternative="less").pvalue < SIGNIFICANCE_LEVEL


def estimate_bias(table, forecaster):
    """Return the `Bias` of `forecaster` over the books in `table`."""
    errors = table[f"{forecaster} error"]
    margin = stats.t.ppf(0.975, len(errors) - 1) * errors.sem()
    return Bias(f"{errors.mean():+.1f} ± {margin:.1f}%", errors.mean() - margin, errors.mean() + margin)


def check_conclusions(table):
    """Return a data frame of the paper's 12 conclusions: its evidence, ours from `table`, and whether each holds."""
    good_toulmin, heaps, cvzb, cvzmb, mean_of_two, mean_of_three = map(partial(estimate_bias, table), FORECASTERS[:6])
    implied_alpha, log_vocabulary = table["alpha from beta"], np.log(table["cvzb vocabulary"])
    inliers = table[~table.row.isin(OUTLIER_ROWS)]
    determined = inliers[inliers["cvzmb determined"]]
    alpha_pairs = [(table["cvzmb alpha"], table[column]) for column in ALPHA_COLUMNS]
    vocabulary_pair = (np.log(inliers["cvzmb vocabulary"]), inliers.rho)
    is_unbiased = mean_of_three.lower < 0 < mean_of_three.upper
    conclusions = [
        (
            "Heaps fits better than Good-Toulmin",
            "RMS about half of 196; better on about 80%",
            *check_better_fit(table, "heaps", "good-toulmin"),
        ),
        (
            "Heaps over-predicts, GT under-predicts, and their mean is unbiased",
            "the mean's interval includes 0",
            f"Heaps {heaps.text}, GT {good_toulmin.text}, mean {mean_of_two.text}",
            heaps.lower > 0 > good_toulmin.upper and mean_of_two.lower < 0 < mean_of_two.upper,
        ),
        (
            "Heaps' exponent falls as 1/(beta-1) rises",
            "p < 0.0031",
            *check_correlation(table["heaps exponent"], implied_alpha, -1),
        ),
        ("CVZB fits a little better than Heaps", "a narrow margin", *check_better_fit(table, "cvzb", "heaps")),
        ("CVZB's alpha follows 1/(beta-1)", "p = 0.00002", *check_correlation(table["cvzb alpha"], implied_alpha, 1)),
        ("CVZB's vocabulary follows rho", "p < 0.00001", *check_correlation(log_vocabulary, table.rho, 1)),
        ("CVZB under-predicts", "very significantly", cvzb.text, cvzb.upper < 0),
        ("CVZMB fits better than CVZB", "a clear improvement", *check_better_fit(table, "cvzmb", "cvzb")),
        ("CVZMB under-predicts, but less", "much less than CVZB", cvzmb.text, cvzb.upper < cvzmb.upper < 0),
        ("The mean of GT, Heaps and CVZMB is unbiased", "almost perfectly", mean_of_three.text, is_unbiased),
        (
            "CVZMB's alpha follows no measured index",
            "p = 0.274, 0.185, 0.429",
            "; ".join(format_correlation(*pair) for pair in alpha_pairs),
            all(stats.pearsonr(*pair).pvalue > SIGNIFICANCE_LEVEL for pair in alpha_pairs),
        ),
        (
            "Without the outliers, CVZMB's vocabulary does not follow rho",
            "p = 0.945",
            f"{format_correlation(*vocabulary_pair)}; on the {len(determined)} books that determine it, "
            + format_correlation(np.log(determined["cvzmb vocabulary"]), determined.rho),
            stats.pearsonr(*vocabulary_pair).pvalue > SIGNIFICANCE_LEVEL,
        ),
    ]
    rows = [(number, *cells, "yes" if holds else "no") for number, (*cells, holds) in enumerate(conclusions, 1)]
    return pd.DataFrame(rows, columns=["", "conclusion", "the paper", "ours", "holds"])


def compare_other_statistics(table, paper_rows):
    """Return a data frame of the paper's remaining statistics, and ours from `table` and its 50 `paper_rows`."""
    paper = pd.DataFrame(paper_rows).astype({"tokens": int, "types": int, "rho": float})
    rho_errors = vc.vocabulary_index(paper.tokens, paper.types).rho - paper.rho
    index_correlation = format_correlation(table["alpha 1-10"], table["alpha 101-400"])
    rms_correlation = format_correlation(table["good-toulmin rms"], table["heaps rms"])
    rows = [
        ("V against Table 1, median error", "", f"{(table.types / table['paper types'] - 1).abs().median():.2%}"),
        ("rho from the 50 rows, largest error", "", f"{rho_errors.abs().max():.1g}"),
        ("High against low Zipf index (figure 5)", "negative, p < 0.005", index_correlation),
        ("GT's against Heaps' RMS error (figure 7)", "r = 0.343", rms_correlation),
    ]
    for name, paper_text in (("cvzb", "mean 1.5; 92% above 1"), ("cvzmb", "mean 2; 64% above 1")):
        ratios = table[f"{name} vocabulary"] / table[f"{name} half vocabulary"]
        determined_ratios = ratios[table[f"{name} both determined"]]
        text = f"median {ratios.median():.2f}; {(ratios > 1).mean():.0%} above 1; "
        text += f"mean {determined_ratios.mean():.2f} where determined ({len(determined_ratios)} books)"
        rows.append((f"{name.upper()} vocabulary, whole over half (figure 19)", paper_text, text))
    for first, last in ALTERNATIVE_CLASS_RANGES:
        implied_alpha = table[f"alpha from beta {first}-{last}"]
        columns = ("heaps exponent", "cvzb alpha", "cvzmb alpha")
        text = "; ".join(format_correlation(table[column], implied_alpha) for column in columns)
        rows.append((f"Conclusions 3, 5 and 11 with beta over {first}-{last}", "", text))
    return pd.DataFrame(rows, columns=["figure", "the paper", "ours"])


def main():
    """Measure every public-domain book, and write the tables and figures."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("book_directory", metavar="DIRECTORY", nargs="?", type=Path)
    parser.add_argument("--output", type=Path, default=OUTPUT_DIRECTORY / "tunnicliffe-hunter")
    arguments = parser.parse_args()
    paper_rows = read_paper_table()
    rows = [row for row in paper_rows if row["file"]]
    books = {int(row["row"]): read_book(row, arguments.book_directory) for row in rows}
    table = pd.DataFrame(measure_book(row, books[int(row["row"])]) for row in rows)
    table["rho"] = vc.vocabulary_index(table.tokens, table.types).rho
    errors = [(name, estimate_bias(table, name).text, table[f"{name} error"].abs().mean()) for name in FORECASTERS]
    error_table = pd.DataFrame(errors, columns=["model", "bias", "mean absolute error, %"])
    write_table(arguments.output, "table-1", table)
    write_table(arguments.output, "verdicts", check_conclusions(table), show=True)
    write_table(arguments.output, "other-figures", compare_other_statistics(table, paper_rows), show=True)
    write_table(arguments.output, "from-half", error_table, show=True)
    write_figures(arguments.output, table, books)


if __name__ == "__main__":
    main()
