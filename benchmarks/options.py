"""Time every option that affects the amount of work, on a small and a large corpus: `python options.py [WORD]`.

Each command line runs in a new process, and again in this process, where the libraries are already imported as in a
Python session. If WORD is given, only the command lines that contain it are run.
"""

import json
import shlex
import sys
import tempfile
from contextlib import chdir
from functools import partial
from pathlib import Path

from click.testing import CliRunner
from common import VOCABCAST, print_table, run_process, time_call
from corpora import read_novels, split_into_documents, split_text

from vocabcast.cli import app

VARIANT_OPTIONS = "--variant 'a=ment$' --variant 'b=tion$'"
OPTIONS_BY_COMMAND = {
    "count": [
        "", "--keep-case", "--tokenizer whitespace", "--tokenizer ascii", "--tokenizer openai-community/gpt2",
        r"--pattern '\w+'", r"--pattern '\p{L}'", r"--pattern '\w+ \w+'", "--ngram 2", "--ngram 2 --match 'ment$'",
        "--stopwords stop.txt", "--match 'ment$'", "--language fr", "--language fr --lemma", "--where group=a",
        "--document-column year", "--frequencies out.csv", "--ngram 2 --frequencies out.csv", "--growth out.csv",
        "--save out.npz",
    ],
    "forecast": [
        "", "--sampling documents", "--min-count 5", "--spectrum", "--model gigp", "--model gigp+echo", "--ngram 2",
        "--plot out.png", "--methods",
    ],
    "estimate": ["--share 5%", "--share 5% --min-count 5"],
    "plan": ["--types 2x --coverage 0.99 --lexicon 5k"],
    "fit": [
        "", "--model cvzmb", "--model waring-herdan", "--model gigp --bootstrap 100",
        "--model gigp --bootstrap 20 --resample documents",
    ],
    "backtest": ["", "--model all", "--shuffle tokens", "--sampling documents"],
    "describe": ["", "--measures all", "--by group", "--by document", "--show all", VARIANT_OPTIONS],
    "compare": [
        "--by group", "--by group --measure hapaxes", "--by group --measure mtld", "--by group --coverage common",
        "--by group --match 'ment$' --running-words", "--by group --plot out.png",
    ],
    "trend": [f"--time year --period 20 {options}" for options in ("", VARIANT_OPTIONS, "--measure mtld")],
    "report": [""],
}  # fmt: skip


def write_corpus(path, text):
    """Write `text` to `path` as JSON Lines documents of about 500 words, each with a year and a group."""
    documents = split_into_documents(text)
    records = (
        {"year": 1800 + 100 * index // len(documents), "group": "ab"[index % 2], "text": document}
        for index, document in enumerate(documents)
    )
    path.write_text("\n".join(json.dumps(record, ensure_ascii=False) for record in records), "utf-8")


def benchmark_options(substring):
    """Write the corpora to the working directory, and print the times of the command lines that contain `substring`."""
    parts = split_text(read_novels(), 100)
    write_corpus(Path("small.jsonl"), parts[30])
    write_corpus(Path("large.jsonl"), b"".join(parts[25:55]))
    Path("stop.txt").write_text("de\nla\nle\net\n")
    for command, option_strings in OPTIONS_BY_COMMAND.items():
        rows = []
        for options in (text for text in option_strings if substring in f"{command} {text}"):
            row = {command: options}
            for size, run_count in (("small", 2), ("large", 1)):
                arguments = [command, f"{size}.jsonl", *shlex.split(options)]
                row[f"{size}, s"] = round(run_process([*VOCABCAST, *arguments]).seconds, 2)
                row[f"{size}, loaded"] = round(time_call(partial(CliRunner().invoke, app, arguments), run_count), 2)
            rows.append(row)
        if rows:
            print_table(rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temp_directory, chdir(temp_directory):
        benchmark_options("".join(sys.argv[1:]))
