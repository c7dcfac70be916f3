"""Read the parts of a Word, OpenDocument or EPUB file, each of which is a zip archive of XML."""

import io
import posixpath
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO
from urllib.parse import unquote

from vocabcast.core.options import ReadOptions
from vocabcast.exceptions import InputError
from vocabcast.io.formats.xml_tree import Element, parse_xml, require_markup_size
from vocabcast.io.sources.archives import decode_zip_name, require_readable_zip, require_whole_zip
from vocabcast.io.sources.source import OLE_SIGNATURE, Source

PART_OPTIONS = ReadOptions()
"""The options for parsing a part, which declares its own encoding."""
LOCAL_NAME_OFFSET = 30
"""The offset of the name in the local header of a zip entry."""
MAX_NESTING_DEPTH = 4
"""The number of documents that may import one another, including the outermost."""


class ZipPackage:
    """The open zip archive of the document `name`, which `parent` imports. `part_name in package` tests for a part.

    The size limit applies to all the parts that are read from the outermost document, and so not to images.
    """

    def __init__(self, name: str, zip_file: zipfile.ZipFile, parent: ZipPackage | None = None) -> None:
        self.name, self._zip_file, self._byte_count = name, zip_file, 0
        self._outermost: ZipPackage = parent._outermost if parent else self
        self._depth: int = parent._depth + 1 if parent else 1
        if self._depth > MAX_NESTING_DEPTH:
            raise InputError("markup_too_deep", t"{name} is nested over {MAX_NESTING_DEPTH} deep, the limit.")
        entries = {decode_zip_name(entry).replace("\\", "/"): entry for entry in zip_file.infolist()}
        # Links are URLs, and Word compares them without regard to case.
        self._entries = {unquote(path).lower(): entry for path, entry in entries.items()} | entries

    def __contains__(self, part_name: str) -> bool:
        return part_name in self._entries or part_name.lower() in self._entries

    def require_capacity(self, part_names: Iterable[str]) -> None:
        """Raise `InputError` if the parts `part_names` together exceed the size limit, before any is decompressed."""
        require_markup_size(self.name, sum(self._get_entry(part_name).file_size for part_name in part_names))

    def reserve_bytes(self, byte_count: int) -> None:
        """Add `byte_count` to the size of the document. Raise `InputError` if that exceeds the limit."""
        self._outermost._byte_count += byte_count
        require_markup_size(self._outermost.name, self._outermost._byte_count)

    def read_bytes(self, part_name: str) -> bytes:
        """Return the decompressed part `part_name`, after verifying its checksum."""
        entry = self._get_entry(part_name)
        self.reserve_bytes(entry.file_size)
        with self._zip_file.open(entry) as stream:
            return stream.read(entry.file_size + 1)  # without a size, all is decompressed even if file_size is wrong

    def read_part(self, part_name: str) -> Source:
        """Decompress the part `part_name`, and return it as a source in memory."""
        return Source(f"{self.name} ({part_name})", partial(io.BytesIO, self.read_bytes(part_name)))

    def parse_part(self, part_name: str) -> Element:
        """Return the root element of the XML part `part_name`."""
        return parse_xml(self.read_part(part_name), PART_OPTIONS)

    def _get_entry(self, part_name: str) -> zipfile.ZipInfo:
        """Return the zip entry of the part `part_name`. Raise `InputError` if there is none."""
        if part_name not in self:
            raise InputError("missing_part", t"{self.name} is damaged or in another format: it lacks {part_name}.")
        return self._entries.get(part_name) or self._entries[part_name.lower()]


def resolve_link(part_name: str, url: str) -> str:
    """Return the name of the part to which the part `part_name` links with `url`."""
    path = posixpath.join(posixpath.dirname(part_name), unquote(url.partition("#")[0]))
    return posixpath.normpath(path).lstrip("/")


@contextmanager
def open_package(source: Source, parent: ZipPackage | None = None) -> Iterator[ZipPackage]:
    """Open `source` as a `ZipPackage`. Raise `InputError` if it is empty, encrypted or damaged."""
    with source.open_seekable() as stream:
        if not (head := stream.read(len(OLE_SIGNATURE))):
            raise InputError("empty_file", t"{source.name} is empty.")
        if head == OLE_SIGNATURE:  # the container of .doc files, which Word also uses for encrypted ones
            remedy = "Save it as .docx without a password."
            raise InputError("encrypted_file", t"{source.name} is encrypted, or an older .doc file. {remedy}")
        with zipfile.ZipFile(stream) as zip_file:
            require_whole_zip(source, stream, zip_file)
            require_readable_zip(source, zip_file.infolist())
            _require_matching_names(stream, zip_file)
            yield ZipPackage(source.name, zip_file, parent)


def _require_matching_names(stream: IO[bytes], zip_file: zipfile.ZipFile) -> None:
    """Raise an error if the two copies of an entry's name in `stream` differ: an optional part would seem absent."""
    for entry in zip_file.infolist():
        stream.seek(entry.header_offset + LOCAL_NAME_OFFSET)
        if stream.read(len(name := entry.orig_filename.encode())) != name:
            zip_file.open(entry).close()  # much slower, but it compares the names in the entry's own encoding
