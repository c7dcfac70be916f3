"""Recognise Hugging Face's saved datasets and Delta tables. Their manifests list the data files."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any
from urllib.parse import unquote

from vocabcast.exceptions import InputError
from vocabcast.io.sources import Source
from vocabcast.io.sources.limits import limit_chunks
from vocabcast.io.sources.listing import ListedFile
from vocabcast.notes import Option

DATASET_MANIFEST, DATASET_INFO, SPLITS_MANIFEST = "state.json", "dataset_info.json", "dataset_dict.json"
DATASET_LEFTOVER = re.compile(r"cache-[\da-f]+(?:_\d+_of_\d+)?\.arrow|state\.json|dataset_(?:info|dict)\.json")
DELTA_LOG = "_delta_log"
DELTA_COMMIT = re.compile(rf"(?P<prefix>(?:.*/)?){DELTA_LOG}/(?P<version>\d{{20}})\.json")


def find_dataset_leftovers(files: Sequence[ListedFile]) -> list[ListedFile]:
    """Return the caches and manifests of Hugging Face datasets among `files`, if there are also Arrow shards."""
    shards = (file for file in files if file.path.endswith(".arrow") and not DATASET_LEFTOVER.fullmatch(file.base_name))
    return [file for file in files if DATASET_LEFTOVER.fullmatch(file.base_name)] if any(shards) else []


def find_non_shards(files: Sequence[ListedFile]) -> set[ListedFile]:
    """Return those of `files`, which share a root, that are inside a saved dataset but are not among its shards.

    Raise `InputError` if a listed shard or split is missing.
    """
    return _find_unlisted_files(files) | _find_inactive_delta_files(files)


def _find_inactive_delta_files(files: Sequence[ListedFile]) -> set[ListedFile]:
    """Return those of `files` that are inside a Delta table, but are not data files of its latest version."""
    commits_by_prefix: dict[str, dict[int, ListedFile]] = {}
    for file in files:
        if DELTA_LOG in file.path and (match := DELTA_COMMIT.fullmatch(file.path)):
            commits_by_prefix.setdefault(match["prefix"], {})[int(match["version"])] = file
    files_by_path, inactive = {file.path: file for file in files}, set[ListedFile]()
    for prefix, commits in commits_by_prefix.items():
        active: dict[str, Any] = {}
        for _, commit in sorted(commits.items()):
            with commit.source.translate_errors():
                lines = b"".join(limit_chunks(commit.source, commit.source.iter_raw_chunks())).splitlines()
                actions = map(json.loads, filter(bytes.strip, lines))
                for action in sorted(actions, key=lambda action: "add" in action):  # a commit may replace a file
                    if "add" in action:
                        active[prefix + unquote(action["add"]["path"])] = action["add"].get("deletionVector")
                    elif "remove" in action:
                        active.pop(prefix + unquote(action["remove"]["path"]), None)
        if max(commits) >= len(commits) or any(active.values()):
            problem = t"{commit.root} has a Delta table with deletion vectors or an incomplete log."
            remedy = t"Export it to Parquet, or count deleted rows too with {Option('exclude', DELTA_LOG)}."
            raise InputError("unsupported_delta_log", problem + t" " + remedy)
        inactive.update(file for path, file in files_by_path.items() if path.startswith(prefix) and path not in active)
    return inactive


def _find_unlisted_files(files: Sequence[ListedFile]) -> set[ListedFile]:
    """Return those of `files` that are inside a directory from `save_to_disk`, but that no manifest lists."""
    manifests = [file for file in files if file.path.endswith((DATASET_MANIFEST, SPLITS_MANIFEST)) and file.is_readable]
    if not manifests:
        return set()
    files_by_path = {file.path: file for file in files}
    prefixes, shards, splits_by_prefix = set[str](), set[ListedFile](), dict[str, set[str]]()
    for manifest in manifests:
        prefix = manifest.path.removesuffix(manifest.base_name)
        if manifest.base_name == SPLITS_MANIFEST:
            splits = {f"{prefix}{name}/" for name in _read_list(manifest.source, "splits")}
            for split in splits - files_by_path.keys():  # an excluded split is listed as a directory
                _get_listed_file(files_by_path, split + DATASET_MANIFEST, manifest)
            splits_by_prefix |= {prefix: splits} if splits else {}
        elif manifest.base_name == DATASET_MANIFEST and prefix + DATASET_INFO in files_by_path:
            with manifest.source.translate_errors():
                names = [entry["filename"] for entry in _read_list(manifest.source, "_data_files")]
            shards.update(_get_listed_file(files_by_path, f"{prefix}{name}", manifest) for name in names)
            prefixes |= {prefix} if names else set()
    for prefix, splits in splits_by_prefix.items():  # a split that is no longer listed is left from an earlier save
        shards -= {shard for shard in shards if shard.path.startswith(prefix) and not shard.path.startswith((*splits,))}
    prefixes |= splits_by_prefix.keys()
    return {file for file in files if not prefixes.isdisjoint(_iter_prefixes(file.path))} - shards


def _iter_prefixes(path: str) -> Iterator[str]:
    """Yield each ancestor of `path` with a trailing slash, and the root as an empty string."""
    while path := posixpath.dirname(path):
        yield f"{path}/"
    yield ""


def _read_list(source: Source, key: str) -> list[Any]:
    """Return the list at `key` in the JSON object in `source`, or an empty list if there is none."""
    with source.translate_errors():
        content = json.loads(b"".join(limit_chunks(source, source.iter_raw_chunks())))
    return content[key] if isinstance(content, dict) and isinstance(content.get(key), list) else []


def _get_listed_file(files_by_path: Mapping[str, ListedFile], path: str, manifest: ListedFile) -> ListedFile:
    """Return the file at `path`, which `manifest` lists. Raise `InputError` if it is missing."""
    if path not in files_by_path:
        message = t"{manifest.source.name} lists {path}, which is missing. Copy or save the dataset again."
        raise InputError("missing_shard", message, path=path)
    return files_by_path[path]
