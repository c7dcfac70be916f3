"""The manifest of training corpora, which pins each to a commit and assigns it to a fold."""

import csv
import re
from pathlib import Path
from typing import NamedTuple

MANIFEST_PATH = Path(__file__).with_name("corpora.csv")
TEST_FOLD = "aside"
"""The fold of the held-out corpora: no calibration is trained on them, and only the final run scores them."""


class ManifestEntry(NamedTuple):
    """One row of the manifest."""

    name: str
    language: str
    family: str
    fold: str
    repository: str
    commit: str
    paths: str
    """A regular expression that selects the repository's files."""
    reader: str
    """A key of `extraction.READERS`, which defines the documents."""
    sha256: str

    @property
    def corpus_name(self) -> str:
        """The name without a suffix such as `-0300`, which numbers the parts of one corpus."""
        return re.sub(r"-[0-9]*$", "", self.name)

    @property
    def cache_key(self) -> str:
        """The start of the names of this entry's cache files."""
        return f"{self.name}-{self.sha256[:12]}"


def read_manifest(path: Path = MANIFEST_PATH) -> list[ManifestEntry]:
    """Return the entries at `path`. Raise `ValueError` if a language or family is in several training folds."""
    entries = [ManifestEntry(**row) for row in csv.DictReader(path.read_text("utf-8").splitlines())]
    training_entries = [entry for entry in entries if entry.fold != TEST_FOLD]
    for column in ("language", "family"):
        folds: dict[str, str] = {}
        for entry in training_entries:
            value = getattr(entry, column)
            if folds.setdefault(value, entry.fold) != entry.fold:
                raise ValueError(f"{path}: {column} {value!r} is in folds {folds[value]} and {entry.fold}. Choose one.")
    return entries
