"""Decompression, decoding and binary detection of input streams."""

import bz2
import gzip
import lzma
import os
import sys
from compression import zstd

import pytest
from support.errors import raises_code

import vocabcast as vc

COMPRESSORS = {"gz": gzip.compress, "bz2": bz2.compress, "xz": lzma.compress, "zst": zstd.compress}


@pytest.mark.parametrize("extension", COMPRESSORS)
def test_compressed_file_is_read(write_file, book, extension):
    content = COMPRESSORS[extension](book.read_bytes())
    assert vc.read(write_file(content, f"a.txt.{extension}")).n_tokens == 30_000


@pytest.mark.parametrize("extension", COMPRESSORS)
def test_read_raises_on_truncated_compressed_file(write_file, book, extension):
    content = COMPRESSORS[extension](book.read_bytes())
    path = write_file(content[:-20], f"cut.txt.{extension}")
    with raises_code("damaged_file") as error_info:
        vc.read(path)
    assert error_info.value.params["source_name"] == str(path)


def test_byte_order_mark_is_removed(write_file):
    assert list(vc.read(write_file("\ufeffKäfer"), tokenizer="whitespace")) == ["Käfer"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_encoding_option_decodes_file(write_file, encoding):
    assert list(vc.read(write_file("Käfer".encode(encoding)), encoding=encoding)) == ["käfer"]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_read_raises_on_undeclared_encoding(write_file, encoding):
    with pytest.raises(vc.InputError) as error_info:
        vc.read(write_file("Käfer".encode(encoding)))
    assert error_info.value.options == ("encoding",)


def test_real_latin1_file_is_decoded(shared):
    sample = vc.read(shared / "data/formats/latin1-kafka-verwandlung.txt", encoding="latin-1")
    assert "käfer" in " ".join(sample.types)


@pytest.mark.parametrize(
    ("content", "code", "options"),
    [
        pytest.param(b"%PDF-1.7 some text", "not_plain_text", ("format",), id="pdf"),
        pytest.param(b"PK\x03\x04word/document.xml", "not_plain_text", (), id="zip"),
        pytest.param(b"abc\x00\x01\x02", "binary_file", ("encoding",), id="null-byte"),
        pytest.param(b"cut in a letter \xc3", "invalid_encoding", ("encoding",), id="incomplete-utf8-sequence"),
    ],
)
def test_read_raises_on_non_text_content(write_file, content, code, options):
    path = write_file(content)
    with raises_code(code) as error_info:
        vc.read(path)
    assert error_info.value.options == options
    assert str(path) in error_info.value.params.values()


@pytest.mark.skipif(sys.platform != "linux", reason="needs file names that are not UTF-8")
def test_non_utf8_file_name_is_saved_escaped(cli, write_file, tmp_path):
    cli("count", write_file("one", os.fsdecode(b"caf\xe9.txt")), "--save", tmp_path / "a.npz")
    assert vc.read(tmp_path / "a.npz").metadata[0]["file"].endswith(r"caf\xe9.txt")
