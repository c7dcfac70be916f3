"""Japanese text in the markup of Aozora Bunko: ruby in 《》, notes in ［＃］, a legend and a colophon."""

import re
from contextlib import suppress

from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.io.chunking import OmissionCounter, stream_text
from vocabcast.io.sources import Source
from vocabcast.io.sources.limits import limit_chunks
from vocabcast.text.chunks import TextStream

LEGEND = re.compile(r"^-{20,}\n+[【《]テキスト中に現れる記号について[】》](?:.*\n){1,99}?-{20,}$", re.MULTILINE)
COLOPHON = re.compile(
    r"^底本[：:](?:.*\n){1,200}?このファイルは、インターネットの図書館.*|^底本[：:].*(?:\n.+){0,200}", re.MULTILINE
)
MISSING_CHARACTER = re.compile(r"※［＃([^［］\n]*)］")
CHARACTER_CODE = re.compile(r"U\+(?P<unicode>[0-9A-Fa-f]{4,5})|[準、](?P<plane>[12])-(?P<row>\d\d?)-(?P<cell>\d\d?)")
NOTE = re.compile(r"［＃[^［］\n]*(?:［(?!＃)[^［］\n]*］[^［］\n]*)*］")
RUBY = re.compile(r"《[^《》\n]*》")
RUBY_START = re.compile(r"｜(?=[^｜《\n]*《)")
MAX_NOTE_DEPTH = 3
LITERAL_MARKUP = str.maketrans("《》［］｜", "〈〉〔〕|")
"""A markup character that belongs to the text is written as a missing character, and must not become markup."""


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return the text of `source` as one document, without its markup and with its missing characters restored."""
    text = b"".join(limit_chunks(source, source.iter_chunks(options.encoding))).decode()
    text, omissions = text.replace("\r\n", "\n").replace("\r", "\n"), OmissionCounter()

    def restore_character(match: re.Match[str]) -> str:
        """Return the character that the note `match` describes, or the geta mark if it has no code."""
        if (character := _decode_character(match[1])) is None:
            omissions["character", "without a code"] += 1
        return (character or "〓").translate(LITERAL_MARKUP)

    text, omissions["legend", "of the markup"] = LEGEND.subn("", text)
    text, omissions["colophon", ""] = COLOPHON.subn("", text)
    text = MISSING_CHARACTER.sub(restore_character, text)
    for _ in range(MAX_NOTE_DEPTH):
        text, note_count = NOTE.subn("", text)
        omissions["note", "in ［＃］"] += note_count
    text, omissions["ruby reading", "in 《》"] = RUBY.subn("", RUBY_START.sub("", text))
    log(ReadNote("read_as_aozora", t"read as Aozora Bunko text", source.name, +omissions))
    return stream_text(source, text, options, log)


def _decode_character(description: str) -> str | None:
    """Return the character whose Unicode or JIS X 0213 code is in `description`, or None if there is none."""
    if not (code := CHARACTER_CODE.search(description)):
        return None
    if code["unicode"]:
        return chr(int(code["unicode"], 16))
    with suppress(ValueError):  # the code is a page and line number, or is unassigned
        prefix = b"\x8f" if code["plane"] == "2" else b""
        return (prefix + bytes(0xA0 + int(code[part]) for part in ("row", "cell"))).decode("euc_jis_2004")
    return None
