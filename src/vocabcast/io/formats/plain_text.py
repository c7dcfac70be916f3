"""Plain text: each file is one document. Any format may be saved as .txt, so the start is inspected first."""

import re
from collections.abc import Iterable
from itertools import chain

from vocabcast.core.options import TABLE_OPTIONS, ReadOptions
from vocabcast.core.read_notes import NoteLogger
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.io.chunking import stream_document
from vocabcast.io.formats.registry import FORMATS
from vocabcast.io.formats.sniffing import count_tagged_columns, detect_structure, has_aozora_markup
from vocabcast.io.sources import Source
from vocabcast.notes import Option
from vocabcast.text.chunks import Content, TextStream

SIGNATURE_BYTES = 1 << 16
SIGNATURES = re.compile(
    b"|".join(b"(?P<%s>%s)" % (name.encode(), entry.signature) for name, entry in FORMATS.items() if entry.signature)
)
STRUCTURES = {"table": "rows of a table", "partial table": "rows of a table", "markup": "markup"}
TAGGED_WORDS = "tagged words"
TEXT_HINT = t"If it is running text, add {Option('format', 'text')}."


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> Content:
    """Return `source` as one document, or as a table if it is one. Raise `InputError` if it is in another format."""
    remaining_chunks = source.iter_chunks(options.encoding, checked=False)
    head = next(remaining_chunks, b"")
    chunks = chain([head], remaining_chunks)
    if options.format is None and not source.start:
        content = detect_content(head, options)
        if content == TAGGED_WORDS:
            raise _make_tag_question(source, count_tagged_columns(head))
        if content not in (*STRUCTURES, None):
            raise _make_format_question(source, str(content), options)
        if content == "table" or options.non_defaults.keys() & TABLE_OPTIONS:
            return _read_table(source, chunks, options, log)
        if content:
            problem = t"Most lines of {source.name} are {STRUCTURES[content]}, not prose."
            remedy = t"Name its format with {Option('format')}, or remove the lines that are not part of it."
            code = "markup_detected" if content == "markup" else "table_detected"
            raise make_ambiguity_error(code, t"{problem} {remedy}", [("it is running text", {"format": "text"})])
    options.reject_options(TABLE_OPTIONS, t"it is for tables, but {source.name} is read as text")
    return stream_document(source, chunks, options, log)


def detect_content(head: bytes, options: ReadOptions) -> str | None:
    """Return what a file that starts with `head` is: a format, `TAGGED_WORDS`, in `STRUCTURES`, or None for prose."""
    if match := SIGNATURES.match(head, 0, SIGNATURE_BYTES):
        return match.lastgroup
    # Any other tokenizer, or a pattern, already says how to read the lines, whatever their structure.
    if options.tokenizer not in (None, "words", "ascii", "whitespace") or options.pattern is not None:
        return None
    if count_tagged_columns(head):
        return TAGGED_WORDS
    return "aozora" if has_aozora_markup(head) else detect_structure(head)


def _make_format_question(source: Source, format_name: str, options: ReadOptions) -> InputError:
    """Return the error for `source`, which is named as plain text but looks like the format `format_name`."""
    needs_language = format_name == "aozora" and options.tokenizer is None and options.language != "ja"
    keywords = {"language": "ja"} if needs_language else {}
    readings = [
        (f"it is in the format {format_name}", {"format": format_name, **keywords}),
        ("all of it is running text", {"format": "text", **keywords}),
    ]
    return make_ambiguity_error("other_format_detected", t"{source.name} looks like {format_name}.", readings)


def _make_tag_question(source: Source, column_count: int) -> InputError:
    """Return the error for `source`, each of whose lines has a word and its tags in `column_count` columns."""
    columns = ",".join(["word", *(f"tag{number}" for number in range(1, column_count))])
    readings = [
        ("only the first column has words", {"format": "vrt", "columns": columns}),
        ("all of it is running text", {"format": "text"}),
    ]
    return make_ambiguity_error("tagged_words_detected", t"{source.name} has a word and tags on each line.", readings)


def read_string(source: Source, text: str, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return the Python string `text` as one document, which `source` names."""
    return stream_document(source, [text.replace("\0", " ").encode(errors="replace")], options, log)


def _read_table(source: Source, chunks: Iterable[bytes], options: ReadOptions, log: NoteLogger) -> Content:
    """Read the `chunks` of `source` as a delimited table. Its note or error also says how to read it otherwise."""
    from vocabcast.io.formats.delimited import read_delimited

    try:
        return read_delimited(source, chunks, options, lambda note: log(note.extend(advice=[TEXT_HINT])))
    except InputError as error:
        separator = "\n" if error.readings else " "
        vertical_hint = t"If it has one tagged word on each line, add {Option('format', 'vrt')}."
        raise InputError(error.code, t"{error.note}{separator}{vertical_hint} {TEXT_HINT}", **error.params) from error
