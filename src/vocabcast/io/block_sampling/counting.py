"""Count the selected parts of a corpus into a tally, in which each passage or whole part is one document."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain, groupby
from typing import NamedTuple

from vocabcast.core.data import Tally
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import NoteLogger, ReadNote, discard_note
from vocabcast.exceptions import InputError, VocabcastError
from vocabcast.io.block_sampling.partitioning import BlockSelector, FilePart
from vocabcast.io.block_sampling.passages import (
    INITIAL_MARGIN_BYTES,
    MIN_STEP_BYTES,
    JsonLinesSampler,
    Passage,
    PassageExtractor,
    RangeReader,
)
from vocabcast.io.formats.json_lines import iter_line_chunks
from vocabcast.io.formats.json_records import detect_json_lines
from vocabcast.io.formats.registry import resolve_format
from vocabcast.io.reading import pipeline
from vocabcast.io.reading.long_tokens import raise_located_error
from vocabcast.io.sources.decompression import COMPRESSION
from vocabcast.io.sources.source import Source
from vocabcast.text.chunks import CONTINUED_DOCUMENT, DOCUMENT_SEPARATOR, Content, TextChunk, TextStream
from vocabcast.text.tokenization.word_rule import TextKind, build_word_rule

HEAD_BYTES = 1 << 14
"""How much of a file is inspected to decide whether its blocks can be read by seeking."""


class NotSampleableError(VocabcastError):
    """A file holds counts, or is compressed without a suffix that says so. The corpus must be counted in full."""


class BlockSample(NamedTuple):
    """The tally of the sampled passages, with the figures that scale it to the corpus."""

    tally: Tally
    weights: list[float]
    """For each document of `tally`, the number of stored bytes that it represents."""
    n_bytes_read: int
    n_passages: int
    """The number of passages. Each ends with a few words of the next block, to complete its n-grams."""

    def followed_by(self, other: BlockSample) -> BlockSample:
        """Return the concatenation of this sample and `other`."""
        tally, weights = self.tally.followed_by(other.tally), self.weights + other.weights
        return BlockSample(tally, weights, self.n_bytes_read + other.n_bytes_read, self.n_passages + other.n_passages)


def count_sampled_parts(
    parts: Sequence[FilePart],
    selector: BlockSelector,
    options: ReadOptions,
    advance: Callable[[float], None] = lambda _: None,
) -> BlockSample:
    """Count the blocks of `parts` that `selector` selects, and call `advance(1)` for each part."""
    sampler, remaining_parts = _PartSampler(selector, options), iter(parts)
    kind: TextKind = "prose"

    def read_next_part(source: Source, options: ReadOptions, log: NoteLogger) -> Content:
        """Return the sampled text of the next part. The pipeline requests the sources in order."""
        nonlocal kind
        advance(1)
        text = sampler.read_part(next(remaining_parts), log)
        kind = text.kind
        return text

    tally_options = replace(options, keep_tokens=False, is_block_sample=True)
    try:
        tally = pipeline.count_sources([part.source for part in parts], tally_options, read_next_part)
    except InputError as error:
        if error.code == "token_too_long" and not error.params["location"]:
            files = [part.source for part in parts if part.source.name == error.params["source_name"]]
            whole_files = [replace(file, start=0, stop=None) for file in files[:1]]
            raise_located_error(whole_files, build_word_rule(options, kind), tally_options)
        raise
    assert isinstance(tally, Tally)
    passage_count = len(sampler.weights) - sum(part.strategy == "whole" for part in parts)
    return BlockSample(tally, sampler.weights, sampler.n_bytes_read, passage_count)


@dataclass
class _PartSampler:
    """Reads the selected text of successive parts, and accumulates `weights` and `n_bytes_read` for a `BlockSample`."""

    selector: BlockSelector
    options: ReadOptions
    weights: list[float] = field(default_factory=list)
    n_bytes_read: int = 0

    def read_part(self, part: FilePart, log: NoteLogger) -> TextStream:
        """Return the selected text of `part`, read by its strategy. If seeking is impossible, stream the file."""
        if part.strategy == "seek":
            whole_file = replace(part.source, start=0, stop=None)
            if text := self._seek_blocks(part, whole_file, log):
                return text
            if part.source.start:  # the first byte range of this file has streamed all of it
                return TextStream([], self._read_text(whole_file, discard_note).kind)
            part = part._replace(source=whole_file)
        self.n_bytes_read += part.size
        if part.strategy == "whole":
            text = self._read_text(part.source, log)
            return text._replace(chunks=self._merge_documents(part, text.chunks))
        return self._stream_blocks(part, log)

    def _seek_blocks(self, part: FilePart, whole_file: Source, log: NoteLogger) -> TextStream | None:
        """Read only the selected blocks of `part`. Return None if `whole_file` must go through its format's reader."""
        name, block_bytes = whole_file.name, self.selector.block_bytes
        with whole_file.open() as stream:
            file = RangeReader(name, stream, part.size)
            if COMPRESSION.match(head := file.read_range(0, HEAD_BYTES)):
                raise NotSampleableError("compressed_without_suffix", t"{name} is compressed, so it cannot be sampled.")
            if part.size <= HEAD_BYTES or (b"\n" not in head and b"\r" in head):
                return None
            offsets = self.selector.select_blocks(part.part_index, part.source.start, part.source.stop or part.size)
            if resolve_format(name, self.options).name == "jsonl":
                _, first_lines = file.read_whole_lines(0, HEAD_BYTES)
                if not (sampler := JsonLinesSampler.from_head(whole_file, first_lines, self.options, log)):
                    return None
                line_bytes = len(first_lines) // (first_lines.count(b"\n") or 1)
                file.prefetch_blocks(offsets, block_bytes, min(max(2 * line_bytes, MIN_STEP_BYTES), HEAD_BYTES))
                kind, passages = sampler.kind, list(sampler.read_passages(file, offsets, block_bytes))
                if part.source.stop in (None, part.size) and file.read_range(part.size - 1, part.size) != b"\n":
                    last_offset, last_line = file.read_whole_lines(part.size - 1, part.size)
                    sampler.validate_last_line(last_line, last_offset)
                sampler.log_notes()
            elif self._is_plain_prose(whole_file, head):
                kind, extractor = "prose", PassageExtractor(self.options, "prose")
                file.prefetch_blocks(offsets, block_bytes, INITIAL_MARGIN_BYTES)
                passages = [extractor.read_passage(file, offset, block_bytes) for offset in offsets]
            else:
                return None
        self.n_bytes_read += file.n_bytes_read
        self.weights += [min(block_bytes, part.size - passage.offset) for passage in passages]
        return TextStream((_build_chunk(name, passage.texts) for passage in passages), kind)

    def _is_plain_prose(self, source: Source, head: bytes) -> bool:
        """Return whether `head`, the start of `source`, is prose with nothing to omit. Binary input raises an error."""
        if b"gutenberg" in head.lower() and not self.options.keep_gutenberg:
            return False
        notes: list[ReadNote] = []
        last_boundary = head.rfind(b"\n") + 1 or head.rfind(b" ") + 1 or len(head)
        text = self._read_text(replace(source, stop=last_boundary), notes.append)
        return bool(list(text.chunks)) and text.kind == "prose" and not notes

    def _stream_blocks(self, part: FilePart, log: NoteLogger) -> TextStream:
        """Read all of `part`, and return the text of only its selected blocks."""
        source = part.source
        if (format_name := resolve_format(source.name, self.options).name) in ("jsonl", "json"):
            chunks = iter_line_chunks(source, self.options.encoding)  # only the selected lines need parsing
            has_lines = format_name == "jsonl" or detect_json_lines(source, self.options.encoding)[0]
            head = next(chunks) if has_lines else b""
            if b"\n" in head and (sampler := JsonLinesSampler.from_head(source, head, self.options, log)):
                return TextStream(self._filter_lines(part, chain([head], chunks), sampler), sampler.kind)
        text = self._read_text(source, log)
        extractor = PassageExtractor(self.options, text.kind)
        chunks = extractor.align_to_words(chunk.text for chunk in text.chunks)
        blocks = self._filter_blocks(
            part, chunks, lambda chunk, start, stop, _: extractor.extract_documents(chunk, start, stop)
        )
        return TextStream(blocks, text.kind)

    def _filter_lines(self, part: FilePart, chunks: Iterable[bytes], sampler: JsonLinesSampler) -> Iterator[TextChunk]:
        """Yield the text of each selected block in the `chunks` of whole lines, and check that the last is complete."""

        def iter_checked_chunks() -> Iterator[bytes]:
            """Yield `chunks`. Only the last can lack a line terminator."""
            offset = 0
            for chunk in chunks:
                yield chunk
                if not chunk.endswith(b"\n"):
                    sampler.validate_last_line(chunk, offset)
                offset += len(chunk)

        yield from self._filter_blocks(part, iter_checked_chunks(), sampler.extract_documents)
        sampler.log_notes()

    def _filter_blocks(
        self, part: FilePart, chunks: Iterable[bytes], extract_documents: Callable[[bytes, int, int, int], list[bytes]]
    ) -> Iterator[TextChunk]:
        """Yield the text of each selected block in `chunks`. Record the weights once the total length is known.

        `extract_documents` takes a chunk, the start and the stop of a block in it, and the offset of the chunk.
        """
        block_bytes, total_bytes, offsets = self.selector.block_bytes, 0, []

        def iter_fragments() -> Iterator[Passage]:
            """Yield a passage for each overlap of a selected block with a chunk."""
            nonlocal total_bytes
            for chunk in chunks:
                for offset in self.selector.select_blocks(part.part_index, total_bytes, total_bytes + len(chunk)):
                    start = offset - total_bytes
                    yield Passage(offset, extract_documents(chunk, start, start + block_bytes, total_bytes))
                total_bytes += len(chunk)

        for offset, fragments in groupby(iter_fragments(), lambda fragment: fragment.offset):
            offsets.append(offset)
            yield _build_chunk(part.source.name, [text for fragment in fragments for text in fragment.texts])
        self.weights += [min(block_bytes, total_bytes - offset) * part.size / max(total_bytes, 1) for offset in offsets]

    def _merge_documents(self, part: FilePart, chunks: Iterable[TextChunk]) -> Iterator[TextChunk]:
        """Yield the `chunks` of a whole `part` with all their documents marked as one, and record its weight."""
        for chunk in chunks:
            yield chunk._replace(document_metadata=[CONTINUED_DOCUMENT] * len(chunk.document_metadata))
        self.weights.append(part.size)
        yield TextChunk(part.source.name, DOCUMENT_SEPARATOR, [{}])

    def _read_text(self, source: Source, log: NoteLogger) -> TextStream:
        """Return the text of `source` from its format's reader. Raise `NotSampleableError` if it holds counts."""
        content = resolve_format(source.name, self.options).read(source, self.options, log)
        if not isinstance(content, TextStream):
            raise NotSampleableError("counts_not_sampleable", t"{source.name} holds counts, so it cannot be sampled.")
        return content


def _build_chunk(name: str, texts: list[bytes]) -> TextChunk:
    """Return a chunk of the file `name` in which the `texts` of one passage count as a single document."""
    continued_metadata = [CONTINUED_DOCUMENT] * (len(texts) - 1)
    return TextChunk(name, DOCUMENT_SEPARATOR.join(texts) + DOCUMENT_SEPARATOR, [*continued_metadata, {}])
