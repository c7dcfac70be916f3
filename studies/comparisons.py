"""Measure the false-positive rate, interval coverage and power of the tests in `compare` and `trend`.

Run `python comparisons.py [DIRECTORY]`. DIRECTORY contains `data/corpora/` and `data/novels/`; without it, only the
simulated designs run. Rows are printed to standard error as they finish, and the Markdown tables to standard output.

The false-positive rate is family-wise: the share of trials in which any adjusted p-value is at most 0.05. Coverage is
that of 0, or for periods and under an effect, that of the mean estimate over the trials.
"""

import argparse
import json
import math
import re
import sys
import time
import traceback
from itertools import batched, groupby
from operator import itemgetter
from pathlib import Path

from comparison_designs import list_designs
from comparison_texts import SIMULATED_SOURCES
from comparison_trials import run_trial, summarise_trials
from joblib import Parallel, delayed
from tabulate import tabulate

BATCH_TRIAL_COUNT = 50
NULL_TRIALS_PER_EFFECT_TRIAL = 5
# A record in the output file is reused if these fields match.
get_record_key = itemgetter("name", "seed", "null_trials", "effect_trials")


def plan_record(design, arguments):
    """Return the fields of the record of `design` that are known before it runs."""
    default_effect_count = arguments.trials / NULL_TRIALS_PER_EFFECT_TRIAL
    effect_count = default_effect_count if arguments.effect_trials is None else arguments.effect_trials
    return {
        "name": design.name,
        "seed": arguments.seed,
        # A design with required rejections repeats the null hypothesis of another design.
        "null_trials": 0 if design.required_rejections else math.ceil(arguments.trials * design.trial_share),
        "effect_trials": math.ceil(effect_count * design.trial_share),
    }


def run_batch(name, data_directory, seed, trial_keys):
    """Run the trials (has effect, index) of the design `name`. Return `name`, the trials, seconds and any traceback."""
    start = time.process_time()
    try:
        trials = [run_trial(list_designs()[name], data_directory, seed, *key) for key in trial_keys]
    except Exception:  # one failing design must not abort the others
        return name, [], 0, traceback.format_exc()
    return name, trials, time.process_time() - start, None


def generate_batches(records, data_directory):
    """Yield a delayed call of `run_batch` for each batch of trials of `records`, with the null trials first."""
    for record in records:
        keys = [(False, index) for index in range(record["null_trials"])]
        keys += [(True, index) for index in range(record["effect_trials"])]
        for batch in batched(keys, BATCH_TRIAL_COUNT, strict=False):
            yield delayed(run_batch)(record["name"], data_directory, record["seed"], batch)


def run_designs(records, data_directory, job_count):
    """Yield each of `records` with its results as it finishes. Print the traceback of any that fails instead."""
    records_by_name = {record["name"]: record for record in records}
    batches = Parallel(job_count, return_as="generator")(generate_batches(records, data_directory))
    for name, design_batches in groupby(batches, itemgetter(0)):
        _, trial_lists, durations, tracebacks = zip(*design_batches, strict=True)
        if any(tracebacks):
            print(f"{name}: FAILED\n{next(filter(None, tracebacks))}", file=sys.stderr)
            continue
        record, trials = records_by_name[name], [trial for batch in trial_lists for trial in batch]
        null_count = record["null_trials"]
        summary = summarise_trials(list_designs()[name], trials[:null_count], trials[null_count:])
        yield record | summary | {"cpu_seconds": round(sum(durations), 1)}


def read_records(path):
    """Return the records in the JSON Lines file `path` by key. There are none if `path` is None or does not exist."""
    lines = path.read_text("utf-8").splitlines() if path and path.exists() else []
    return {get_record_key(record): record for record in map(json.loads, lines)}


def format_rate(rate, decimal_count=0):
    """Return `rate` as a percentage, or an empty string if it is None."""
    return "" if rate is None else f"{rate:.{decimal_count}%}"


def generate_rate_cells(record):
    """Yield the table cells with the rates of each family of tests in `record`."""
    paired_powers = sorted(record["paired_power"].items(), key=itemgetter(1), reverse=True)
    for family, rates in record["families"].items():
        untested_count = rates["untested_null_trials"] + rates["untested_effect_trials"]
        untested = f"{untested_count} of {record['null_trials'] + record['effect_trials']}"
        yield {
            "Tests": family,
            "False-positive rate": format_rate(rates["false_positive_rate"], 1),
            "Coverage": format_rate(rates["coverage"]),
            "Coverage with effect": format_rate(rates["effect_coverage"]),
            "Power": format_rate(rates["power"]),
            "Power of paired t": ", ".join(f"{score} {format_rate(power)}" for score, power in paired_powers),
            "Trials lacking a p-value": ", ".join([untested, *record["error_codes"]]) if untested_count else "",
        }


def print_progress(record):
    """Print the name and the rates of `record` to standard error."""
    print(f"{record['name']} ({record['cpu_seconds']} s)", file=sys.stderr)
    for cells in generate_rate_cells(record):
        family = cells.pop("Tests")
        rates = "; ".join(f"{heading.lower()} {value}" for heading, value in cells.items() if value)
        print(f"    {family}: {rates}", file=sys.stderr)


def print_tables(records):
    """Print a Markdown table for each section of `records`, without its empty columns."""
    designs = list_designs()
    for section, section_records in groupby(records, lambda record: designs[record["name"]].section):
        rows = []
        for record in section_records:
            design = designs[record["name"]]
            labels = {"Text": design.generator.source, "Design": design.label, "Compared by": design.statistic}
            rows += [labels | cells for cells in generate_rate_cells(record)]
        headings = [heading for heading in rows[0] if any(row[heading] for row in rows)]
        table = tabulate([[row[heading] for heading in headings] for row in rows], headings, tablefmt="github")
        print(f"## {section}\n\n{table}\n")


def parse_arguments():
    """Return the command-line arguments."""
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("directory", metavar="DIRECTORY", type=Path, nargs="?")
    parser.add_argument("--only", metavar="REGEX", default="", help="run only the designs whose names match")
    parser.add_argument("--list", action="store_true", help="print the names of the designs, and run none")
    parser.add_argument("--trials", type=int, default=1000, help="the trials without an effect (default: 1000)")
    parser.add_argument("--effect-trials", type=int, help="the trials with an effect (default: a fifth of --trials)")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--jobs", type=int, default=-1, help="the number of processes (default: one for each core)")
    output_help = "a JSON Lines file to append to; designs that it has with the same seed and trials are not run again"
    parser.add_argument("--output", metavar="FILE", type=Path, help=output_help)
    return parser.parse_args()


def main():
    """Run the designs that the command line selects, and print their rates."""
    arguments = parse_arguments()
    designs = [
        design
        for name, design in list_designs().items()
        if re.search(arguments.only, name) and (arguments.directory or design.generator.source in SIMULATED_SOURCES)
    ]
    if not designs:
        sys.exit(f"No design matches --only {arguments.only!r}. Designs on real text require DIRECTORY.")
    if arguments.list:
        print("\n".join(design.name for design in designs))
        return
    planned = [plan_record(design, arguments) for design in designs]
    planned = {get_record_key(record): record for record in planned if record["null_trials"] + record["effect_trials"]}
    finished = read_records(arguments.output)
    pending = [record for key, record in planned.items() if key not in finished]
    for record in run_designs(pending, arguments.directory, arguments.jobs):
        finished[get_record_key(record)] = record
        print_progress(record)
        if arguments.output:
            with arguments.output.open("a", encoding="utf-8") as file:
                file.write(json.dumps(record) + "\n")
    print_tables([finished[key] for key in planned if key in finished])
    if failed_count := len(planned.keys() - finished.keys()):
        sys.exit(f"{failed_count} of {len(planned)} designs failed.")


if __name__ == "__main__":
    main()
