"""A file of several compressed streams gives either its whole text or an error."""

import bz2
import gzip
import lzma
from compression import zstd
from functools import partial

import pytest
from support.errors import raises_code
from support.file_builders import build_tar

import vocabcast as vc
from vocabcast.io.sources import Source, archives, decompression

COMPRESSORS = {
    "gz": gzip.compress,
    "bz2": bz2.compress,
    "xz": partial(lzma.compress, preset=0),
    "zst": partial(zstd.compress, options={zstd.CompressionParameter.checksum_flag: 1}),
}
TEXTS = [b"one two three\n" * 50, b"four five\n" * 50, b"six\n" * 50]


@pytest.fixture(autouse=True, params=[1, decompression.READ_BYTES])
def read_bytes(request, monkeypatch):
    """The size of a read. At 1, every stream ends exactly at the end of a read."""
    monkeypatch.setattr(decompression, "READ_BYTES", request.param)


@pytest.fixture
def decompress(write_file):
    """A function that writes `content` to a file, and returns the decompressed bytes of that source."""
    return lambda content: b"".join(Source.from_path(write_file(content)).iter_raw_chunks())


@pytest.mark.parametrize("extension", COMPRESSORS)
def test_all_streams_are_read(decompress, extension):
    assert decompress(b"".join(map(COMPRESSORS[extension], [b"", *TEXTS, b""]))) == b"".join(TEXTS)


@pytest.mark.parametrize("extension", ["gz", "bz2", "xz"])
@pytest.mark.parametrize("padding_bytes", [4, 10_240])
def test_padding_at_end_is_ignored(decompress, extension, padding_bytes):
    assert decompress(b"".join(map(COMPRESSORS[extension], TEXTS)) + bytes(padding_bytes)) == b"".join(TEXTS)


@pytest.mark.parametrize("extension", ["gz", "xz"])
@pytest.mark.parametrize("padding_bytes", [4, 10_240])
def test_padding_between_streams_is_ignored(decompress, extension, padding_bytes):
    assert decompress(bytes(padding_bytes).join(map(COMPRESSORS[extension], TEXTS))) == b"".join(TEXTS)


@pytest.mark.parametrize("extension", COMPRESSORS)
def test_damaged_later_stream_is_never_read_in_part(decompress, extension):
    first, second, third = map(COMPRESSORS[extension], TEXTS)
    for index, byte in enumerate(second):
        damaged = second[:index] + bytes([byte ^ 0x55]) + second[index + 1 :]
        for content in (first + damaged + third, first + third + damaged):
            try:
                assert len(decompress(content)) == sum(map(len, TEXTS))
            except vc.InputError as error:
                assert error.code == "damaged_file"


@pytest.mark.parametrize("extension", COMPRESSORS)
def test_read_raises_on_truncated_later_stream(decompress, extension):
    first, second, _ = map(COMPRESSORS[extension], TEXTS)
    for length in range(1, len(second)):
        with raises_code("damaged_file"):
            decompress(first + second[:length])


@pytest.mark.parametrize("extension", COMPRESSORS)
def test_read_raises_on_uncompressed_trailer(decompress, extension):
    with raises_code("damaged_file"):
        decompress(COMPRESSORS[extension](TEXTS[0]) + TEXTS[1])


@pytest.mark.parametrize("extension", ["bz2", "zst"])
def test_read_raises_on_zeroed_middle_stream(decompress, extension):
    first, second, third = map(COMPRESSORS[extension], TEXTS)
    with raises_code("damaged_file"):
        decompress(first + bytes(len(second)) + third)


@pytest.mark.parametrize("extension", COMPRESSORS)
@pytest.mark.parametrize("cache_bytes", [1, 200_000, archives.TAR_CACHE_BYTES])
def test_tar_is_read_across_streams(write_file, monkeypatch, extension, cache_bytes):
    monkeypatch.setattr(archives, "TAR_CACHE_BYTES", cache_bytes)
    tar = build_tar({"3.txt": "c " * 80_000, "2.txt.xz": lzma.compress(b"b"), "1.txt": "a " * 80_000}, "w")
    path = write_file(b"".join(map(COMPRESSORS[extension], [tar[:1000], tar[1000:]])), f"a.tar.{extension}")
    assert vc.count(path).frequencies.to_mapping() == {"a": 80_000, "b": 1, "c": 80_000}
