"""Parallel word segmentation of a stream of text that is written without spaces."""

from collections.abc import Iterable, Iterator
from functools import partial

from vocabcast._utils.parallel import map_ordered
from vocabcast.text.chunks import DOCUMENT_SEPARATOR, TextChunk, decode_batch, make_token_length_error
from vocabcast.text.tokenization.segmentation import Segmenter

TASK_BYTES = 1 << 18
MAX_SENTENCE_BYTES = 1 << 22
FULL_STOP = "。".encode()
DELIMITER_TIERS = (
    (DOCUMENT_SEPARATOR, b"\n\n", b"\n\r\n", FULL_STOP + b"\n", FULL_STOP + b"\r\n"),
    (FULL_STOP, b".\n"),
    (b"\n", b"\r", b" ", "，".encode()),
)
"""Text is split after a delimiter. Earlier tiers are preferred, because no word spans them even in wrapped lines."""


def segment_chunks(chunks: Iterable[TextChunk], segmenter: Segmenter) -> Iterator[TextChunk]:
    """Return the text of `chunks` with spaces between its words, segmented on all cores."""
    return map_ordered(partial(_segment_chunk, segmenter), _split_between_sentences(chunks))


def _segment_chunk(segmenter: Segmenter, chunk: TextChunk) -> TextChunk:
    """Return `chunk` with spaces between the words of each of its documents."""
    documents = (decode_batch(text, [chunk]) for text in chunk.text.split(DOCUMENT_SEPARATOR))
    return chunk._replace(text=DOCUMENT_SEPARATOR.join(segmenter(text).encode() for text in documents))


def _split_between_sentences(chunks: Iterable[TextChunk]) -> Iterator[TextChunk]:
    """Yield the text of `chunks` in new chunks that end after a document, or at a delimiter near `TASK_BYTES`."""
    buffer = b""
    for chunk in chunks:
        buffer += chunk.text
        if chunk.document_metadata:
            end = buffer.rfind(DOCUMENT_SEPARATOR) + len(DOCUMENT_SEPARATOR)
            yield chunk._replace(text=buffer[:end])
            buffer = buffer[end:]
        while len(buffer) > TASK_BYTES and (end := _find_split_index(buffer[:TASK_BYTES]) or _find_split_index(buffer)):
            yield TextChunk(chunk.name, buffer[:end])
            buffer = buffer[end:]
        if len(buffer) > MAX_SENTENCE_BYTES:
            raise make_token_length_error(chunk.name)


def _find_split_index(text: bytes) -> int:
    """Return the index after the last delimiter in `text` of the first tier that occurs in it, or 0 if none does."""
    for delimiters in DELIMITER_TIERS:
        if ends := [index + len(delimiter) for delimiter in delimiters if (index := text.rfind(delimiter)) >= 0]:
            return max(ends)
    return 0
