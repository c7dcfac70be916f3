"""Match the globs of the options `include` and `exclude` against paths below a directory or archive."""

import glob
import re
import unicodedata
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import lru_cache

from vocabcast.io.sources.file_names import ARCHIVE_SUFFIXES, is_archive, is_hidden

ANY_DIRECTORY = r"(?:.*/)?"
ANY_ARCHIVE = rf"(?:.*(?i:{'|'.join(map(re.escape, ARCHIVE_SUFFIXES))})/)?"


@dataclass(frozen=True)
class FilePatterns:
    """The values of `include` and `exclude`."""

    include: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()

    def is_excluded(self, root: str, path: str) -> bool:
        """Return whether `exclude` matches `path` below `root`, or one of its ancestors."""
        return bool(self.exclude) and is_match(self.exclude, root, path)

    def is_concealed(self, path: str) -> bool:
        """Return whether `path` has a hidden part that `include` does not name. As in a shell, a leading * does not."""
        return any(is_hidden(part) and not self._is_named(part) for part in path.split("/"))

    def _is_named(self, part: str) -> bool:
        """Return whether a part of an `include` pattern matches `part` without starting with a wildcard."""
        pattern_parts = (name for pattern in self.include for name in pattern.split("/"))
        return any(name[:1] == part[0] and (name == part or fnmatchcase(part, name)) for name in pattern_parts)


def is_match(patterns: tuple[str, ...], root: str, path: str, *, through_ancestors: bool = True) -> bool:
    """Return whether one of `patterns` matches `path` below `root`; or an ancestor of it, if `through_ancestors`."""
    return _compile_patterns(patterns, root, through_ancestors).fullmatch(_normalize_accents(path)) is not None


@lru_cache(256)
def _compile_patterns(patterns: tuple[str, ...], root: str, through_ancestors: bool) -> re.Pattern[str]:
    """Return the regular expression for the paths below `root` that `patterns` match."""
    root = _normalize_accents(root)
    expressions = []
    for pattern in map(_normalize_accents, patterns):
        stripped = pattern.removeprefix("./").strip("/")
        prefix = "" if pattern.startswith(("./", "/")) else ANY_ARCHIVE if "/" in stripped else ANY_DIRECTORY
        expressions.append(prefix + _translate_glob(stripped))
        for spelling in {root, glob.escape(root)}:  # a pattern may start with the root, as a name in a note does
            if pattern.startswith(f"{spelling}/"):
                expressions.append(_translate_glob(pattern[len(spelling) :].strip("/")))
            elif pattern == spelling and is_archive(root) and through_ancestors:
                expressions.append(".*")
    return re.compile(f"(?:{'|'.join(expressions)}){'(?:/.*)?' if through_ancestors else ''}", re.DOTALL)


def _translate_glob(pattern: str) -> str:
    """Return the regular expression for `pattern` as a glob or as a literal name, which may contain brackets."""
    expression = glob.translate(pattern, recursive=True, include_hidden=True, seps="/").removesuffix(r"\z")
    return f"(?:{expression}|{re.escape(pattern)})"


def _normalize_accents(name: str) -> str:
    """Return `name` with composed accents, which macOS decomposes."""
    return unicodedata.normalize("NFC", name)
