"""Run the manual's examples on real texts, and write their output and figures into the manual.

Usage: `python studies/manual.py DATA_DIRECTORY`, where the directory contains `data/` and `reference/`.

A `text` block directly after an `sh` block is that command's output. A plot that a command writes is copied to
`docs/figures/` if the page shows a figure with the same file name.
"""

import argparse
import csv
import gzip
import json
import re
import shlex
import shutil
import tempfile
from contextlib import chdir
from pathlib import Path

from click.testing import CliRunner

from vocabcast.cli import app

DOCS_DIRECTORY = Path(__file__).resolve().parents[1] / "docs"
FIGURES_DIRECTORY = DOCS_DIRECTORY / "figures"
COMMAND_WITH_OUTPUT_PATTERN = re.compile(
    r"```sh\n(?P<command>vocabcast [^\n]*)\n```\n```text\n(?P<output>.*?)```", re.DOTALL
)
FIGURE_LINK_PATTERN = re.compile(r"\]\((?:\.\./)*figures/([\w-]+\.png)\)")
# Each book's row in Table 1 of Tunnicliffe & Hunter (2021), which is the prefix of its file name.
TABLE1_ROW_BY_BOOK = {"novel": 9, "hard-times": 26, "austen/sense": 2, "austen/mansfield": 8, "austen/pride": 9}
DEMOCRATIC_PRESIDENTS = ("Truman", "Kennedy", "Johnson", "Carter", "Clinton")
FIGURE_DPI = 110  # Screen resolution: the default of 300 would make the committed figures much larger.


def read_gzip(path: Path) -> bytes:
    """Return the decompressed contents of the gzip file at `path`."""
    return gzip.decompress(path.read_bytes())


def write_speeches_table(corpus_path: Path, table_path: Path) -> None:
    """Convert the State of the Union corpus at `corpus_path` to a CSV file of year, party and text at `table_path`."""
    with table_path.open("w", newline="", encoding="utf-8") as file:
        writer = csv.writer(file)
        writer.writerow(("year", "party", "text"))
        for speech in map(json.loads, read_gzip(corpus_path).splitlines()):
            year = re.findall(r"\d{4}", speech["id"])[0]
            is_democrat = any(president in speech["id"] for president in DEMOCRATIC_PRESIDENTS)
            writer.writerow((year, "Democrat" if is_democrat else "Republican", speech["text"]))


def write_input_files(data_directory: Path, output_directory: Path) -> None:
    """Write the real texts that the manual's examples read, from `data_directory` to `output_directory`."""
    (output_directory / "austen").mkdir()
    for name, row_number in TABLE1_ROW_BY_BOOK.items():
        book_path = next((data_directory / "data/table1").glob(f"{row_number:02}-*"))
        (output_directory / f"{name}.txt").write_bytes(read_gzip(book_path))
    for name in ("bar.txt", "lich.txt"):
        shutil.copy(data_directory / "reference/suffixes" / name, output_directory)
    corpora_directory = data_directory / "data/corpora"
    (output_directory / "corpus.jsonl").write_bytes(read_gzip(corpora_directory / "reuters.jsonl.gz"))
    write_speeches_table(corpora_directory / "state-of-the-union.jsonl.gz", output_directory / "speeches.csv")


def run_command(command: str) -> str:
    """Run the `vocabcast` command line `command`, and return its standard output without trailing spaces.

    Raises:
        RuntimeError: If the exit status is not 0.
    """
    arguments = shlex.split(command)[1:]
    if "--plot" in arguments:
        arguments += ["--dpi", str(FIGURE_DPI)]
    result = CliRunner().invoke(app, arguments, catch_exceptions=False)
    if result.exit_code != 0:
        raise RuntimeError(f"{command!r} exited with status {result.exit_code}:\n{result.output}")
    return "".join(f"{line.rstrip()}\n" for line in result.stdout.splitlines())


def render_example(match: re.Match[str]) -> str:
    """Return the example that `match` found, with its output block replaced by the command's current output."""
    return f"```sh\n{match['command']}\n```\n```text\n{run_command(match['command'])}```"


def update_page(page_path: Path) -> None:
    """Run the examples of the page at `page_path` in the working directory, and update its output and figures."""
    text = COMMAND_WITH_OUTPUT_PATTERN.sub(render_example, page_path.read_text("utf-8"))
    page_path.write_text(text, "utf-8")
    for figure_name in FIGURE_LINK_PATTERN.findall(text):
        # The figures of the validation studies come from their own scripts, not from an example.
        if Path(figure_name).exists():
            shutil.copy(figure_name, FIGURES_DIRECTORY)


def main() -> None:
    """Update every page of the manual from the data directory on the command line."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data_directory", type=Path)
    data_directory = parser.parse_args().data_directory.resolve()
    with tempfile.TemporaryDirectory() as temporary_directory, chdir(temporary_directory):
        write_input_files(data_directory, Path(temporary_directory))
        for page_path in sorted(DOCS_DIRECTORY.rglob("*.md")):
            update_page(page_path)


if __name__ == "__main__":
    main()
