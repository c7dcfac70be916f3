"""Classify, sort and shorten file names."""

import re
from collections import Counter
from collections.abc import Sequence
from pathlib import PurePath

SYSTEM_NAME = re.compile(
    r"(?i:thumbs\.db|desktop\.ini|__macosx|__pycache__|\.ds_store|\.rproj\.user|\.trash.*)|\._.*"
    r"|~\$.*|\.~lock\..*"  # the lock files of Microsoft Office and LibreOffice
    r"|_SUCCESS|_temporary|_(?:started|committed)_\d+"  # Hadoop's and Spark's
    r"|\.(?:git|hg|svn|dvc|github|cache|venv|idea|vscode|obsidian|ipynb_checkpoints)",
    re.DOTALL,
)
ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tar.bz2", ".tar.xz", ".tar.zst", ".tgz", ".tbz2", ".txz")


def is_system_name(name: str) -> bool:
    """Return whether `name` is that of a file or directory that an operating system or a tool keeps for itself."""
    return SYSTEM_NAME.fullmatch(name) is not None


def is_hidden(name: str) -> bool:
    """Return whether `name` is that of a hidden or system file or directory."""
    return name.startswith(".") or is_system_name(name)


def is_archive(name: str) -> bool:
    """Return whether `name` has the suffix of a zip or tar archive."""
    return name.lower().endswith(ARCHIVE_SUFFIXES)


def make_natural_sort_key(path: object) -> tuple[list[str | int], str]:
    """Return a sort key that compares the numbers in `path` by value, so that `ch2` precedes `ch10`."""
    segments = re.split(r"([0-9]+)", str(path))
    return [int(segment) if index % 2 else segment for index, segment in enumerate(segments)], str(path)


def shorten_paths(paths: Sequence[str]) -> list[str]:
    """Return the file name of each path, with as many parent directories as make it unique among `paths`."""
    split_paths = [PurePath(path).parts or (path,) for path in paths]
    tails_by_path = [[parts[start:] for start in reversed(range(len(parts)))] for parts in split_paths]
    tail_counts = Counter(tail for tails in tails_by_path for tail in tails)
    unique_tails = (next((tail for tail in tails if tail_counts[tail] == 1), tails[-1]) for tails in tails_by_path)
    return [str(PurePath(*tail)) for tail in unique_tails]
