"""Zip and tar archives are read as the directories that they contain."""

import gzip
import tarfile
import zipfile
from functools import partial

import pytest
from support.errors import raises_code
from support.file_builders import build_tar, build_zip
from support.samples import make_word, make_zipf_ids

import vocabcast as vc
from vocabcast.io.sources import archives

MEMBERS = {
    "c/b/10.txt": "five six",
    "c/a/2.txt": "two three",
    "__MACOSX/c/a/._2.txt": b"\0\5",
    "c/.DS_Store": b"\0",
    "c/README.txt": "about it",
    "c/b/9.txt.gz": gzip.compress(b"four"),
    "c/about.csv": "file,year\n1.txt,1700\n2.txt,1800\n9.txt.gz,1800\n10.txt,1900\n",
    "c/a/1.txt": "one",
}
TOKENS = ["one", "two", "three", "four", "five", "six"]
ARCHIVE_BUILDERS = {
    "a.zip": build_zip,
    "a.tar": partial(build_tar, mode="w"),
    "a.tgz": build_tar,
    "a.tar.xz": partial(build_tar, mode="w:xz"),
}


@pytest.fixture(params=ARCHIVE_BUILDERS)
def archive(request, write_file):
    """The path of an archive of `MEMBERS`, in each archive format."""
    return write_file(ARCHIVE_BUILDERS[request.param](MEMBERS), request.param)


@pytest.fixture(scope="module")
def large_archive(tmp_path_factory):
    """The path of a zip archive of 400 texts, and the number of types in it."""
    type_ids = make_zipf_ids(200_000).reshape(400, -1)
    path = tmp_path_factory.mktemp("large_archive") / "a.zip"
    path.write_bytes(build_zip({f"{index}.txt": " ".join(map(make_word, row)) for index, row in enumerate(type_ids)}))
    return path, len(set(type_ids.flat))


def build_nested_zip(depth):
    """Return `depth` nested zip archives, of which the innermost contains the token "deep"."""
    content = build_zip({"a.txt": "deep"})
    for _ in range(depth - 1):
        content = build_zip({"inner.zip": content})
    return content


def test_members_are_read_in_natural_order(archive):
    assert list(vc.read(archive)) == TOKENS


def test_members_are_named_by_relative_path(archive):
    assert [row["text"] for row in vc.describe(archive, "V").rows()] == ["a/1.txt", "a/2.txt", "b/9.txt.gz", "b/10.txt"]


def test_members_are_grouped_by_directory(archive):
    rows = vc.describe(archive, "V", by="folder").rows()
    assert [row["text"] for row in rows] == [f"{archive}/c/a", f"{archive}/c/b"]


@pytest.mark.parametrize("inner_path", ["c/a", "**/[12].txt"])
def test_path_inside_archive_selects_members(archive, inner_path):
    assert list(vc.read(archive / inner_path)) == TOKENS[:3]


def test_metadata_table_is_read_from_archive(archive):
    assert list(vc.read(archive, metadata=archive / "c/about.csv", where="year=1800")) == TOKENS[1:4]


def test_member_named_twice_is_counted_once(archive):
    assert vc.count([archive, archive / "c/a/1.txt"]).n_tokens == 6


def test_origin_lists_archive_as_only_file(archive):
    assert vc.read(archive).origin.files == (archive,)


def test_note_lists_skipped_members(archive):
    names = vc.read(archive).origin.log[0].params["names"]
    assert names == "c/about.csv, c/README.txt, __MACOSX/c/a/._2.txt, c/.DS_Store"


@pytest.mark.parametrize("cache_bytes", [1, 12, 30])
def test_tar_larger_than_cache_keeps_order(cache_bytes, write_file, monkeypatch):
    monkeypatch.setattr(archives, "TAR_CACHE_BYTES", cache_bytes)
    assert list(vc.read(write_file(build_tar(MEMBERS), "a.tar.gz"))) == TOKENS


def test_archives_nested_to_max_depth_are_read(write_file):
    path = write_file(build_nested_zip(archives.MAX_NESTING_DEPTH), "in/a.zip")
    assert list(vc.read(path.parent)) == ["deep"]


def test_read_raises_above_max_nesting_depth(write_file):
    path = write_file(build_tar({"a.zip": build_nested_zip(archives.MAX_NESTING_DEPTH)}), "b.tgz")
    with raises_code("archive_too_deep"):
        vc.read(path)


def test_read_raises_on_oversized_member_header(write_file):
    header = tarfile.TarInfo("a.txt")
    header.size = 5 * 10**9
    with raises_code("archive_too_large"):
        vc.read(write_file(gzip.compress(header.tobuf()), "a.tgz"))


@pytest.mark.parametrize("name", ARCHIVE_BUILDERS)
@pytest.mark.parametrize("remaining_fraction", [0, 0.3, 0.5, 0.8])
def test_count_raises_on_truncated_archive(name, remaining_fraction, write_file):
    members = {f"{index}.txt": " ".join(map(make_word, range(index, index + 100))) for index in range(40)}
    content = ARCHIVE_BUILDERS[name](members)
    with raises_code("damaged_file" if remaining_fraction else "empty_file"):
        vc.count(write_file(content[: int(remaining_fraction * len(content))], name))


def test_read_raises_on_encrypted_zip(write_file):
    content = bytearray(build_zip({"a.txt": "word"}))
    flags_offset = content.index(b"PK\1\2") + 8  # in the central directory entry; bit 0 marks encryption
    content[flags_offset] |= 1
    with raises_code("encrypted_file"):
        vc.read(write_file(bytes(content), "a.zip"))


def test_zip_member_compressed_with_zstandard_is_read(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_ZSTANDARD) as archive:
        archive.writestr("a.txt", "one two")
    assert list(vc.read(tmp_path / "a.zip")) == ["one", "two"]


def test_read_raises_on_deflate64_member(write_file):
    content = bytearray(build_zip({"a.txt": "word"}))
    content[content.index(b"PK\1\2") + 10] = 9  # the compression method in the central directory entry
    with raises_code("unsupported_compression"):
        vc.read(write_file(bytes(content), "a.zip"))


@pytest.mark.slow
def test_estimate_samples_from_archive(large_archive):
    path, type_count = large_archive
    result = vc.estimate(path, 0.3)
    assert result.types.estimate == pytest.approx(type_count, rel=0.1)
    assert not result.why_exact


@pytest.mark.slow
def test_parallel_backtest_reads_archive_members(large_archive):
    path, _ = large_archive
    result = vc.backtest(path / "1?.txt", "heaps", shares=[0.5], jobs=2)
    assert len({case.text for case in result.cases}) == 10
