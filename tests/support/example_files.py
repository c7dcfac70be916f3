"""Generated files under the names that the manual and the docstrings use, so that their examples run anywhere."""

import csv
import json
from itertools import batched

import numpy as np

from support.file_builders import build_docx, build_docx_run
from support.samples import make_word, make_zipf_ids


def make_prose(n_tokens, seed, n_types=30_000):
    """Return a text of `n_tokens` Zipf-distributed words, 12 to a line. Some end in -ity, -ness or -ing."""
    suffixes = ("ity", "ness", "ing", *[""] * 12)
    type_ids = make_zipf_ids(n_tokens, n_types, seed=seed)
    words = [f"w{make_word(type_id)}{suffixes[type_id % len(suffixes)]}" for type_id in type_ids]
    return "\n".join(map(" ".join, batched(words, 12, strict=False)))


def write_table(path, rows):
    """Write `rows` to `path` as CSV."""
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(rows)


def write_example_files(directory):
    """Write every input file that an example in the manual, a docstring or `--help` names into `directory`."""
    _write_texts(directory)
    _write_essays(directory)
    _write_speeches(directory)
    _write_species_matrix(directory)


def _write_texts(directory):
    """Write two novels, a subdirectory of books for each of two authors, and a JSON Lines corpus into `directory`."""
    (directory / "novel.txt").write_text(make_prose(40_000, 0, 4000))
    (directory / "hard-times.txt").write_text(make_prose(30_000, 1, 4000))
    for author_index, author in enumerate(("austen", "dickens")):
        (directory / author).mkdir()
        for book_index in range(4):
            (directory / author / f"{book_index}.txt").write_text(make_prose(5000, 10 * author_index + book_index))
    lines = (json.dumps({"id": index, "text": make_prose(400, index)}) for index in range(400))
    (directory / "corpus.jsonl").write_text("\n".join(lines))


def _write_essays(directory):
    """Write 12 Word documents and their metadata table into `directory`."""
    (directory / "essays").mkdir()
    rows = [("file", "level")]
    for index in range(12):
        body = f"<w:p>{build_docx_run(make_prose(400, index))}</w:p>"
        (directory / f"essays/{index}.docx").write_bytes(build_docx(body))
        rows.append((f"{index}.docx", f"B{1 + index % 2}"))
    write_table(directory / "learners.csv", rows)


def _write_speeches(directory):
    """Write a table of 50 dated texts, their metadata, and their hits for -ity and -ness into `directory`."""
    speeches = [(f"t{index}", 1700 + 3 * index, "fm"[index % 2], make_prose(1500, index)) for index in range(50)]
    write_table(directory / "speeches.csv", [("id", "year", "party", "text"), *speeches])
    metadata_rows = [(*speech[:3], 1500) for speech in speeches]
    write_table(directory / "texts.csv", [("id", "year", "gender", "words"), *metadata_rows])
    hits = [
        (text_id, word) for text_id, *_, text in speeches for word in text.split() if word.endswith(("ity", "ness"))
    ]
    write_table(directory / "hits.csv", [("id", "lemma"), *hits])
    for name, suffix in (("bar.txt", "ity"), ("lich.txt", "ness")):
        (directory / name).write_text("\n".join(word for _, word in hits if word.endswith(suffix)))


def _write_species_matrix(directory):
    """Write a matrix of the counts of 60 species at 16 sites into `directory`."""
    counts = np.random.default_rng(0).poisson(3 / np.arange(1, 61), (16, 60))
    header = ("site", "habitat", *(f"sp{index}" for index in range(60)))
    rows = [(f"p{index}", ("forest", "meadow")[index % 2], *row) for index, row in enumerate(counts)]
    write_table(directory / "plots.csv", [header, *rows])
