"""Time a `vocabcast count` process against Polars and DuckDB processes: `python engines.py [DIRECTORY]`.

Each peer runs the fastest query that we know. The peers only count, whereas vocabcast also records each type's
positions and documents. If DIRECTORY is given, the input files are cached there.
"""

import json
import sys
import tempfile
from pathlib import Path

from common import VOCABCAST, print_table, run_best_of_n, run_process
from corpora import find_novels, read_novels, split_into_documents

WORD_PATTERN = r"\p{L}[\p{L}\p{M}]*(?:['’][\p{L}\p{M}]+)*"
EXTENSIONS = ("jsonl", "csv", "parquet")
POLARS_SCRIPT = """import sys, polars as pl
path, pattern, n, lower, engine = sys.argv[1:]
scan = {"jsonl": pl.scan_ndjson, "csv": pl.scan_csv, "parquet": pl.scan_parquet}[path.rpartition(".")[2]]
text = pl.col("text").str.to_lowercase() if lower else pl.col("text")
words, n = scan(path).select(text.str.extract_all(pattern)), int(n)
if n > 1:
    length = (pl.col("text").list.len().cast(pl.Int64) - n + 1)
    columns = (pl.col("text").list.slice(offset, length).alias(f"w{offset}") for offset in range(n))
    words = words.filter(length > 0).select(columns)
names = words.collect_schema().names()
counts = words.explode(names).drop_nulls().group_by(names).len()
print(*counts.select(pl.col("len").sum(), pl.len().alias("types")).collect(engine=engine).row(0))"""
DUCKDB_SCRIPT = """import sys, duckdb
path, pattern, n, lower = sys.argv[1:]
n, text = int(n), "lower(text)" if lower else "text"
pattern = pattern.replace(r"\\w", r"[\\p{L}\\p{M}\\p{Nd}_]")  # DuckDB's word class matches only ASCII
columns = ", ".join(f"unnest(words[{offset + 1}:-{n - offset}]) w{offset}" for offset in range(n))
duckdb.execute("set preserve_insertion_order = false; set enable_progress_bar = false")
table = f"read_csv('{path}', parallel = false)" if path.endswith("csv") else f"'{path}'"  # cells have line breaks
words = f"select regexp_extract_all({text}, ?) words from {table}"
counts = f"select *, count(*) f from (select {columns} from ({words})) group by all"
print(*duckdb.execute(f"select sum(f), count(*) from ({counts})", [pattern]).fetchone())"""


def write_inputs(directory):
    """Write three corpora of documents of about 500 words to `directory`, in each of `EXTENSIONS`.

    `all` has every novel, `accents` the French, Hungarian, Portuguese and Slovene novels, and `long` four copies of
    `accents`.
    """
    import polars as pl

    all_paths = find_novels()
    accented_paths = [path for path in all_paths if path.parent.name != "eng"]
    for name, paths in {"all": all_paths, "accents": accented_paths, "long": accented_paths * 4}.items():
        texts = split_into_documents(read_novels(paths))
        frame = pl.DataFrame({"id": range(len(texts)), "text": texts})
        frame.write_ndjson(directory / f"{name}.jsonl")
        frame.write_csv(directory / f"{name}.csv")
        frame.write_parquet(directory / f"{name}.parquet", row_group_size=2000)


def benchmark_engines(directory):
    """Print each engine's counts, relative time and peak memory on the inputs in `directory`, created if missing."""
    if not (directory / "long.parquet").exists():
        write_inputs(directory)
    # A query is the peers' arguments: the token pattern, the n-gram length, and whether to lower-case.
    word_query, pattern_query = [WORD_PATTERN, "1", "lower"], [r"\w+", "1", ""]
    cases = {
        "trigrams, JSON Lines": ("all.jsonl", ["--ngram", "3"], [WORD_PATTERN, "3", "lower"]),
        r"pattern \w+, JSON Lines": ("all.jsonl", ["--pattern", r"\w+"], pattern_query),
        **{f"accents, {extension}": (f"accents.{extension}", [], word_query) for extension in EXTENSIONS},
        r"pattern \w+, four times over": ("long.jsonl", ["--pattern", r"\w+"], pattern_query),
        **{f"four times over, {extension}": (f"long.{extension}", [], word_query) for extension in EXTENSIONS},
    }
    rows = []
    for name, (file_name, options, query) in cases.items():
        path = directory / file_name
        result = run_best_of_n([*VOCABCAST, "count", path, *options, "--json"], 5)
        engines = ("streaming", "in-memory", "streaming", "streaming")
        polars = min(run_process([sys.executable, "-c", POLARS_SCRIPT, path, *query, engine]) for engine in engines)
        duckdb = run_best_of_n([sys.executable, "-c", DUCKDB_SCRIPT, path, *query], 2)
        counts = json.loads(result.stdout)
        print(name, counts["tokens"], counts["types"], "|", polars.stdout.strip(), "|", duckdb.stdout.strip())
        row = {"work": name, "ours, s": result.seconds, "MB": result.megabytes}
        for peer, peer_result in {"Polars": polars, "DuckDB": duckdb}.items():
            row |= {peer: peer_result.seconds / result.seconds, f"{peer}, MB": peer_result.megabytes}
        rows.append(row)
    print_table(rows)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temp_directory:
        benchmark_engines(Path(sys.argv[1] if len(sys.argv) > 1 else temp_directory))
