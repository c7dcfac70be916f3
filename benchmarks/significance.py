"""Time whole `compare` and `trend` commands against another version: `python significance.py BASELINE [REGEX]`.

BASELINE is the `vocabcast` executable of the other version. If REGEX is given, only the command lines that match it
are run. A ratio below 1 means that this version is faster.
"""

import argparse
import json
import re
import shlex
import shutil
import tempfile
from contextlib import chdir
from itertools import pairwise
from pathlib import Path

import numpy as np
from common import VOCABCAST, print_table, run_best_of_n, run_process
from corpora import find_novels, read_novels

# The numbers of whitespace-separated tokens and of documents, by file name.
CORPUS_SIZES = {"large.jsonl": (4_000_000, 9000), "small.jsonl": (40_000, 100)}
LANGUAGES = ("eng", "fra")
MIN_DOCUMENT_LENGTH = 100
TREND_OPTIONS = "--time year --period 10"
VARIANT_OPTIONS = "--variant 'a=ment$' --variant 'b=tion$'"
COMMAND_LINES = [
    *(
        f"compare large.jsonl --by group2 {options}".strip()
        for options in ("", "--measure hapaxes", "--coverage common", "--measure mtld")
    ),
    "compare large.jsonl --by group5",
    "compare large.jsonl --by group20",
    *(
        f"trend large.jsonl {TREND_OPTIONS} {options}".strip()
        for options in ("", "--measure hapaxes", "--by group2", VARIANT_OPTIONS, "--measure mtld")
    ),
    "compare small.jsonl --by group2",
    f"trend small.jsonl {TREND_OPTIONS}",
]


def write_corpus(path, words, document_count):
    """Write `words` to `path` as `document_count` JSON Lines documents of lognormal lengths.

    The years run from 1800 to 1899 in text order. The column `groupN` assigns the documents to N groups at random.
    """
    rng = np.random.default_rng(0)
    weights = rng.lognormal(0, 0.9, document_count)
    extra_word_count = len(words) - MIN_DOCUMENT_LENGTH * document_count
    lengths = MIN_DOCUMENT_LENGTH + rng.multinomial(extra_word_count, weights / weights.sum())
    with path.open("w", encoding="utf-8") as file:
        for index, (start, stop) in enumerate(pairwise([0, *np.cumsum(lengths).tolist()])):
            record = {f"group{count}": f"g{rng.integers(count)}" for count in (2, 5, 20)}
            record |= {"year": 1800 + 100 * index // document_count, "text": " ".join(words[start:stop])}
            file.write(json.dumps(record, ensure_ascii=False) + "\n")


def write_corpora():
    """Write the corpora of `CORPUS_SIZES` to the working directory, from the start of the novels in `LANGUAGES`."""
    words = read_novels([path for path in find_novels() if path.parent.name in LANGUAGES]).decode().split()
    for name, (token_count, document_count) in CORPUS_SIZES.items():
        write_corpus(Path(name), words[:token_count], document_count)


def benchmark_command_line(command_line, baseline_command, run_count):
    """Return a table row with the times of `command_line` in this version and in `baseline_command`."""
    arguments = shlex.split(command_line)
    runs = []
    for command in (VOCABCAST, baseline_command):
        # The same options on the small corpus fill Numba's compilation cache.
        run_process([*command, arguments[0], "small.jsonl", *arguments[2:]])
        runs.append(run_best_of_n([*command, *arguments], run_count))
    run, baseline_run = runs
    row = {"command": command_line, "time, s": run.seconds, "baseline, s": baseline_run.seconds}
    return row | {
        "ratio": run.seconds / baseline_run.seconds,
        "MB": run.megabytes,
        "baseline, MB": baseline_run.megabytes,
    }


def main():
    """Print the times of the command lines that the arguments select."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("baseline", metavar="BASELINE")
    parser.add_argument("pattern", metavar="REGEX", nargs="?", default="")
    parser.add_argument("--runs", type=int, default=1, help="report the fastest of this many runs (default: 1)")
    arguments = parser.parse_args()
    if not (baseline_path := shutil.which(arguments.baseline)):
        parser.error(f"BASELINE {arguments.baseline!r} is not an executable.")
    if not (command_lines := [line for line in COMMAND_LINES if re.search(arguments.pattern, line)]):
        parser.error(f"No command line matches REGEX {arguments.pattern!r}.")
    # With this process's PYTHONPATH, the baseline could import this version.
    baseline_command = ["env", "-u", "PYTHONPATH", Path(baseline_path).absolute()]
    with tempfile.TemporaryDirectory() as temp_directory, chdir(temp_directory):
        write_corpora()
        print_table([benchmark_command_line(line, baseline_command, arguments.runs) for line in command_lines])


if __name__ == "__main__":
    main()
