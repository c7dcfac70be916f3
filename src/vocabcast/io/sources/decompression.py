"""Decompress gzip, bzip2, xz and Zstandard. Every byte of the input must belong to a valid stream, or be padding."""

import bz2
import io
import lzma
import re
from typing import IO, Any, Literal, cast

COMPRESSION = re.compile(
    rb"(?P<gz>\x1f\x8b)|(?P<bz2>BZh\d[1\x17][Ar])|(?P<xz>\xfd7zXZ)|(?P<zst>\x28\xb5\x2f\xfd|[\x50-\x5f]\x2a\x4d\x18)"
)
"""The signature of each compression, in a group that has xopen's name for it. Six bytes decide.

A Zstandard file may start with a skippable frame, as those of `pzstd` do.
"""
SIGNATURE_BYTES = 6
PARTIAL_SIGNATURE = re.compile(
    rb"|\x1f|B|BZ|BZh(?:\d[1\x17]?)?|\xfd.*|\x28(?:\xb5.*)?|[\x50-\x5f](?:\x2a.*)?", re.DOTALL
)
"""What remains of a compressed file that is truncated inside its signature."""
READ_BYTES = 1 << 17


def decompress_stream(raw: IO[bytes]) -> IO[bytes]:
    """Return a stream of the decompressed bytes of `raw`, or `raw` itself if it is not compressed.

    The signature decides, not the file name, because browsers decompress a download and keep its suffix.
    """
    if raw.seekable():
        head = raw.read(SIGNATURE_BYTES)
        raw.seek(-len(head), io.SEEK_CUR)
    else:
        head = cast(io.BufferedReader, raw).peek(SIGNATURE_BYTES)
    if not (signature := COMPRESSION.match(head)):
        return raw
    if signature.lastgroup in ("bz2", "xz"):
        return io.BufferedReader(_MultiStreamReader(raw, is_xz=signature.lastgroup == "xz"))
    from xopen import xopen  # it reads gzip with ISA-L, which is faster than the standard library

    return xopen(raw, "rb", threads=0, format=cast(Literal["gz"], signature.lastgroup))


class _MultiStreamReader(io.RawIOBase):
    """Decompresses the concatenated bzip2 or xz streams in `raw`.

    `bz2.open` and `lzma.open` silently stop at a later stream whose start is damaged, and at xz's stream padding.
    """

    def __init__(self, raw: IO[bytes], *, is_xz: bool) -> None:
        self._raw, self._is_xz, self._position = raw, is_xz, 0
        self._decompressor = self._make_decompressor()

    def readable(self) -> bool:
        """Return True."""
        return True

    def seekable(self) -> bool:
        """Return True, because `tarfile` seeks forwards to skip a member."""
        return True

    def seek(self, offset: int, whence: int = io.SEEK_SET) -> int:
        """Skip forwards to `offset`, or to the end if that is nearer, and return the new position."""
        target = offset + self._position if whence == io.SEEK_CUR else offset
        if whence == io.SEEK_END or target < self._position:
            raise io.UnsupportedOperation("a compressed stream can only seek forwards")
        while self._position < target and self.read(min(target - self._position, READ_BYTES)):
            pass
        return self._position

    def readinto(self, buffer: Any) -> int:
        """Decompress at most `len(buffer)` bytes into `buffer`, and return their number, which is 0 only at the end."""
        content = b""
        while not content:
            compressed = b""
            if self._decompressor.eof:
                if not (compressed := self._read_past_padding()):
                    return 0
                self._decompressor = self._make_decompressor()
            elif self._decompressor.needs_input and not (compressed := self._raw.read(READ_BYTES)):
                raise EOFError("it ends before the end-of-stream marker")
            content = self._decompressor.decompress(compressed, len(buffer))
        buffer[: len(content)] = content
        self._position += len(content)
        return len(content)

    def _make_decompressor(self) -> bz2.BZ2Decompressor | lzma.LZMADecompressor:
        """Return a decompressor for one stream."""
        return lzma.LZMADecompressor(lzma.FORMAT_XZ) if self._is_xz else bz2.BZ2Decompressor()

    def _read_past_padding(self) -> bytes:
        """Skip the zero bytes after a stream, and return the start of the next stream; or no bytes if there is none."""
        compressed = self._decompressor.unused_data or self._raw.read(READ_BYTES)
        has_padding = compressed.startswith(b"\0")
        while compressed and not compressed.lstrip(b"\0"):
            compressed = self._raw.read(READ_BYTES)
        if compressed and has_padding and not self._is_xz:  # only xz allows padding before the end of the file
            raise OSError("it has zero bytes in place of a stream")
        return compressed.lstrip(b"\0")
