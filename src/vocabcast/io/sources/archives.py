"""Read a zip or tar archive as the directory that it contains, without extracting anything to disk."""

import io
import posixpath
import re
import stat
import tarfile
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import lru_cache, partial
from typing import IO, Any, NamedTuple, cast

from vocabcast.exceptions import InputError
from vocabcast.io.sources.archive_names import decode_names
from vocabcast.io.sources.file_names import is_archive, make_natural_sort_key
from vocabcast.io.sources.limits import MAX_COMPRESSION_RATIO, limit_chunks
from vocabcast.io.sources.listing import ListedFile, SkipReason
from vocabcast.io.sources.source import CHUNK_BYTES, Source, make_damage_error

MAX_NESTING_DEPTH = 4
"""The number of archives that may be nested, including the outermost."""
MAX_UNPACKED_BYTES = 4 * 10**9
"""An archive may exceed this limit or `MAX_COMPRESSION_RATIO`, but not both."""
MAX_MEMBER_COUNT = 2_000_000
MAX_INNER_ARCHIVE_BYTES = 2 * 10**9
"""An archive inside another is held in memory."""
TAR_CACHE_BYTES = 1 << 29
ZIP_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA, zipfile.ZIP_ZSTANDARD)
ZIP_ENCRYPTED_FLAG, ZIP_UTF8_FLAG = 0x1, 0x800
ZIP_MEMBER_HEADER = re.compile(rb"PK\x03\x04[\x0a-\x3f]...[\x00-\x63]\x00", re.DOTALL)
"""A signature, version, flags and compression method. The code of a self-extractor may contain the signature alone."""
ZIP_NAME_OFFSET = 30
"""The offset of a member's name in its local header."""
ZIP_END_RECORD = re.compile(rb".*PK\x05\x06.{6}(?P<entry_count>..).{10}", re.DOTALL)
MAX_ZIP_END_BYTES, ZIP64_ENTRY_COUNT = (1 << 16) + 22, 0xFFFF


class _Member(NamedTuple):
    """An entry of an archive, other than a directory."""

    stored_name: str | bytes
    entry: Any
    """Its `ZipInfo` or `TarInfo`."""
    size: int
    checksum: int
    reason: SkipReason | None
    undeclared_name: bytes | None = None


class ArchiveCache:
    """Opens archives on demand. Only the most recent stay open, because a directory may contain thousands."""

    def __init__(self, name_encoding: str | None = None) -> None:
        self._get_archive = lru_cache(MAX_NESTING_DEPTH)(partial(_open_archive, name_encoding=name_encoding))

    def list_files(self, archive: ListedFile, should_open: Callable[[ListedFile], bool]) -> list[ListedFile]:
        """Return the members of `archive` in natural order. Those of an inner archive replace it, if `should_open`."""
        members, total_bytes = [], 0
        for member in self._walk_members(archive, should_open, depth=1):
            members.append(member)
            total_bytes += member.source.size or 0
            _require_within_limits(archive.source, total_bytes, len(members))
        return [member for member in members if not (member.is_readable and is_archive(member.path))]

    def _walk_members(
        self, parent: ListedFile, should_open: Callable[[ListedFile], bool], depth: int
    ) -> Iterator[ListedFile]:
        """Yield each member of `parent`, an archive at nesting level `depth`, and the members of its inner archives."""
        archive = parent.source
        if depth > MAX_NESTING_DEPTH:
            raise InputError("archive_too_deep", t"{archive.name} is nested over {MAX_NESTING_DEPTH} deep, the limit.")
        if archive.is_member and (archive.size or 0) > MAX_INNER_ARCHIVE_BYTES:
            limit = f"{MAX_INNER_ARCHIVE_BYTES:,} bytes, the limit for an inner archive"
            raise InputError("inner_archive_too_large", t"{archive.name} is over {limit}.")
        for name, member in self._get_archive(archive).members.items():
            opener = partial(self._open_member, archive, name)
            file = ListedFile(
                replace(archive, name=f"{archive.name}/{name}", opener=opener, size=member.size, is_member=True),
                parent.root,
                f"{parent.path}/{name}" if parent.path else name,
                reason=member.reason or parent.reason,
                is_readable=member.reason not in (SkipReason.LINK, SkipReason.SPECIAL),
                archive=archive.name,
                checksum=member.checksum,
                undeclared_name=member.undeclared_name,
            )
            if is_inner_archive := file.is_readable and is_archive(name):
                file.is_readable = should_open(file)
            yield file
            if is_inner_archive and file.is_readable:
                yield from self._walk_members(file, should_open, depth + 1)

    def _open_member(self, archive: Source, name: str) -> AbstractContextManager[IO[bytes]]:
        """Open the member `name` of `archive`, and reopen the archive if it has left the cache."""
        return self._get_archive(archive).open_member(name)


def _require_within_limits(archive: Source, unpacked_bytes: int, member_count: int) -> None:
    """Raise `InputError` if `unpacked_bytes` or `member_count` suggests that `archive` is a decompression bomb."""
    if unpacked_bytes > max(MAX_UNPACKED_BYTES, MAX_COMPRESSION_RATIO * (archive.size or 0)):
        limit = f"{MAX_UNPACKED_BYTES:,} bytes and over {MAX_COMPRESSION_RATIO} times its size"
        raise InputError("archive_too_large", t"{archive.name} unpacks to over {limit}, which is the limit.")
    if member_count > MAX_MEMBER_COUNT:
        raise InputError("too_many_members", t"{archive.name} has over {MAX_MEMBER_COUNT:,} files, which is the limit.")


def _open_archive(source: Source, name_encoding: str | None) -> _ZipArchive | _TarArchive:
    """Open `source` as a zip or tar archive, according to its suffix, and list its members."""
    if source.size == 0:
        raise InputError("empty_file", t"{source.name} is empty.")
    archive_class = _ZipArchive if source.name.lower().endswith(".zip") else _TarArchive
    return archive_class(source.copy_to_memory() if source.is_member or source.size is None else source, name_encoding)


def _index_members(
    source: Source, members: Sequence[_Member], name_encoding: str | None, default_encoding: str
) -> dict[str, _Member]:
    """Return the `members` of `source` by normalized path, in natural order.

    Of several with one path, the last keeps it, as in an extraction. The others are numbered: `a~1.txt`, `a~2.txt`.
    """
    names = decode_names(source.name, [member.stored_name for member in members], name_encoding, default_encoding)
    last_indices = {path: index for index, (path, _) in enumerate(names)}
    by_path: dict[str, _Member] = {}
    versions = Counter[str]()
    for index, (member, (path, undeclared_name)) in enumerate(zip(members, names, strict=True)):
        unique_path, reason = path, member.reason
        while index != last_indices[path] and unique_path in last_indices:
            versions[path] += 1
            directory, name = posixpath.split(path)
            unique_path = posixpath.join(directory, re.sub(r"^\.?[^.]*", rf"\g<0>~{versions[path]}", name))
            reason = reason or SkipReason.REPEATED_NAME
        by_path[unique_path] = member._replace(reason=reason, undeclared_name=undeclared_name)
    return {path: by_path[path] for path in sorted(by_path, key=make_natural_sort_key)}


class _ZipArchive:
    """The members of a zip archive."""

    def __init__(self, source: Source, name_encoding: str | None) -> None:
        with source.open() as raw:
            is_on_disk = source.path is not None and not source.is_member
            chunks = limit_chunks(source, iter(partial(raw.read, CHUNK_BYTES), b""))
            stream = raw if is_on_disk else io.BytesIO(b"".join(chunks))
            self._zip_file = zipfile.ZipFile(str(source.path) if is_on_disk else stream)
            require_whole_zip(source, stream, self._zip_file)
            _require_matching_headers(source, stream, self._zip_file)
        members = []
        for entry in self._zip_file.infolist():
            if entry.file_size or not entry.filename.endswith(("/", "\\")):
                reason = SkipReason.LINK if stat.S_ISLNK(entry.external_attr >> 16) else None
                members.append(_Member(_get_zip_name(entry), entry, entry.file_size, entry.CRC, reason))
        self._source = source
        self.members = _index_members(source, members, name_encoding, "cp437")

    def open_member(self, name: str) -> IO[bytes]:
        """Open the member whose normalized path is `name`."""
        require_readable_zip(self._source, [self.members[name].entry])
        return self._zip_file.open(self.members[name].entry)


def _get_zip_name(entry: zipfile.ZipInfo) -> str | bytes:
    """Return the name of `entry` as a string if a flag or a Unicode path field declares it, and otherwise as bytes."""
    has_unicode_path = entry.filename.replace("\\", "/") != entry.orig_filename.replace("\\", "/")
    return (
        entry.filename if has_unicode_path or entry.flag_bits & ZIP_UTF8_FLAG else entry.orig_filename.encode("cp437")
    )


def _require_matching_headers(source: Source, stream: IO[bytes], zip_file: zipfile.ZipFile) -> None:
    """Raise `InputError` if a name in the central directory differs from that in the member's header in `stream`.

    `zipfile` compares them when it opens a member, but a damaged name may be the reason that it is never opened.
    """
    for entry in zip_file.infolist():
        name = entry.orig_filename.encode("utf-8" if entry.flag_bits & ZIP_UTF8_FLAG else "cp437")
        stream.seek(entry.header_offset + ZIP_NAME_OFFSET)
        if stream.read(len(name)).replace(b"\\", b"/") != name.replace(b"\\", b"/"):
            raise make_damage_error(source.name, "a name in its central directory differs from the member's header")


def require_whole_zip(source: Source, stream: IO[bytes], zip_file: zipfile.ZipFile) -> None:
    """Raise `InputError` if `stream`, the bytes of `source`, has members that `zip_file` does not list.

    `zipfile` uses the last central directory that it finds. In a truncated archive, that may be an inner archive's.
    It also ignores the recorded number of entries, so that one damaged length can hide the entries after it.
    """
    first_offset = min((entry.header_offset for entry in zip_file.infolist()), default=CHUNK_BYTES)
    stream.seek(0)
    if first_offset > 0 and ZIP_MEMBER_HEADER.search(stream.read(min(first_offset, CHUNK_BYTES))):
        raise make_damage_error(source.name, "its central directory does not list its first member")
    stream.seek(max(stream.seek(0, io.SEEK_END) - MAX_ZIP_END_BYTES, 0))
    if end_record := ZIP_END_RECORD.match(stream.read()):
        listed_count = len(zip_file.infolist()) % (ZIP64_ENTRY_COUNT + 1)  # old archivers let the field overflow
        if int.from_bytes(end_record["entry_count"], "little") not in (listed_count, ZIP64_ENTRY_COUNT):
            raise make_damage_error(source.name, "its central directory does not have the recorded number of entries")


def require_readable_zip(source: Source, entries: Iterable[zipfile.ZipInfo]) -> None:
    """Raise `InputError` if one of the `entries` of `source` is encrypted or has an unsupported compression method."""
    for entry in entries:
        if entry.flag_bits & ZIP_ENCRYPTED_FLAG:
            raise InputError("encrypted_file", t"{source.name} is encrypted. Unpack it with its password first.")
        if entry.compress_type not in ZIP_METHODS:
            method = "a compression method that Python lacks, such as Deflate64"
            raise InputError("unsupported_compression", t"{source.name} uses {method}. Unpack it first.")


def decode_zip_name(entry: zipfile.ZipInfo) -> str:
    """Return the name of `entry`, decoded as UTF-8 if possible: macOS writes UTF-8 without setting the flag for it."""
    try:
        return entry.filename if entry.flag_bits & ZIP_UTF8_FLAG else entry.filename.encode("cp437").decode()
    except UnicodeError:
        return entry.filename


class _RecordingReader:
    """A binary stream that stores the result of its most recent read in `last_read`."""

    def __init__(self, stream: IO[bytes]) -> None:
        self._stream, self.last_read = stream, b""
        self.seek, self.tell, self.seekable = stream.seek, stream.tell, stream.seekable

    def read(self, size: int) -> bytes:
        """Read, record and return up to `size` bytes."""
        self.last_read = self._stream.read(size)
        return self.last_read


class _TarArchive:
    """The members of a tar archive.

    A compressed tar can only be read forwards, and its members are seldom stored in natural order. So each pass over
    the archive caches the members that will be requested next, up to `TAR_CACHE_BYTES`.
    """

    def __init__(self, source: Source, name_encoding: str | None) -> None:
        self._source = source
        self._contents_by_offset: dict[int, bytes] = {}
        members, total_bytes = [], 0
        with source.open_decompressed() as stream:
            reader = _RecordingReader(stream)
            with tarfile.TarFile(fileobj=cast(Any, reader), encoding="utf-8") as tar_file:
                for member_count, entry in enumerate(tar_file, 1):
                    total_bytes += entry.size
                    _require_within_limits(source, total_bytes, member_count)
                    if not entry.isdir():
                        members.append(self._scan_entry(tar_file, entry, is_cached=total_bytes <= TAR_CACHE_BYTES))
            _require_tar_end(source, reader.last_read, stream)
        self.members = _index_members(source, members, name_encoding, "utf-8")
        self._entries = {name: member.entry for name, member in self.members.items() if member.entry.isfile()}

    def _scan_entry(self, tar_file: tarfile.TarFile, entry: tarfile.TarInfo, *, is_cached: bool) -> _Member:
        """Return the member for `entry`, with the checksum of its contents. If `is_cached`, keep the contents too."""
        name = entry.name.encode(errors="surrogateescape")
        if not entry.isfile():
            return _Member(name, entry, 0, 0, SkipReason.LINK if entry.issym() or entry.islnk() else SkipReason.SPECIAL)
        stream, checksum = _open_tar_entry(tar_file, entry), 0
        if is_cached:
            self._contents_by_offset[entry.offset] = content = stream.read()
            checksum = zlib.crc32(content)
        else:
            while chunk := stream.read(CHUNK_BYTES):
                checksum = zlib.crc32(chunk, checksum)
        return _Member(name, entry, entry.size, checksum, None)

    @contextmanager
    def open_member(self, name: str) -> Iterator[IO[bytes]]:
        """Open the member whose normalized path is `name`: from the cache, unless it is too large for that."""
        entry = self._entries[name]
        if entry.size > TAR_CACHE_BYTES:
            with self._source.open_decompressed() as stream, tarfile.TarFile(fileobj=stream) as tar_file:
                yield _open_tar_entry(tar_file, entry)
            return
        if entry.offset not in self._contents_by_offset:
            self._refill_cache(name)
        yield io.BytesIO(self._contents_by_offset[entry.offset])

    def _refill_cache(self, first_name: str) -> None:
        """Replace the cache with the member `first_name` and as many of the next in natural order as fit."""
        next_entries, total_bytes = [], 0
        for entry in list(self._entries.values())[list(self._entries).index(first_name) :]:
            total_bytes += entry.size
            if total_bytes > TAR_CACHE_BYTES:
                break
            next_entries.append(entry)
        self._contents_by_offset = {}
        with self._source.open_decompressed() as stream, tarfile.TarFile(fileobj=stream) as tar_file:
            for entry in sorted(next_entries, key=lambda entry: entry.offset):
                self._contents_by_offset[entry.offset] = _open_tar_entry(tar_file, entry).read()


def _require_tar_end(source: Source, last_block: bytes, stream: IO[bytes]) -> None:
    """Raise `InputError` unless `last_block` is the end-of-archive marker, and the rest of `stream` is zero padding.

    `tarfile` silently stops at any block that is not a valid header: a missing, damaged or zeroed one too. Reading
    `stream` to its end also makes the decompressor verify its checksum.
    """
    if last_block != bytes(tarfile.BLOCKSIZE):
        raise make_damage_error(source.name, "a header or the end-of-archive marker is missing or invalid")
    while padding := stream.read(CHUNK_BYTES):
        if padding != bytes(len(padding)):
            remedy = "It is damaged, or several archives were concatenated: unpack those with tar -x --ignore-zeros."
            raise InputError("data_after_archive_end", t"{source.name} has data after its end marker. {remedy}")


def _open_tar_entry(tar_file: tarfile.TarFile, entry: tarfile.TarInfo) -> IO[bytes]:
    """Open `entry`, a regular file in `tar_file`."""
    return cast(IO[bytes], tar_file.extractfile(entry))  # only other kinds of entry give None
