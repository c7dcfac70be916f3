"""Convert what a format's reader extracts to text chunks: one document, records, or an annotated corpus's tokens."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from vocabcast.core.invalid_records import InvalidRecordCollector, MalformedRecordError
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote
from vocabcast.io.gutenberg import strip_boilerplate
from vocabcast.io.record_text import RecordTextExtractor
from vocabcast.io.sources.source import CHUNK_BYTES, Source
from vocabcast.notes import Option
from vocabcast.text.chunks import DOCUMENT_SEPARATOR, TextChunk, TextStream
from vocabcast.text.tokenization.builtin import count_words

type Metadata = Mapping[str, Any]
type Records = Iterable[tuple[int, dict[str, Any]]]
"""Records, each with its line or row number."""
type TokenEvent = str | Metadata
"""A token, or the metadata of a document that starts at this point."""
OmissionCounter = Counter[tuple[str, str]]
"""Accumulates the `omissions` of a `ReadNote`. It is not a `type` statement, because readers instantiate it."""

MAX_CHUNK_TOKENS, MAX_RECORD_CHUNK_LENGTH = 50_000, 1 << 19
RECORD_OVERHEAD = 100
"""The length that a record adds to a chunk besides its text, which bounds the number of short records in one."""
GUTENBERG_SENTENCE = "Project Gutenberg's header and licence were left out."


def stream_text(
    source: Source, text: str, options: ReadOptions, log: NoteLogger, metadata: Metadata | None = None
) -> TextStream:
    """Return the string `text` as one document of `source`, with `metadata` and without Gutenberg boilerplate."""
    chunks = split_into_chunks(text.replace("\0", " ").encode(errors="replace"))
    return stream_document(source, chunks, options, log, metadata)


def stream_document(
    source: Source, chunks: Iterable[bytes], options: ReadOptions, log: NoteLogger, metadata: Metadata | None = None
) -> TextStream:
    """Return the UTF-8 `chunks` as one document of `source`, with `metadata` and without Gutenberg boilerplate."""
    body = _remove_boilerplate(source.name, chunks, options, log, is_file_start=not source.start)
    return TextStream(chain((TextChunk(source.name, chunk) for chunk in body), [end_document(source, b"", metadata)]))


def end_document(source: Source, text: bytes, metadata: Metadata | None) -> TextChunk:
    """Return the last chunk of a document of `source`: `text`, the document separator, and the `metadata`."""
    return TextChunk(source.name, text + DOCUMENT_SEPARATOR, ({"file": source.name, **(metadata or {})},))


def split_into_chunks(text: bytes) -> Iterator[bytes]:
    """Yield `text` in chunks of `CHUNK_BYTES`, so that the stages of counting can run concurrently."""
    return (text[start : start + CHUNK_BYTES] for start in range(0, len(text), CHUNK_BYTES))


def chunk_tokens(source: Source, events: Iterable[TokenEvent]) -> Iterator[TextChunk]:
    """Yield the tokens in `events` as chunks with one token on each line, and start a document at each mapping."""
    tokens: list[str] = []
    metadata: Metadata | None = None  # None until a document has started
    for event in events:
        if isinstance(event, str):
            tokens.append(event)
            if len(tokens) > MAX_CHUNK_TOKENS:
                yield TextChunk(source.name, "\n".join([*tokens, ""]).encode())
                tokens, metadata = [], metadata or {}
            continue
        if tokens or metadata is not None:
            yield end_document(source, "\n".join(tokens).encode(), metadata)
        tokens, metadata = [], event
    yield end_document(source, "\n".join(tokens).encode(), metadata)


def chunk_records(
    source: Source, records: Records, field: str | RecordTextExtractor, options: ReadOptions, log: NoteLogger
) -> Iterator[TextChunk]:
    """Yield chunks of many documents each. A record's `field` is removed as its text, and the rest is its metadata.

    An extractor as `field` can take several fields or token ids, and counts the records that it leaves out.
    """
    extract_text = (RecordTextExtractor([field]) if isinstance(field, str) else field).extract_text
    invalid = InvalidRecordCollector(source, options, log)
    texts: list[bytes] = []
    metadata: list[Metadata] = []
    chunk_length = 0
    for line_number, record in records:
        try:
            text = extract_text(record)
        except MalformedRecordError as error:
            invalid.add(error.code, line_number, error.problem)
            continue
        if text is None:
            continue
        record.setdefault("file", source.name)
        texts.append(text.encode(errors="replace") if isinstance(text, str) else text)
        metadata.append(record)
        chunk_length += len(text) + RECORD_OVERHEAD
        if chunk_length > MAX_RECORD_CHUNK_LENGTH:
            yield TextChunk(source.name, join_documents(source.name, texts, options, log), metadata)
            texts, metadata, chunk_length = [], [], 0
    yield TextChunk(source.name, join_documents(source.name, texts, options, log), metadata)
    invalid.log_note()


def join_documents(name: str, texts: list[bytes], options: ReadOptions, log: NoteLogger) -> bytes:
    """Return the `texts` of the file `name`, each without Gutenberg boilerplate and followed by a separator."""
    content = b"".join(texts)
    if b"\0" not in content and b"GUTENBERG" not in content:  # no text needs a change
        return DOCUMENT_SEPARATOR.join([*texts, b""])
    # The search for one byte is much faster, and rules out most short texts.
    texts = [
        b"".join(_remove_boilerplate(name, [text], options, log)) if b"G" in text and b"GUTENBERG" in text else text
        for text in texts
    ]
    return DOCUMENT_SEPARATOR.join([*(text.replace(b"\0", b" ") for text in texts), b""])


def _remove_boilerplate(
    name: str, chunks: Iterable[bytes], options: ReadOptions, log: NoteLogger, *, is_file_start: bool = True
) -> Iterable[bytes]:
    """Return the `chunks` of the file `name` without Project Gutenberg's boilerplate, unless `options` keep it."""

    def log_removal(boilerplate: bytes) -> None:
        """Log a note with the number of words in `boilerplate`."""
        omissions = {("word", "of its header and licence"): count_words(boilerplate.decode(errors="ignore"))}
        phrase, advice = t"from Project Gutenberg", [t"To count them, add {Option('keep_gutenberg', True)}."]
        code = "gutenberg_boilerplate_removed"
        log(ReadNote(code, phrase, name, omissions, advice, methods_sentence=GUTENBERG_SENTENCE))

    return chunks if options.keep_gutenberg else strip_boilerplate(chunks, log_removal, is_file_start=is_file_start)
