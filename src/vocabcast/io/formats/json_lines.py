"""JSON Lines: one record on each line."""

import io
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise

from vocabcast.core.invalid_records import InvalidRecordCollector, MalformedRecordError
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, discard_note
from vocabcast.io.chunking import Records
from vocabcast.io.formats.json_parsing import may_have_long_integer, parse_record
from vocabcast.io.sources import Source
from vocabcast.io.tabular.record_layout import SAMPLE_ROW_COUNT, Record, is_text_field_settled, select_sample
from vocabcast.io.tabular.records import read_records
from vocabcast.text.chunks import Content, TextStream

MAX_LOOKAHEAD_BYTES = 1 << 24
"""If the first records have no field `text`, the sample is drawn from this much of the file."""
DETECTION_LINE_COUNT = 20


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> Content:
    """Return the text or the counts in the JSON Lines file `source`."""
    return read_chunks(source, iter_line_chunks(source, options.encoding), options, log)


def iter_records(source: Source, encoding: str) -> Records:
    """Yield the line number and the record of each non-blank line of `source`."""
    invalid = InvalidRecordCollector(source, None, discard_note)
    return _LineParser(invalid).iter_records(iter_line_chunks(source, encoding))


def iter_line_chunks(source: Source, encoding: str) -> Iterator[bytes]:
    """Yield `source` as unvalidated UTF-8, in chunks of whole lines."""
    return source.align_chunks(source.iter_chunks(encoding, checked=False))


def read_chunks(source: Source, chunks: Iterator[bytes], options: ReadOptions, log: NoteLogger) -> Content:
    """Return the text or the counts in the `chunks` of whole lines of a file that is already open."""
    if source.start:  # each byte range of a file must infer the same layout
        sample, _ = read_sample(iter_line_chunks(replace(source, start=0, stop=None), options.encoding), options)
    else:
        sample, chunks = read_sample(chunks, options)
    parser = _LineParser(InvalidRecordCollector(source, options, log))
    records = parser.iter_records(chunks)
    if not sample:
        head = list(islice(records, 1))
        if not head and parser.invalid.count:
            return TextStream([])
        records = chain(head, records)
    content = read_records(source, records, options, log, "JSON Lines", sample)
    # The records of a stream are parsed after this point. A tally of prose uses none of their numbers.
    parser.is_exact = options.keep_tokens or not isinstance(content, TextStream) or content.kind == "listed"
    return content


def read_sample(chunks: Iterator[bytes], options: ReadOptions) -> tuple[list[Record], Iterator[bytes]]:
    """Return the records from which to infer the layout of `chunks`, and an iterator over all of `chunks`."""
    head, lines = list[bytes](), list[bytes]()
    for chunk in chunks:
        head.append(chunk)
        lines += islice(filter(bytes.strip, split_lines(chunk)), SAMPLE_ROW_COUNT - len(lines))
        if len(lines) == SAMPLE_ROW_COUNT:
            break
    sample = select_sample(lines, parse_valid_record)
    if len(lines) == SAMPLE_ROW_COUNT and not is_text_field_settled(sample, options):
        while sum(map(len, head)) < MAX_LOOKAHEAD_BYTES and (chunk := next(chunks, b"")):
            head.append(chunk)
        sample = select_sample([line for chunk in head for line in split_lines(chunk)], parse_valid_record)
    return sample, chain(iter(head), chunks)


def is_json_lines(head: bytes) -> bool:
    """Return whether a file that starts with the whole lines `head` has one JSON record on each line.

    A single JSON value cannot continue after a complete first line, or have complete objects on two successive lines.
    """
    lines = list(islice(filter(bytes.strip, split_lines(head)), DETECTION_LINE_COUNT))
    if len(lines) < 2:
        return False
    are_objects = (line.lstrip().startswith(b"{") and parse_valid_record(line) is not None for line in lines)
    return parse_valid_record(lines[0]) is not None or any(map(all, pairwise(are_objects)))


def split_lines(chunk: bytes) -> Iterable[bytes]:
    """Return the lines of `chunk`, with their terminators. Without a CR the split is many times faster."""
    return chunk.splitlines(keepends=True) if b"\r" in chunk else io.BytesIO(chunk)


def parse_valid_record(line: bytes) -> Record | None:
    """Return the record in `line`, or None if it is blank or malformed."""
    try:
        return parse_record(line)
    except MalformedRecordError:
        return None


@dataclass
class _LineParser:
    """Parses lines as records, and passes the malformed ones to `invalid`."""

    invalid: InvalidRecordCollector
    is_exact: bool = True
    """Whether integers that exceed 64 bits keep their digits, which costs a further scan of the bytes."""

    def iter_records(self, chunks: Iterable[bytes]) -> Records:
        """Yield the line number and the record of each valid line in `chunks`."""
        line_number = 0
        for chunk in chunks:
            is_exact = self.is_exact and may_have_long_integer(chunk)
            for line in split_lines(chunk):
                line_number += 1
                if not line.isspace():
                    try:
                        yield line_number, parse_record(line, is_exact=is_exact)
                    except MalformedRecordError as error:
                        self.invalid.add(error.code, line_number, error.problem)
        self.invalid.log_note(line_number)
