"""Expand a path, directory, archive, glob or URL to the files that it lists."""

import glob
import os
from collections.abc import Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from functools import cached_property
from itertools import takewhile
from pathlib import Path
from typing import TYPE_CHECKING

from vocabcast._utils.paths import PathLike
from vocabcast._utils.urls import is_url, redact_url
from vocabcast.core.options import ReadOptions
from vocabcast.exceptions import InputError
from vocabcast.io.sources.file_names import is_archive, is_system_name, make_natural_sort_key
from vocabcast.io.sources.listing import ListedFile, SkipReason
from vocabcast.io.sources.patterns import FilePatterns
from vocabcast.io.sources.source import STANDARD_INPUT, Source, format_path
from vocabcast.notes import Message, Option

if TYPE_CHECKING:
    from vocabcast.io.sources.archives import ArchiveCache

MAX_PRINTED_PATH_LENGTH = 200
"""A "path" may be a whole text that was passed by mistake."""


class SourceFinder:
    """Lists the files of inputs. The members of an archive share one open archive across calls.

    Everything is listed, except the contents of directories and archives that `options` exclude or a tool owns.
    """

    def __init__(self, options: ReadOptions | None = None) -> None:
        self._options = options or ReadOptions()
        self._patterns = FilePatterns(self._options.include, self._options.exclude)
        self._working_directory = Path.cwd()
        self._urls_by_name: dict[str, str] = {}

    def list_files(self, pattern: PathLike) -> list[ListedFile]:
        """Return the files that `pattern` names or contains, in natural order.

        `pattern` may lead into an archive, as `corpus.zip/letters/*.txt` does.
        """
        if is_url(pattern):
            return self._list_url(os.fspath(pattern))
        path = _expand_home(pattern)
        name = format_path(path)
        if os.path.isdir(path):  # noqa: PTH112 (unlike Path.is_dir, it never raises on an invalid name)
            files = sorted(self._walk_directory(path), key=lambda file: make_natural_sort_key(file.path))
            return _require_files(name, self._expand_archives(files))
        if path == STANDARD_INPUT or os.path.lexists(path):
            return self._list_named_source(Source.from_path(path, self._working_directory), format_path(path.parent))
        if archive := _find_enclosing_archive(path):
            return self._list_members(archive, name)
        return self._list_glob_matches(path)

    def _list_named_source(self, source: Source, root: str) -> list[ListedFile]:
        """Return `source`, which the user named and is below `root`; or its members, if it is an archive."""
        file = ListedFile(source, root, _get_path_below(root, source.name), is_named=True)
        if not is_archive(source.name):
            return [file]
        if self._patterns.is_excluded(root, file.path):
            file.is_readable = False
            return [file]
        return self._list_archive(source)

    def _list_archive(self, source: Source) -> list[ListedFile]:
        """Return the members of the archive `source`, with it as their root."""
        members = self._archive_cache.list_files(ListedFile(source, source.name, ""), self._should_open)
        return _require_files(source.name, members)

    def _list_glob_matches(self, pattern: Path) -> list[ListedFile]:
        """Return the files of each path that matches the glob `pattern`."""
        if not (matches := sorted(_expand_glob(pattern), key=make_natural_sort_key)):
            name = format_path(pattern)
            raise _make_not_found_error(name, " For a string of text, use read_text()." if name.count(" ") > 3 else "")
        root = format_path(Path(*takewhile(lambda part: not glob.has_magic(part), pattern.parts)))
        files = []
        for match in matches:
            if not match.is_dir():
                files += self._list_named_source(Source.from_path(match, self._working_directory), root)
            elif pattern.name != "**":  # which matches the directory's files too
                files += self.list_files(match)
        return _require_files(format_path(pattern), files)

    def _list_url(self, url: str) -> list[ListedFile]:
        """Return the files at `url`. Raise `InputError` if another URL of this finder has the same printed name."""
        name = redact_url(url)
        if url.lower().startswith("file://"):
            try:
                path = Path.from_uri(url)
            except ValueError:
                raise _make_not_found_error(name, "") from None
            return self.list_files(path)
        if self._urls_by_name.setdefault(name, url) != url:
            message = t"Two URLs differ only in their query or credentials, so both are called {name}. Download them."
            raise InputError("indistinct_urls", message)
        from vocabcast.io.sources.remote import find_remote_sources

        storage_options = self._options.storage_options
        sources, is_directory = find_remote_sources(url, storage_options.keywords if storage_options else {})
        if is_directory:
            root = name.rstrip("/")
            return self._expand_archives(ListedFile(item, root, _get_path_below(root, item.name)) for item in sources)
        root = "/".join(takewhile(lambda part: not glob.has_magic(part), name.split("/")[:-1]))
        files = [file for source in sources for file in self._list_named_source(source, root)]
        _mark_hidden_matches(files, name)
        return files

    def _list_members(self, archive: Path, pattern: str) -> list[ListedFile]:
        """Return the members of `archive` that `pattern`, a path or glob that starts with `archive`, selects."""
        members = self._list_archive(Source.from_path(archive, self._working_directory))
        parts = Path(pattern).parts[len(archive.parts) :]
        inner_path = "/".join(parts)
        if matches := [member for member in members if member.path.startswith(f"{inner_path}/")]:
            for member in matches:
                member.root, member.path = pattern, member.path.removeprefix(f"{inner_path}/")
            return matches
        matches = [member for member in members if member.path == inner_path]
        if matches := matches or [member for member in members if _is_glob_match(member.path.split("/"), parts)]:
            for member in matches:
                member.is_named = True
            _mark_hidden_matches(matches, inner_path)
            return matches
        hint = t" The archive's first file is {members[0].source.name}."
        if any(member.undeclared_name for member in members):
            hint += t" Name the encoding of its file names with {Option('archive_encoding')}."
        raise _make_not_found_error(pattern, hint)

    def _expand_archives(self, files: Iterable[ListedFile]) -> list[ListedFile]:
        """Return `files` with each archive replaced by its members, unless it is excluded or hidden."""
        expanded = []
        for file in files:
            if file.is_readable and is_archive(file.path):
                file.is_readable = self._should_open(file)
                if file.is_readable:
                    expanded += self._archive_cache.list_files(file, self._should_open)
                    continue
            expanded.append(file)
        return expanded

    def _should_open(self, archive: ListedFile) -> bool:
        """Return whether to list the members of `archive`."""
        return not (self._patterns.is_excluded(archive.root, archive.path) or self._patterns.is_concealed(archive.path))

    def _walk_directory(self, root_path: Path) -> Iterator[ListedFile]:
        """Yield the files under `root_path`, and each directory that is not entered. Each directory is visited once.

        Symbolic links to directories are followed last, so that a directory is found under its real name if possible.
        """
        root = format_path(root_path)
        directories, links = [(root_path, "")], list[tuple[Path, str]]()
        # A link to an ancestor of `root` would add the siblings of `root` to the corpus.
        visited_ids = set(map(_read_file_id, root_path.resolve().parents))
        while directories or links:
            directory, prefix = (directories or links).pop()
            unlisted = ListedFile(Source.from_name(f"{format_path(directory)}/"), root, prefix, is_readable=False)
            is_concealed = self._patterns.is_concealed(prefix)
            is_excluded = bool(prefix) and self._patterns.is_excluded(root, prefix)
            if is_excluded or (is_concealed and is_system_name(directory.name)):
                yield unlisted
                continue
            try:
                if (file_id := _read_file_id(directory)) in visited_ids:
                    unlisted.reason = SkipReason.LINK
                    yield unlisted
                    continue
                entries = sorted(os.scandir(directory), key=lambda entry: entry.name, reverse=True)
                if not is_concealed:  # a visible link to a hidden directory is still followed
                    visited_ids.add(file_id)
                for entry in entries:
                    path, relative_path = directory / entry.name, prefix + format_path(entry.name)
                    if entry.is_dir() and not (entry.is_symlink() and self._patterns.is_concealed(relative_path)):
                        (links if entry.is_symlink() else directories).append((path, f"{relative_path}/"))
                    elif entry.is_file() or entry.is_symlink():
                        yield ListedFile(Source.from_path(path, self._working_directory), root, relative_path)
                    else:  # opening a named pipe would block
                        source = Source.from_name(format_path(path))
                        yield ListedFile(source, root, relative_path, reason=SkipReason.SPECIAL, is_readable=False)
            except OSError as error:
                if not is_concealed:
                    name = format_path(directory)[:MAX_PRINTED_PATH_LENGTH]
                    raise InputError("unreadable_directory", t"Cannot read {name}: {error.strerror}.") from error
                yield unlisted

    @cached_property
    def _archive_cache(self) -> ArchiveCache:
        """The open archives. It is created on first use, because `tarfile` and `zipfile` are slow to import."""
        from vocabcast.io.sources.archives import ArchiveCache

        return ArchiveCache(self._options.archive_encoding)


def find_single_file(name: str, archive_encoding: str | None = None) -> Source:
    """Return the source for the one file `name`, such as a stop list, which may be inside an archive."""
    path = _expand_home(name)
    if not _find_enclosing_archive(path):
        return Source.from_path(path)
    files = SourceFinder(ReadOptions(archive_encoding=archive_encoding)).list_files(path)
    if not (sources := [file.source for file in files if file.is_readable]):
        raise _make_not_found_error(name, " It is a link in the archive. Name its target.")
    return sources[0]


def _require_files(name: str, files: list[ListedFile]) -> list[ListedFile]:
    """Return `files`, the contents of the directory or archive `name`. Raise `InputError` if there are none."""
    if not files:
        raise InputError("no_files", t"The {'archive' if is_archive(name) else 'directory'} {name} has no files.")
    return files


def _get_path_below(root: str, name: str) -> str:
    """Return the file `name` relative to its ancestor `root`, with forward slashes."""
    return name.replace(os.sep, "/").removeprefix(root.replace(os.sep, "/").removesuffix("/") + "/")


def _mark_hidden_matches(files: Iterable[ListedFile], pattern: str) -> None:
    """Mark as hidden those of `files` that the glob `pattern` would not match in a shell."""
    patterns = FilePatterns(include=(pattern,))
    for file in files:
        if file.is_named and patterns.is_concealed(file.path):
            file.reason = SkipReason.HIDDEN


def is_existing_path(name: str) -> bool:
    """Return whether `name` is standard input, an existing path, or a path that leads into an existing archive."""
    path = _expand_home(name)
    return bool(name) and (name == str(STANDARD_INPUT) or os.path.lexists(_find_enclosing_archive(path) or path))


def _make_not_found_error(path: str, hint: Message) -> InputError:
    """Return the error for a `path` that matches nothing, with `hint` appended to its message."""
    path = path[:MAX_PRINTED_PATH_LENGTH]
    return InputError("file_not_found", t"There is no file or directory {path}.{hint}", path=path)


def _find_enclosing_archive(path: Path) -> Path | None:
    """Return the ancestor of `path` that is an archive file, or None."""
    return next((parent for parent in path.parents if is_archive(parent.name) and os.path.isfile(parent)), None)  # noqa: PTH113


def _is_glob_match(path_parts: Sequence[str], glob_parts: Sequence[str]) -> bool:
    """Return whether the glob `glob_parts` matches the path `path_parts` or one of its ancestors."""
    if not glob_parts or not path_parts:
        return not glob_parts
    if glob_parts[0] == "**":
        return any(_is_glob_match(path_parts[start:], glob_parts[1:]) for start in range(len(path_parts)))
    return fnmatchcase(path_parts[0], glob_parts[0]) and _is_glob_match(path_parts[1:], glob_parts[1:])


def _expand_home(path: PathLike) -> Path:
    """Return `path` with a leading `~` expanded to a home directory, if it names one."""
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path.expanduser raises on a word that starts with a tilde)


def _expand_glob(pattern: Path) -> list[Path]:
    """Return the existing paths that match the glob `pattern`."""
    try:
        return list(map(Path, glob.glob(str(pattern), recursive=True)))  # noqa: PTH207
    except (RecursionError, ValueError) as error:
        name = format_path(pattern)[:MAX_PRINTED_PATH_LENGTH]
        raise InputError("invalid_glob", t"Cannot search for {name}: {error}.") from error


def _read_file_id(path: Path) -> tuple[int, int]:
    """Return the device and inode numbers of `path`, which identify it under any name."""
    status = path.stat()
    return status.st_dev, status.st_ino
