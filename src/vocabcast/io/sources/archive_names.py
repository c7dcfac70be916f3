"""Decode the names of archive members, whose encoding many archives do not declare."""

import posixpath
import re
from collections.abc import Sequence

from vocabcast.exceptions import InputError
from vocabcast.notes import Option

LEGACY_ENCODINGS = (
    *("cp932", "gbk", "cp950", "cp949", "euc_jp", "cp866", "cp1251", "koi8_r", "cp850", "cp1252"),
    *("cp852", "cp1250", "cp857", "cp737", "cp775", "cp862", "cp720", "cp874", "cp1258", "mac_roman"),
)
"""The encodings in which archivers have stored names, by the locale of the system."""
UNAMBIGUOUS_BACKSLASH = re.compile(rb"(?<![\x80-\xff])\\")
"""After a non-ASCII byte, a backslash may be the second byte of a character in Shift JIS, GBK or Big5."""


def decode_names(
    archive_name: str, names: Sequence[str | bytes], encoding: str | None, default_encoding: str
) -> list[tuple[str, bytes | None]]:
    """Return the normalized path for each of `names`, and its bytes if `default_encoding` had to be assumed for them.

    A string was declared to be Unicode. Bytes are in `encoding`, or else in UTF-8 if they all can be: macOS and Linux
    write UTF-8 without declaring it.
    """
    try:
        return [(_normalize_path(_decode_name(name, encoding or "utf-8")), None) for name in names]
    except UnicodeError as error:
        if encoding:
            message = t"{archive_name} has a file name that is not valid in {Option('archive_encoding', encoding)}."
            raise InputError("invalid_archive_encoding", message) from error
    return [_decode_undeclared_name(name, default_encoding) for name in names]


def _decode_name(name: str | bytes, encoding: str) -> str:
    """Return `name` as a string, with forward slashes for those of Windows."""
    return (name if isinstance(name, str) else name.decode(encoding)).replace("\\", "/")


def _decode_undeclared_name(name: str | bytes, default_encoding: str) -> tuple[str, bytes | None]:
    """Return the normalized path for `name`, and `name` itself if its characters depend on `default_encoding`."""
    if isinstance(name, str) or name.isascii():
        return _normalize_path(_decode_name(name, "ascii")), None
    return _normalize_path(UNAMBIGUOUS_BACKSLASH.sub(b"/", name).decode(default_encoding, "backslashreplace")), name


def _normalize_path(path: str) -> str:
    """Return `path` relative to the archive's root, without `.` and `..`."""
    return posixpath.normpath("/" + path).lstrip("/")
