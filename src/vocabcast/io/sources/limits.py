"""Limits on the bytes of one input that are held in memory. A small compressed file can decompress to gigabytes."""

from collections.abc import Iterable, Iterator
from typing import Any, Protocol

from vocabcast.exceptions import InputError

MAX_COMPRESSION_RATIO = 200
"""Text compresses 3 to 5 times, and markup 30 times."""
MIN_LIMIT_BYTES, MAX_LIMIT_BYTES = 250_000_000, 2 * 10**9
"""The bounds on the limit for a file that is read whole, which is `MAX_COMPRESSION_RATIO` times its stored size."""
MAX_LINE_BYTES = 250_000_000


class StoredFile(Protocol):
    """The attributes of a `Source` that decide its limit."""

    @property
    def name(self) -> str:
        """The name in messages."""

    @property
    def size(self) -> int | None:
        """The number of stored bytes, if it is known."""

    @property
    def version(self) -> Any:
        """The `FileVersion` of the file on disk, which for an archive member is the archive, or None."""


def limit_chunks(source: StoredFile, chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Yield the decompressed `chunks` of `source` for a reader that keeps them all. Raise `InputError` past the limit.

    A file that is not compressed has no limit.
    """
    stored_bytes = _get_stored_bytes(source)
    max_bytes = MAX_LIMIT_BYTES
    if stored_bytes is not None:
        max_bytes = min(max(MAX_COMPRESSION_RATIO * stored_bytes, MIN_LIMIT_BYTES), MAX_LIMIT_BYTES)
        max_bytes = max(max_bytes, 3 * stored_bytes)  # conversion to UTF-8 can triple the size
    total_bytes = 0
    for chunk in chunks:
        total_bytes += len(chunk)
        if total_bytes > max_bytes:
            problem = t"{source.name} unpacks to over {max_bytes:,} bytes, the limit for a file that is read whole"
            remedy = "Unpack it first, or convert it to a format that is streamed, such as JSON Lines."
            raise InputError("file_too_large", t"{problem}. {remedy}", max_bytes=max_bytes)
        yield chunk


def limit_line_length(source_name: str, chunks: Iterable[bytes], max_bytes: int | None = None) -> Iterator[bytes]:
    """Yield `chunks`. Raise `InputError` at a line over `max_bytes`, which is by default `MAX_LINE_BYTES`."""
    line_bytes, max_bytes = 0, max_bytes or MAX_LINE_BYTES
    for chunk in chunks:
        line_start = chunk.rfind(b"\n") + 1 or chunk.rfind(b"\r") + 1
        line_bytes = len(chunk) - line_start if line_start else line_bytes + len(chunk)
        if line_bytes > max_bytes:
            problem = t"{source_name} has a line of over {max_bytes:,} bytes, which is the limit"
            raise InputError("line_too_long", t"{problem}. Split it into shorter lines.", max_bytes=max_bytes)
        yield chunk


def limit_streamed_lines(source: StoredFile, chunks: Iterable[bytes]) -> Iterable[bytes]:
    """Return the `chunks` of `source` for a reader that streams within lines, so that a corpus may be one long line.

    A line is over the limit only if it also exceeds `MAX_COMPRESSION_RATIO` times the stored size of `source`.
    """
    stored_bytes = _get_stored_bytes(source)
    if stored_bytes is None:
        return chunks
    return limit_line_length(source.name, chunks, max(MAX_LINE_BYTES, MAX_COMPRESSION_RATIO * stored_bytes))


def _get_stored_bytes(source: StoredFile) -> int | None:
    """Return the size of `source` on disk, or that of its archive, if it is known."""
    return source.version.size if source.version else source.size
