"""Extract the text of a block of bytes. A word belongs to the block that contains the separator before it.

In JSON Lines, a block that covers a fraction of a line takes that fraction of the line's text, so long lines are not
oversampled.
"""

import codecs
import math
import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from typing import IO, NamedTuple, Self

import orjson

from vocabcast.core.invalid_records import InvalidRecordCollector, MalformedRecordError
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, discard_note
from vocabcast.exceptions import InputError
from vocabcast.io.chunking import join_documents
from vocabcast.io.formats.json_lines import iter_line_chunks, parse_valid_record, split_lines
from vocabcast.io.formats.json_parsing import parse_record
from vocabcast.io.record_text import RecordTextExtractor
from vocabcast.io.sources import Source
from vocabcast.io.tabular.field_sizes import MeasuringExtractor
from vocabcast.io.tabular.layout import Layout
from vocabcast.io.tabular.record_layout import SAMPLE_ROW_COUNT, Record, detect_record_layout, select_sample
from vocabcast.io.tabular.records import get_text_kind, prepare_text_records
from vocabcast.text.chunks import DOCUMENT_SEPARATOR, MAX_TOKEN_BYTES, make_token_length_error
from vocabcast.text.tokenization.word_rule import TextKind, build_word_rule

INITIAL_MARGIN_BYTES = 256
"""How far past a block the first read extends, to find the end of its last word."""
MIN_STEP_BYTES, MAX_STEP_BYTES = 1 << 9, 1 << 16
"""The range of the size of a read, which doubles during the search for a line's start or end."""
LONG_STRING_BYTES, LONG_LINE_BYTES = 1 << 12, 1 << 15
MIN_SIMPLE_LINE_COUNT, FULL_PARSE_INTERVAL = 4, 200
LAST_MULTIBYTE_CHARACTER = re.compile(rb"[\xc0-\xff][\x80-\xbf]*\Z")


class Passage(NamedTuple):
    """The text of the block at byte `offset`, with one item in `texts` for each document that it overlaps."""

    offset: int
    texts: list[bytes]


class PassageExtractor:
    """Finds the word boundaries at which passages start and end.

    Attributes:
        separators: The bytes before which a text may be split. A subword tokenizer joins a space to the next word.
        overlap: The number of words appended to a passage to complete the n-grams that start in it.
    """

    def __init__(self, options: ReadOptions, kind: TextKind) -> None:
        token_separators = build_word_rule(options, kind).tokenizer.separators
        self.separators = b"\n\r " if not token_separators or b" " in token_separators else b"\n\r"
        self.overlap, self._skip_invalid = options.ngram - 1, options.skip_invalid
        self._boundary_pattern = re.compile(b"(?<![%s])[%s]" % (self.separators, self.separators))

    def find_boundary(self, text: bytes, start: int, skip_count: int = 0) -> int | None:
        """Return the index of the first word boundary in `text` from `start`, after skipping `skip_count`; or None."""
        for _ in range(skip_count + 1):
            if not (match := self._boundary_pattern.search(text, start)):
                return None
            start = match.end()
        return start - 1

    def extract_passage(self, text: bytes, start: int, stop: int) -> bytes:
        """Return the words of `text` that belong to bytes `start` to `stop`, followed by `overlap` more.

        `text` must start and end at word boundaries, or else extend past those words.
        """
        passage_start = self.find_boundary(text, start) if start > 0 else 0
        if passage_start is None or passage_start >= stop:
            return b""
        return text[passage_start : self.find_boundary(text, stop, self.overlap)]

    def extract_documents(self, text: bytes, start: int, stop: int) -> list[bytes]:
        """Return the result of `extract_passage`, split at its document separators."""
        # The passage may start or end inside a separator, which leaves a NUL behind.
        return [part.replace(b"\0", b"") for part in self.extract_passage(text, start, stop).split(DOCUMENT_SEPARATOR)]

    def read_passage(self, file: RangeReader, offset: int, block_bytes: int) -> Passage:
        """Read the passage for the block of `block_bytes` at `offset` in a plain text `file`."""
        start = min(offset, 1)  # the preceding byte shows whether the block starts at a word boundary
        stop, margin = start + block_bytes, INITIAL_MARGIN_BYTES
        while True:
            read_end = offset + block_bytes + margin
            text = file.read_range(offset - start, read_end)
            if self.find_boundary(text, stop, self.overlap) is not None or read_end >= file.size:
                return Passage(offset, [self.extract_passage(text, start, stop).removeprefix(codecs.BOM_UTF8)])
            if margin > MAX_TOKEN_BYTES * (self.overlap + 1):
                if not self._skip_invalid:
                    raise make_token_length_error(file.name)
                # What was read of the token is over-long too, so the pipeline skips and reports it.
                passage = self.extract_passage(text, start, stop).removeprefix(codecs.BOM_UTF8)
                return Passage(offset, [passage[:-4] + LAST_MULTIBYTE_CHARACTER.sub(b"", passage[-4:])])
            margin *= 4

    def align_to_words(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Yield the bytes of `chunks` in chunks that start at a word boundary."""
        pending = b""
        for chunk in chunks:
            pending += chunk
            if boundary := self.find_boundary(pending, max(len(pending) - min(MAX_TOKEN_BYTES, len(chunk)), 1)):
                yield pending[:boundary]
                pending = pending[boundary:]
        yield pending


@dataclass
class RangeReader:
    """Reads byte ranges from an open file of `size` bytes, and counts the bytes read."""

    name: str
    stream: IO[bytes]
    size: int
    n_bytes_read: int = 0

    def read_range(self, start: int, stop: int) -> bytes:
        """Return bytes `start` to `stop` of the file, or fewer at its end."""
        self.stream.seek(start)
        content = self.stream.read(stop - start)
        self.n_bytes_read += len(content)
        return content

    def prefetch_blocks(self, offsets: Iterable[int], block_bytes: int, margin: int) -> None:
        """If the file is remote, fetch the blocks at `offsets` concurrently, with `margin` bytes on either side."""
        if prefetch_ranges := getattr(self.stream, "prefetch_ranges", None):
            prefetch_ranges((offset - margin, offset + block_bytes + margin) for offset in offsets)

    def read_whole_lines(self, start: int, stop: int) -> tuple[int, bytes]:
        """Return the offset and the bytes of the whole lines that overlap bytes `start` to `stop`."""
        preceding, following = [b""], [self.read_range(start, stop)]
        position, step = start, MIN_STEP_BYTES
        while position and b"\n" not in preceding[-1]:
            preceding.append(self.read_range(max(position - step, 0), position))
            position, step = max(position - step, 0), min(2 * step, MAX_STEP_BYTES)
        preceding[-1] = preceding[-1].rpartition(b"\n")[2]
        position, step = stop, MIN_STEP_BYTES
        while position < self.size and not following[-1].endswith(b"\n"):
            line_part, terminator, _ = self.read_range(position, position + step).partition(b"\n")
            following.append(line_part + terminator)
            position, step = position + step, min(2 * step, MAX_STEP_BYTES)
        return start - sum(map(len, preceding)), b"".join([*reversed(preceding), *following])


class JsonLinesSampler:
    """Extracts passages from the text fields of a JSON Lines file.

    Parsing every long line in full would read most of a corpus of books. A long line is "simple" if its only long
    string is the text. After `MIN_SIMPLE_LINE_COUNT` simple lines, a block deep inside a string is assumed to be text.
    Every `FULL_PARSE_INTERVAL`-th block is still parsed in full, and one line that is not simple ends the shortcut.
    """

    def __init__(
        self, source: Source, layout: Layout, sample: list[Record], options: ReadOptions, log: NoteLogger
    ) -> None:
        self.source, self.options, self._log = source, options, log
        self._text_extractor, self._note = prepare_text_records(source, layout, sample, options)
        self.kind = self._text_extractor.kind
        self._extractor = PassageExtractor(options, self.kind)
        # Counting a line only for the block in which it starts keeps long lines from being overrepresented.
        self._uncounted_extractor = RecordTextExtractor(self._text_extractor.coverage.fields, self.kind)
        self._invalid = InvalidRecordCollector(source, options, log, "byte")
        self._simple_line_count = 0.0
        self._cached_offset, self._cached_text = -1, b""
        log(self._note)

    @classmethod
    def from_head(cls, source: Source, head: bytes, options: ReadOptions, log: NoteLogger) -> Self | None:
        """Return a sampler for the whole file `source`, which starts with the lines `head`.

        Return None unless those lines identify the text fields. The format's reader then decides, or raises the error.
        """
        lines = filter(bytes.strip, split_lines(head.removeprefix(codecs.BOM_UTF8)))
        sample = select_sample(list(islice(lines, SAMPLE_ROW_COUNT)), parse_valid_record)
        try:
            layout = detect_record_layout(source.name, "JSON Lines", sample, options)
        except InputError:
            return None
        is_text = get_text_kind(layout) and options.format != "matrix"
        return cls(source, layout, sample, options, log) if is_text else None

    def extract_documents(self, lines: bytes, start: int, stop: int, lines_offset: int) -> list[bytes]:
        """Return, for each of the whole `lines` that overlaps bytes `start` to `stop`, that fraction of its text.

        `lines` start at byte `lines_offset` of the decompressed file.
        """
        texts, line_start = [], lines.rfind(b"\n", 0, max(start, 0)) + 1
        while line_start < min(stop, len(lines)):
            line_end = lines.find(b"\n", line_start) + 1 or len(lines)
            if (offset := lines_offset + line_start) != self._cached_offset:
                text = self._parse_text(lines[line_start:line_end], offset, is_counted=line_start >= start)
                self._cached_offset, self._cached_text = offset, text
            text_length, line_length = len(self._cached_text), line_end - line_start
            text_range = ((index - line_start) * text_length // line_length for index in (start, stop))
            texts.append(self._extractor.extract_passage(self._cached_text, *text_range))
            line_start = line_end
        return texts

    def validate_last_line(self, line: bytes, offset: int) -> None:
        """Raise `InputError` if the unterminated `line` at the end of the file is a record that was cut short."""
        if not self.options.skip_invalid:
            self._parse_text(line, offset, is_counted=False)

    def log_notes(self) -> None:
        """Log the sampled records that had no text, or were skipped."""
        coverage = self._text_extractor.coverage
        coverage.found_fields |= self._uncounted_extractor.coverage.found_fields
        self._log(self._note.make_coverage_note(coverage))
        self._invalid.log_note()

    def read_passages(self, file: RangeReader, offsets: Iterable[int], block_bytes: int) -> Iterator[Passage]:
        """Yield the passage for the block of `block_bytes` at each of the ascending `offsets` in `file`."""
        lines_offset, lines = 0, b""
        for index, offset in enumerate(offsets):
            stop = offset + block_bytes
            if not lines_offset <= offset <= min(stop, file.size) <= lines_offset + len(lines):
                text = self._read_inside_string(file, offset, block_bytes) if index % FULL_PARSE_INTERVAL else None
                if text is not None:
                    yield Passage(offset, [text])
                    continue
                lines_offset, lines = file.read_whole_lines(offset, stop)
            yield Passage(
                offset, self.extract_documents(lines, offset - lines_offset, stop - lines_offset, lines_offset)
            )

    def _read_inside_string(self, file: RangeReader, offset: int, block_bytes: int) -> bytes | None:
        """Return the text of the block at `offset` without parsing its line, or None if that shortcut is unsafe."""
        extractor, start, stop = self._extractor, LONG_STRING_BYTES, LONG_STRING_BYTES + block_bytes
        if self._simple_line_count < MIN_SIMPLE_LINE_COUNT or offset < start or b" " not in extractor.separators:
            return None
        window = file.read_range(offset - LONG_STRING_BYTES, offset + block_bytes + LONG_STRING_BYTES)
        has_string_end = b"\n" in window or b'"' in window.replace(b"\\\\", b"").replace(b'\\"', b"")
        if has_string_end or extractor.find_boundary(window, stop, extractor.overlap) is None:
            return None
        try:
            text: str = orjson.loads(b'"%s"' % extractor.extract_passage(window, start, stop))
        except orjson.JSONDecodeError:  # parsing the whole line either succeeds or reports the error
            return None
        return text.replace("\0", " ").encode()

    def _parse_text(self, line: bytes, offset: int, *, is_counted: bool) -> bytes:
        """Return the text of the record in `line`, at byte `offset`, and update the count of simple lines."""
        if not (line := line.removeprefix(codecs.BOM_UTF8)).strip():
            return b""
        extractor = self._text_extractor if is_counted else self._uncounted_extractor
        try:
            record = parse_record(line)
            value = record.get(extractor.coverage.fields[0])  # the extractor removes it from the record
            text = extractor.extract_text(record) or b""
        except MalformedRecordError as error:
            self._report_malformed_line(error, offset)
            value, record, text = None, {}, b""
        if len(line) > LONG_STRING_BYTES:
            is_one_string = isinstance(value, str) and len(value) == len(text) and "GUTENBERG" not in value
            if not is_one_string or len(orjson.dumps(record)) >= LONG_STRING_BYTES:
                self._simple_line_count = -math.inf
            elif len(line) > LONG_LINE_BYTES:
                self._simple_line_count += 1
        texts = [text.encode(errors="replace") if isinstance(text, str) else text]
        if isinstance(extractor, MeasuringExtractor) and text:
            extractor.measure_records([record], texts[0])
        return join_documents(self.source.name, texts, self.options, discard_note).removesuffix(DOCUMENT_SEPARATOR)

    def _report_malformed_line(self, error: MalformedRecordError, offset: int) -> None:
        """Skip the line at byte `offset`, or else raise the error with its number, which takes a scan up to it."""
        if self.options.skip_invalid:
            self._invalid.add(error.code, offset, error.problem)
            return
        line_number = 1
        for chunk in iter_line_chunks(self.source, self.options.encoding):
            line_number += chunk.count(b"\n", 0, offset)
            if (offset := offset - len(chunk)) <= 0:
                break
        InvalidRecordCollector(self.source, self.options, self._log).add(error.code, line_number, error.problem)
