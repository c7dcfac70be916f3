"""Conversion of text to type ids.

Text is first split at the tokenizer's separators into raw *forms*, which is cheap. The word rule then runs once for
each distinct form, and a gather replaces each form by its words: usually one, but possibly none or several. For a large
input, the splitting and the gather run in `kernel`, which takes longer to load than a book takes to read.
"""

import string
from array import array
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from itertools import chain, count, islice

import numpy as np

from vocabcast._utils.arrays import Ints
from vocabcast._utils.parallel import map_on_thread
from vocabcast.core.tally import DOCUMENT_END
from vocabcast.exceptions import InputError
from vocabcast.text.chunks import DOCUMENT_SEPARATOR, MAX_TOKEN_BYTES, TextChunk, decode_batch, make_token_length_error
from vocabcast.text.counting.profiling import TextProfiler
from vocabcast.text.tokenization.word_rule import WordRule

BATCH_BYTES = 1 << 22
JIT_MIN_BYTES = 10_000_000
READ_AHEAD_BATCH_COUNT = 6
"""New forms come in bursts. A queue of this many batches lets the splitting continue while they are tokenized."""
MAX_PASSAGE_BYTES = 1 << 24
"""A tokenizer without separators receives a whole document or, if that is longer, this many bytes of whole lines."""


class Indexer:
    """Assigns ids to the types of a stream of text, in order of first appearance.

    Attributes:
        types: The type of each id. The list grows as the stream is consumed.
        is_large: Whether the input has at least `JIT_MIN_BYTES`, and so is indexed by compiled code.
    """

    def __init__(self, rule: WordRule, profiler: TextProfiler | None = None) -> None:
        self._profiler = profiler
        self.types: list[Hashable] = []
        self.is_large = False
        self._rule, self._separators = rule, rule.tokenizer.separators
        self._type_ids: defaultdict[Hashable, int] = defaultdict(count().__next__)
        # Form i has the type ids `_words[_word_offsets[i]:_word_offsets[i + 1]]`. Form 0 is the document separator.
        self._words, self._word_offsets = array("i", [DOCUMENT_END]), array("i", [0, 1])

    def index_chunks(self, chunks: Iterable[TextChunk]) -> Iterator[Ints]:
        """Return an iterator over batches of the type ids in `chunks`. This call reads enough to set `is_large`."""
        head, tail, byte_count = deque[TextChunk](), iter(chunks), 0
        while byte_count < JIT_MIN_BYTES and (chunk := next(tail, None)):
            head.append(chunk)
            byte_count += len(chunk.text)
        self.is_large = byte_count >= JIT_MIN_BYTES
        chunks = chain((head.popleft() for _ in range(len(head))), tail)  # popping frees each chunk after use
        if not self._separators:
            return self._index_passages(chunks)
        batches = _batch_chunks(chunks, self._separators)
        return self._index_with_kernel(batches) if self.is_large else self._index_with_dictionary(batches)

    def _index_with_dictionary(self, batches: Iterable[list[TextChunk]]) -> Iterator[Ints]:
        """Yield the type ids of each batch, looking its forms up in a Python dictionary."""
        to_newline = bytes.maketrans(self._separators, b"\n" * len(self._separators))
        # Splitting at any whitespace is faster, and leaves no empty forms.
        delimiter = None if set(string.whitespace.encode()) <= set(self._separators) else b"\n"
        ids_by_form = defaultdict(count(1).__next__, {DOCUMENT_SEPARATOR.strip(): 0})
        for batch in batches:
            text = _join_chunks(batch)
            forms, n_known = text.translate(to_newline).split(delimiter), len(ids_by_form)
            form_ids = np.fromiter(map(ids_by_form.__getitem__, forms), np.int64, len(forms))
            self._add_forms(b"\n".join([*islice(ids_by_form, n_known, None), b""]), batch, self._index_lines)
            if self._profiler:
                self._profiler.add_batch(text, form_ids, batch, use_jit=False)
            offsets = np.array(self._word_offsets)
            starts, lengths = offsets[form_ids], offsets[form_ids + 1] - offsets[form_ids]
            word_indices = np.repeat(starts - np.cumsum(lengths) + lengths, lengths) + np.arange(lengths.sum())
            yield np.array(self._words)[word_indices]

    def _index_with_kernel(self, batches: Iterable[list[TextChunk]]) -> Iterator[Ints]:
        """Yield the type ids of each batch, looking its forms up in a compiled hash table on a second thread."""
        from vocabcast.text.counting import kernel

        table, type_table = kernel.FormTable(self._separators), kernel.FormTable(b"\n")

        def index_lines(words: bytes) -> Ints:
            """Return the type id of each non-empty line of `words` from `type_table`, and append new types."""
            ids, new_types = type_table.index_forms(words + kernel.PADDING)
            self.types += new_types.decode().split("\n")[:-1]
            return ids - 1  # the table's form 0 is the document separator

        tasks = ((batch, _join_chunks(batch, kernel.PADDING)) for batch in batches)
        results = map_on_thread(lambda task: (*task, table.index_forms(task[1])), tasks, READ_AHEAD_BATCH_COUNT)
        for batch, text, (form_ids, new_forms) in results:
            self._add_forms(new_forms, batch, index_lines)
            if self._profiler:
                self._profiler.add_batch(text, form_ids, batch, use_jit=True)
            # The views must be temporary: an `array` cannot grow while one exists.
            buffers = self._word_offsets, self._words
            yield kernel.gather_words(form_ids, *(np.frombuffer(buffer, np.int32) for buffer in buffers))

    def _add_forms(self, forms: bytes, batch: list[TextChunk], index_lines: Callable[[bytes], Ints]) -> None:
        """Apply the word rule to the new, newline-terminated `forms` of `batch`, and store the ids of their words.

        `index_lines` gives the type ids of words that the rule returns as lines of UTF-8.
        """
        if not forms:
            return
        if len(forms) > MAX_TOKEN_BYTES and _measure_longest_line(forms) > MAX_TOKEN_BYTES:
            prefix = max(forms.split(b"\n"), key=len)[:999]  # the whole form may span two chunks
            raise make_token_length_error(next((chunk for chunk in batch if prefix in chunk.text), batch[0]).name)
        text = decode_batch(forms, batch)
        words, ends = self._rule.tokenize_forms(text)
        if self._profiler:
            self._profiler.add_forms(text, len(self._word_offsets) - 1, len(ends), batch)
        self._word_offsets.frombytes((len(self._words) + ends).astype(np.int32).tobytes())
        ids = index_lines(words) if isinstance(words, bytes) else self._index_tokens(words)
        self._words.frombytes(ids.tobytes())

    def _index_lines(self, words: bytes) -> Ints:
        """Return the type id of each non-empty line of `words`, and append new types to `types`."""
        return self._index_tokens(filter(None, words.decode().split("\n")))

    def _index_passages(self, chunks: Iterable[TextChunk]) -> Iterator[Ints]:
        """Yield the type ids of each document, or passage of a long one, for a tokenizer that has no separators."""
        buffer = bytearray()
        for chunk in chunks:
            buffer += chunk.text
            if chunk.document_metadata:
                *documents, buffer = buffer.split(DOCUMENT_SEPARATOR)
                for document in documents:
                    ids = self._index_tokens(self._rule.tokenize_text(decode_batch(document, [chunk])))
                    yield np.append(ids, np.int32(DOCUMENT_END))
            elif len(buffer) > MAX_PASSAGE_BYTES:
                split_index = buffer.rfind(b"\n") + 1 or buffer.rfind(b" ") + 1
                if not split_index:
                    raise make_token_length_error(chunk.name)
                yield self._index_tokens(self._rule.tokenize_text(decode_batch(buffer[:split_index], [chunk])))
                del buffer[:split_index]

    def _index_tokens(self, tokens: Iterable[Hashable]) -> Ints:
        """Return the type id of each of `tokens`, and append new types to `types`."""
        n_known = len(self._type_ids)
        try:
            ids = np.fromiter(map(self._type_ids.__getitem__, tokens), np.int32)
        except TypeError as error:
            raise InputError("unhashable_tokens", t"A tokenizer must return hashable tokens ({error}).") from error
        self.types += reversed(list(islice(reversed(self._type_ids), len(self._type_ids) - n_known)))
        return ids


def _batch_chunks(chunks: Iterable[TextChunk], separators: bytes) -> Iterator[list[TextChunk]]:
    """Yield `chunks` in lists of about `BATCH_BYTES`, each ending at one of `separators` so that no token is split."""
    batch: list[TextChunk] = []
    byte_count = 0
    for chunk in chunks:
        batch.append(chunk)
        byte_count += len(chunk.text)
        if byte_count >= BATCH_BYTES:
            tail = chunk.text[-MAX_TOKEN_BYTES - 1 :]
            if split_index := max(map(tail.rfind, separators)) + 1:
                remainder = tail[split_index:]
                yield [*batch[:-1], chunk._replace(text=chunk.text[: len(chunk.text) - len(remainder)])]
                batch, byte_count = [TextChunk(chunk.name, remainder)], len(remainder)
            elif len(tail) > MAX_TOKEN_BYTES:
                raise make_token_length_error(chunk.name)
    yield batch


def _join_chunks(batch: list[TextChunk], suffix: bytes = b"") -> bytes:
    """Return the text of the chunks in `batch`, followed by `suffix`."""
    return b"".join([*(chunk.text for chunk in batch), suffix])


def _measure_longest_line(text: bytes) -> int:
    """Return the length in bytes of the longest newline-terminated line of `text`."""
    return int(np.diff(np.flatnonzero(np.frombuffer(text, np.uint8) == ord("\n")), prepend=-1).max()) - 1
