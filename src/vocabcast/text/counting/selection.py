"""Selection of tokens in a stream of ids: removal of stop words, formation of n-grams, and matching of a pattern."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from vocabcast._utils.arrays import Ints
from vocabcast._utils.parallel import map_on_thread
from vocabcast.core.lazy_types import LazyTypes
from vocabcast.core.options import ReadOptions
from vocabcast.core.tally import DOCUMENT_END
from vocabcast.notes import Note, Option
from vocabcast.text.tokenization.builtin import compile_pattern
from vocabcast.text.tokenization.normalization import Normalizer
from vocabcast.text.tokenization.segmentation import ELISIONS

type TypeFilter = Callable[[Hashable], bool]

ITERATION_BATCH_SIZE = 1 << 16


class TokenBatch(NamedTuple):
    """A batch of type ids. After a selection, `running` is the number of running words before each."""

    ids: Ints
    running: Ints | None = None


type TokenStream = Iterable[TokenBatch]


def apply_selection(
    batches: TokenStream, types: Sequence[Hashable], normalizer: Normalizer, options: ReadOptions, use_jit: bool
) -> tuple[TokenStream, Sequence[Hashable]]:
    """Drop `options.stopwords`, then form n-grams, then retain the tokens that match `options.match`.

    Returns the selected batches, and the types that their ids index. Like `types`, those grow as batches are consumed.
    """
    if options.stopwords is None and options.ngram == 1 and options.match is None:
        return batches, types
    stream = _add_running_positions(batches)
    if options.stopwords is not None:
        stream = _filter_tokens(stream, types, build_stopword_filter(options, normalizer))
    if options.ngram > 1:
        indexer = NgramIndexer(types, options.ngram, use_jit)
        map_batches = map_on_thread if use_jit else map
        stream, types = map_batches(indexer.index_batch, stream), indexer.types
    if options.match is not None:
        stream = _filter_tokens(stream, types, build_match_filter(options.match))
    return stream, types


def build_stopword_filter(options: ReadOptions, normalizer: Normalizer) -> TypeFilter:
    """Return a predicate that is true of a type unless it is among `options.stopwords`, after their normalization."""
    stopwords = set(map(normalizer, options.stopwords or ()))
    if normalizer.language in ELISIONS:  # most lists have l and qu without the apostrophe
        stopwords |= {f"{word}'" for word in stopwords}
    return lambda word: str(word) not in stopwords


def has_stopword(types: Iterable[Hashable], options: ReadOptions, normalizer: Normalizer) -> bool:
    """Return whether any of `types` is among `options.stopwords`."""
    return not all(map(build_stopword_filter(options, normalizer), types))


def make_unused_stop_list_note() -> Note:
    """Return the note for a text of which the stop list removed nothing."""
    message = t"{Option('stopwords')} removed nothing: no token is in the list. Check its language, spelling and case."
    return Note(
        "stopwords_not_found", message, methods_sentence="In at least one input, the stop list matched no token."
    )


def build_match_filter(pattern: str) -> TypeFilter:
    """Return a predicate that is true of a type in which the regular expression `pattern` is found."""
    search = compile_pattern(pattern).search
    return lambda word: search(str(word)) is not None


def _add_running_positions(batches: TokenStream) -> TokenStream:
    """Yield `batches` with `running` filled in where it is None."""
    n_words = 0
    for ids, running in batches:
        if running is None:
            # A document end occupies an index in the batch, but is not a word.
            ends = np.flatnonzero(ids == DOCUMENT_END)
            run_lengths = np.diff(ends, prepend=-1, append=len(ids) - 1)
            running = np.arange(n_words, n_words + len(ids))
            running -= np.repeat(np.arange(len(ends) + 1, dtype=np.int32), run_lengths)
            n_words += len(ids) - len(ends)
        yield TokenBatch(ids, running)


def _filter_tokens(batches: TokenStream, types: Sequence[Hashable], accept: TypeFilter) -> TokenStream:
    """Yield `batches` with only the document ends and the tokens that pass `accept`, which runs once for each type."""
    is_accepted = bytearray([True])  # indexed by id + 1, so that `DOCUMENT_END` comes first
    for ids, running in batches:
        assert running is not None
        is_accepted.extend(map(accept, types[len(is_accepted) - 1 :]))
        mask = np.frombuffer(is_accepted, bool)[ids - DOCUMENT_END]
        yield TokenBatch(ids[mask], running[mask])


class Ngrams(LazyTypes):
    """N-grams as types. There may be millions, so item i is joined only on access, from the `words` at `rows[i]`."""

    def __init__(self, words: Sequence[Hashable], n: int) -> None:
        self.words, self.rows = words, np.empty((0, n), np.int32)

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int | slice) -> Any:
        if not isinstance(index, slice):
            return " ".join(str(self.words[word]) for word in self.rows[index].tolist())
        columns = (map(str, map(self.words.__getitem__, column)) for column in self.rows[index].T.tolist())
        return tuple(map(" ".join, zip(*columns, strict=True)))

    def __iter__(self) -> Iterator[Hashable]:
        for start in range(0, len(self), ITERATION_BATCH_SIZE):
            yield from self[start : start + ITERATION_BATCH_SIZE]


class NgramIndexer:
    """Assigns ids to the n-grams of a stream of word ids, in order of first appearance. None spans two documents."""

    def __init__(self, words: Sequence[Hashable], n: int, is_large: bool) -> None:
        self.types, self._previous_ids = Ngrams(words, n), np.full(n - 1, DOCUMENT_END, np.int32)
        self._ngram_ids: defaultdict[bytes, int] = defaultdict(count().__next__)
        self._table = None
        if is_large:
            from vocabcast.text.counting.kernel import NgramTable

            self._table = NgramTable(n)

    def index_batch(self, batch: TokenBatch) -> TokenBatch:
        """Return the n-grams and document ends in `batch`. An n-gram has the running position of its last word."""
        ids, running = batch
        assert running is not None
        if not len(ids):
            return batch
        # The window that starts at `words[i]` ends at `ids[i]`.
        words = np.concatenate([self._previous_ids, ids], dtype=np.int32)
        n, self._previous_ids = len(self._previous_ids) + 1, words[len(ids) :]
        is_valid = np.ones(len(ids), bool)
        ends = np.flatnonzero(words == DOCUMENT_END) - (n - 1)
        spanning_indices = (ends[:, None] + np.arange(1, n)).ravel()
        is_valid[spanning_indices[(spanning_indices >= 0) & (spanning_indices < len(ids))]] = False
        is_valid[ends[ends >= 0]] = True
        indices = np.flatnonzero(is_valid)
        if self._table is None:
            return TokenBatch(self._index_with_dictionary(words, indices, n), running[indices])
        ngram_ids, self.types.rows = self._table.index_ngrams(words, indices)
        return TokenBatch(ngram_ids, running[indices])

    def _index_with_dictionary(self, words: Ints, starts: Ints, n: int) -> Ints:
        """Return the id of the n-gram at each of `starts` in `words`, and append new n-grams to `types`."""
        is_ngram, n_known = words[starts + n - 1] != DOCUMENT_END, len(self._ngram_ids)
        keys = sliding_window_view(words, n)[starts[is_ngram]].view(f"V{4 * n}").ravel().tolist()
        ids = np.full(len(starts), DOCUMENT_END, np.int32)
        ids[is_ngram] = np.fromiter(map(self._ngram_ids.__getitem__, keys), np.int32, len(keys))
        new_rows = np.frombuffer(b"".join(islice(reversed(self._ngram_ids), len(self._ngram_ids) - n_known)), np.int32)
        self.types.rows = np.concatenate([self.types.rows, new_rows.reshape(-1, n)[::-1]])
        return ids
