"""The hash tables and loops that index the forms and n-grams of a large input. They are compiled, and release the GIL.

A form of up to 16 bytes is its own key, packed into two integers, `low` and `high`. A longer form is keyed by its hash
and length, and compared with its stored bytes. Indices are cast to `U64` to spare Numba's check for negative indices.
"""

import numpy as np
from numpy.typing import NDArray

from vocabcast._utils.arrays import Ints, ensure_capacity
from vocabcast._utils.jit import PREFETCH_DISTANCE, compile_cached, prefetch
from vocabcast.text.chunks import DOCUMENT_SEPARATOR
from vocabcast.text.tokenization.unspaced import CLASS_BITS

type Uint8s = NDArray[np.uint8]
type Uint32s = NDArray[np.uint32]
type Uint64s = NDArray[np.uint64]

U64 = np.uint64
MULTIPLIER, HIGH_MULTIPLIER = U64(0x9E3779B97F4A7C15), U64(0xD6E8FEB86659FD93)
"""Odd constants for multiplicative hashing."""
BYTE_MASKS = np.array([(1 << 8 * size) - 1 for size in range(9)], U64)
PADDING_BYTES = 24
PADDING = b"\n" * PADDING_BYTES
"""Appended to the text, so that reading 16 bytes from the start of its last form stays in bounds."""
BLOCK_BYTES = 1 << 15
"""Text is processed in blocks of this size, which fit in the CPU cache."""

HALF_BITS, LOW_MASK = U64(32), U64(0xFFFFFFFF)
MAX_NGRAM_LOAD_FACTOR = 0.75


class FormTable:
    """An open-addressing hash table that assigns ids to the distinct forms of a text, in order of first appearance."""

    def __init__(self, separators: bytes) -> None:
        self._is_form_byte = np.ones(256, np.uint8)
        self._is_form_byte[list(separators)] = 0
        # A slot is `low`, `high` and an entry: the form's id + 1 in 31 bits, below its offset in the pool. 0 is empty.
        self._slots = np.zeros((1 << 18, 3), U64)
        self._pool = np.empty(1 << 23, np.uint8)  # the distinct forms, each followed by a newline
        self._sizes = np.zeros(2, np.int64)  # the number of forms, and the used bytes of the pool
        self.index_forms(DOCUMENT_SEPARATOR + PADDING)

    def index_forms(self, padded_text: bytes) -> tuple[Ints, bytes]:
        """Return the id of each form in `padded_text`, which ends in `PADDING`, and the new forms, one per line."""
        text, pool_start = np.frombuffer(padded_text, np.uint8), int(self._sizes[1])
        if pool_start + len(text) > len(self._pool):
            self._pool.resize(pool_start + 2 * len(text), refcheck=False)
        ids, position, n_ids = np.empty(len(text) // 2, np.int32), 0, 0
        while True:
            table = (self._slots, self._pool, _view_as_uint64(self._pool), self._sizes)
            position, n_ids = _index_forms(
                text, _view_as_uint64(text), self._is_form_byte, position, ids, n_ids, *table
            )
            if position >= len(text) - PADDING_BYTES:
                return ids[:n_ids], self._pool[pool_start : self._sizes[1]].tobytes()
            # The table is allocated by NumPy, which unlike Numba requests huge pages. Those make look-ups much faster.
            self._slots = _rehash_slots(self._slots, np.zeros((2 * len(self._slots), 3), U64))


def _view_as_uint64(data: Uint8s) -> Uint64s:
    """Return an overlapping view in which element i is the little-endian integer in `data[i : i + 8]`."""
    return np.ndarray(len(data) - 7, "<u8", data, strides=(1,))


@compile_cached
def _index_forms(
    text: Uint8s, text_u64: Uint64s, is_form_byte: Uint8s, position: int, ids: Ints, n_ids: int,
    slots: Uint64s, pool: Uint8s, pool_u64: Uint64s, sizes: Ints,
) -> tuple[int, int]:  # fmt: skip
    """Write the id of each form in `text[position:]` to `ids[n_ids:]`, and insert new forms in `slots` and `pool`.

    Returns the new `position` and `n_ids`. It stops before the end of `text` if the table has to grow.
    """
    edges, keys = np.empty(BLOCK_BYTES + 2, np.uint32), np.zeros((BLOCK_BYTES // 2 + PREFETCH_DISTANCE + 1, 3), U64)
    # The maximum load factor is 0.4 in a small table, for speed, and 0.8 in a large one, for memory.
    mask, capacity = U64(len(slots) - 1), len(slots) * (4 if len(slots) < 1 << 21 else 8) // 10
    while position < len(text) - PADDING_BYTES and sizes[0] + BLOCK_BYTES // 2 < capacity:
        position, n_forms = _split_block(text, is_form_byte, position, edges)
        _compute_keys(text_u64, edges, n_forms, mask, keys)
        for form in range(n_forms):
            prefetch(slots, keys[U64(form + PREFETCH_DISTANCE), 2] * U64(3))
            low, high, slot = keys[U64(form), 0], keys[U64(form), 1], keys[U64(form), 2]
            entry = slots[slot, 2]
            while entry != 0:
                if slots[slot, 0] == low and slots[slot, 1] == high:
                    if high == 0 or high & U64(255) != 0:  # a short form, whose key is exact
                        break
                    if _are_bytes_equal(pool_u64, entry >> U64(31), text_u64, U64(edges[2 * form]), high >> U64(8)):
                        break
                slot = (slot + U64(1)) & mask
                entry = slots[slot, 2]
            if entry == 0:
                sizes[0] += 1
                entry = U64(sizes[0] | sizes[1] << 31)
                slots[slot, 0], slots[slot, 1], slots[slot, 2] = low, high, entry
                for index in range(edges[2 * form], edges[2 * form + 1]):
                    pool[sizes[1]] = text[index]
                    sizes[1] += 1
                pool[sizes[1]] = 10  # a newline
                sizes[1] += 1
            ids[U64(n_ids + form)] = (entry & U64(0x7FFFFFFF)) - U64(1)
        n_ids += n_forms
    return position, n_ids


@compile_cached
def _split_block(text: Uint8s, is_form_byte: Uint8s, start: int, edges: Uint32s) -> tuple[int, int]:
    """Find the forms in the block of `text` at `start`, and return the block's end and its number of forms.

    Afterwards, form i is `text[edges[2 * i] : edges[2 * i + 1]]`.
    """
    stop, n_edges, was_in_form = min(start + BLOCK_BYTES, len(text) - 1), U64(0), np.uint8(0)
    for position in range(start, stop):  # branchless: every position is written, but retained only at a transition
        is_in_form = is_form_byte[text[U64(position)]]
        edges[n_edges] = position
        n_edges += U64(is_in_form ^ was_in_form)
        was_in_form = is_in_form
    while was_in_form and is_form_byte[text[stop]]:
        stop += 1
    edges[n_edges] = stop
    return stop, int((n_edges + U64(1)) >> U64(1))


@compile_cached
def _compute_keys(text_u64: Uint64s, edges: Uint32s, n_forms: int, mask: U64, keys: Uint64s) -> None:
    """Write each form's `low`, `high` and first slot to probe to its row of `keys`."""
    for form in range(n_forms):
        start = np.int64(edges[U64(2 * form)])
        size = edges[U64(2 * form + 1)] - start
        low = text_u64[U64(start)] & BYTE_MASKS[U64(min(size, 8))]
        high = text_u64[U64(start + 8)] & BYTE_MASKS[U64(min(max(size - 8, 0), 8))]
        if size > 16:
            for offset in range(8, size - 8, 8):
                low = (low ^ (low >> U64(29))) * MULTIPLIER + text_u64[U64(start + offset)]
            low = (low ^ (low >> U64(29))) * MULTIPLIER + text_u64[U64(start + size - 8)]
            high = U64(size << 8)  # unambiguous, because no short form has a zero byte followed by another byte
        keys[U64(form), 0], keys[U64(form), 1], keys[U64(form), 2] = low, high, _hash_key(low, high, mask)


@compile_cached
def _hash_key(low: U64, high: U64, mask: U64) -> U64:
    """Return the first slot to probe for the key `(low, high)`, in a table of `mask + 1` slots."""
    mixed = low * MULTIPLIER + high * HIGH_MULTIPLIER
    return ((mixed ^ (mixed >> U64(32))) * MULTIPLIER >> U64(32)) & mask


@compile_cached
def _are_bytes_equal(pool_u64: Uint64s, pool_start: U64, text_u64: Uint64s, text_start: U64, size: U64) -> bool:
    """Return whether the `size` bytes, at least 8, at `pool_start` in the pool equal those at `text_start`."""
    differences = pool_u64[pool_start + size - U64(8)] ^ text_u64[text_start + size - U64(8)]
    for offset in range(0, np.int64(size) - 8, 8):
        differences |= pool_u64[pool_start + U64(offset)] ^ text_u64[text_start + U64(offset)]
    return bool(differences == 0)


@compile_cached
def _rehash_slots(slots: Uint64s, new_slots: Uint64s) -> Uint64s:
    """Insert every occupied row of `slots` in the larger, empty table `new_slots`, and return `new_slots`."""
    mask = U64(len(new_slots) - 1)
    for old_slot in range(len(slots)):
        if slots[old_slot, 2]:
            slot = _hash_key(slots[old_slot, 0], slots[old_slot, 1], mask)
            while new_slots[slot, 2]:
                slot = (slot + U64(1)) & mask
            for column in range(3):
                new_slots[slot, column] = slots[old_slot, column]
    return new_slots


@compile_cached
def gather_words(form_ids: Ints, offsets: Ints, words: Ints) -> Ints:
    """Return the concatenation of `words[offsets[form] : offsets[form + 1]]` for each form in `form_ids`."""
    ids, n_ids, index = np.empty(len(form_ids) + 1024, np.int32), 0, 0
    while True:
        for form in form_ids[index:]:
            prefetch(offsets, U64(form_ids[U64(min(index + PREFETCH_DISTANCE, len(form_ids) - 1))]))
            prefetch(words, U64(offsets[U64(form_ids[U64(min(index + PREFETCH_DISTANCE // 2, len(form_ids) - 1))])]))
            start, stop = offsets[U64(form)], offsets[U64(form + 1)]
            if n_ids + stop - start > len(ids):
                break
            if stop - start == 1:
                ids[U64(n_ids)] = words[U64(start)]
            else:
                for word_index in range(start, stop):
                    ids[U64(n_ids + word_index - start)] = words[U64(word_index)]
            n_ids, index = n_ids + stop - start, index + 1
        if index == len(form_ids):
            return ids[:n_ids]
        ids = np.concatenate((ids, ids))  # doubles the capacity


@compile_cached
def sum_packed_lengths(form_ids: Ints, packed_lengths: NDArray[np.uint16]) -> Ints:
    """Return `unspaced.sum_by_class(packed_lengths[form_ids])`, without the intermediate arrays."""
    sums = np.zeros(1 << CLASS_BITS, np.int64)
    for form in form_ids:
        packed = np.int64(packed_lengths[U64(form)])
        if packed != 0:
            sums[packed & (len(sums) - 1)] += packed >> CLASS_BITS
    return sums


class NgramTable:
    """An open-addressing hash table that assigns ids to n-grams, in order of first appearance.

    A slot has a 32-bit hash in its high half, and the id + 1 in its low half. The hash alone determines the first slot
    to probe, so the table grows without reading the n-grams.
    """

    def __init__(self, n: int) -> None:
        self._slots, self._rows, self._size = np.zeros(1 << 20, U64), np.empty((1 << 20, n), np.int32), 0

    def index_ngrams(self, words: Ints, starts: Ints) -> tuple[Ints, Ints]:
        """Return the id of the n-gram at each of `starts` in `words`, and the word ids of every n-gram seen so far.

        A window that ends in a negative id, which marks the end of a document, gets that id.
        """
        max_size = self._size + len(starts)
        while max_size > MAX_NGRAM_LOAD_FACTOR * len(self._slots):
            self._slots = _rehash_ngram_slots(self._slots, np.zeros(2 * len(self._slots), U64))
        self._rows = ensure_capacity(self._rows, self._size, max_size)
        ids, hashes = np.empty(len(starts), np.int32), np.zeros(len(starts) + PREFETCH_DISTANCE, np.uint32)
        self._size = _index_ngrams(words, starts, self._slots, self._rows, self._size, hashes, ids)
        return ids, self._rows[: self._size]


@compile_cached
def _index_ngrams(words: Ints, starts: Ints, slots: Uint64s, rows: Ints, size: int, hashes: Uint32s, ids: Ints) -> int:
    """Write the id of the n-gram at each of `starts` to `ids`, append new ones to `rows`, and return the new `size`."""
    n, n_slots = rows.shape[1], U64(len(slots))
    for index in range(len(starts)):
        mixed = U64(0)
        for offset in range(n):
            mixed = ((mixed ^ (mixed >> HALF_BITS)) + U64(words[U64(starts[index] + offset)] + 1)) * MULTIPLIER
        hashes[index] = (mixed ^ (mixed >> HALF_BITS)) * MULTIPLIER >> HALF_BITS
    for index in range(len(starts)):
        prefetch(slots, U64(hashes[index + PREFETCH_DISTANCE]) * n_slots >> HALF_BITS)
        start, hash_value = starts[index], U64(hashes[index])
        ids[index] = words[U64(start + n - 1)]
        if ids[index] < 0:
            continue
        slot, ngram_id = np.int64(hash_value * n_slots >> HALF_BITS), -1
        while slots[U64(slot)] and ngram_id < 0:
            if slots[U64(slot)] >> HALF_BITS == hash_value:
                ngram_id = int(np.int64(slots[U64(slot)] & LOW_MASK)) - 1
                for offset in range(n):
                    if rows[U64(ngram_id), offset] != words[U64(start + offset)]:
                        ngram_id = -1
                        break
            slot = (slot + 1) & (len(slots) - 1)
        if ngram_id < 0:
            ngram_id, size = size, size + 1
            slots[U64(slot)] = hash_value << HALF_BITS | U64(size)
            for offset in range(n):
                rows[U64(ngram_id), offset] = words[U64(start + offset)]
        ids[index] = ngram_id
    return size


@compile_cached
def _rehash_ngram_slots(slots: Uint64s, new_slots: Uint64s) -> Uint64s:
    """Insert every entry of `slots` in the larger, empty table `new_slots`, and return `new_slots`."""
    n_slots = U64(len(new_slots))
    for entry in slots:
        if entry:
            slot = (entry >> HALF_BITS) * n_slots >> HALF_BITS
            while new_slots[slot]:
                slot = (slot + U64(1)) & (n_slots - U64(1))
            new_slots[slot] = entry
    return new_slots
