"""Apply the options `document_column`, `metadata` and `where` to a sample that has been read."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from vocabcast.core.column_values import DOCUMENT_SUFFIX, TABLE_SUFFIX, derive_column, split_modifiers
from vocabcast.core.data import Data, Sample
from vocabcast.core.dates import split_date_format
from vocabcast.core.metadata_paths import Metadata, has_path, list_paths
from vocabcast.core.options import DOCUMENT_OPTIONS, ReadOptions
from vocabcast.core.questions import Keywords, combine_questions, override_options
from vocabcast.core.read_notes import ReadNote
from vocabcast.exceptions import InputError, require_choice
from vocabcast.io.reading.conditions import Condition, evaluate_conditions
from vocabcast.io.reading.length_conditions import (
    evaluate_length_condition,
    find_real_length_columns,
    is_length_condition,
    resolve_length_column,
)
from vocabcast.io.reading.metadata import MetadataTable, read_metadata
from vocabcast.io.reading.metadata_join import join_metadata
from vocabcast.io.reading.row_grouping import RowGroups
from vocabcast.notes import Option


def apply_document_options(data: Data, options: ReadOptions) -> Data:
    """Group the rows of `data` into documents, join the metadata table, and keep the documents that meet `where`."""
    if not data.has_tokens:
        name = data.origin.name or "the input"
        options.reject_options([*DOCUMENT_OPTIONS, "date_format"], t"it needs documents, but {name} has only counts")
        return data
    declared_formats = options.date_format
    recorded = data.origin.options  # data that are already read keep what was declared about their metadata
    options = replace(options, date_format=options.date_format or recorded.date_format)
    options = replace(options, missing_values=options.missing_values or recorded.missing_values)
    table = read_metadata(options.metadata, options.encoding, options.archive_encoding) if options.metadata else None
    columns = set[str]().union(table.columns if table else (), *data.metadata) if options.where else set()
    real_length_columns = find_real_length_columns(columns)
    select = partial(_select_documents, data, table, options, declared_formats, real_length_columns)
    try:
        return combine_questions(partial(resolve_length_column, select, options, real_length_columns))
    except InputError as error:
        if table and error.code == "invalid_choice":
            table.reject_misplaced_header(error.params["value"])
        raise


def _select_documents(
    sample: Sample,
    table: MetadataTable | None,
    options: ReadOptions,
    declared_formats: Sequence[str],
    real_length_columns: Sequence[str],
    overrides: Keywords,
) -> Sample:
    """Return `sample` after the document `options`, of which `overrides` replaces some to try a reading."""
    options = override_options(options, overrides)
    conditions, document_column = list(map(Condition.from_text, options.where)), None
    length_conditions = [condition for condition in conditions if is_length_condition(condition, real_length_columns)]
    row_records: Sequence[Metadata] = ()
    if options.document_column:
        groups = RowGroups(sample, options.document_column, options)
        document_column = groups.column
        if table:  # a column of the hits and a column of the texts cannot be the same
            conflicts = groups.hit_columns.intersection(table.columns) - {"file"}
            groups.rename_hit_columns({name: name + DOCUMENT_SUFFIX for name in conflicts})
            table = table.rename_columns({name: name + TABLE_SUFFIX for name in conflicts})
        row_conditions = [condition for condition in conditions if _is_row_condition(condition, groups, table)]
        conditions = [condition for condition in conditions if condition not in row_conditions]
        sample, row_records = groups.build_sample(row_conditions), groups.records
    elif table and options.fill_down:
        table = table.fill_empty_cells()
    if table:
        sample = join_metadata(sample, table, document_column, options)
    _require_date_columns([*sample.metadata, *row_records], declared_formats)
    if conditions:
        derived = {condition: evaluate_length_condition(condition, sample, options) for condition in length_conditions}
        reasons, omissions, warnings = evaluate_conditions(conditions, sample.metadata, options, derived)
        sample = sample.select_documents(index for index, reason in enumerate(reasons) if not reason)
        summary = ReadNote("documents_filtered", t"filtered", sample.origin.name or "The text", omissions)
        for note in [summary, *warnings] if omissions or not warnings else warnings:
            sample = replace(sample, origin=sample.origin.append_note(note))
    if overrides and not sample.n_tokens:  # such a reading is not offered
        raise InputError("no_tokens", t"No token remains after {Option('where')}, however the metadata are read.")
    return sample


def _require_date_columns(records: Sequence[Metadata], date_formats: Sequence[str]) -> None:
    """Raise `InputError` if one of `date_formats` is invalid, or names a column that `records` lack."""
    for name, _ in map(split_date_format, date_formats):
        if name is not None and not has_path(records, name) and derive_column(records, name) is None:
            require_choice(t"column in {Option('date_format')}:", name, list_paths(records))


def _is_row_condition(condition: Condition, groups: RowGroups, table: MetadataTable | None) -> bool:
    """Return whether `condition` is on a column of the rows, rather than one that exists only after the join."""
    name, _ = split_modifiers(condition.column, partial(has_path, groups.records))
    is_joined = table is not None and (name in table.columns or name.removesuffix(DOCUMENT_SUFFIX) in table.columns)
    return not is_joined and has_path(groups.records, name)
