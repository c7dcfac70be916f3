"""The Numba kernel that counts types and hapaxes along random orders of documents.

Each type is a state machine. Its state records whether it has occurred 0, 1 or more times, and whether any of those
tokens belonged to the variant. The inner loop only counts transitions, which a checkpoint converts to `Count`s.
"""

from itertools import product

import numpy as np
from numpy.typing import NDArray

from vocabcast._utils.arrays import Floats, Ints
from vocabcast._utils.jit import compile_cached, compile_inline
from vocabcast.stats.measure_registry import Count

type CorpusArrays = tuple[Ints, NDArray[np.bool_], Ints, Ints, int]
"""Each token's type id, the variant mask, the document boundaries, each document's size, and the number of types."""

N_STATES = 6
N_COUNTS, DOCUMENTS_COLUMN = len(Count), int(Count.DOCUMENTS)


def _build_transition_tables() -> tuple[Ints, Floats]:
    """Return the next state, and the change in each `Count`, for each transition `2 * state + is_variant`."""
    next_states, changes = np.zeros(2 * N_STATES, np.int32), np.zeros((2 * N_STATES, N_COUNTS))
    for index, (frequency, was_variant, is_variant) in enumerate(product(range(3), (0, 1), (0, 1))):
        next_states[index] = 2 * min(frequency + 1, 2) + (was_variant | is_variant)
        changes[index, [Count.TOKENS, Count.TYPES, Count.HAPAXES]] = 1, frequency == 0, (1, -1, 0)[frequency]
        changes[index, Count.VARIANT_TYPES] = is_variant > was_variant
        changes[index, Count.VARIANT_HAPAXES] = (is_variant, -was_variant, 0)[frequency]
    return next_states, changes


NEXT_STATES, COUNT_CHANGES = _build_transition_tables()


@compile_cached
def accumulate_counts(
    corpus: CorpusArrays, documents: Ints, checkpoints: Floats, size_in_types: bool, n_orders: int, seed: int
) -> Floats:
    """Return the counts, indexed [order, checkpoint, `Count`], along `n_orders` random orders of `documents`.

    `Count` lists them: tokens, types, hapaxes, documents, and the types and hapaxes of the corpus's variant.
    The ascending `checkpoints` are in the unit of the documents' sizes, or in types if `size_in_types`. A document
    that crosses a checkpoint is read in part, from a random token on.
    """
    ids, variant_mask, boundaries, sizes, n_types = corpus
    np.random.seed(seed)
    order, counts = documents.copy(), np.zeros((n_orders, len(checkpoints), N_COUNTS))
    # States are stored above a base that rises with each order, so that the array never has to be cleared.
    states = np.zeros(n_types, np.int32)
    for order_index in range(n_orders):
        transitions, base, n_reached, position = np.zeros(2 * N_STATES, np.int64), order_index * N_STATES, 0, 0.0
        for index in range(len(order)):
            swap_index = np.random.randint(index, len(order))
            order[index], order[swap_index] = order[swap_index], order[index]
            start, size = boundaries[order[index]], sizes[order[index]]
            length = boundaries[order[index] + 1] - start
            offset, phase = np.random.randint(0, max(length, 1)), np.random.random()
            max_position = _count_types(transitions) + length if size_in_types else position + size
            if max_position < checkpoints[n_reached] - 1e-6:  # the fast path: the document reaches no checkpoint
                _read_tokens(ids, variant_mask, start, start + length, states, base, transitions)
                position += size
                continue
            for step in range(length + 1):
                current = position + ((step + phase) / length * size if step < length else size)
                if size_in_types:  # a checkpoint is then reached just before the next new type
                    current = _count_types(transitions) if step < length and states[ids[start + offset]] <= base else -1
                while n_reached < len(checkpoints) and current >= checkpoints[n_reached] - 1e-7:
                    n_documents = index + (checkpoints[n_reached] - position) / max(size, 1)
                    _record_counts(transitions, n_documents, counts[order_index, n_reached])
                    n_reached += 1
                if step == length or n_reached == len(checkpoints):
                    break
                _read_tokens(ids, variant_mask, start + offset, start + offset + 1, states, base, transitions)
                offset = offset + 1 if offset + 1 < length else 0
            position += size
            if n_reached == len(checkpoints):
                break
        for unreached in range(n_reached, len(checkpoints)):
            _record_counts(transitions, float(len(order)), counts[order_index, unreached])
    return counts


@compile_inline
def _read_tokens(
    ids: Ints, variant_mask: NDArray[np.bool_], start: int, stop: int, states: Ints, base: int, transitions: Ints
) -> None:
    """Update `states` and the tally of `transitions` for the tokens from `start` to `stop`."""
    # The loop has no branch, because the processor cannot predict whether a type is new.
    for token in range(start, stop):
        type_id = np.uint64(ids[np.uint64(token)])
        transition = np.uint64(2 * max(states[type_id] - base, 0) + variant_mask[np.uint64(token)])
        states[type_id] = base + NEXT_STATES[transition]
        transitions[transition] += 1


@compile_inline
def _count_types(transitions: Ints) -> int:
    """Return the number of types so far, which is the number of transitions out of the initial state."""
    return int(transitions[0] + transitions[1])


@compile_cached
def _record_counts(transitions: Ints, n_documents: float, counts: Floats) -> None:
    """Fill `counts` with each `Count` that `transitions` imply, and with `n_documents`."""
    for transition in range(len(transitions)):
        for column in range(len(counts)):
            counts[column] += transitions[transition] * COUNT_CHANGES[transition, column]
    counts[DOCUMENTS_COLUMN] = n_documents
