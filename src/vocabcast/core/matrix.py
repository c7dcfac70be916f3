"""Conversion between a sample and a matrix of documents by types, in which the tokens of a document have no order."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from vocabcast._utils.arrays import MAX_COUNT, Ints
from vocabcast.core.cell_sample import Cells, CellSample, drop_empty_cells, shuffle_within_documents
from vocabcast.core.origin import Origin, Record, SampleProperties
from vocabcast.core.sample import Sample
from vocabcast.core.spectrum import Spectrum
from vocabcast.core.tally import JIT_MIN_TOKEN_COUNT
from vocabcast.exceptions import InputError

MAX_EAGER_TOKENS_PER_CELL = 4
"""Up to this ratio, one id for each token takes no more memory than the cells do."""


def build_sample_from_cells(
    rows: Ints, columns: Ints, counts: ArrayLike, types: Sequence[Hashable], metadata: Sequence[Mapping[str, Any]]
) -> Sample:
    """Return a sample in which document `rows[i]` has `counts[i]` tokens of type `columns[i]`, in random order."""
    values = np.asarray(counts, float)
    if not (np.isfinite(values) & (values >= 0) & (values % 1 == 0)).all():
        raise InputError("invalid_matrix_counts", t"A matrix must hold non-negative integers. Make shares 0 or 1.")
    if (total := values.sum()) > MAX_COUNT:
        raise InputError("matrix_too_large", t"The counts may sum to at most {MAX_COUNT:.0e}, not {total:.3g}.")
    order = np.argsort(rows, kind="stable")
    cells, types = drop_empty_cells(Cells(columns[order], values[order].astype(np.int64)), types)
    boundaries = np.append(0, np.cumsum(np.bincount(rows, values, len(metadata)))).astype(np.int64)
    records, origin = tuple(map(Record, metadata)), Origin(properties=SampleProperties(is_unordered=True))
    if total >= max(JIT_MIN_TOKEN_COUNT, MAX_EAGER_TOKENS_PER_CELL * len(cells.counts)):
        fields: dict[str, Any] = {"types": types, "boundaries": boundaries, "metadata": records, "origin": origin}
        return CellSample(cells=cells, **fields)
    return Sample(shuffle_within_documents(np.repeat(*cells), boundaries), types, boundaries, records, origin)


def merge_documents(sample: Sample, boundaries: Ints, metadata: tuple[Mapping[str, Any], ...]) -> Sample:
    """Return `sample` with only the document `boundaries` given, and each new document's tokens in random order."""
    merged = replace(sample, boundaries=boundaries, metadata=metadata, running=None)
    if isinstance(merged, CellSample):
        return merged
    return replace(merged, ids=shuffle_within_documents(sample.ids, boundaries))


def build_sample_from_array(matrix: Any, rows_are_types: bool) -> Sample:
    """Return the sample whose counts are in `matrix`, a NumPy array or a SciPy sparse matrix."""
    from scipy.sparse import coo_array

    try:
        cells = coo_array(matrix, dtype=float)
        rows, columns = cells.coords[::-1] if rows_are_types else cells.coords
    except (ValueError, TypeError) as error:
        raise InputError("invalid_matrix", t"A matrix must have two dimensions, and only numbers ({error}).") from error
    n_documents, n_types = cells.shape[::-1] if rows_are_types else cells.shape
    metadata = [{"id": index} for index in range(n_documents)]
    return build_sample_from_cells(rows, columns, cells.data, range(n_types), metadata)


def compute_incidence(sample: Sample) -> tuple[Ints, Ints, Ints]:
    """Return the type id, document index and count of each non-zero cell of `sample`, sorted by type, then document."""
    if isinstance(sample, CellSample):
        return sample.incidence
    documents = np.repeat(np.arange(sample.n_documents), np.diff(sample.boundaries))
    pairs, counts = np.unique(sample.ids.astype(np.int64) * sample.n_documents + documents, return_counts=True)
    return pairs // sample.n_documents, pairs % sample.n_documents, counts


def compute_echo_spectrum(sample: Sample) -> tuple[Spectrum, int]:
    """Return the spectrum after replacing each repeat within a document by one "echo" type, and that type's count."""
    document_frequencies = sample.tally.documents
    echo_count = sample.n_tokens - int(document_frequencies.sum())
    return Spectrum.from_counts(np.append(document_frequencies, echo_count)), echo_count
