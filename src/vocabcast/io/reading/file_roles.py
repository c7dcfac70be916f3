"""Decide which files of a directory or archive are left out by default, and which of those could still be text."""

import json
import os
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from vocabcast._utils.paths import COMPRESSION_SUFFIXES, get_format_suffix
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import MAX_OMITTED_SHARE, discard_note
from vocabcast.exceptions import VocabcastError
from vocabcast.io.formats.registry import FORMATS, get_format_by_suffix, resolve_format
from vocabcast.io.sources import Source
from vocabcast.io.sources.listing import ListedFile, SkipReason
from vocabcast.text.chunks import TextStream
from vocabcast.text.tokenization.subwords import find_tokenizer_file

MEDIA_SUFFIXES = {".png", ".svg", ".jpg", ".jpeg", ".gif", ".tif", ".tiff", ".webp", ".bmp", ".ico", ".heic", ".css"}
MEDIA_SUFFIXES |= {".wav", ".mp3", ".m4a", ".flac", ".ogg", ".opus", ".aac", ".aiff", ".wma", ".ttf", ".woff", ".woff2"}
MEDIA_SUFFIXES |= {".mp4", ".mpg", ".mpeg", ".mov", ".mkv", ".avi", ".webm", ".wmv"}
ANNOTATION_SUFFIXES = (".ann", ".pfsx", ".swp")
"""brat's annotations of a text, ELAN's preferences for a transcript, and Vim's swap files."""
COMPANION_SUFFIXES = ("~", ".bak", ".orig", *ANNOTATION_SUFFIXES)
CODE_SUFFIXES = {".py", ".ipynb", ".r", ".js", ".mjs", ".java", ".cpp", ".rb", ".php", ".sh", ".bat", ".ps1", ".praat"}
CODE_SUFFIXES |= {".yaml", ".yml", ".toml", ".ini", ".cfg", ".rproj", ".xsl", ".xslt", ".xsd", ".dtd", ".rng"}
"""Suffixes that are common as language codes, such as .pl and .cs, are omitted."""
CODE_NAMES = {"Makefile", "Dockerfile", "Snakefile"}
MAX_BACKUP_SIZE_RATIO = 2
"""A backup that is larger than this multiple of its original has text that the original lacks."""
MAX_RECORD_BYTES = 1 << 20
_EXTENSION = r"(?:\.(?i:txt|md|markdown|rst|html?|pdf|docx|cff|bib))?"
STANDARD_DOCUMENTATION = re.compile(rf"(?:(?i:readme)|LICEN[CS]E|COPYING|CITATION|CHANGELOG){_EXTENSION}")
"""The names that software and data sets give their documentation by convention."""
DOCUMENTATION = re.compile(
    rf"(?:(?i:read_?me)(?:[._-][^\W_]+)?|(?i:licen[cs]e)|LICEN[CS]E-[A-Z\d.-]+?|COPYING|CITATION|CHANGELOG){_EXTENSION}"
)
OUTPUT_SUFFIXES = {".html", ".htm", ".pdf", ".json"}
PLOT_SUFFIXES = {".png", ".svg", ".pdf"}
OUTPUT_SIGNATURE = re.compile(
    rb'\A<!doctype html>.{0,400}<title>Vocabulary growth: |(?P<plot>Matplotlib v)|"format": ?"vocabcast-'
    rb"|\A(?:\xef\xbb\xbf)?(?:k\Wf\Wtype|m\WVm|N\WE?V)\b",
    re.DOTALL,
)
"""Identifies a report, a plot, a saved fit or corpus, or a table from `count`."""
SIGNATURE_BYTES = 1 << 12
TYPICAL_COMPRESSION_RATIO = 4
MAX_INDEX_COUNT, MAX_INDEX_BYTES = 50, 50_000_000
"""More tables, or larger ones, are not parsed to see whether they only describe the files beside them."""
MAX_LABEL_WORD_COUNT = 20
"""A cell of an index that has more words is text, not a title or a label."""


def list_option_files(options: ReadOptions) -> tuple[Path, ...]:
    """Return the absolute paths of the stop list, the metadata table and the tokenizer file, where there are any."""
    names = (options.stopwords, options.metadata)
    paths = [Path(name).expanduser().absolute() for name in names if isinstance(name, str)]
    return tuple(filter(None, [*paths, find_tokenizer_file(options.tokenizer)]))


def find_default_reasons(files: Sequence[ListedFile], options: ReadOptions) -> dict[ListedFile, SkipReason]:
    """Return the reason for each of `files`, the visible files of one root, that is left out by default."""
    option_files = list_option_files(options)
    reasons = {file: reason for file in files if (reason := _classify_file(file, option_files))}
    others = [file for file in files if file not in reasons]
    if not others:  # the documentation is the corpus
        return {file: reason for file, reason in reasons.items() if reason is not SkipReason.DOCUMENTATION}
    code = [file for file in others if get_format_suffix(file.path) in CODE_SUFFIXES or file.base_name in CODE_NAMES]
    if len(code) < len(others):
        reasons |= dict.fromkeys(code, SkipReason.CODE)
        others = [file for file in others if file not in reasons]
    requested_format = FORMATS.get(options.format or "text", FORMATS["text"])
    if requested_format.may_be_index or requested_format.name in ("frequencies", "spectrum", "matrix", "jsonl"):
        return reasons
    tables = [file for file in others if get_format_by_suffix(file.path).may_be_index]
    if len(tables) < len(others):
        shards = _find_json_shards(others, tables)
        tables = [file for file in tables if file not in shards]
        reasons |= {file: SkipReason.OUTPUT if is_previous_output(file.source) else SkipReason.TABLE for file in tables}
    return reasons


def _find_json_shards(files: Sequence[ListedFile], tables: Sequence[ListedFile]) -> set[ListedFile]:
    """Return the JSON files among `tables` whose records have the same keys as those of JSON Lines among `files`."""
    if not (candidates := [file for file in tables if get_format_by_suffix(file.path).name == "json"]):
        return set()
    shards = [file for file in files if get_format_by_suffix(file.path).name == "jsonl"]
    schemas = {_read_schema(file.source) for file in shards[:MAX_INDEX_COUNT]} - {frozenset()}
    return {file for file in candidates if schemas and _read_schema(file.source) in schemas}


def _read_schema(source: Source) -> frozenset[str]:
    """Return the keys of the first JSON record in `source`, or only "text" if that is among them."""
    with suppress(VocabcastError), source.open_decompressed() as stream, suppress(ValueError, RecursionError):
        head = stream.read(MAX_RECORD_BYTES).decode("utf-8-sig", "replace")
        if isinstance(record := json.JSONDecoder().raw_decode(head.lstrip("[ \t\r\n"))[0], dict):
            return frozenset(["text"] if "text" in record else record)
    return frozenset()


def _classify_file(file: ListedFile, option_files: Sequence[Path]) -> SkipReason | None:
    """Return the reason to leave out `file` that does not depend on the files beside it, if there is one."""
    name, suffix = file.base_name, get_format_suffix(file.path)
    if file.reason:
        return file.reason
    if any(path.name == name and path.resolve() == Path(file.source.name).resolve() for path in option_files):
        return SkipReason.OPTION_FILE
    if suffix in MEDIA_SUFFIXES:
        return SkipReason.MEDIA
    if suffix in OUTPUT_SUFFIXES and is_previous_output(file.source):
        return SkipReason.OUTPUT
    if name.lower().endswith(COMPANION_SUFFIXES):
        return SkipReason.COMPANION
    return SkipReason.DOCUMENTATION if DOCUMENTATION.fullmatch(name) else None


def is_previous_output(source: Source) -> bool:
    """Return whether vocabcast wrote `source`, judging by `OUTPUT_SIGNATURE`. An unreadable file is not its output."""
    suffix, content = get_format_suffix(source.name), b""
    if source.path is None or not (
        suffix in OUTPUT_SUFFIXES | PLOT_SUFFIXES or get_format_by_suffix(source.name).is_writable
    ):
        return False
    with suppress(VocabcastError), source.open() as stream:
        content = stream.read(SIGNATURE_BYTES)
        if content.startswith(b"%PDF"):  # a PDF names its creator at the end
            stream.seek(max(stream.seek(0, os.SEEK_END) - 16 * SIGNATURE_BYTES, 0))
            content = stream.read()
    match = OUTPUT_SIGNATURE.search(content)
    return match is not None and (not match["plot"] or suffix in PLOT_SUFFIXES)


def get_stem(path: str) -> str:
    """Return `path` without its suffixes of compression and of format."""
    return os.path.splitext(remove_compression_suffix(path))[0]  # noqa: PTH122 (a Path is slow)


def remove_compression_suffix(path: str) -> str:
    """Return `path` without any suffix that names a compression."""
    return path.rpartition(".")[0] if path.lower().endswith(COMPRESSION_SUFFIXES) else path


def weigh_skipped_files(
    reasons: dict[ListedFile, SkipReason], selected: Sequence[ListedFile], options: ReadOptions
) -> dict[ListedFile, int]:
    """Return the estimated bytes of text in each skipped file that could belong to the corpus of `selected`."""
    sizes = {path: _estimate_bytes(file.source) for file in selected for path in (get_stem(file.path), file.path)}
    suffixes = {get_format_suffix(file.path) for file in selected} - {""}
    tables = [file for file, reason in reasons.items() if reason is SkipReason.TABLE]
    weights = {}
    for file, reason in reasons.items():
        match reason:
            case SkipReason.TABLE | SkipReason.CODE | SkipReason.DOCUMENTATION | SkipReason.REPEATED_NAME:
                could_be_text = True
            case SkipReason.COMPANION:
                original_size = sizes.get(file.path.removesuffix("~"), sizes.get(get_stem(file.path)))
                could_be_text = original_size is None or (
                    not file.path.lower().endswith(ANNOTATION_SUFFIXES)
                    and _estimate_bytes(file.source) > MAX_BACKUP_SIZE_RATIO * original_size
                )
            case SkipReason.HIDDEN:
                could_be_text = not file.is_named and get_format_suffix(file.path) in suffixes
            case _:
                could_be_text = False
        if could_be_text and file.is_readable:
            weights[file] = _estimate_bytes(file.source)
    if 0 < len(tables) <= MAX_INDEX_COUNT and not is_small_share(sum(weights.values()), selected, options):
        stems = {get_stem(file.base_name) for file in selected}
        weights |= {table: _weigh_table(table, stems, options) for table in tables}
    return weights


def _estimate_bytes(source: Source) -> int:
    """Return the size of `source`, scaled up if it is compressed."""
    is_compressed = source.name.lower().endswith((*COMPRESSION_SUFFIXES, ".xlsx", ".xlsm", ".ods", ".npz"))
    return (source.size or 0) * (TYPICAL_COMPRESSION_RATIO if is_compressed else 1)


def _weigh_table(table: ListedFile, stems: set[str], options: ReadOptions) -> int:
    """Return the bytes of text in `table`. If most rows name a file among `stems`, only its long cells are text."""
    from vocabcast.io.reading.metadata import read_metadata

    rows = []
    if table.source.path and _estimate_bytes(table.source) <= MAX_INDEX_BYTES:
        with suppress(VocabcastError):
            records = read_metadata(table.source.name, options.encoding, options.archive_encoding).rows
            rows = [list(map(str, record.values())) for record in records]
    if 2 * sum(not stems.isdisjoint(iter_cell_stems(row)) for row in rows) <= len(rows):
        return _estimate_bytes(table.source)
    return sum(len(cell.encode()) for row in rows for cell in row if cell.count(" ") >= MAX_LABEL_WORD_COUNT)


def iter_cell_stems(cells: Iterable[str]) -> Iterator[str]:
    """Yield each of `cells` as the name of a file without its directories, both with and without its suffixes."""
    for cell in cells:
        name = cell.replace("\\", "/").rpartition("/")[2]
        yield from (name, get_stem(name))


def is_small_share(
    skipped_bytes: int, selected: Sequence[ListedFile], options: ReadOptions, max_share: float = MAX_OMITTED_SHARE
) -> bool:
    """Return whether `skipped_bytes` are at most `max_share` of themselves and the text of `selected`.

    The size of a document with markup says little about its text, so such documents are parsed until that is certain.
    """
    min_bytes, documents = skipped_bytes * (1 - max_share) / max_share, []
    for file in selected:
        if min_bytes <= 0:
            return True
        if resolve_format(file.path, options).is_slow:
            documents.append(file)
        else:
            min_bytes -= _estimate_bytes(file.source)
    for document in documents:
        if min_bytes <= 0:
            break
        sizes = [len(chunk) for chunk in iter_text(document.source, options)]
        min_bytes -= sum(sizes) if sizes else _estimate_bytes(document.source)
    return min_bytes <= 0


def iter_text(source: Source, options: ReadOptions) -> Iterator[bytes]:
    """Yield the text of `source`, if it has any. Errors end it silently, because counting reports them."""
    with suppress(VocabcastError):
        content = resolve_format(source.name, options).read(source, replace(options, keep_tokens=False), discard_note)
        if isinstance(content, TextStream):
            yield from (chunk.text for chunk in content.chunks)
