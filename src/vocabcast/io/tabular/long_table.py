"""Read a long table, which has one row for each document, type and count."""

import unicodedata
from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from vocabcast._utils.arrays import Floats, Ints
from vocabcast._utils.formatting import format_list
from vocabcast.core.data import Sample
from vocabcast.core.matrix import build_sample_from_cells
from vocabcast.core.options import TOTAL_OPTIONS, ReadOptions
from vocabcast.core.read_notes import MAX_OMITTED_SHARE, ReadNote
from vocabcast.exceptions import make_ambiguity_error
from vocabcast.io.sources import Source
from vocabcast.io.tabular.counts import CountTable
from vocabcast.io.tabular.delimited_rows import Rows
from vocabcast.io.tabular.layout import Layout
from vocabcast.io.tabular.matrix_margins import MIN_SUSPECTED_TOTAL, is_total_label


def read_long_table(
    source: Source, rows: Rows, layout: Layout, options: ReadOptions, note: ReadNote
) -> tuple[Sample, ReadNote]:
    """Return a sample with one document for each row, which `document_column` joins later, and `note` extended."""
    options.reject_options(TOTAL_OPTIONS, t"{source.name} is not a spectrum")
    body = list(rows)
    lines = [line for line, _ in body]
    columns = {role: [row[column.position].strip() for _, row in body] for role, column in layout.roles.items()}
    types = [unicodedata.normalize("NFC", word) for word in columns["type"]]
    columns["f"] = [cell or ("" if word else "0") for cell, word in zip(columns["f"], types, strict=True)]
    if options.skip_invalid and (invalid := CountTable(source, {"f": columns["f"]}, lines).find_invalid_rows()):
        columns["f"] = ["0" if row in invalid else cell for row, cell in enumerate(columns["f"])]
        note = note.extend({("row", "with an invalid count"): len(invalid)})
    counts = CountTable(source, columns, lines).parse_column("f")
    role_positions = {column.position for column in layout.roles.values()}
    fields = {name.strip(): index for index, name in enumerate(layout.header) if index not in role_positions}
    metadata = [{"file": source.name} | {name: row[index] for name, index in fields.items()} for _, row in body]
    id_names = options.list_document_columns()
    keys = [" ".join([record.get(name, "").strip() for name in id_names]).strip() for record in metadata]

    is_total = _find_total_rows(source, keys, types, counts, options)
    is_untyped = ~is_total & (counts > 0) & ~np.array(list(map(bool, types)), bool)
    if counts[is_untyped].sum() > MAX_OMITTED_SHARE * counts[~is_total].sum():
        problem = t"{counts[is_untyped].sum():,.0f} tokens have no type. Name the type in every row, or delete the row"
        raise source.make_line_error("rows_without_type", lines[is_untyped.argmax()], problem)
    # A document's own total stays as an empty row, because it may be the only one that names the document.
    is_kept = ~is_total | _find_opening_rows(keys)
    type_ids, distinct_types = _encode_names(types)
    cells = np.arange(is_kept.sum()), type_ids[is_kept], np.where(is_total | is_untyped, 0, counts)[is_kept]
    sample = build_sample_from_cells(*cells, distinct_types, list(compress(metadata, is_kept)))
    row_counts = {"of totals": int(is_total.sum()), "without a type": int(is_untyped.sum())}
    return sample, note.extend({("row", reason): count for reason, count in row_counts.items() if count})


def _encode_names(names: Sequence[str]) -> tuple[Ints, list[str]]:
    """Return the id of each of `names`, and the distinct names in order of first occurrence."""
    ids: dict[str, int] = {}
    return np.array([ids.setdefault(name, len(ids)) for name in names], np.int64), list(ids)


def _find_opening_rows(keys: list[str]) -> Any:
    """Return the mask of the rows that have a document id in `keys`, and are followed by a row without one."""
    has_key = np.array(list(map(bool, keys)), bool)
    return has_key & ~np.append(has_key[1:], True) & np.array([not is_total_label(key) for key in keys], bool)


def _find_total_rows(source: Source, keys: list[str], types: list[str], counts: Floats, options: ReadOptions) -> Any:
    """Return the mask of the rows that are totals. Raise `InputError` if some may be, and `total_row` is not set."""
    if options.total_row is False:
        return np.zeros(len(counts), bool)
    id_rows = np.maximum.accumulate([row if key else 0 for row, key in enumerate(keys)], dtype=np.int64)
    document_ids, documents = _encode_names([keys[row] for row in id_rows.tolist()])
    type_ids, distinct_types = _encode_names(types)
    is_type_named = np.array([not word or is_total_label(word) for word in distinct_types], bool)[type_ids]
    is_document_named = np.array(list(map(is_total_label, documents)), bool)[document_ids]
    body_counts = np.where(is_type_named | is_document_named, 0, counts)
    blocks = np.cumsum(is_type_named) - is_type_named  # a total ends the block of the rows above it
    is_proved = counts == body_counts.sum()
    for group_ids, is_named in ((document_ids, is_type_named), (blocks, is_type_named), (type_ids, is_document_named)):
        is_proved |= is_named & (counts == np.bincount(group_ids, body_counts)[group_ids])
    richness = np.bincount(document_ids, body_counts > 0)[document_ids]
    is_proved |= is_type_named & np.array(list(map(bool, types)), bool) & (counts == richness)

    is_total, is_doubtful, doubtful_names = np.zeros(len(counts), bool), np.zeros(len(counts), bool), []
    axes = (
        (document_ids, documents, is_document_named, type_ids),
        (type_ids, distinct_types, is_type_named, document_ids),
    )
    for ids, names, is_named, group_ids in axes:
        maxima = np.zeros(len(counts))
        np.maximum.at(maxima, group_ids, body_counts)
        for label in np.unique(ids[is_named & ~is_total]).tolist():
            rows, name = (ids == label) & ~is_total & ~is_doubtful & (counts > 0), names[label]
            may_be_word = ids is type_ids and name.isalpha() and name.islower()
            is_largest = counts[rows] > maxima[group_ids[rows]]
            if is_proved[rows].all() and (is_largest.any() or not may_be_word):
                is_total |= rows
            elif rows.any() and (is_largest.mean() > 0.5 or (name and not may_be_word)):
                is_doubtful |= rows
                doubtful_names.append(name)
        for label in _find_summing_labels(ids, group_ids, body_counts):
            is_doubtful |= ids == label
            doubtful_names.append(names[label])
    if is_doubtful.any() and options.total_row is None:
        quoted_names = format_list(repr(name[:40]) for name in doubtful_names)
        problem = t"In {source.name}, the rows of {quoted_names} may be totals."
        readings = [("they are totals", {"total_row": True}), ("every row is a count", {"total_row": False})]
        raise make_ambiguity_error("ambiguous_total_row", problem, readings)
    if not (is_total | is_doubtful).any():
        options.reject_options(["total_row"], t"no row of {source.name} looks like a total")
    return is_total | is_doubtful


def _find_summing_labels(ids: Ints, group_ids: Ints, counts: Floats) -> list[int]:
    """Return the `ids` whose count is the sum of the other rows in most groups, whatever their names."""
    sums, sizes = np.bincount(group_ids, counts), np.bincount(group_ids, counts > 0)
    is_sum = (2 * counts == sums[group_ids]) & (counts > 0)
    is_evidence = is_sum & (sizes[group_ids] > 2)
    is_common = np.bincount(ids, is_sum) > 0.75 * np.count_nonzero(sizes)
    return np.flatnonzero(is_common & (np.bincount(ids, counts * is_evidence) >= MIN_SUSPECTED_TOTAL)).tolist()
