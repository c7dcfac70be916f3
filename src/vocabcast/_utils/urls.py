"""Recognise URLs, and remove their credentials."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from vocabcast.exceptions import InputError
from vocabcast.notes import Message

SCHEME = re.compile(r"(?:[a-z][a-z\d]+::)*[a-z][a-z\d+.-]+://", re.IGNORECASE)
USER_INFO = re.compile(r"(?<=://)(?:[^/@\[]*:(?!\d+(?:[/?#]|$)).*@|[^/?#]*@)", re.DOTALL)
"""A user name, with any password. People paste passwords unescaped, so one may contain a slash, `?` or `@`."""


def is_url(name: object) -> bool:
    """Return whether `name` is a `Url`, or a string that starts with a scheme such as `https://`."""
    return isinstance(name, Url) or (isinstance(name, str) and SCHEME.match(name) is not None)


def require_local_path(path: object, subject: Message) -> None:
    """Raise `InputError` about `subject`, without quoting `path`, if that is a URL or a `Path` made from one."""
    if is_url(path) or (isinstance(path, PurePath) and is_url(path.as_posix().replace(":/", "://", 1))):
        raise InputError("url_not_supported", t"{subject} must be a local file, not a URL.")


def redact_url(url: str) -> str:
    """Return `url` without its user name, password, query and fragment. A signed URL has its secret in the query."""
    return re.split(r"[?#]", USER_INFO.sub("", url), maxsplit=1)[0]


@dataclass(frozen=True, repr=False)
class Url:
    """A URL in a list of paths. Unlike a `Path`, it keeps double slashes, and prints without credentials."""

    text: str

    def __fspath__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return redact_url(self.text)
