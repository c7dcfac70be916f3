"""A sample that stores the non-zero cells of a matrix, so that its cost does not depend on the size of the counts."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import compress, pairwise
from typing import Any, ClassVar, NamedTuple

import numpy as np

from vocabcast._utils.arrays import Ints, Seed, make_read_only, require_integer
from vocabcast.core.origin import Record
from vocabcast.core.sample import Sample, drop_unused_types
from vocabcast.core.spectrum import subsample_counts
from vocabcast.core.tally import Tally
from vocabcast.exceptions import InputError

MAX_EXPANDED_TOKEN_COUNT = 200_000_000
"""The limit for an operation that needs one id for each token of a matrix."""


class Cells(NamedTuple):
    """Runs of equal tokens, in document order. Each has a positive count, and lies within one document."""

    type_ids: Ints
    counts: Ints


def shuffle_within_documents(ids: Ints, boundaries: Ints) -> Ints:
    """Return a copy of `ids` in which the tokens between consecutive `boundaries` are shuffled, with a fixed seed."""
    shuffled, rng = ids.copy(), np.random.default_rng(0)
    for start, stop in pairwise(boundaries.tolist()):
        rng.shuffle(shuffled[start:stop])
    return shuffled


def _expand_cells(sample: CellSample) -> Ints:
    """Return one id for each token of `sample`. Raise `InputError` above `MAX_EXPANDED_TOKEN_COUNT`."""
    if sample.n_tokens > MAX_EXPANDED_TOKEN_COUNT:
        problem = t"This needs every token in memory, but the table's counts sum to {sample.n_tokens:,}"
        remedy = "Select fewer documents, or use presences."
        raise InputError("matrix_too_large", t"{problem}, and the limit is {MAX_EXPANDED_TOKEN_COUNT:,}. {remedy}")
    return make_read_only(shuffle_within_documents(np.repeat(*sample.cells), sample.boundaries))


@dataclass(frozen=True, eq=False, repr=False)
class CellSample(Sample):
    """A `Sample` whose `ids` are built from `cells` on first access.

    The tokens of a document have no order. `ids`, `tally` and `window` each draw one at random, with a fixed seed, so
    they agree at the document boundaries and may differ between them.
    """

    cells: Cells = field(kw_only=True)
    # `dataclasses.replace` skips a class variable, and so does not build the ids.
    ids: ClassVar[Ints] = cached_property(_expand_cells)  # type: ignore[misc, assignment]

    def __new__(cls, *, ids: Ints | None = None, cells: Cells, **fields: Any) -> Any:
        """Return a plain `Sample` if `dataclasses.replace` passes `ids`, which supersede `cells`."""
        return super().__new__(cls) if ids is None else Sample(ids, **fields)

    def __post_init__(self) -> None:
        """Make the arrays read-only."""
        object.__setattr__(self, "cells", Cells(*map(make_read_only, self.cells)))
        object.__setattr__(self, "boundaries", make_read_only(self.boundaries))

    def __reduce__(self) -> tuple[Any, tuple[Any, ...]]:
        """Pickle the cells, without the cached ids and tally."""
        names = ("cells", "types", "boundaries", "metadata", "origin", "running")
        return partial(CellSample, **{name: getattr(self, name) for name in names}), ()

    @property
    def n_tokens(self) -> int:
        """N, the number of tokens."""
        return int(self.boundaries[-1])

    @cached_property
    def incidence(self) -> tuple[Ints, Ints, Ints]:
        """The type id, document index and count of each non-zero cell, sorted by type, then document."""
        documents = np.repeat(np.arange(self.n_documents), np.diff(self._cell_boundaries))
        keys = self.cells.type_ids.astype(np.int64) * self.n_documents + documents
        pairs, indices = np.unique(keys, return_inverse=True)
        counts = np.bincount(indices, self.cells.counts).astype(np.int64)
        return pairs // self.n_documents, pairs % self.n_documents, counts

    @cached_property
    def tally(self) -> Tally:
        """Each type's count, number of documents, and first, second and last position."""
        return replace(Tally.from_cells(*self.incidence, self.types, self.boundaries[1:]), origin=self.origin)

    def window(self, start: int, stop: int) -> Sample:
        """Return the tokens from `start` up to `stop`, as `Sample.window` does."""
        stop = require_integer(stop, "The end of the window", 0, self.n_tokens)
        start = require_integer(start, "The start of the window", 0, stop)
        cells = self._split_cells([start, stop])
        ends = np.cumsum(cells.counts)
        edges = np.clip(self.boundaries, start, stop) - start
        overlaps_window = np.diff(edges) > 0
        metadata = tuple(compress(self.metadata, overlaps_window.tolist()))
        selected = Cells(cells.type_ids, cells.counts * ((start < ends) & (ends <= stop)))
        return self._replace_cells(selected, np.append(0, edges[1:][overlaps_window]), metadata)

    def select_documents(self, indices: Iterable[int]) -> Sample:
        """Return the documents at `indices`, as `Sample.select_documents` does."""
        selected = [require_integer(index, "A document's index", 0, self.n_documents - 1) for index in indices]
        cell_counts = np.diff(self._cell_boundaries)[selected]
        offsets = self._cell_boundaries[selected] - (np.cumsum(cell_counts) - cell_counts)
        rows = np.repeat(offsets, cell_counts) + np.arange(cell_counts.sum())
        cells = Cells(self.cells.type_ids[rows], self.cells.counts[rows])
        boundaries = np.append(0, np.cumsum(np.diff(self.boundaries)[selected]))
        return self._replace_cells(cells, boundaries, tuple(self.metadata[index] for index in selected))

    def in_blocks(self, n_blocks: int) -> Sample:
        """Return the same tokens in `n_blocks` documents of equal length, as `Sample.in_blocks` does."""
        n_blocks = require_integer(n_blocks, "The number of blocks", 1, self.n_tokens)
        edges = [index * self.n_tokens // n_blocks for index in range(n_blocks + 1)]
        metadata = tuple(Record({"block": index}) for index in range(n_blocks))
        return self._replace_cells(self._split_cells(edges), np.array(edges), metadata)

    def subsample(self, n_tokens: int, *, rng: Seed = 0) -> Sample:
        """Return `n_tokens` tokens drawn without replacement, as `Sample.subsample` does."""
        counts = subsample_counts(self.cells.counts, n_tokens, rng)
        boundaries = np.append(0, np.cumsum(counts))[self._cell_boundaries]
        return self._replace_cells(Cells(self.cells.type_ids, counts), boundaries, self.metadata)

    @cached_property
    def _cell_boundaries(self) -> Ints:
        """`boundaries`, as indices into `cells`."""
        return np.searchsorted(np.cumsum(self.cells.counts), self.boundaries, side="right")

    def _split_cells(self, positions: Sequence[int]) -> Cells:
        """Return the cells, divided at random so that one ends at each of the ascending `positions`."""
        (type_ids, counts), rng = self.cells, np.random.default_rng(0)
        remaining, parts, start, offset = counts.copy(), [], 0, 0
        for position in positions:
            document = min(int(np.searchsorted(self.boundaries, position, side="right")), self.n_documents) - 1
            first, stop = self._cell_boundaries[document : document + 2]
            parts.append((type_ids[start:first], remaining[start:first]))
            if size := position - max(offset, int(self.boundaries[document])):
                drawn = subsample_counts(remaining[first:stop], size, rng)
                remaining[first:stop] -= drawn
                parts.append((type_ids[first:stop], drawn))
            start, offset = first, position
        parts.append((type_ids[start:], remaining[start:]))
        return Cells(*map(np.concatenate, zip(*parts, strict=True)))

    def _replace_cells(self, cells: Cells, boundaries: Ints, metadata: tuple[Mapping[str, Any], ...]) -> Sample:
        """Return a sample of the non-zero `cells`, with this origin and only the types that occur."""
        cells, types = drop_empty_cells(cells, self.types)
        return replace(self, cells=cells, types=types, boundaries=boundaries, metadata=metadata)


def drop_empty_cells(cells: Cells, types: Sequence[Hashable]) -> tuple[Cells, Sequence[Hashable]]:
    """Return `cells` without those whose count is 0, and the `types` that remain, which their ids then index."""
    is_used = cells.counts > 0
    type_ids, used_types = drop_unused_types(cells.type_ids[is_used], types)
    return Cells(type_ids, cells.counts[is_used]), used_types
