"""Check `trend` against the expected outputs of types3 (Jukka Suomela, MIT): `python types3.py CLONE`."""

import json
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

import vocabcast as vc

# vocabcast's name for each measure of types3.
MEASURES = {"types": "types", "hapaxes": "hapaxes", "tokens": "hits", "samples": "documents", "markedtypes": "share"}
TOLERANCE_STANDARD_ERRORS = 4


def write_corpus_tables(path, directory):
    """Convert the types3 corpus at `path` to two CSV files in `directory`: its texts and its hits."""
    samples = json.loads(path.read_text())["samples"]
    texts = [{key: sample[key] for key in ("id", "year", "words")} | sample["metadata"] for sample in samples]
    hits = []
    for sample in samples:
        hits += [{"id": sample["id"], "lemma": token["lemma"], **token["metadata"]} for token in sample["tokens"]]
    pd.DataFrame(texts).to_csv(directory / f"{path.stem}-texts.csv", index=False)
    pd.DataFrame(hits).to_csv(directory / f"{path.stem}-hits.csv", index=False)


def run_study(expected, directory, corpus):
    """Run `vc.trend` on the tables of `corpus` in `directory`, with the settings of the types3 output `expected`.

    Return the periods, keyed by (group, start year). The group is None if the study has no categories.
    """
    (start, stop), (second_start, _) = expected["periods"][:2]
    measure, category = MEASURES[expected["measure_y"].lower().replace("_", "")], expected["curves"][0]["category"]
    group_column = category[0] if category else None
    result = vc.trend(
        directory / f"{corpus}-hits.csv",
        type_column="lemma",
        document_column="id",
        metadata=directory / f"{corpus}-texts.csv",
        where=["=".join(expected[key]) for key in ("restrict_samples", "restrict_tokens") if expected[key]],
        time="year",
        period=stop - start,
        step=second_start - start,
        by=group_column,
        measure=measure,
        test="types3",
        size=expected["limit"],
        running_words=expected["measure_x"] == "words",
        variant_column="variant" if measure == "share" else None,
        sampling="random" if expected["split_samples"] else "documents",
    )
    return {
        (result.about[period.group][group_column] if group_column else None, period.start): period
        for period in result.periods
        if measure != "share" or period.variant == expected["mark_tokens"][1]
    }


def compare_periods(expected, periods):
    """Yield (statistic name, whether it disagrees with `expected`) for each value and p-value in `periods`.

    types3 gives two bounds for each value: the counts before and after the text that reaches the common size.
    """
    expected_results = {
        (curve["category"][1] if curve["category"] else None, result["period"][0]): result
        for curve in expected["curves"]
        for result in curve["results"]
    }
    assert periods.keys() == expected_results.keys(), periods.keys() ^ expected_results.keys()
    for key, result in expected_results.items():
        period, totals = periods[key], result["average_at_limit"]
        value = period.value * (expected["limit"] if period.variant else 1)
        tolerance = TOLERANCE_STANDARD_ERRORS * np.sqrt(value / 2000)
        lower, upper = totals["low"] / totals["iter"], totals["high"] / totals["iter"]
        yield "value", not lower - tolerance <= value <= upper + tolerance
        tests = {"vs_time": (period.p, period.difference), "vs_categories": (period.p_groups, period.difference_groups)}
        for name, (p, difference) in tests.items():
            if result[name] and not np.isnan(p):
                share_above, share_below = (result[name][side] / result[name]["iter"] for side in ("above", "below"))
                quantile = 1 - p / 2 if difference > 0 else p / 2
                tolerance = TOLERANCE_STANDARD_ERRORS * np.sqrt(quantile * (1 - quantile) / 1600) + 0.001
                yield "p", not share_above - tolerance <= quantile <= 1 - share_below + tolerance


def check_studies(clone_directory):
    """Repeat the studies of the types3 clone in `clone_directory`, and return a row for each compared statistic."""
    rows = []
    with tempfile.TemporaryDirectory() as temp_directory:
        for path in (clone_directory / "sample-data").glob("*.json"):
            write_corpus_tables(path, Path(temp_directory))
        for path in sorted((clone_directory / "integration-test/calc-expected").glob("*.json")):
            if "-none" in path.stem or "tokens-vs-tokens" in path.stem:  # constant across periods, by definition
                continue
            corpus = "ceec" if path.name.startswith("ceec") else "ced-ppceme-chelar"
            expected, start = json.loads(path.read_text()), time.perf_counter()
            periods = run_study(expected, Path(temp_directory), corpus)
            seconds = time.perf_counter() - start
            rows += [(path.stem, seconds, *comparison) for comparison in compare_periods(expected, periods)]
    return pd.DataFrame(rows, columns=["study", "seconds", "statistic", "disagrees"])


if __name__ == "__main__":
    table = check_studies(Path(sys.argv[1]))
    print(table.groupby("statistic").disagrees.agg(["count", "sum"]))
    print(table[table.disagrees].study.value_counts())
    print(f"{table.study.nunique()} studies; the slowest took {table.seconds.max():.1f} s")
