"""Keep the user's directories out of a saved corpus, because people share these files.

Only local paths, as `_utils.paths` defines them, are changed.
"""

import os
import zlib
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import chain, compress, count, product, takewhile
from pathlib import Path, PurePath
from typing import Any

from vocabcast._utils.paths import LOCAL_PATH, replace_local_paths, split_path
from vocabcast.core.data import Data, Origin, Sample
from vocabcast.core.options import PATTERN_OPTIONS, ReadOptions
from vocabcast.core.origin import Record
from vocabcast.io.sources.discovery import find_single_file
from vocabcast.io.sources.file_names import shorten_paths
from vocabcast.io.sources.source import format_path
from vocabcast.notes import Note
from vocabcast.text.tokenization.subwords import find_tokenizer_file

SHORTENED_NAMES_NOTE = Note("file_names_shortened", t"The corpus was saved without the directories of its files.")


def remove_local_paths(origin: Origin, metadata: Sequence[Mapping[str, Any]]) -> tuple[Origin, list[dict[str, Any]]]:
    """Return `origin` (its notes merged) and the documents' `metadata`, with a relative name for each local path."""
    records = list(map(dict, metadata))
    file_names = _make_relative_names({record["file"] for record in records if isinstance(record.get("file"), str)})
    _replace_metadata_paths(records, file_names)
    names = {format_path(path): format_path(path.name) for path in origin.files} | file_names
    directories = {split_path(path)[0]: split_path(name)[0] or "." for path, name in names.items()}
    ancestors = {str(parent): "." for path in directories for parent in PurePath(path).parents}
    shorten = partial(replace_local_paths, names=ancestors | directories | names)

    notes = [note.replace_strings(shorten) for note in origin.note_records]
    if file_names and not has_shortened_names(origin):
        notes.append(SHORTENED_NAMES_NOTE)
    changes: dict[str, Any] = {name: tuple(map(shorten, getattr(origin.options, name))) for name in PATTERN_OPTIONS}
    for option in ("metadata", "stopwords", "tokenizer"):
        if isinstance(value := getattr(origin.options, option), str) and _is_local(value):
            changes[option] = _make_file_label(option, value)
    name = replace_local_paths(origin.name, names | {str(Path.home()): "home"})
    return Origin(name, (), replace(origin.options, **changes), origin.properties, tuple(notes)), records


def _make_file_label(option: str, path: str) -> str:
    """Return what a saved corpus records for the file `path` that `option` names: its name without directories.

    A stop list or a tokenizer also has its checksum, so that another file of the same name is not taken for it.
    """
    name = split_path(path)[1]
    if option in ("stopwords", "tokenizer"):
        source = find_single_file(str(find_tokenizer_file(path) or path))
        if source.size is not None:
            return f"{name} (CRC-32 {zlib.crc32(b''.join(source.iter_raw_chunks())):08x})"
    return name


def restore_option_paths[Counts: Data](data: Counts, candidates: Iterable[ReadOptions]) -> Counts:
    """Return `data` with the stop list and tokenizer paths of `candidates`, if it holds those files' labels."""
    for options, name in product(candidates, ("stopwords", "tokenizer")):
        path, label = getattr(options, name), getattr(data.origin.options, name)
        if isinstance(path, str) and label not in (None, path) and label == _make_file_label(name, path):
            restored: dict[str, Any] = {name: format_path(path)}
            data = replace(data, origin=replace(data.origin, options=replace(data.origin.options, **restored)))
    return data


def has_shortened_names(origin: Origin) -> bool:
    """Return whether some documents are from a saved corpus in which their file names were made relative."""
    return any(note.code == SHORTENED_NAMES_NOTE.code for note in origin.log)


def qualify_file_names(samples: Sequence[Sample]) -> list[Sample]:
    """Return `samples`, with the name of the saved corpus before any shortened file names that would collide.

    Two corpora that were saved from different directories may both hold a.txt: these become one.npz/a.txt and
    two.npz/a.txt, so that they remain distinct files in distinct directories when the samples are joined.
    """
    are_shortened = [has_shortened_names(sample.origin) for sample in samples]
    if not any(are_shortened):
        return list(samples)
    paths = [{PurePath(name) for name in {str(row.get("file", "")) for row in sample.metadata}} for sample in samples]
    for file_paths in compress(paths, are_shortened):
        file_paths.update({path.parent for path in file_paths})
    use_counts = Counter(chain.from_iterable(paths))
    qualified = list(samples)
    for index, prefix in enumerate(shorten_paths([sample.origin.name for sample in samples])):
        if are_shortened[index] and any(use_counts[path] > 1 for path in paths[index]):
            records = (Record({**row, "file": f"{prefix}/{row.get('file', '')}"}) for row in samples[index].metadata)
            qualified[index] = replace(samples[index], metadata=tuple(records))
    return qualified


def count_shared_parts(paths: Iterable[Sequence[str]]) -> int:
    """Return how many leading parts all `paths` have in common. Each path is a sequence of its parts."""
    return len(list(takewhile(lambda parts: len(set(parts)) == 1, zip(*paths, strict=False))))


def _is_local(path: str) -> bool:
    """Return whether `path` is absolute, or starts at a home directory or above the working directory."""
    return bool(LOCAL_PATH.match(path) or LOCAL_PATH.match(os.path.normpath(path)))


def _resolve_directory(directory: str) -> tuple[str, ...]:
    """Return the parts of the absolute path of `directory`. The home directory, named after its user, is "home"."""
    path = PurePath(os.path.abspath(os.path.expanduser(directory)))  # noqa: PTH100, PTH111 (resolve no symlink)
    home = Path.home()
    return ("home", *path.relative_to(home).parts) if path.is_relative_to(home) else path.parts[1:]


def _make_relative_names(paths: Collection[str]) -> dict[str, str]:
    """Map each local path in `paths` to a relative name. Distinct files and distinct directories remain distinct.

    A name keeps as few trailing directories as that takes, and none of those that all the local paths share.
    """
    local_paths = {path: split_path(path) for path in paths if _is_local(path)}
    parts = {directory: _resolve_directory(directory) for directory in {pair[0] for pair in local_paths.values()}}
    shared_depth = count_shared_parts(parts.values())
    tails = {directory: [f"{part}/" for part in parts[directory][shared_depth:]] for directory in parts}
    for depth in count(1):
        relative = {directory: "".join(tail[-depth:]) for directory, tail in tails.items()}
        if len({*relative.values()}) == len({*parts.values()}):
            break
    # A prefix keeps these directories apart from those of the paths that were already relative.
    used = {path[: path.rfind("/") + 1] for path in paths if path not in local_paths}
    prefixes = chain(["", "external/"], (f"external-{number}/" for number in count(2)))
    prefix = next(prefix for prefix in prefixes if used.isdisjoint(prefix + tail for tail in relative.values()))
    return {path: prefix + relative[directory] + name for path, (directory, name) in local_paths.items()}


def _replace_metadata_paths(records: list[dict[str, Any]], file_names: dict[str, str]) -> None:
    """Replace the keys of `file_names` in `records`, and other paths into this machine's directories, in place.

    A metadata table may have columns of paths. Values that only resemble paths, such as /wiki/Cat, are data.
    """
    is_directory = cache(os.path.isdir)
    for column in set().union(*records):
        cells = [(row, str(row[column])) for row in records if isinstance(row.get(column), str | PurePath)]
        paths = {path for _, path in cells if path not in file_names and LOCAL_PATH.match(path)}
        directories = {path: os.path.expanduser(split_path(path)[0]) for path in paths}  # noqa: PTH111 (never raises)
        real_paths = [path for path, parent in directories.items() if parent.strip("./") and is_directory(parent)]
        names = _make_relative_names(real_paths) | file_names
        for record, path in cells:
            record[column] = names.get(path, path)
