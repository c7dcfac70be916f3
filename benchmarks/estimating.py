"""Time an `estimate` process at 1% against `count`, on a billion generated tokens: `python estimating.py [SRC]`.

SRC is the `src` directory of another version, whose `count` is also timed. Requires 15 GB of temporary disk space.
"""

import json
import sys
import tempfile
from pathlib import Path

from common import VOCABCAST, print_table, run_best_of_n, run_process
from corpora import generate_zipf_chunks, split_text, write_zipf_text

TOKEN_COUNT = 10**9
DOCUMENTS_PER_CHUNK = 1000


def write_corpora(directory):
    """Write the same generated tokens to `directory` as plain text and as JSON Lines, and return both paths."""
    text_path, jsonl_path = directory / "corpus.txt", directory / "corpus.jsonl"
    with text_path.open("wb") as text_file, jsonl_path.open("wb") as jsonl_file:
        for chunk in generate_zipf_chunks(TOKEN_COUNT):
            text_file.write(chunk)
            jsonl_file.writelines(b'{"text": "%s"}\n' % text for text in split_text(chunk, DOCUMENTS_PER_CHUNK))
    return text_path, jsonl_path


def benchmark_file(path, baseline_source):
    """Return a table row that compares `estimate` with `count` on `path`.

    If `baseline_source` names the source directory of another version, the row includes the time of its `count`.
    """
    count_run = run_process([*VOCABCAST, "count", path, "--json"])
    estimate_run = run_best_of_n([*VOCABCAST, "estimate", path, "--share", "1%", "--json"], 3)
    exact, estimate = json.loads(count_run.stdout), json.loads(estimate_run.stdout)
    row = {"file": path.name, "count, s": count_run.seconds, "count, MB": count_run.megabytes}
    row |= {"estimate, s": estimate_run.seconds, "MB": estimate_run.megabytes}
    row["ratio"] = count_run.seconds / estimate_run.seconds
    row["read, %"] = 100 * estimate["bytes_read"] / estimate["bytes"]
    row["error, %"] = 100 * (estimate["types"]["estimate"] / exact["types"] - 1)
    if baseline_source:
        command = ["env", f"PYTHONPATH={baseline_source}", *VOCABCAST, "count"]
        run_process([*command, path.with_name("warm-up.txt")])
        row["other version's count, s"] = run_process([*command, path]).seconds
    return row


if __name__ == "__main__":
    baseline_source = sys.argv[1] if len(sys.argv) > 1 else None
    with tempfile.TemporaryDirectory() as temp_directory:
        warm_up_path = write_zipf_text(Path(temp_directory, "warm-up.txt"), 3 * 10**6)
        run_process([*VOCABCAST, "count", warm_up_path])  # fills Numba's compilation cache
        print_table([benchmark_file(path, baseline_source) for path in write_corpora(Path(temp_directory))])
