"""The common output of every text format: a stream of UTF-8 chunks, with a separator after each document."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from vocabcast.core.data import Data
from vocabcast.core.invalid_records import add_skip_advice
from vocabcast.exceptions import InputError, make_encoding_error
from vocabcast.text.tokenization.word_rule import TextKind

DOCUMENT_SEPARATOR = b"\n\0\n"
"""Follows each document. Text never contains NUL, so the separator is split off as a form of its own."""
CONTINUED_DOCUMENT: Mapping[str, Any] = {}
"""A sentinel for a document's metadata: the document was sampled together with the next, and they count as one."""
MAX_TOKEN_BYTES = 1 << 16
LONG_TOKEN = "over-long token"


class TextChunk(NamedTuple):
    """A part of the text of the file `name`, and the metadata of each document that ends within it."""

    name: str
    text: bytes
    document_metadata: Sequence[Mapping[str, Any]] = ()


class TextStream(NamedTuple):
    """The text of an input, and its kind, which determines the default tokenizer."""

    chunks: Iterable[TextChunk]
    kind: TextKind = "prose"


type Content = TextStream | Data
"""The result of a format's reader: text that is still to be counted, or counts."""


def decode_batch(text: bytes | bytearray, batch: Sequence[TextChunk]) -> str:
    """Decode `text`, which was taken from `batch`, or raise `InputError` naming the file that is not UTF-8.

    This is the only validation of plain text. Decoding its distinct forms costs far less than decoding all of it.
    """
    try:
        return text.decode()
    except UnicodeDecodeError as error:
        # A file's chunks are joined, because a chunk may begin or end inside a character.
        for name, chunks in groupby(batch, lambda chunk: chunk.name):
            content = b"".join(chunk.text for chunk in chunks)
            if content.decode(errors="ignore").encode() != content:
                raise make_encoding_error(name, "utf-8") from error
        raise make_encoding_error(batch[0].name, "utf-8") from error


def make_token_length_error(source_name: str, location: str = "", max_bytes: int = MAX_TOKEN_BYTES) -> InputError:
    """Return the error for an input with more than `max_bytes` between two separators, at `location` if it is known."""
    message = t"{location or source_name} has over {max_bytes:,} bytes without a token separator."
    error = InputError("token_too_long", message, source_name=source_name, location=location)
    return add_skip_advice(error, LONG_TOKEN) if location else error
