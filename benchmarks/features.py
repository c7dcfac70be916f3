"""Time every feature from the command line and from Python: `python features.py [commands] [many] [peers]`.

`commands` times each command on an essay, a novel, 5,000 short texts and 100 million tokens, and on a tenth
of the last two. `many` and `peers` require LexicalRichness, and `Rscript` with zipfR.
"""

import gzip
import sys
from pathlib import Path

from common import VOCABCAST, get_data_directory, print_table, run_benchmarks, run_best_of_n, run_process, time_call
from corpora import read_novels, split_text, write_text_files, write_zipf_text

import vocabcast as vc

# Each feature's command-line arguments, and the equivalent Python expression.
FEATURES = {
    "count": ("count {path}", "vc.count(path)"),
    "forecast": ("forecast {path} --to 4x", "vc.forecast(vc.count(path), '4x')"),
    "estimate": ("estimate {path}", "vc.estimate(path)"),
    "fit": ("fit {path}", "vc.fit_several(['zm', 'fzm', 'gigp'], vc.count(path)).summary()"),
    "plan": ("plan {path} --coverage 0.99", "vc.plan(vc.count(path), coverage=0.99)"),
    "backtest": ("backtest {path} --join", "vc.backtest(vc.read(path)).rows()"),
    "describe": ("describe {path}", "vc.describe(path)"),
    "compare": ("compare {path} {second_path}", "vc.compare([path, second_path])"),
    "report": ("report {path} --output {report_path}", "vc.report(path, report_path)"),
}
# The untimed first call imports the libraries, which a Python session does once.
TIMING_SCRIPT = """import sys, time, vocabcast as vc
path, second_path, report_path, warm_up_path = sys.argv[1:]
def run_feature(path): {}
run_feature(warm_up_path)
start = time.perf_counter(); run_feature(path); print(time.perf_counter() - start)"""
LEXICAL_RICHNESS_SCRIPT = """import sys, pathlib
from lexicalrichness import LexicalRichness
for path in sorted(pathlib.Path(sys.argv[1]).iterdir()):
    text = LexicalRichness(path.read_text())
    print(path.name, text.mtld(), text.mattr(min(100, text.words)), {})"""
ZIPFR_SCRIPT = """library(zipfR); words <- tolower(readLines(commandArgs(TRUE), warn=FALSE))
words <- unlist(strsplit(words, "[^[:alpha:]']+", perl=TRUE)); spectrum <- vec2spc(words[nzchar(words)])
print(EV(lnre("gigp", spectrum), 4 * N(spectrum)))""".replace("\n", "; ")


def decompress_novel(name, directory):
    """Decompress `data/{name}.txt.gz` of the data directory into `directory`, and return the new path."""
    path = directory / f"{Path(name).name}.txt"
    path.write_bytes(gzip.decompress((get_data_directory() / f"data/{name}.txt.gz").read_bytes()))
    return path


def read_short_texts():
    """Return a tenth of the text of the novels, split into 5,000 texts."""
    return split_text(split_text(read_novels(), 10)[3], 5000)


def benchmark_many_texts(temp_directory):
    """Print the process times on many short texts of `describe`, against LexicalRichness, and of `backtest`."""
    texts, rows = read_short_texts(), []
    directory = write_text_files(temp_directory / "texts", texts)
    for measure in ("text.hdd(42)", "text.yulek"):
        seconds = run_best_of_n([*VOCABCAST, "describe", directory], 3).seconds
        peer_seconds = run_process([sys.executable, "-c", LEXICAL_RICHNESS_SCRIPT.format(measure), directory]).seconds
        rows.append({"describe beside MTLD, MATTR and": measure, "ours, s": seconds, "ratio": peer_seconds / seconds})
    print_table(rows)
    rows = []
    for text_count in (125, 250, 500):
        command = [*VOCABCAST, "backtest", write_text_files(temp_directory / f"tiny{text_count}", texts[:text_count])]
        row = {"backtest": text_count, "s": run_process(command).seconds}
        rows.append(row | {"--jobs 1": run_process([*command, "--jobs", "1"]).seconds})
    print_table(rows)


def benchmark_commands(temp_directory):
    """Print the command-line time, Python time and peak memory of each of `FEATURES` on inputs of six sizes."""
    novel_path = decompress_novel("novels/fra/FRA00302_Aimard", temp_directory)
    second_path = decompress_novel("novels/eng/ENG18820_Anstey", temp_directory)
    inputs = {"essay": temp_directory / "essay.txt", "novel": novel_path}
    inputs["essay"].write_text(" ".join(novel_path.read_text().split()[5000:5200]))
    texts = read_short_texts()
    for text_count in (500, 5000):
        inputs[f"{text_count:,} texts"] = write_text_files(temp_directory / f"texts{text_count}", texts[:text_count])
    for millions in (10, 100):
        inputs[f"{millions}M tokens"] = write_zipf_text(temp_directory / f"{millions}.txt", millions * 10**6)
    report_path = temp_directory / "report.html"
    tables = {"command line, s": [], "Python, s": [], "command line, MB": []}
    for feature, (template, expression) in FEATURES.items():
        for title, rows in tables.items():
            rows.append({title: feature})
        for name, path in inputs.items():
            script = TIMING_SCRIPT.format(expression)
            python_run = run_process([sys.executable, "-c", script, path, second_path, report_path, novel_path])
            paths = {"path": path, "second_path": second_path, "report_path": report_path}
            cli_run = run_best_of_n([*VOCABCAST, *(word.format(**paths) for word in template.split())], 2)
            cells = (f"{cli_run.seconds:.2g}", f"{float(python_run.stdout):.2g}", round(cli_run.megabytes))
            for rows, cell in zip(tables.values(), cells, strict=True):
                rows[-1][name] = cell
    for rows in tables.values():
        print_table(rows)


def make_peer_row(task, seconds, peer, peer_seconds):
    """Return a table row that compares our time for `task` with the time of `peer`."""
    row = {"one novel": task, "ours, s": seconds, "peer": peer, "peer, s": peer_seconds}
    return row | {"ratio": peer_seconds / seconds}


def benchmark_peers(temp_directory):
    """Print the times of four measures and a forecast against their peers, then of two tasks that have no peer."""
    from lexicalrichness import LexicalRichness

    novel_path = decompress_novel("table1/09-pride-and-prejudice", temp_directory)
    sample, rows = vc.read(novel_path), []
    peer = LexicalRichness(list(sample), preprocessor=None, tokenizer=None)
    sample_fields = (sample.ids, sample.types, sample.boundaries, ())  # a new Sample has no cached spectrum
    for name, compute_measure, compute_peer in (
        ("MTLD", lambda: vc.measures.windowed.mtld(sample), peer.mtld),
        ("MATTR", lambda: vc.measures.windowed.mattr(sample), lambda: peer.mattr(100)),
        ("MSTTR", lambda: vc.measures.windowed.msttr(sample), lambda: peer.msttr(100)),
        ("HD-D", lambda: vc.measures.richness.hdd(vc.Sample(*sample_fields).spectrum), peer.hdd),
    ):
        rows.append(make_peer_row(name, time_call(compute_measure, 5), "LexicalRichness", time_call(compute_peer)))
    seconds = run_best_of_n([*VOCABCAST, "forecast", novel_path, "--to", "4x"], 7).seconds
    peer_seconds = run_best_of_n(["Rscript", "-e", ZIPFR_SCRIPT, novel_path], 5).seconds
    print_table([*rows, make_peer_row("whole forecast", seconds, "R with zipfR", peer_seconds)])

    brown = vc.read(get_data_directory() / "data/corpora/brown.jsonl.gz")
    groups = [brown.select_documents(range(374)), brown.select_documents(range(374, 500))]
    counts = [vc.count(novel_path) for _ in range(5)]
    durations = {
        "forecast of a counted novel": time_call(lambda: vc.forecast(counts.pop(), "4x"), 5),
        "10,000 permutations of Brown": time_call(lambda: vc.compare(groups, permutations=10_000), 2),
    }
    print_table([{"alone": task, "s": duration} for task, duration in durations.items()])


if __name__ == "__main__":
    run_benchmarks({"commands": benchmark_commands, "many": benchmark_many_texts, "peers": benchmark_peers})
