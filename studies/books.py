"""Read the 41 public-domain books of Tunnicliffe & Hunter's Table 1, from a directory or from a verified download."""

import csv
from pathlib import Path
from urllib.parse import quote

import vocabcast as vc

TABLE_PATH = Path(__file__).with_name("table1.csv")
MIRROR_URL = "https://raw.githubusercontent.com"


def read_paper_table():
    """Return the 50 rows of Table 1. A row with a `file` is a public-domain book, pinned to a GITenberg commit."""
    return list(csv.DictReader(TABLE_PATH.read_text(encoding="utf-8").splitlines()))


def read_book(row, directory=None, mirror_url=MIRROR_URL, cache_directory=None):
    """Return the book in `row` of Table 1 as a sample, tokenized by the paper's word rule.

    If `directory` is None, download the book from `mirror_url` to `cache_directory` and verify its SHA-256 checksum.
    """
    if directory is not None:
        path, encoding = Path(directory) / row["file"], "utf-8"
    else:
        import pooch

        url = f"{mirror_url}/{row['repository']}/{row['commit']}/{quote(row['path'])}"
        cache_directory = cache_directory or pooch.os_cache("vocabcast")
        path = Path(pooch.retrieve(url, f"sha256:{row['sha256']}", f"{row['commit']}.txt", cache_directory))
        encoding = row["encoding"]
    return vc.read(path, tokenizer="ascii", encoding=encoding, format="text")
