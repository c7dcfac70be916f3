"""Find files that hold the same text in another form: compressed, archived or exported.

Identical files that are stored in the same way are only reported, because a corpus may repeat a document.
"""

import os
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

from vocabcast._utils.paths import get_format_suffix
from vocabcast.core.options import ReadOptions
from vocabcast.exceptions import VocabcastError
from vocabcast.io.formats.registry import get_format_by_suffix
from vocabcast.io.reading.file_roles import get_stem, iter_text, remove_compression_suffix
from vocabcast.io.sources.listing import ListedFile
from vocabcast.io.sources.source import format_path

HEAD_BYTES = 1 << 10
MAX_COMPARED_ARCHIVE_COUNT = 10
"""More archives than this are shards of a corpus, whose members are compared only for identical content."""
COMPARED_TEXT_BYTES = 1 << 15
SHINGLE = re.compile(r"(?=(.{16}))", re.DOTALL)
"""A run of letters that unrelated texts seldom share. Runs of letters, unlike words, suit every script."""
MIN_SHARED_SHINGLE_SHARE = 0.5
MAX_COMBINED_NAMESAKE_COUNT = 8
"""Of more files with one name, only those in adjacent directories are paired."""
MAX_COMPARED_TREE_COUNT, SAMPLE_FILE_COUNT = 30, 5
MAX_MERGED_SIZE_ERROR = 0.05
"""The share by which the size of a merged file may differ from the total of its parts, as headers make it."""
MIN_PROBE_BYTES, MAX_PROBE_BYTES = 20, 200

type Pair = tuple[ListedFile, ListedFile]


class Storage(NamedTuple):
    """How a file is stored. Plain files sort first, then compressed ones, then the members of each archive."""

    archive: str
    compression_suffix: str


def get_storage(file: ListedFile) -> Storage:
    """Return how `file` is stored."""
    return Storage(file.archive, file.path[len(remove_compression_suffix(file.path)) :].lower())


def get_form(file: ListedFile) -> tuple[Storage, str]:
    """Return the storage and the format suffix of `file`."""
    return get_storage(file), get_format_suffix(file.path)


def find_copies(files: Sequence[ListedFile]) -> dict[ListedFile, ListedFile]:
    """Return the original of each of `files` that repeats the bytes of a file with another `Storage`.

    Most files of one of the two storages must be repeated, or else the two files must have the same name: shards of a
    corpus may share a document by chance.
    """
    storages = {file: get_storage(file) for file in files}
    file_counts = Counter(storages.values())
    if len(file_counts) < 2:
        return {}
    # Sizes cost nothing, but those of compressed files do not compare.
    get_key = _read_head if any(storage.compression_suffix for storage in file_counts) else _get_size
    candidates = _keep_shared_keys({file: get_key(file) for file in files}, storages)
    fingerprints = _keep_shared_keys({file: _compute_fingerprint(file) for file in candidates}, storages)
    originals: dict[Hashable, list[ListedFile]] = defaultdict(list)
    use_counts = Counter[Hashable]()
    pairs: dict[tuple[Storage, Storage], list[Pair]] = defaultdict(list)
    for file in sorted(fingerprints, key=storages.__getitem__):
        # Each original explains one file of each other storage, so that repeated documents stay repeated.
        identical, index = originals[fingerprints[file]], use_counts[fingerprints[file], storages[file]]
        use_counts[fingerprints[file], storages[file]] += 1
        if index < len(identical):
            pairs[storages[file], storages[identical[index]]].append((file, identical[index]))
        else:
            identical.append(file)
    return {
        copy: original
        for storage_pair, file_pairs in pairs.items()
        for copy, original in file_pairs
        if 2 * len(file_pairs) > min(file_counts[storage] for storage in storage_pair)
        or (not (copy.archive and original.archive) and get_stem(copy.base_name) == get_stem(original.base_name))
    }


def _keep_shared_keys(
    keys: dict[ListedFile, Hashable], storages: dict[ListedFile, Storage]
) -> dict[ListedFile, Hashable]:
    """Return the entries of `keys` whose key is not empty, and occurs with more than one of `storages`."""
    storage_counts = Counter(key for key, _ in {(key, storages[file]) for file, key in keys.items()})
    return {file: key for file, key in keys.items() if key and storage_counts[key] > 1}


def _get_size(file: ListedFile) -> Hashable:
    """Return the stored size of `file`."""
    return file.source.size


def _read_head(file: ListedFile) -> Hashable:
    """Return a checksum of the first decompressed bytes of `file`, or None if it is empty, unreadable or a pipe."""
    if file.source.size:
        with suppress(VocabcastError), file.source.open_decompressed() as stream:
            return (zlib.crc32(head),) if (head := stream.read(HEAD_BYTES)) else None
    return None


def _compute_fingerprint(file: ListedFile) -> Hashable:
    """Return the size and the CRC-32 of the decompressed bytes of `file`."""
    if file.checksum is not None and not get_storage(file).compression_suffix:
        return file.source.size, file.checksum
    size = checksum = 0
    for chunk in file.source.iter_raw_chunks():
        size, checksum = size + len(chunk), zlib.crc32(chunk, checksum)
    return size, checksum


def find_versions(files: Sequence[ListedFile], options: ReadOptions) -> Iterator[list[Pair]]:
    """For each two forms in which `files` seem to repeat a text, yield all their pairs of files with one stem."""
    forms = {file: get_form(file) for file in files}
    if len(set(forms.values())) < 2:
        return
    are_shards = len({file.archive for file in files}) > MAX_COMPARED_ARCHIVE_COUNT + 1
    files_by_stem: dict[str, list[ListedFile]] = defaultdict(list)
    for file in files:
        files_by_stem[get_stem(file.base_name)].append(file)
    pairs_by_forms: dict[Hashable, list[Pair]] = defaultdict(list)
    for namesakes in files_by_stem.values():
        # In this order, files are adjacent if their paths end alike.
        namesakes.sort(key=lambda file: get_stem(file.source.name).split("/")[::-1])
        for pair in pairwise(namesakes):
            first, second = sorted(pair, key=forms.__getitem__)
            is_across_shards = are_shards and first.archive and first.archive != second.archive
            if forms[first] != forms[second] and not is_across_shards and not (first.is_named and second.is_named):
                pairs_by_forms[forms[first], forms[second]].append((first, second))
    for pairs in pairs_by_forms.values():
        if version := next((pair for pair in pairs if _are_versions(*pair, options)), None):
            yield [version, *(pair for pair in pairs if pair != version)]


def _are_versions(first: ListedFile, second: ListedFile, options: ReadOptions) -> bool:
    """Return whether two files with one stem seem to hold the same text: by their paths, or by their content."""
    if os.path.dirname(first.source.name) == os.path.dirname(second.source.name):  # noqa: PTH120 (names may be URLs)
        is_export = any(get_format_by_suffix(file.path).may_be_export for file in (first, second))
        if is_export or get_format_suffix(first.path) == get_format_suffix(second.path):
            return True
    return _share_shingles(_read_shingles(first, options), _read_shingles(second, options))


def _share_shingles(first: set[str], second: set[str]) -> bool:
    """Return whether most of the smaller of two sets of shingles is in the other."""
    return len(first & second) > MIN_SHARED_SHINGLE_SHARE * min(len(first), len(second))


def _read_shingles(file: ListedFile, options: ReadOptions, max_bytes: int = COMPARED_TEXT_BYTES) -> set[str]:
    """Return the `SHINGLE`s in the first `max_bytes` of the text of `file`, without case, spaces or punctuation."""
    text = b""
    for chunk in iter_text(file.source, options) if file.source.size else ():
        if len(text := text + chunk[:max_bytes]) >= max_bytes:
            break
    return set(SHINGLE.findall(re.sub(r"[\W\d_]+", "", text[:max_bytes].decode(errors="ignore").casefold())))


def find_repeated_trees(files: Sequence[ListedFile], options: ReadOptions) -> Iterator[list[Pair]]:
    """For each two directories whose files of one name and form mostly have the same text, yield those pairs.

    Only a sample of each pair of directories is read, and only for the pairs that share the most names.
    """
    files_by_name: dict[Hashable, list[tuple[str, ListedFile]]] = defaultdict(list)
    for file in files:
        directory, name = os.path.split(file.source.name)
        files_by_name[file.archive, name].append((directory, file))
    find_roots = cache(_remove_common_tail)
    pairs_by_roots: dict[Hashable, list[Pair]] = defaultdict(list)
    for namesakes in (namesakes for namesakes in files_by_name.values() if len(namesakes) > 1):
        namesakes.sort(key=lambda item: item[0].split("/")[::-1])
        pairs = combinations(namesakes, 2) if len(namesakes) <= MAX_COMBINED_NAMESAKE_COUNT else pairwise(namesakes)
        for (first_directory, first), (second_directory, second) in pairs:
            pairs_by_roots[find_roots(first_directory, second_directory)].append((first, second))
    read_shingles = cache(lambda file: _read_shingles(file, options, COMPARED_TEXT_BYTES // 4))
    for file_pairs in sorted(pairs_by_roots.values(), key=len, reverse=True)[:MAX_COMPARED_TREE_COUNT]:
        sample = _take_sample(file_pairs)
        versions = [pair for pair in sample if _share_shingles(*map(read_shingles, pair))]
        if 2 * len(versions) > len(sample):
            yield [versions[0], *(pair for pair in file_pairs if pair != versions[0])]


def _remove_common_tail(first: str, second: str) -> tuple[str, str]:
    """Return the directories `first` and `second` without the last parts that they share."""
    while True:
        (first_parent, first_name), (second_parent, second_name) = os.path.split(first), os.path.split(second)
        if not first_name or first_name != second_name:
            return first, second
        first, second = first_parent, second_parent


def _take_sample[Item](items: Sequence[Item]) -> Sequence[Item]:
    """Return up to `SAMPLE_FILE_COUNT` evenly spaced `items`."""
    return items[:: max(len(items) // SAMPLE_FILE_COUNT, 1)][:SAMPLE_FILE_COUNT]


def find_merged_files(
    files: Sequence[ListedFile], options: ReadOptions
) -> Iterator[tuple[ListedFile, list[ListedFile]]]:
    """Yield each file that has the total size of the other `files` with its suffix, and their text; and those files."""
    files_by_suffix: dict[str, list[ListedFile]] = defaultdict(list)
    for file in files:
        if file.source.size:
            files_by_suffix[get_format_suffix(file.path)].append(file)
    for group in files_by_suffix.values():
        largest = max(group, key=lambda file: file.source.size or 0)
        parts, size = [file for file in group if file is not largest], largest.source.size or 0
        if len(parts) > 1 and abs(sum(file.source.size or 0 for file in parts) - size) <= MAX_MERGED_SIZE_ERROR * size:
            probes = {_read_probe(file, options) for file in _take_sample(parts)}
            if min(map(len, probes)) >= MIN_PROBE_BYTES and _contains_probes(largest, probes, options):
                yield largest, parts


def _read_probe(file: ListedFile, options: ReadOptions) -> bytes:
    """Return the start of the longest line at the start of the text of `file`."""
    lines = next(iter_text(file.source, options), b"")[:COMPARED_TEXT_BYTES].replace(b"\0", b"\n").splitlines()
    return max(lines, key=len, default=b"").strip()[:MAX_PROBE_BYTES]


def _contains_probes(file: ListedFile, probes: set[bytes], options: ReadOptions) -> bool:
    """Return whether all of `probes` occur in the text of `file`."""
    text = b""
    for chunk in iter_text(file.source, options):
        text = text[-MAX_PROBE_BYTES:] + chunk
        if not (probes := {probe for probe in probes if probe not in text}):
            return True
    return False


def find_repeated_files(files: Sequence[ListedFile]) -> list[Pair]:
    """Return each of `files` that has the same bytes as an earlier one, after that one. URLs are not compared."""
    groups = [[file for file in files if file.source.size and (file.source.path or file.checksum is not None)]]
    for get_key in (_get_size, _read_stored_head, _compute_fingerprint):  # each costs more, and sees fewer files
        files_by_key: dict[Hashable, list[ListedFile]] = defaultdict(list)
        for index, group in enumerate(groups):
            for file in group:
                with suppress(VocabcastError, OSError):  # counting reports it
                    files_by_key[index, get_key(file)].append(file)
        groups = [group for group in files_by_key.values() if len(group) > 1]
    return [(original, file) for original, *repeats in groups for file in repeats]


def _read_stored_head(file: ListedFile) -> Hashable:
    """Return a checksum of the first stored bytes of `file`; for an archive member, of all of them."""
    if file.checksum is not None:
        return file.checksum
    with file.source.opener() as stream:
        return zlib.crc32(stream.read(HEAD_BYTES))


def find_aliases(files: Sequence[ListedFile]) -> list[ListedFile]:
    """Return all but one of the `files` that are the same real file. A file's own name is preferred to a link's."""
    resolve_directory = cache(os.path.realpath)
    distinct: dict[tuple[str, str], ListedFile] = {}
    links = set()
    for file in files:
        source = file.source
        key = source.name, ""
        if source.path:
            path = str(source.path)
            directory, name = os.path.split(path)
            if os.path.islink(path):  # noqa: PTH114 (a Path costs more than reading a short file)
                links.add(file)
            target = os.path.realpath(path) if file in links else f"{resolve_directory(directory)}{os.sep}{name}"
            key = target, source.name.partition(f"{format_path(name)}/")[2] if source.is_member else ""
        if key not in distinct or (file not in links and distinct[key] in links):
            distinct[key] = file
    kept = set(distinct.values())
    return [file for file in files if file not in kept]
