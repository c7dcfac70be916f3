"""Load the manifest's corpora: verify their checksums, tokenize them and cache the result."""

import hashlib
import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Self

import numpy as np
from joblib import Parallel, delayed

import vocabcast as vc
from calibration.extraction import extract_documents
from calibration.manifest import ManifestEntry
from calibration.repositories import DEFAULT_HOST, ensure_clone, read_pinned_files
from vocabcast._utils.arrays import Ints


@dataclass(frozen=True, eq=False)
class Corpus:
    """Token ids in documents: document `d` is `ids[boundaries[d]:boundaries[d + 1]]`.

    Unlike a `Sample`, a corpus need not use every id.
    """

    ids: Ints
    boundaries: Ints
    words: Sequence[str] = ()
    """The word of each id. Empty if the ids do not represent words."""
    name: str = ""
    fold: str = ""
    max_types: float = math.inf
    """The size of the vocabulary, if it is closed."""

    @property
    def n_documents(self) -> int:
        """The number of documents."""
        return len(self.boundaries) - 1

    @classmethod
    def from_sample(cls, sample: vc.Sample, name: str, fold: str) -> Self:
        """Convert `sample` to a corpus, dropping its empty documents."""
        return cls(sample.ids, np.unique(sample.boundaries), tuple(map(str, sample.types)), name, fold)


def load_corpora(
    entries: Sequence[ManifestEntry], clones_directory: Path, cache_directory: Path, host: str = DEFAULT_HOST
) -> list[Corpus]:
    """Return the corpora of `entries`, fetching and tokenizing those that are not in `cache_directory`.

    Adjacent entries whose names differ only in a numeric suffix are joined into one corpus.
    """
    cache_directory.mkdir(parents=True, exist_ok=True)
    paths = {entry: cache_directory / f"{entry.cache_key}.npz" for entry in entries}
    clones = {entry: ensure_clone(entry, clones_directory, host) for entry in entries if not paths[entry].exists()}
    Parallel(-1)(delayed(_tokenize_entry)(entry, clone, paths[entry]) for entry, clone in clones.items())
    corpora = []
    for name, group in groupby(entries, lambda entry: entry.corpus_name):
        parts = list(group)
        corpora.append(Corpus.from_sample(vc.join(paths[entry] for entry in parts), name, parts[0].fold))
    return corpora


def hash_entries(entries: Sequence[ManifestEntry]) -> str:
    """Return the SHA-256 of `entries`, which identifies a calibration's training data."""
    return hashlib.sha256("\n".join(map(",".join, entries)).encode()).hexdigest()


def compute_checksum(entry: ManifestEntry, clone_directory: Path) -> str:
    """Return the SHA-256 of the paths and contents of the files that `entry` pins."""
    digest = hashlib.sha256()
    for path, content in read_pinned_files(entry, clone_directory):
        digest.update(f"{path}\0{len(content)}\0".encode() + content)
    return digest.hexdigest()


def _tokenize_entry(entry: ManifestEntry, clone_directory: Path, output_path: Path) -> None:
    """Write the tokens of `entry` to `output_path`. Raise `ValueError` if its checksum is not the manifest's."""
    if (checksum := compute_checksum(entry, clone_directory)) != entry.sha256:
        raise ValueError(f"The files of {entry.name} have checksum {checksum}, but the manifest has {entry.sha256}.")
    tokenizer = "lines" if entry.reader == "changed paths" else "words"
    vc.write(vc.read_text(extract_documents(entry, clone_directory), tokenizer=tokenizer), output_path)
