"""Sources on web servers and in object stores, through fsspec.

A URL may hold credentials. Messages use its redacted name, and never a library's exception, which quotes it.
"""

import glob
import io
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import IO, Any

from vocabcast._utils.urls import redact_url
from vocabcast.exceptions import InputError, VocabcastError, import_extra
from vocabcast.io.sources.file_names import make_natural_sort_key
from vocabcast.io.sources.source import Source
from vocabcast.notes import Option

MAX_READ_AHEAD_BYTES = 1 << 24
VERSION_KEYS = ("size", "ETag", "etag", "generation", "Last-Modified", "mtime")
"""The entries of fsspec's file information that change when a file is rewritten."""
UNCOMPRESSED = {"Accept-Encoding": "identity"}
"""Byte ranges and sizes must refer to the stored bytes, which a server would otherwise compress in transit."""


def find_remote_sources(url: str, storage_options: Mapping[str, Any]) -> tuple[list[Source], bool]:
    """Return the sources that `url` names, in natural order, and whether they are the contents of a directory.

    An HTTP URL is one file, and its links are never followed. In an object store, `url` may be a prefix or a glob.
    """
    fsspec, name = import_extra("fsspec", "remote"), redact_url(url)
    scheme = name.partition("://")[0]
    with _translate_remote_errors(name):
        if not {*scheme.lower().split("::")} <= {*fsspec.available_protocols(), *fsspec.registry}:
            raise InputError(
                "unknown_scheme", t"{name} has the unknown scheme {scheme!r}. Use https or s3, for example."
            )
        if url.lower().startswith(("http://", "https://")):
            keywords = {**storage_options, "headers": {**storage_options.get("headers", {}), **UNCOMPRESSED}}
            return [_make_http_source(_RemoteFile(name, fsspec.filesystem("http", **keywords), url), keywords)], False
        file_system, path = fsspec.url_to_fs(url, **{"use_listings_cache": False, **storage_options})
        is_pattern = glob.has_magic(path)
        if not is_pattern and (info := file_system.info(path))["type"] == "file":
            return [_RemoteFile(name, file_system, path).to_source(info)], False
        entries = (file_system.glob if is_pattern else file_system.find)(path, detail=True)
        # A store's console creates a directory as an empty object whose name ends in a slash.
        paths = [path for path, info in entries.items() if info["type"] == "file" and not path.endswith("/")]
        if not paths:
            raise FileNotFoundError
    files = (_RemoteFile(f"{scheme}://{path}", file_system, path) for path in sorted(paths, key=make_natural_sort_key))
    return [file.to_source(entries[file.path]) for file in files], not is_pattern


def _make_http_source(file: _RemoteFile, keywords: Mapping[str, Any]) -> Source:
    """Return the source for `file`. If its server does not support byte ranges, it has no size and cannot seek."""
    info = file.file_system.info(file.path)
    headers = {**keywords["headers"], "Range": "bytes=0-0"}
    if (info["size"] or 0) > 1:
        with file.file_system.open(file.path, block_size=0, size=info["size"], headers=headers) as stream:
            if len(stream.read(2)) == 1 and not stream.read(1):
                return file.to_source(info)
    return Source(file.name, file.open_stream)


@contextmanager
def _translate_remote_errors(name: str) -> Iterator[None]:
    """Convert any exception of fsspec or its back ends to an `InputError` about `name`, without its text or cause."""
    try:
        yield
    except VocabcastError, MemoryError:
        raise
    except ImportError as error:
        remedy = "The extra remote has those for HTTP and S3."
        message = t"{name} needs a package that is not installed: {error.name or error}. {remedy}"
        raise InputError("missing_extra", message, extra="remote") from None
    except Exception as error:
        cause = error.__cause__ or error  # fsspec reports every failed HTTP request as a missing file
        status = getattr(cause, "status", None)
        if status == 404 or (status is None and isinstance(cause, FileNotFoundError | KeyError)):
            raise InputError("file_not_found", t"There is no file or directory {name}.", path=name) from None
        reason = f"HTTP status {status}" if status else type(cause).__name__
        advice = t"Check the address, the connection, and any credentials in {Option('storage_options')}."
        raise InputError("remote_read_failed", t"Cannot read {name} ({reason}). {advice}", status=status) from None


@dataclass(frozen=True, repr=False)
class _RemoteFile:
    """The file `path` of an fsspec `file_system`. Both may hold credentials, but `name` does not."""

    name: str
    file_system: Any
    path: str

    def to_source(self, info: Mapping[str, Any]) -> Source:
        """Return a seekable source, which must stay as fsspec's file information `info` describes it."""
        return Source(self.name, partial(self.open_ranges, info), size=info["size"])

    @contextmanager
    def open_ranges(self, info: Mapping[str, Any]) -> Iterator[Any]:
        """Yield a `RangeStream`. On exit, raise `InputError` if the file no longer matches `info`."""
        try:
            yield RangeStream(self, info["size"])
        finally:  # a change explains a failed read better than that failure does
            with _translate_remote_errors(self.name):
                current_info = self.file_system.info(self.path)
            if any(info[key] != current_info[key] for key in VERSION_KEYS if key in info and key in current_info):
                raise InputError("file_changed", t"{self.name} changed while it was read. Try again.")

    @contextmanager
    def open_stream(self) -> Iterator[IO[bytes]]:
        """Yield the body of one HTTP request for the whole file."""
        with _translate_remote_errors(self.name):
            response = self.file_system.open(self.path, block_size=0)
        with response:
            yield io.BufferedReader(_ResponseStream(self.name, response))

    def fetch_ranges(self, starts: list[int], stops: list[int]) -> list[bytes]:
        """Return the bytes from each of `starts` to its stop. The requests run concurrently."""
        with _translate_remote_errors(self.name):
            contents: list[bytes] = self.file_system.cat_ranges([self.path] * len(starts), starts, stops)
            for content, start, stop in zip(contents, starts, stops, strict=True):
                if isinstance(content, Exception):
                    raise content
                if len(content) != stop - start:
                    raise EOFError
        return contents


class _ResponseStream(io.RawIOBase):
    """Reads an HTTP `response`, and translates its errors."""

    def __init__(self, name: str, response: Any) -> None:
        self._name, self._response = name, response

    def readable(self) -> bool:
        """Return True."""
        return True

    def readinto(self, buffer: Any) -> int:
        """Fill `buffer` unless the response ends first, and return the number of bytes read."""
        length = 0
        with _translate_remote_errors(self._name):
            while length < len(buffer) and (content := self._response.read(len(buffer) - length)):
                buffer[length : length + len(content)] = content
                length += len(content)
        return length


class RangeStream(io.RawIOBase):
    """A remote file that fetches only the byte ranges that are read.

    A run of consecutive reads fetches ahead by the length of the run so far, so that a whole file takes few requests.
    """

    def __init__(self, file: _RemoteFile, size: int) -> None:
        self._file, self._size = file, size
        self._position = self._run_start = 0
        self._starts: list[int] = []
        self._contents: list[bytes] = []
        """The ranges from `prefetch_ranges`, in order of their `_starts`."""
        self._latest_start, self._latest_content = 0, b""

    def readable(self) -> bool:
        """Return True."""
        return True

    def seekable(self) -> bool:
        """Return True."""
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        """Move to `offset` from the start, the current position or the end, and return the new position."""
        target = max(offset + (0, self._position, self._size)[whence], 0)
        if target != self._position:
            self._position = self._run_start = target
        return target

    def prefetch_ranges(self, ranges: Iterable[tuple[int, int]]) -> None:
        """Fetch the ascending byte `ranges` concurrently, so that reading them takes no further round trips."""
        starts, stops = list[int](), list[int]()
        for start, stop in ranges:
            if not stops or start > stops[-1]:
                starts.append(max(start, 0))
            else:
                stops.pop()
            stops.append(min(stop, self._size))
        self._starts, self._contents = starts, self._file.fetch_ranges(starts, stops)

    def readall(self) -> bytes:
        """Return the rest of the file."""
        return self.read(max(self._size - self._position, 0))

    def readinto(self, buffer: Any) -> int:
        """Fill `buffer` unless the file ends first, and return the number of bytes read."""
        start, stop = self._position, min(self._position + len(buffer), self._size)
        while self._position < stop:
            content = self._get_cached_bytes(stop) or self._fetch_bytes(stop)
            buffer[self._position - start : self._position - start + len(content)] = content
            self._position += len(content)
        return self._position - start

    def _get_cached_bytes(self, stop: int) -> bytes:
        """Return the bytes from the current position towards `stop` that have been fetched, which may be none."""
        cached = [(self._latest_start, self._latest_content)]
        if index := bisect_right(self._starts, self._position):
            cached.append((self._starts[index - 1], self._contents[index - 1]))
        for start, content in cached:
            if start <= self._position < start + len(content):
                return content[self._position - start : stop - start]
        return b""

    def _fetch_bytes(self, stop: int) -> bytes:
        """Fetch and return the bytes from the current position up to `stop`, and cache those read ahead."""
        read_ahead = min(self._position - self._run_start, MAX_READ_AHEAD_BYTES)
        (self._latest_content,) = self._file.fetch_ranges([self._position], [min(stop + read_ahead, self._size)])
        self._latest_start = self._position
        return self._latest_content[: stop - self._position]
