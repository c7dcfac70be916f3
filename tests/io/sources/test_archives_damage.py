"""A damaged archive gives either its whole count or an error, and never a partial count."""

import bz2
import gzip
import io
import lzma
import random
import tarfile
import zipfile
from compression import zstd

import pytest
from support.errors import raises_code
from support.file_builders import build_tar, build_zip
from support.format_examples import DOCUMENTS_BY_EXTENSION
from support.samples import make_word

import vocabcast as vc
from vocabcast.io.sources import archives

BLOCK_BYTES = tarfile.BLOCKSIZE
DAMAGE_CODES = {"damaged_file", "data_after_archive_end", "empty_file"}
# Each function takes a plain tar, and returns the content of a file with that name.
CONTAINERS = {
    "a.tar": bytes,
    "a.tar.gz": gzip.compress,
    "a.tar.bz2": bz2.compress,
    "a.tar.xz": lambda content: lzma.compress(content, preset=0),
    "a.tar.zst": zstd.compress,
    "outer.zip": lambda content: build_zip({"a.tar": content}),
    "outer.tar": lambda content: build_tar({"a.tgz": gzip.compress(content)}, "w"),
}
TAR_FORMATS = {"ustar": tarfile.USTAR_FORMAT, "gnu": tarfile.GNU_FORMAT, "pax": tarfile.PAX_FORMAT}


def build_random_tar(rng, tar_format):
    """Return a plain tar, the offsets of its headers, and its tokens. It has a long name and an empty last member."""
    buffer, tokens = io.BytesIO(), []
    names = ["1.txt", "2" + "d" * 70 + "/" + "f" * 70 + ".txt", "3.txt", "4.txt"]
    with tarfile.open(fileobj=buffer, mode="w", format=tar_format) as archive:
        for name, token_count in zip(names, [*rng.sample(range(1, 300), 3), 0], strict=True):
            words = [make_word(rng.randrange(1000)) for _ in range(token_count)]
            content = " ".join(words).encode()
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
            tokens += words
    with tarfile.open(fileobj=io.BytesIO(buffer.getvalue())) as archive:
        offsets = {offset for entry in archive for offset in (entry.offset, entry.offset_data - BLOCK_BYTES)}
    return buffer.getvalue(), sorted(offsets), tokens


def iter_damaged_copies(rng, content, header_offsets):
    """Yield copies of the plain tar `content` that are truncated or have one damaged header."""
    marker_end = header_offsets[-1] + 3 * BLOCK_BYTES
    for length in [*range(0, marker_end + 1, BLOCK_BYTES), *rng.sample(range(marker_end), 6)]:
        yield content[:length]
    for offset in header_offsets:
        flipped = bytearray(content[offset : offset + BLOCK_BYTES])
        flipped[rng.randrange(148)] ^= 1 << rng.randrange(8)  # in the fields before the checksum
        for block in (bytes(BLOCK_BYTES), rng.randbytes(BLOCK_BYTES), flipped):
            yield content[:offset] + block + content[offset + BLOCK_BYTES :]


def assert_whole_or_rejected(path, expected_tokens):
    """Assert that reading `path` gives `expected_tokens`, or raises an error about damage."""
    try:
        assert list(vc.read(path)) == expected_tokens
    except vc.InputError as error:
        assert error.code in DAMAGE_CODES


@pytest.fixture(params=TAR_FORMATS)
def random_tar(request):
    """The result of `build_random_tar` for each tar format, with a fixed seed."""
    return build_random_tar(random.Random(request.param), TAR_FORMATS[request.param])


@pytest.mark.parametrize("name", CONTAINERS)
def test_intact_tar_is_read(write_file, random_tar, name):
    content, _, tokens = random_tar
    assert list(vc.read(write_file(CONTAINERS[name](content), name))) == tokens


@pytest.mark.parametrize("cache_bytes", [archives.TAR_CACHE_BYTES, 1], ids=["cached", "streamed"])
@pytest.mark.parametrize("name", CONTAINERS)
def test_damaged_tar_is_never_counted_in_part(write_file, monkeypatch, random_tar, name, cache_bytes):
    monkeypatch.setattr(archives, "TAR_CACHE_BYTES", cache_bytes)
    content, header_offsets, tokens = random_tar
    for damaged in iter_damaged_copies(random.Random(name), content, header_offsets):
        assert_whole_or_rejected(write_file(CONTAINERS[name](damaged), name), tokens)


@pytest.mark.parametrize("name", CONTAINERS)
def test_truncated_container_is_never_counted_in_part(write_file, random_tar, name):
    content, _, tokens = random_tar
    packed = CONTAINERS[name](content)
    for length in [*random.Random(name).sample(range(len(packed)), 20), *range(len(packed) - 9, len(packed))]:
        assert_whole_or_rejected(write_file(packed[:length], name), tokens)


@pytest.mark.parametrize("name", CONTAINERS)
@pytest.mark.parametrize("trailer", [build_tar({"5.txt": "more"}, "w"), b"\0" * 99 + b"x"], ids=["tar", "byte"])
def test_read_raises_on_data_after_end_marker(write_file, random_tar, name, trailer):
    with raises_code("data_after_archive_end"):
        vc.read(write_file(CONTAINERS[name](random_tar[0] + trailer), name))


def test_read_raises_on_missing_end_marker(write_file, random_tar):
    content, header_offsets, _ = random_tar
    with raises_code("damaged_file"):
        vc.read(write_file(content[: header_offsets[-1] + BLOCK_BYTES], "a.tar"))


def test_read_raises_on_damaged_header_of_empty_last_member(write_file, random_tar):
    content, header_offsets, _ = random_tar
    with raises_code("damaged_file"):
        vc.read(write_file(content[: header_offsets[-1]] + b"x" + content[header_offsets[-1] + 1 :], "a.tar"))


def append_zip_member(content, name, member, method=zipfile.ZIP_STORED):
    """Return the zip archive `content` with the bytes `member` added uncompressed, in the container of `method`."""
    buffer = io.BytesIO(content)
    with zipfile.ZipFile(buffer, "a", method, compresslevel=0) as archive:
        archive.writestr(name, member)
    return buffer.getvalue()


ZIP_FILES = {"zip": build_zip({"a.txt": "word"})} | {
    extension: DOCUMENTS_BY_EXTENSION[extension] for extension in ("docx", "odt", "epub")
}
SELF_EXTRACTOR = b"#!/bin/sh\n# finds PK\x03\x04 below\n"


@pytest.mark.parametrize("prefix", [b"", SELF_EXTRACTOR], ids=["plain", "self-extracting"])
@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED])
@pytest.mark.parametrize("extension", ZIP_FILES)
def test_read_raises_on_zip_truncated_after_inner_zip(write_file, extension, method, prefix):
    inner = ZIP_FILES[extension]
    outer = prefix + append_zip_member(inner, f"inner.{extension}", inner, method)
    assert vc.count(write_file(outer, f"a.{extension}")).n_tokens
    for length in (outer.rindex(inner) + len(inner), len(outer) - 30):
        with raises_code("damaged_file"):
            vc.count(write_file(outer[:length], f"a.{extension}"))


def test_read_raises_on_truncated_zip_inside_archive(write_file):
    truncated = append_zip_member(ZIP_FILES["zip"], "inner.zip", ZIP_FILES["zip"])[:-30]
    with raises_code("damaged_file"):
        vc.count(write_file(build_tar({"a.zip": truncated}), "a.tgz"))


def test_read_raises_on_concatenated_zips(write_file):
    with raises_code("damaged_file"):
        vc.count(write_file(ZIP_FILES["zip"] + build_zip({"b.txt": "other"}), "a.zip"))
