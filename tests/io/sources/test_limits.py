"""What is held in memory has a limit, and what is streamed has none."""

import bz2
import gzip
import io
import lzma
from compression import zstd
from contextlib import nullcontext
from functools import partial

import pytest
from support.errors import raises_code
from support.file_builders import build_tar, build_zip

import vocabcast as vc
from vocabcast.io.sources import Source, limits

LIMIT_BYTES = 3_000_000
COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": partial(lzma.compress, preset=0), "zst": zstd.compress}


@pytest.fixture(autouse=True)
def low_limits(monkeypatch):
    """Lower the limits to `LIMIT_BYTES`."""
    for name in ("MIN_LIMIT_BYTES", "MAX_LIMIT_BYTES", "MAX_LINE_BYTES"):
        monkeypatch.setattr(limits, name, LIMIT_BYTES)


@pytest.fixture(params=[*COMPRESSORS, "zip", "tgz"])
def write_packed(request, write_file):
    """A function that writes `start` and 8 MB of `unit` as a compressed file or an archive, and returns its path."""

    def write_content(name, start, unit):
        """Write the content under `name`, and the suffix of its container."""
        block = unit * (100_000 // len(unit))
        if compress := COMPRESSORS.get(request.param):
            return write_file(compress(start) + compress(block) * 80, f"{name}.{request.param}")
        build_archive = build_zip if request.param == "zip" else build_tar
        return write_file(build_archive({name: start + block * 80}), f"a.{request.param}")

    return write_content


@pytest.mark.parametrize(
    ("name", "start"),
    [
        *[(f"a.{suffix}", b"PK") for suffix in ("xlsx", "docx", "odt", "epub", "npz", "pdf", "parquet")],
        ("a.json", b'[\n{"text": "one"},\n'),
        ("a.srt", b"1\n"),
    ],
)
def test_file_that_is_read_whole_has_limit(write_packed, name, start):
    with raises_code("file_too_large"):
        vc.count(write_packed(name, start, b" " * 99 + b"\n"))


@pytest.mark.parametrize("name", ["a.jsonl", "a.csv", "a.conllu", "a.vrt"])
def test_line_has_limit(write_packed, name):
    with raises_code("line_too_long"):
        vc.count(write_packed(name, b"a", b" "))


def test_streamed_file_has_no_limit(write_packed):
    assert vc.count(write_packed("a.jsonl", b"", b'{"text": "one"}'.ljust(999) + b"\n")).n_tokens == 8000


def test_uncompressed_file_has_no_limit(write_file):
    assert vc.count(write_file(b'[{"text": "one"}' + b"\n" * 2 * LIMIT_BYTES + b"]", "a.json")).n_tokens == 1


@pytest.mark.parametrize(("stored_bytes", "is_rejected"), [(1000, True), (100_000, False)])
def test_streamed_line_is_limited_by_compression_ratio(stored_bytes, is_rejected):
    chunks = limits.limit_streamed_lines(Source("a.txt.gz", io.BytesIO, size=stored_bytes), [b"a " * 10**6] * 4)
    with raises_code("line_too_long") if is_rejected else nullcontext():
        assert len(list(chunks)) == 4
