"""Add the columns of the metadata table to the documents."""

from collections.abc import Sequence
from dataclasses import replace
from string.templatelib import Template

import numpy as np

from vocabcast._utils.formatting import format_count, format_list
from vocabcast.core.column_values import DOCUMENT_SUFFIX, TABLE_SUFFIX, UNMATCHED_COLUMN, split_modifiers
from vocabcast.core.data import Sample
from vocabcast.core.metadata_paths import Metadata, flatten_record
from vocabcast.core.options import ReadOptions
from vocabcast.core.origin import Record
from vocabcast.core.questions import make_question
from vocabcast.core.read_notes import MAX_OMITTED_SHARE, ReadNote
from vocabcast.exceptions import InputError
from vocabcast.io.reading.metadata import MetadataTable, Row
from vocabcast.io.reading.metadata_keys import KeyMatch, match_rows
from vocabcast.io.reading.text_lengths import TOTAL_KEY, assign_running_words, choose_length_column, find_total_rows
from vocabcast.io.tabular.records import format_cell
from vocabcast.notes import Option


def join_metadata(sample: Sample, table: MetadataTable, document_column: str | None, options: ReadOptions) -> Sample:
    """Return `sample` with the columns of `table`. In a concordance, an unmatched row becomes a text without hits."""
    rows, match = match_rows(sample, table, options.metadata_key, document_column)
    matched_keys = {row[match.table_key] for row in rows if row}
    keyed_rows = ((str(row.get(match.table_key, "")), row) for row in table.rows)
    spare_rows = [(key, row) for key, row in keyed_rows if key not in matched_keys]
    unmatched = dict.fromkeys(key for key, row in zip(match.keys, rows, strict=True) if not row)
    advice, records, keys = list[Template](), list[Metadata](sample.metadata), list(match.keys)
    if unmatched:
        advice.append(t"{format_count(len(unmatched), 'document')} had no row there: {format_list(unmatched)}.")
    length_column, omissions = None, dict[tuple[str, str], int]()
    if match.document_key == document_column and has_unordered_hits(sample):
        length_column = choose_length_column(table, options.length_column)
        texts, omissions = _select_texts_without_hits(table, spare_rows, match, length_column, options)
        keys, rows = [*keys, *texts], [*rows, *texts.values()]
        records += [{match.document_key: key} for key in texts]
        if texts:
            advice.append(t"{format_count(len(texts), 'text')} had no hits, and count as empty.")
        if not length_column and not options.length_column and sample.origin.properties.is_hits:
            advice.append(t"If it has a column of running words, name it with {Option('length_column')}.")
    else:
        options.reject_options(["length_column"], "it is for the texts of a concordance")
        if spare_rows:
            advice.append(t"{format_count(len(spare_rows), 'row')} had no document: {format_list(dict(spare_rows))}.")
    metadata, conflicts = _merge_records(records, rows, keys, match)
    for column in conflicts:
        both = f"{column}{DOCUMENT_SUFFIX} and {column}{TABLE_SUFFIX}"
        advice.append(t"Its column {column!r} differs from the documents' own: they are now {both}.")
    boundaries = np.append(sample.boundaries, np.full(len(metadata) - sample.n_documents, sample.n_tokens))
    sample = replace(sample, boundaries=boundaries, metadata=metadata)
    if length_column:
        sample = _add_running_words(sample, rows, keys, length_column, options)
        consequence = ", so those without a row are left out" if unmatched else ""
        advice.append(t"Running words are from {length_column!r}{consequence}.")
    counts = {"unmatched_document_count": len(unmatched), "spare_row_count": len(spare_rows)}
    phrase, name = t"joined to {table.name} by {match.table_key!r}", sample.origin.name or "The text"
    note = ReadNote("metadata_joined", phrase, name, omissions, advice, **counts)
    return replace(sample, origin=sample.origin.append_note(note))


def has_unordered_hits(sample: Sample) -> bool:
    """Return whether `sample` is from a concordance or a matrix, which give no positions for their tokens."""
    return sample.origin.properties.is_hits or sample.origin.properties.is_unordered


def _merge_records(
    records: Sequence[Metadata], rows: Sequence[Row], keys: Sequence[str], match: KeyMatch
) -> tuple[tuple[Record, ...], list[str]]:
    """Return each of `records` with the columns of its row, and the columns in which the two contradict each other.

    Such a column is kept in both versions, so that using it raises a question.
    """
    conflicts: set[str] = set()
    own_columns = {"file", *([match.document_key] if match.document_key == match.table_key else [])}
    flat_records = list(map(flatten_record, records))
    for flat_record, row in zip(flat_records, rows, strict=True):
        for column in (flat_record.keys() & row.keys()) - own_columns:
            if len({format_cell(flat_record[column]).strip(), format_cell(row[column])} - {""}) > 1:
                conflicts.add(column)
    merged_records = []
    for record, flat_record, row, key in zip(records, flat_records, rows, keys, strict=True):
        merged = {**(flat_record if conflicts else record), **(row or {UNMATCHED_COLUMN: key})}
        if row:
            merged.pop(UNMATCHED_COLUMN, None)
        for column in flat_record.keys() & row.keys():
            if column in own_columns or row[column] == "":
                merged[column] = flat_record[column]
        for column in sorted(conflicts & merged.keys()):
            del merged[column]
            merged[column + DOCUMENT_SUFFIX] = flat_record.get(column)
            merged |= {column + TABLE_SUFFIX: row.get(column)} if row else {}
        merged_records.append(Record(merged))
    return tuple(merged_records), sorted(conflicts)


def _select_texts_without_hits(
    table: MetadataTable,
    spare_rows: list[tuple[str, Row]],
    match: KeyMatch,
    length_column: str | None,
    options: ReadOptions,
) -> tuple[dict[str, Row], dict[tuple[str, str], int]]:
    """Return those `spare_rows` that are texts, by key, and the omissions. Raise a question if one may be a total."""
    texts: dict[str, Row] = {}
    for key, row in spare_rows:
        if key and texts.setdefault(key, row) != row and not TOTAL_KEY.search(key):  # subtotals share a label
            message = t"{table.name} has different rows for {key!r} under {match.table_key!r}. Keep one."
            raise InputError("conflicting_metadata_rows", message)
    _, modifiers = split_modifiers(options.metadata_key or "")
    rows = {key: row for row in table.rows if (key := str(row.get(match.table_key, "")))}
    totals, suspected = ([], []) if "all" in modifiers else find_total_rows(rows, texts, length_column)
    if suspected and "nototals" not in modifiers:
        problem = t"In {table.name}, these rows have no hits, and may be totals: {format_list(map(repr, suspected))}."
        key = options.metadata_key or match.table_key
        readings = [
            ("they are totals", {"metadata_key": f"{key}:nototals"}),
            ("every row is a text", {"metadata_key": f"{key}:all"}),
        ]
        raise make_question("ambiguous_metadata_total", problem, readings)
    omissions = {("metadata row", f"of totals ({key})"): 1 for key in (*totals, *suspected)}
    if keyless_count := sum(not key for key, _ in spare_rows):
        omissions["metadata row", f"with nothing under {match.table_key!r}"] = keyless_count
    return {key: row for key, row in texts.items() if key not in totals and key not in suspected}, omissions


def _add_running_words(
    sample: Sample, rows: Sequence[Row], keys: Sequence[str], length_column: str, options: ReadOptions
) -> Sample:
    """Return the texts of `sample` that have a row, with their running words. Raise a question if many lack one."""
    described = [index for index, row in enumerate(rows) if row]
    selected, (_, modifiers) = sample.select_documents(described), split_modifiers(options.length_column or "")
    kept_share = min(selected.n_tokens / max(sample.n_tokens, 1), len(described) / len(rows))
    if 1 - kept_share > MAX_OMITTED_SHARE and "matched" not in modifiers:
        unmatched = format_list(key for key, row in zip(keys, rows, strict=True) if not row)
        hits = f"{sample.n_tokens - selected.n_tokens:,} of {format_count(sample.n_tokens, 'hit')}"
        problem = t"The metadata table has no row, and so no running words, for the texts of {hits}: {unmatched}."
        readings = [
            ("those texts are to be left out", {"length_column": f"{length_column}:matched"}),
            ("running words are not needed", {"length_column": "none"}),
        ]
        raise make_question("documents_without_row", problem, readings)
    cells = [rows[index].get(length_column, "") for index in described]
    return assign_running_words(selected, cells, [keys[index] for index in described], length_column)
