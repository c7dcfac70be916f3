"""Time `vocabcast count` against other tools: `python counting.py [peers] [billion] [formats]`.

quanteda requires `Rscript` on the PATH, and CountVectorizer requires scikit-learn.
"""

import csv
import json
import math
import sys
from functools import partial
from xml.sax.saxutils import escape

from common import VOCABCAST, get_data_directory, print_table, run_benchmarks, run_best_of_n, run_process, time_call
from corpora import read_non_latin_corpora, read_novels, repeat_text, split_text, write_text_files, write_zipf_text

import vocabcast as vc

SCRIPT_HEADER = """import sys, pathlib
path = pathlib.Path(sys.argv[1]); files = sorted(path.iterdir()) if path.is_dir() else [path]
"""
COUNTER_SCRIPT = r"""import collections, re
word_pattern, counts = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*"), collections.Counter()
for file in files:
    with file.open() as text:
        while lines := text.readlines(1 << 20):
            counts.update(word_pattern.findall("".join(lines).lower()))
print(len(counts))"""
VECTORIZER_SCRIPT = """from sklearn.feature_extraction.text import CountVectorizer
print(CountVectorizer(input="filename").fit_transform(files).shape)"""
# These tools are fastest in the C locale. There they keep non-ASCII letters, but do not lower-case them.
AWK_SCRIPT = r"""export LC_ALL=C; find "$0" -type f -exec cat {} + | tr -cs "A-Za-z'\200-\377" '\n' | tr A-Z a-z |
awk '{n[$0]++} END {print length(n)}'"""
QUANTEDA_SCRIPT = """files <- list.files(commandArgs(TRUE), full.names=TRUE)
texts <- if (length(files) > 1) sapply(files, function(f) readChar(f, file.size(f))) else readLines(files, warn=FALSE)
library(quanteda); print(nfeat(dfm(tokens(texts, remove_punct=TRUE, remove_numbers=TRUE))))""".replace("\n", "; ")
RUNNING_TEXT_FORMATS = ("jsonl", "csv", "parquet", "html", "xml")
PRETOKENIZED_FORMATS = ("conllu", "vrt", "cha", "tsv", "xlsx")


def benchmark_peers(temp_directory):
    """Print the process time of each peer on 43 million tokens, relative to the time of `vocabcast count`.

    The two slowest peers read a tenth of the text, and their time is multiplied by ten.
    """
    rows = []
    for script, read_corpus in {"Latin": read_novels, "non-Latin": read_non_latin_corpora}.items():
        text = repeat_text(read_corpus(), 43_000_000)
        first_tenth = split_text(text, 10)[0]
        for layout, file_count in (("one file", 1), ("4,000 files", 4000)):
            full_input = write_text_files(temp_directory / f"{script}{file_count}", split_text(text, file_count))
            reduced_texts = split_text(first_tenth, math.ceil(file_count / 10))
            reduced_input = write_text_files(temp_directory / f"{script}{file_count}-tenth", reduced_texts)
            result = run_best_of_n([*VOCABCAST, "count", full_input, "--json"], 3)
            peers = {
                "re + Counter": ([sys.executable, "-c", SCRIPT_HEADER + COUNTER_SCRIPT, full_input], 1),
                "tr, awk": (["bash", "-c", AWK_SCRIPT, full_input], 1),
                "CountVectorizer": ([sys.executable, "-c", SCRIPT_HEADER + VECTORIZER_SCRIPT, reduced_input], 10),
                "quanteda": (["Rscript", "-e", QUANTEDA_SCRIPT, reduced_input], 10),
            }
            row = {"text": f"{script}, {layout}", "M tokens": json.loads(result.stdout)["tokens"] / 1e6}
            row |= {"ours, s": result.seconds, "MB": result.megabytes}
            for name, (command, time_factor) in peers.items():
                row[name] = time_factor * run_process(command).seconds / result.seconds
            rows.append(row)
    print_table(rows)


def benchmark_billion_tokens(temp_directory):
    """Print the time and peak memory of `vocabcast forecast` on 100 million and a billion generated tokens."""
    rows = []
    for token_count in (10**8, 10**9):
        path = write_zipf_text(temp_directory / "generated.txt", token_count)
        result = run_process([*VOCABCAST, "forecast", path, "--to", "4x", "--json"])
        observed = json.loads(result.stdout)["observed"]
        row = {"tokens": f"{observed['tokens']:,}", "types": f"{observed['types']:,}"}
        rows.append(row | {"s": result.seconds, "MB": result.megabytes})
        path.unlink()
    print_table(rows)


def write_format_files(texts, directory):
    """Write a file in each format to `directory`, and return the paths by extension.

    The CHAT file repeats a real transcript. The others contain `texts`, a part of `texts`, or their frequency list.
    """
    import openpyxl
    import pandas as pd

    paths = {extension: directory / f"corpus.{extension}" for extension in RUNNING_TEXT_FORMATS + PRETOKENIZED_FORMATS}
    frame = pd.DataFrame({"id": range(len(texts)), "text": texts})
    frame.to_json(paths["jsonl"], orient="records", lines=True, force_ascii=False)
    frame.to_csv(paths["csv"], index=False)
    frame.to_parquet(paths["parquet"])

    paragraphs = "".join(f"<p>{escape(text)}</p>" for text in texts)
    paths["html"].write_text(f"<html><body>{paragraphs}</body></html>")
    paths["xml"].write_text(f"<TEI><text><body>{paragraphs}</body></text></TEI>")

    with paths["conllu"].open("w") as conllu_file, paths["vrt"].open("w") as vertical_file:
        for words in map(str.split, texts[:4000]):
            lines = (f"{index}\t{word}\t{word}\tX\t_\t_\t0\tdep\t_\t_\n" for index, word in enumerate(words, 1))
            conllu_file.write("".join(lines) + "\n")
            vertical_file.write("<doc>\n" + "".join(f"{word}\tX\t{word}\n" for word in words) + "</doc>\n")

    transcript = next((get_data_directory() / "data/formats").glob("*.cha")).read_text()
    start, end = transcript.index("\n*"), transcript.index("\n@End")
    paths["cha"].write_text(transcript[:start] + transcript[start:end] * 200 + transcript[end:])

    frequencies = vc.read_text(" ".join(texts)).frequencies.most_common()
    paths["tsv"].write_text("".join(f"{word}\t{count}\n" for word, count in frequencies))
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet()
    for row in frequencies:
        sheet.append(row)
    workbook.save(paths["xlsx"])
    return paths


def read_csv_rows(path, **dialect):
    """Return the rows of the file at `path`, parsed by `csv.reader` with the options in `dialect`."""
    with path.open(newline="") as file:
        return list(csv.reader(file, **dialect))


def benchmark_formats(temp_directory):
    """Print the in-process time of `vc.count` on each format, relative to the slower of two baselines.

    The baselines are the format's parser alone, and `vc.count` on the same words as plain text.
    """
    import conllu
    import lxml.etree
    import orjson
    import pyarrow.parquet
    import pylangacq
    from python_calamine import CalamineWorkbook

    parsers = {
        "jsonl": lambda path: [orjson.loads(line) for line in path.read_bytes().splitlines()],
        "csv": read_csv_rows,
        "parquet": lambda path: pyarrow.parquet.read_table(path).to_pydict(),
        "html": lambda path: lxml.etree.parse(path, lxml.etree.HTMLParser()),
        "xml": lxml.etree.parse,
        "conllu": lambda path: conllu.parse(path.read_text()),
        "vrt": partial(read_csv_rows, delimiter="\t", quoting=csv.QUOTE_NONE),
        "cha": lambda path: [utterance.tokens for utterance in pylangacq.read_chat(path).utterances()],
        "tsv": partial(read_csv_rows, delimiter="\t"),
        "xlsx": lambda path: (
            CalamineWorkbook.from_path(path).get_sheet_by_index(0, load_merged_cells=False).to_python()
        ),
    }
    texts = [part.decode() for part in split_text(split_text(read_novels(), 4)[0], 20_000)]
    rows, plain_text_path = [], temp_directory / "plain.txt"
    for extension, path in write_format_files(texts, temp_directory).items():
        data = vc.read(path)
        words = data if isinstance(data, vc.Sample) else data.types
        plain_text_path.write_text(" ".join(words if extension in PRETOKENIZED_FORMATS else texts))
        seconds = time_call(partial(vc.count, path))
        parser_seconds = time_call(partial(parsers[extension], path), 2)
        text_seconds = time_call(partial(vc.count, plain_text_path, format="text", tokenizer="words"))
        row = {"format": extension, "ours, s": seconds, "parser, s": parser_seconds, "plain text, s": text_seconds}
        rows.append(row | {"ratio": seconds / max(parser_seconds, text_seconds)})
    print_table(rows)


if __name__ == "__main__":
    run_benchmarks({"peers": benchmark_peers, "billion": benchmark_billion_tokens, "formats": benchmark_formats})
