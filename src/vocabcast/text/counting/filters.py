"""Filters on a stream of text, before it is split into forms: for terminal codes, and for over-long tokens."""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from typing import NamedTuple

from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.text.chunks import TextChunk

MAX_TERMINAL_CODE_BYTES = 1 << 11
TERMINAL_CODE = re.compile(
    rb"\x1b\[[0-?]{0,99}[ -/]?[@-~]"  # ECMA-48's control sequences, such as colours
    rb"|\x1b\][^\0\n\x07\x1b]{0,2000}(?:\x07|\x1b\\)"  # its command strings, such as titles and links
    rb"|\x1b(?:[()][0-Z]|[78=>])"
)
OVERSTRIKE = re.compile(rb"_\x08(?=[^\x08])|([!-~]|[\xc2-\xf4][\x80-\xbf]{1,3})\x08(?=\1)")
"""How manual pages underline a character, or make it bold."""


class LongToken(NamedTuple):
    """An over-long token: its first bytes, and the numbers from 1 of its document and of its line in the text."""

    head: bytes
    document_number: int
    line_number: int


def strip_terminal_codes(chunks: Iterable[TextChunk], log: NoteLogger) -> Iterator[TextChunk]:
    """Yield `chunks` without escape sequences and overstrikes, and log their number."""
    pending = b""
    for chunk in chunks:
        if not (pending or b"\x1b" in chunk.text or b"\x08" in chunk.text):
            yield chunk
            continue
        text, pending = pending + chunk.text, b""
        if not chunk.document_metadata:  # the last line may end inside a code
            tail_start = max(len(text) - MAX_TERMINAL_CODE_BYTES, text.rfind(b"\n") + 1)
            matches = TERMINAL_CODE.finditer(text, max(tail_start - MAX_TERMINAL_CODE_BYTES, 0))
            tail_start = next((match.start() for match in matches if tail_start in range(*match.span())), tail_start)
            text, pending = text[:tail_start], text[tail_start:]
        text, code_count = TERMINAL_CODE.subn(b"", text)
        text, overstrike_count = OVERSTRIKE.subn(b"", text) if b"\x08" in text else (text, 0)
        if count := code_count + overstrike_count:
            omissions = {("terminal code", "for colour, emphasis or position"): count}
            log(ReadNote("terminal_codes_removed", t"read as a terminal displays it", chunk.name, omissions))
        yield chunk._replace(text=text)


def drop_long_tokens(
    chunks: Iterable[TextChunk], separators: bytes, max_bytes: int, on_token: Callable[[LongToken], None]
) -> Iterator[TextChunk]:
    """Yield the `chunks` of one file without each run of over `max_bytes` between `separators`, and report each run."""
    separator, last_separator = _compile_separator_patterns(separators)
    pending, is_dropping, document_number, line_number = b"", False, 1, 1
    for chunk in chunks:
        text, parts, position = pending + chunk.text, [], 0
        if is_dropping:
            match = separator.search(text)
            position, is_dropping = match.start() if match else len(text), match is None
        probe = position
        while probe + max_bytes < len(text):
            # `probe` follows a separator. The search goes back from the far end of the window, so it is short.
            if match := last_separator.match(text, probe, probe + max_bytes + 1):
                probe = match.end()
                continue
            offsets = text.count(b"\0", 0, probe), text.count(b"\n", 0, probe)
            on_token(
                LongToken(text[probe : probe + max_bytes + 1], document_number + offsets[0], line_number + offsets[1])
            )
            parts.append(text[position:probe])
            match = separator.search(text, probe + max_bytes)
            probe = position = match.start() if match else len(text)
            is_dropping = match is None
        end = match.end() if (match := last_separator.match(text, probe)) else probe
        pending = text[end:]
        document_number += len(chunk.document_metadata)
        line_number += text.count(b"\n")
        yield chunk._replace(text=b"".join([*parts, text[position:end]]))
    if pending:
        yield TextChunk(chunk.name, pending)


@cache
def _compile_separator_patterns(separators: bytes) -> tuple[re.Pattern[bytes], re.Pattern[bytes]]:
    """Return the patterns that find the first of `separators`, and that match up to the last."""
    separator = b"[%s]" % re.escape(separators)
    return re.compile(separator), re.compile(b"(?s).*" + separator)
