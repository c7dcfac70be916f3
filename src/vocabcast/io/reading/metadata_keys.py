"""Match each document to its row in the metadata table."""

import unicodedata
from collections import Counter, defaultdict
from pathlib import PurePosixPath
from typing import NamedTuple

from vocabcast._utils.formatting import format_count, format_list
from vocabcast.core.column_values import split_modifiers
from vocabcast.core.data import Sample
from vocabcast.core.metadata_paths import find_path_values, flatten_record, format_metadata_value, has_path
from vocabcast.core.questions import make_question
from vocabcast.core.read_notes import MAX_OMITTED_SHARE
from vocabcast.exceptions import InputError, require_choice
from vocabcast.io.formats.saved_corpus_paths import has_shortened_names
from vocabcast.io.reading.metadata import MetadataTable, Row
from vocabcast.io.tabular.column_roles import normalize_column_name
from vocabcast.notes import Option

KEY_NAMES = {"id", "docid", "documentid", "textid", "doc", "document", "name", "filename", "file", "key"}
"""The normalized names of the documents' own fields that a table's key is sought among."""
MIN_RIVAL_MATCH_COUNT, MIN_DISTINCT_KEY_SHARE = 5, 0.75
"""A column that matches fewer documents, or often repeats a value, matches by chance, as an age or a score can."""


class KeyMatch(NamedTuple):
    """The result of matching the documents' column `document_key` with the table's column `table_key`."""

    document_key: str
    table_key: str
    keys: list[str]
    """Each document's value in `document_key`."""
    row_indices: dict[str, list[int]]
    """The rows that name each of `keys`, if any do."""


def match_rows(
    sample: Sample, table: MetadataTable, metadata_key: str | None, document_column: str | None
) -> tuple[list[Row], KeyMatch]:
    """Return the row of `table` for each document (empty if none), and the match that assigned them.

    Raise a question if two pairs of columns match the documents, and assign them different rows.
    """
    document_keys = [document_column] if document_column else _list_id_columns(sample)
    table_keys = table.columns
    if metadata_key is not None:
        table_key, document_key = _parse_metadata_key(metadata_key, sample, table)
        table_keys = [table_key]
        own_matches = _match_columns(sample, document_key, table, table_keys) if document_key else []
        if document_key and (own_matches or document_key != table_key):
            document_keys = [document_key]
    matches = [match for key in document_keys for match in _match_columns(sample, key, table, table_keys)]
    if not matches:
        raise _make_unmatched_error(sample, table, document_keys, metadata_key)
    match = _choose_match(matches, table, metadata_key, len(document_keys) > 1)
    for key, indices in match.row_indices.items():
        if any(table.rows[index] != table.rows[indices[0]] for index in indices[1:]):
            message = t"{table.name} has {len(indices)} different rows for {key!r} under {match.table_key!r}."
            remedy = t"Keep one, or name another column with {Option('metadata_key')}."
            raise InputError("conflicting_metadata_rows", t"{message} {remedy}")
    return [table.rows[match.row_indices[key][0]] if key in match.row_indices else {} for key in match.keys], match


def _list_id_columns(sample: Sample) -> list[str]:
    """Return the columns and nested fields of `sample` that are named as ids or file names are."""
    columns = dict.fromkeys(column for record in sample.metadata for column in flatten_record(record))
    return [column for column in columns if normalize_column_name(str(column).rpartition(".")[2]) in KEY_NAMES]


def _parse_metadata_key(text: str, sample: Sample, table: MetadataTable) -> tuple[str, str | None]:
    """Return the columns in `text`, which is TABLE_COLUMN[=DOCUMENT_COLUMN]. The second defaults to its namesake."""
    text, _ = split_modifiers(text, table.columns.__contains__)
    table_key, _, document_key = (text, "", "") if text in table.columns else text.partition("=")
    require_choice(Option("metadata_key"), table_key, table.columns)
    if document_key and not has_path(sample.metadata, document_key):
        require_choice("column of the documents", document_key, list(flatten_record(sample.metadata[0])))
    has_namesake = table_key != "file" and has_path(sample.metadata, table_key)
    return table_key, document_key or (table_key if has_namesake else None)


def _list_keys(sample: Sample, column: str) -> list[str]:
    """Return each document's value in `column` as text, or "" unless it has exactly one."""
    cells = (find_path_values(record, column) for record in sample.metadata)
    return [format_metadata_value(values[0]) if len(values) == 1 else "" for values in cells]


def _match_columns(sample: Sample, column: str, table: MetadataTable, table_columns: list[str]) -> list[KeyMatch]:
    """Return the match of the documents' `column` with each of `table_columns` that names any of its values."""
    keys, matches = _list_keys(sample, column), []
    list_aliases = _list_file_aliases if column == "file" else lambda name: [name]
    aliases = _find_unique_aliases({key: list_aliases(_normalize_name(key)) for key in dict.fromkeys(keys) if key})
    keys_by_alias = {alias: key for key, names in aliases.items() for alias in names}
    # The table may have directories that a saved corpus lacks.
    is_shortened = column == "file" and has_shortened_names(sample.origin)
    for table_column in table_columns:
        cells = [cell if isinstance(cell := row.get(table_column), str) else "" for row in table.rows]
        normalized = {cell: _normalize_name(cell) for cell in {*cells}}
        if not is_shortened and keys_by_alias.keys().isdisjoint(normalized.values()):
            continue
        names = list(map(normalized.__getitem__, cells))
        if is_shortened:
            tails = _find_unique_aliases({name: _list_path_tails(name) for name in names if "/" in name})
            present = {*names}
            shortened = {
                name: [tail for tail in tails[name] if tail in keys_by_alias and tail not in present] for name in tails
            }
            names = [name if name in keys_by_alias else next(iter(shortened.get(name, ())), name) for name in names]
        row_indices = defaultdict(list)
        for index, name in enumerate(names):
            if name in keys_by_alias:
                row_indices[name].append(index)
        by_key = {}
        for key in dict.fromkeys(map(keys_by_alias.__getitem__, row_indices)):  # its most specific name counts
            by_key[key] = row_indices[next(alias for alias in aliases[key] if alias in row_indices)]
        if by_key:
            matches.append(KeyMatch(column, table_column, keys, by_key))
    return matches


def _choose_match(
    matches: list[KeyMatch], table: MetadataTable, metadata_key: str | None, has_several_ids: bool
) -> KeyMatch:
    """Return the one of `matches` that matches most documents. Raise a question if another contradicts it."""

    def rank_match(match: KeyMatch) -> tuple[int, int, bool, str, str]:
        """Return a sort key that does not depend on the order of the columns."""
        row_count = sum(map(len, match.row_indices.values()))
        return -len(match.row_indices), row_count, match.table_key != match.document_key, *match[:2]

    def assign_rows(match: KeyMatch) -> list[Row | None]:
        """Return each document's first row under `match`."""
        return [table.rows[match.row_indices[key][0]] if key in match.row_indices else None for key in match.keys]

    best, *others = sorted(matches, key=rank_match)
    min_count = min(len(best.row_indices) / 2, max(MIN_RIVAL_MATCH_COUNT, MAX_OMITTED_SHARE * len(best.row_indices)))
    rivals, assignments = [best], [assign_rows(best)]
    for match in others:
        count, row_count = len(match.row_indices), rank_match(match)[1]
        if count >= min_count and count >= MIN_DISTINCT_KEY_SHARE * row_count:
            rows = assign_rows(match)
            if all(any(row and row != other for row, other in zip(rows, known, strict=True)) for known in assignments):
                rivals.append(match)
                assignments.append(rows)
    if len(rivals) == 1:
        return best
    modifiers = "".join(f":{modifier}" for modifier in sorted(split_modifiers(metadata_key or "")[1]))
    readings = []
    for match in rivals:
        key = f"{match.table_key}={match.document_key}" if has_several_ids else match.table_key
        documents = format_count(sum(name in match.row_indices for name in match.keys), "document")
        description = f"{match.table_key!r} gives the documents' {match.document_key} (it matches {documents})"
        readings.append((description, {"metadata_key": key + modifiers}))
    problem = t"Several columns of {table.name} match the documents, and give them different rows."
    raise make_question("ambiguous_metadata_key", problem, readings)


def _make_unmatched_error(
    sample: Sample, table: MetadataTable, document_keys: list[str], metadata_key: str | None
) -> InputError:
    """Return the error for a `table` that names no document. It offers any column that the documents have too."""
    message = t"No row of {table.name} names a document. It needs a column of file names or ids."
    if document_keys:
        message += t" Documents are called {format_list(_list_keys(sample, document_keys[0]), 3)}."
    shared = [name for name in table.columns if metadata_key is None and has_path(sample.metadata, name)]
    readings = []
    for match in (match for name in shared for match in _match_columns(sample, name, table, [name])):
        if all(len(indices) == 1 for indices in match.row_indices.values()):
            readings.append((f"each row describes one {match.table_key}", {"metadata_key": match.table_key}))
    return (
        make_question("metadata_not_matched", message, readings)
        if readings
        else InputError("metadata_not_matched", message)
    )


def _find_unique_aliases(aliases: dict[str, list[str]]) -> dict[str, list[str]]:
    """Return `aliases` without those that several keys share, as files of one name in two directories do."""
    use_counts = Counter(alias for names in aliases.values() for alias in names)
    return {key: [alias for alias in names if use_counts[alias] == 1] for key, names in aliases.items()}


def _list_path_tails(path: str) -> list[str]:
    """Return `path`, and then `path` without each further leading directory."""
    parts = PurePosixPath(path).parts
    return [str(PurePosixPath(*parts[depth:])) for depth in range(len(parts))]


def _list_file_aliases(path: str) -> list[str]:
    """Return the names by which a table may refer to `path`: each of its tails, with and without suffixes."""
    tails = [tail for tail in map(PurePosixPath, _list_path_tails(path)) if tail.name]
    forms = ((tail, tail.with_suffix(""), tail.with_suffix("").with_suffix("")) for tail in tails)
    names = list(dict.fromkeys(str(form) for tail_forms in forms for form in tail_forms))
    # A spreadsheet drops the leading zeros of a number.
    return names + [name.lstrip("0") or "0" for name in names if name.isdecimal() and name[0] == "0" and name[1:]]


def _normalize_name(name: str) -> str:
    """Return `name` with composed accents (macOS decomposes them) and forward slashes (Windows has backslashes)."""
    return unicodedata.normalize("NFC", name).replace("\\", "/").removeprefix("./")
