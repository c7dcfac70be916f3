"""Synthetic corpora of 600,000 tokens, for the tests of streaming, clusters and block sampling."""

import gzip
import json
from itertools import batched, pairwise

import numpy as np
import pandas as pd

from support.samples import make_clustered_sample, make_word, make_zipf_ids

LAYOUT_NAMES = ["all.txt", "all.txt.gz", "all.jsonl", "all.csv", "all.parquet", "shards", "files"]
"""The files and directories that `write_corpus_layouts` creates."""


def write_large_corpus(directory):
    """Write 600,000 tokens to `a.txt`, `b.jsonl` (4,000 records) and `c.txt.gz` in `directory`.

    There are enough types to resize the compiled hash tables, and many are too long to serve as their own key.
    """
    type_ids = make_zipf_ids(600_000, 400_000, 0.9)
    words = [make_word(type_id) if type_id % 3 else "Длинное" + make_word(type_id) for type_id in type_ids]
    lines = list(map(" ".join, batched(words, 50, strict=True)))
    (directory / "a.txt").write_text("\n".join(lines[:7000]))
    (directory / "b.jsonl").write_text("".join(json.dumps({"text": line}) + "\n" for line in lines[7000:11_000]))
    (directory / "c.txt.gz").write_bytes(gzip.compress(" ".join(lines[11_000:]).encode()))


def make_uneven_texts():
    """Return 1,600 texts of 150 tokens and 18 of 20,000, shuffled, with accents, quotes and line breaks."""
    suffixes = ["é", '"', ",", "\n", "\\", "", "", "", "", "", ""]
    words = [make_word(type_id) for type_id in make_clustered_sample(1, 2000, 300)]
    for position in range(0, len(words), 7):
        words[position] += suffixes[position % len(suffixes)]
    boundaries = [*range(0, 240_000, 150), *range(240_000, 600_001, 20_000)]
    texts = [" ".join(words[start:stop]) for start, stop in pairwise(boundaries)]
    return [texts[index] for index in np.random.default_rng(0).permutation(len(texts))]


def encode_json_lines(texts, **extra_fields):
    """Return `texts` as JSON Lines bytes. Each record has `id`, `text` and `extra_fields`."""
    records = ({"id": index, "text": text, **extra_fields} for index, text in enumerate(texts))
    return "".join(json.dumps(record) + "\n" for record in records).encode()


def write_corpus_layouts(directory, texts):
    """Write a copy of `texts` into `directory` under each name in `LAYOUT_NAMES`."""
    (directory / "all.txt").write_text("\n".join(texts))
    (directory / "all.txt.gz").write_bytes(gzip.compress("\n".join(texts).encode(), 1))
    (directory / "all.jsonl").write_bytes(encode_json_lines(texts))
    frame = pd.DataFrame({"text": texts})
    frame.to_csv(directory / "all.csv", index=False)
    frame.to_parquet(directory / "all.parquet")
    (directory / "shards").mkdir()
    for index in range(5):
        (directory / f"shards/{index}.jsonl.gz").write_bytes(gzip.compress(encode_json_lines(texts[index::5]), 1))
    (directory / "files").mkdir()
    for index, text in enumerate(texts):
        (directory / f"files/{index}.txt").write_text(text)
