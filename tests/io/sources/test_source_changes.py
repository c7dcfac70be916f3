"""A file that changes while it is read raises an error, however it is read."""

import gzip
import os
import pickle
from dataclasses import replace

import pytest
from support.errors import get_error_code, raises_code
from support.file_builders import build_tar, build_zip

import vocabcast as vc
from vocabcast.core.options import ReadOptions
from vocabcast.io.block_sampling.counting import count_sampled_parts
from vocabcast.io.block_sampling.partitioning import BlockSelector, partition_sources, select_parts
from vocabcast.io.sources import Source
from vocabcast.io.sources import source as source_module
from vocabcast.io.sources.discovery import SourceFinder

TEXT = b"one two three four five six\n" * 3000


def overwrite_file(path):
    """Reverse the bytes of `path` in place, and advance its modification time past any clock resolution."""
    mtime = path.stat().st_mtime
    path.write_bytes(path.read_bytes()[::-1])
    os.utime(path, (mtime + 10, mtime + 10))


def replace_file(path):
    """Rename a new, longer file to `path`."""
    new_path = path.with_name("new")
    new_path.write_bytes(path.read_bytes() * 2)
    new_path.replace(path)


def append_line(path):
    """Append one line to `path`."""
    with path.open("ab") as stream:
        stream.write(b"seven\n")


CHANGES = {
    "truncated": lambda path: os.truncate(path, path.stat().st_size // 3),
    "overwritten": overwrite_file,
    "replaced": replace_file,
    "appended": append_line,
}


@pytest.fixture(params=CHANGES)
def change_file(request):
    """A function that changes the file at a path, for each kind of change."""
    return CHANGES[request.param]


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    """A chunk size at which `TEXT` has many chunks."""
    monkeypatch.setattr(source_module, "CHUNK_BYTES", 4096)


@pytest.mark.parametrize("content", [TEXT, gzip.compress(TEXT, compresslevel=0)], ids=["plain", "gzip"])
def test_chunked_read_raises_on_change(write_file, change_file, content):
    path = write_file(content)
    chunks = Source.from_path(path).iter_chunks("utf-8")
    next(chunks)
    change_file(path)
    with raises_code("file_changed"):
        list(chunks)


def test_unpickled_source_raises_on_later_change(write_file, change_file):
    path = write_file(TEXT)
    source = pickle.loads(pickle.dumps(replace(Source.from_path(path), start=len(TEXT) // 2)))
    change_file(path)
    with raises_code("file_changed"):
        list(source.iter_chunks("utf-8"))


@pytest.mark.parametrize("change", ["truncated", "replaced", "appended"])
def test_unpickled_source_raises_on_copy_of_other_size(write_file, change):
    path = write_file(TEXT)
    task = pickle.dumps(Source.from_path(path))
    CHANGES[change](path)
    with raises_code("file_changed"):
        list(pickle.loads(task).iter_chunks("utf-8"))


def test_unpickled_source_reads_copy_with_other_modification_time(write_file):
    path = write_file(TEXT)
    task = pickle.dumps(Source.from_path(path))
    os.utime(path, (1, 1))
    assert b"".join(pickle.loads(task).iter_chunks("utf-8")) == TEXT


def test_unpickled_source_reports_missing_copy_as_unreadable(write_file):
    path = write_file(TEXT)
    task = pickle.dumps(Source.from_path(path))
    path.unlink()
    with raises_code("unreadable_file"):
        list(pickle.loads(task).iter_chunks("utf-8"))


def test_seekable_read_raises_on_change(write_file, change_file):
    path = write_file(TEXT)
    with raises_code("file_changed"), Source.from_path(path).open_seekable() as stream:
        stream.read(10)
        change_file(path)


@pytest.mark.parametrize(("name", "build_archive"), [("a.zip", build_zip), ("a.tgz", build_tar)])
def test_archive_member_raises_on_change_of_archive(write_file, change_file, name, build_archive):
    path = write_file(build_archive({"1.txt": TEXT, "2.zip": build_zip({"3.txt": TEXT})}), name)
    files = SourceFinder().list_files(path)
    change_file(path)
    with raises_code("file_changed"):
        list(files[0].source.iter_chunks("utf-8"))


def test_block_sampling_raises_on_change_after_partitioning(write_file, change_file):
    path, options, selector = write_file(TEXT), ReadOptions(), BlockSelector(seed=0, share=0.5, block_bytes=1000)
    parts = list(select_parts(partition_sources([Source.from_path(path)], options), selector))
    change_file(path)
    with raises_code("file_changed"):
        count_sampled_parts(parts, selector, options)


def test_count_prints_no_result_for_file_truncated_after_first_chunk(cli, write_file, monkeypatch):
    path, iter_raw_chunks = write_file(TEXT), Source.iter_raw_chunks

    def iter_and_truncate(source):
        """Yield the chunks of `source`, and truncate its file after each."""
        for chunk in iter_raw_chunks(source):
            yield chunk
            os.truncate(path, len(TEXT) // 3)

    monkeypatch.setattr(Source, "iter_raw_chunks", iter_and_truncate)
    result = cli("count", path, status=2)
    assert get_error_code(result) == "file_changed"
    assert not result.stdout


def test_change_of_permissions_is_ignored(write_file):
    path = write_file(TEXT)
    source = Source.from_path(path)
    path.chmod(0o400)
    assert b"".join(source.iter_chunks("utf-8")) == TEXT


@pytest.mark.skipif(not os.path.isdir("/dev/fd"), reason="needs /dev/fd")  # noqa: PTH112
def test_pipe_is_read_to_its_end():
    read_descriptor, write_descriptor = os.pipe()
    with os.fdopen(read_descriptor), os.fdopen(write_descriptor, "wb") as writer:
        writer.write(b"one two three")
        writer.close()
        assert vc.count(f"/dev/fd/{read_descriptor}").n_tokens == 3
