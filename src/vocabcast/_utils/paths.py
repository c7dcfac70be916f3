"""The suffixes of file names, and the removal of directories from paths that are to be shared.

A *local path* is one that is absolute, or that starts at a home directory or above the working directory.
"""

import os
import re
from collections.abc import Mapping
from pathlib import PurePath

type PathLike = str | os.PathLike[str]

COMPRESSION_SUFFIXES = (".gz", ".bz2", ".xz", ".zst")
_ROOT = r"(?:(?:~[\w.-]*|\.\.)?/|[A-Za-z]:[/\\]|\\\\)"
LOCAL_PATH = re.compile(_ROOT)
LISTED_PATH = re.compile(rf"(?<![^\s'(=,]){_ROOT}(?=\S)(?:(?![ ,=]+{_ROOT}|\.$).)*", re.DOTALL)
"""A local path in a value that may list several. A path can hold any character, so it ends only at the next."""


def get_format_suffix(name: PathLike) -> str:
    """Return the lower-case suffix that names the format, ignoring any that names a compression: `.csv` in a.csv.gz."""
    stem, suffix = os.path.splitext(os.fspath(name).lower())  # noqa: PTH122 (a Path costs more than reading a short file)
    return PurePath(stem).suffix if suffix in COMPRESSION_SUFFIXES else suffix


def split_path(path: str) -> tuple[str, str]:
    """Return the directory and the last part of `path`. It may be a Windows path from an old saved corpus."""
    if re.match(r"[A-Za-z]:|\\\\", path):
        path = "/" + path.replace("\\", "/").replace(":", "", 1)
    return os.path.split(path.rstrip("/") or path)


def replace_local_paths(value: str, names: Mapping[str, str]) -> str:
    """Return the parameter `value` with each local path replaced by its entry in `names`, else by its last part."""
    return names.get(value) or LISTED_PATH.sub(lambda path: names.get(path[0]) or split_path(path[0])[1], value)
