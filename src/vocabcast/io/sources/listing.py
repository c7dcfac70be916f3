"""The files that an input lists, and the reasons for which one may be left out."""

from dataclasses import dataclass
from enum import Enum
from typing import NamedTuple

from vocabcast.io.sources.source import Source


class SkipReason(Enum):
    """Why a listed file is not read. Each value completes "2 files ..." in a note."""

    EXCLUDED = "excluded by a pattern"
    NOT_INCLUDED = "not included by any pattern"
    TABLE = "in a table format, beside the texts"
    CODE = "of source code or configuration, beside the texts"
    DOCUMENTATION = "named as a README or licence"
    COPY = "with the same content as another"
    REPEATED_NAME = "replaced by a later archive member of the same name"
    COMPANION = "named as a backup or annotation"
    MEDIA = "in a media format"
    OPTION_FILE = "named by an option"
    OUTPUT = "written by vocabcast"
    DATASET_FILE = "not among the shards of a saved dataset"
    SAME_FILE = "listed under another name"
    LINK = "of type link"
    SPECIAL = "of type pipe, socket or device"
    HIDDEN = "with a hidden name"
    SYSTEM = "of the operating system or a tool"


class SkippedFile(NamedTuple):
    """A file that is not read. A `name` that ends in a slash is a directory whose contents were not listed."""

    name: str
    reason: SkipReason


@dataclass(eq=False, slots=True)
class ListedFile:
    """A file that an input lists, whether or not it will be read. Instances compare by identity."""

    source: Source
    root: str
    """The directory or archive that was named. For a named file, its parent; for a glob, its part without wildcards."""
    path: str
    """The path below `root`, with forward slashes."""
    is_named: bool = False
    """Whether the user named this file, directly or with a glob."""
    reason: SkipReason | None = None
    """A reason to leave it out that listing has found."""
    is_readable: bool = True
    """False for a link in an archive, a special file, and a directory or archive whose contents were not listed."""
    archive: str = ""
    """The name of the innermost archive that contains it."""
    checksum: int | None = None
    """For an archive member, the CRC-32 of the bytes that `source` opens."""
    undeclared_name: bytes | None = None
    """For an archive member, the stored name, if that is not UTF-8 and nothing declares its encoding."""

    @property
    def base_name(self) -> str:
        """The name without its directories."""
        return self.path.rpartition("/")[2]
