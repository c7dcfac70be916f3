"""The Numba kernels that count each cell's types or hapaxes under permutations of the segments.

A cell's count at a smaller size is its mean over all subsets of that many segments. That mean follows exactly from each
type's *incidence*, the number of the cell's segments that it occurs in. `orders[i, edges[c]:edges[c + 1]]` are the
segments of cell c in permutation i. The loops are explicit because Numba is slow to compile the equivalent NumPy calls.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from vocabcast._utils.arrays import Floats, Ints
from vocabcast._utils.jit import compile_cached, compile_inline

type Unsigned = NDArray[np.unsignedinteger[Any]]

NEGLIGIBLE_PROBABILITY = 1e-13
BISECTION_STEP_COUNT = 30
SINGLETON_SHIFT = np.uint64(32)
"""A packed count has a type's incidence in its lower bits, and in the upper the segments that have the type once."""
SEQUENTIAL_CLEAR_RATIO = 12
"""Clearing this many consecutive array elements takes about as long as clearing one at random."""


class IncidenceMatrix(NamedTuple):
    """A sparse segment-by-type matrix. The entries of segment s run from `offsets[s]` to `offsets[s + 1]`."""

    offsets: Ints
    type_ids: Unsigned
    counts: Ints
    n_types: int
    saturated_counts: Floats
    """For each cell, the number of further types, which are so widespread that a subsample has them repeatedly."""


@compile_cached
def list_entries(ids: Ints, boundaries: Ints, n_types: int) -> tuple[Ints, Unsigned, Ints]:
    """Return the `offsets`, `type_ids` and `counts` of the matrix of the segments that `boundaries` cut from `ids`."""
    offsets, last_entries = np.zeros(len(boundaries), np.int64), np.full(n_types, -1, np.int64)
    type_ids, counts, n_entries = np.empty(len(ids), np.uint32), np.zeros(len(ids), np.int32), 0
    for segment in range(len(boundaries) - 1):
        for type_id in ids[boundaries[segment] : boundaries[segment + 1]]:
            if last_entries[type_id] < offsets[segment]:
                last_entries[type_id], type_ids[n_entries] = n_entries, type_id
                n_entries += 1
            counts[last_entries[type_id]] += 1
        offsets[segment + 1] = n_entries
    return offsets, type_ids[:n_entries], counts[:n_entries]


@compile_inline
def _list_entry_indices(offsets: Ints, segment: int) -> range:
    """Return the entries of `segment`. Unsigned indices spare Numba its check for negative ones."""
    return range(np.uint64(offsets[segment]), np.uint64(offsets[segment + 1]))


@compile_cached
def _add_incidences(matrix: IncidenceMatrix, segments: Ints, incidences: Unsigned) -> None:
    """Add 1 to `incidences` for each type of each of `segments`."""
    offsets, type_ids = matrix.offsets, matrix.type_ids
    for segment in segments:
        for entry in _list_entry_indices(offsets, segment):
            incidences[type_ids[entry]] += np.uint32(1)


@compile_cached
def _clear_types(matrix: IncidenceMatrix, segments: Ints, values: Unsigned) -> None:
    """Set `values` to 0 for each type of `segments`."""
    offsets, type_ids = matrix.offsets, matrix.type_ids
    if len(values) * len(offsets) < SEQUENTIAL_CLEAR_RATIO * len(type_ids) * len(segments):
        for index in range(len(values)):
            values[index] = 0
        return
    for segment in segments:
        for entry in _list_entry_indices(offsets, segment):
            values[type_ids[entry]] = 0


@compile_cached
def _fill_probabilities(table: Floats, n_segments: int, n_drawn: float) -> None:
    """Set `table[d]` to the probability that `n_drawn` of `n_segments` include only a given one of d given segments.

    The sum of these up to d is the probability that they include any of the d.
    """
    table[1] = n_drawn / n_segments
    for incidence in range(1, n_segments):
        factor = max(n_segments - n_drawn - incidence + 1, 0.0) / (n_segments - incidence)
        table[incidence + 1] = table[incidence] * factor if table[incidence] > NEGLIGIBLE_PROBABILITY else 0.0


@compile_cached
def count_types(matrix: IncidenceMatrix, orders: Ints, edges: Ints, drawn: Floats, influences: Floats) -> Floats:
    """Return each cell's mean number of types in `drawn[order, cell]` segments, which must be at least 1.

    `influences` has a row for each of the first orders. It gets the amount by which the count would fall if the segment
    in each slot were empty.
    """
    offsets, type_ids, _, n_types, saturated_counts = matrix
    values, table, incidences = np.zeros(drawn.shape), np.zeros(orders.shape[1] + 1), np.zeros(n_types, np.uint32)
    for index in range(len(orders)):
        for cell in range(len(edges) - 1):
            segments, value = orders[index, edges[cell] : edges[cell + 1]], saturated_counts[cell]
            _fill_probabilities(table, len(segments), drawn[index, cell])
            for segment in segments:
                for entry in _list_entry_indices(offsets, segment):
                    incidence = np.uint32(incidences[type_ids[entry]] + np.uint32(1))
                    incidences[type_ids[entry]], value = incidence, value + table[incidence]
            values[index, cell] = value
            for slot in range(len(segments) if index < len(influences) else 0):
                influence = 0.0
                for entry in _list_entry_indices(offsets, segments[slot]):
                    influence += table[incidences[type_ids[entry]]]
                influences[index, edges[cell] + slot] = influence
            _clear_types(matrix, segments, incidences)
    return values


@compile_cached
def count_hapaxes(matrix: IncidenceMatrix, orders: Ints, edges: Ints, drawn: Floats, influences: Floats) -> Floats:
    """Do the same as `count_types`, for the hapaxes. A segment can also remove the hapaxes of other segments."""
    offsets, type_ids, counts, n_types, _ = matrix
    values, table, packed = np.zeros(drawn.shape), np.zeros(orders.shape[1] + 1), np.zeros(n_types, np.uint64)
    for index in range(len(orders)):
        for cell in range(len(edges) - 1):
            segments, value = orders[index, edges[cell] : edges[cell + 1]], 0.0
            _fill_probabilities(table, len(segments), drawn[index, cell])
            for segment in segments:
                for entry in _list_entry_indices(offsets, segment):
                    old = packed[type_ids[entry]]
                    new = packed[type_ids[entry]] = old + _pack_entry(counts[entry])
                    value += _get_singletons(new) * table[np.uint32(new)] - _get_singletons(old) * table[np.uint32(old)]
            values[index, cell] = value
            for slot in range(len(segments) if index < len(influences) else 0):
                influence = 0.0
                for entry in _list_entry_indices(offsets, segments[slot]):
                    new = packed[type_ids[entry]]
                    old = new - _pack_entry(counts[entry])
                    influence += _get_singletons(new) * table[np.uint32(new)]
                    influence -= _get_singletons(old) * table[np.uint32(old)]
                influences[index, edges[cell] + slot] = influence
            _clear_types(matrix, segments, packed)
    return values


@compile_inline
def _pack_entry(count: int) -> np.uint64:
    """Return what a segment that has a type `count` times adds to the type's packed count."""
    return np.uint64(count == 1) << SINGLETON_SHIFT | np.uint64(1)


@compile_inline
def _get_singletons(packed: np.uint64) -> np.int64:
    """Return the number of segments that have a type exactly once, from its `packed` count."""
    return np.int64(packed >> SINGLETON_SHIFT)


@compile_cached
def find_lowest_incidences(matrix: IncidenceMatrix, orders: Ints, edges: Ints, drawn: Floats, cells: Ints) -> Floats:
    """Return, for each type, the lowest over `cells` of its mean incidence among the drawn segments of `orders`."""
    lowest, incidences = np.full(matrix.n_types, np.inf), np.zeros(matrix.n_types, np.uint32)
    for cell in cells:
        share = 0.0
        for index in range(len(orders)):
            _add_incidences(matrix, orders[index, edges[cell] : edges[cell + 1]], incidences)
            share += drawn[index, cell] / (edges[cell + 1] - edges[cell]) / len(orders) ** 2
        for type_id in range(len(lowest)):
            lowest[type_id], incidences[type_id] = min(lowest[type_id], share * incidences[type_id]), 0
    return lowest


@compile_cached
def _sum_unseen(spectrum: Floats, n_segments: int, n_drawn: float) -> float:
    """Return the sum of `spectrum[d]` times the probability that `n_drawn` of `n_segments` miss d given segments."""
    total, probability = 0.0, 1.0
    for incidence in range(n_segments + 1):
        total += probability * spectrum[incidence]
        if incidence >= n_segments - n_drawn or probability < NEGLIGIBLE_PROBABILITY:
            break
        probability *= (n_segments - n_drawn - incidence) / (n_segments - incidence)
    return total


@compile_cached
def solve_drawn_counts(
    matrix: IncidenceMatrix, orders: Ints, edges: Ints, token_totals: Floats, target: float, is_coverage: bool
) -> tuple[Floats, Floats]:
    """Return the number of segments at which each cell reaches `target`, and the most that each cell reaches.

    `target` is a coverage if `is_coverage`, and otherwise a number of types. If a cell falls short of it, all the cells
    of that order take what that one reaches. `token_totals[order, cell]` includes the tokens of saturated types.
    """
    offsets, type_ids, counts, n_types, saturated_counts = matrix
    drawn, maxima = np.zeros(token_totals.shape), np.zeros(token_totals.shape)
    incidences, n_cells = np.zeros(n_types, np.uint32), len(edges) - 1
    for index in range(len(orders)):
        spectra, common_target = np.zeros(orders.shape[1] + n_cells), target
        for cell in range(n_cells):
            segments, spectrum = orders[index, edges[cell] : edges[cell + 1]], spectra[edges[cell] + cell :]
            _add_incidences(matrix, segments, incidences)
            for segment in segments:
                for entry in _list_entry_indices(offsets, segment):
                    spectrum[incidences[type_ids[entry]]] += counts[entry] if is_coverage else 1
            _clear_types(matrix, segments, incidences)
            maxima[index, cell] = 1 if is_coverage else saturated_counts[cell]
            for incidence in range(1, len(segments) + 1):
                spectrum[incidence] /= max(token_totals[index, cell], 1.0) if is_coverage else incidence
                maxima[index, cell] += -spectrum[1] * (incidence == 1) if is_coverage else spectrum[incidence]
            common_target = min(common_target, maxima[index, cell])
        for cell in range(n_cells):
            # Coverage is that of one more segment, so it is estimated from subsets of the others.
            n_segments, spectrum = (
                edges[cell + 1] - edges[cell] - is_coverage,
                spectra[edges[cell] + cell + is_coverage :],
            )
            max_unseen = (1 if is_coverage else maxima[index, cell]) - common_target
            low, high = 0.0, float(n_segments)
            for _ in range(BISECTION_STEP_COUNT):
                middle = (low + high) / 2
                low, high = (middle, high) if _sum_unseen(spectrum, n_segments, middle) > max_unseen else (low, middle)
            drawn[index, cell] = high
    return drawn, maxima


@compile_cached
def sum_features(features: Floats, orders: Ints, edges: Ints) -> Floats:
    """Return the sums of the rows of `features`, one for each segment, indexed [order, cell, column]."""
    sums = np.zeros((len(orders), len(edges) - 1, features.shape[1]))
    for column in range(features.shape[1]):
        for index in range(len(orders)):
            for cell in range(len(edges) - 1):
                total = 0.0
                for segment in orders[index, edges[cell] : edges[cell + 1]]:
                    total += features[np.uint64(segment), column]
                sums[index, cell, column] = total
    return sums


@compile_cached
def compute_jackknife_variances(influences: Floats, lengths: Floats, orders: Ints, edges: Ints) -> Floats:
    """Return each cell's jackknife variance at a fixed size, where a segment displaces its length of the others."""
    variances = np.zeros((len(orders), len(edges) - 1))
    for index in range(len(orders)):
        for cell in range(len(edges) - 1):
            segments, values = orders[index, edges[cell] : edges[cell + 1]], influences[index, edges[cell] :]
            total = total_length = squares = 0.0
            for slot, segment in enumerate(segments):
                total, total_length = total + values[slot], total_length + lengths[np.uint64(segment)]
            rate = total / max(total_length, 1.0)
            for slot, segment in enumerate(segments):
                squares += (values[slot] - rate * lengths[np.uint64(segment)]) ** 2
            variances[index, cell] = squares * len(segments) / max(len(segments) - 1, 1)
    return variances
