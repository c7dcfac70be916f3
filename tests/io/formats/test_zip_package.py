"""Validation of the zip container of Word, OpenDocument and EPUB files."""

import random

import pytest
from support.errors import raises_code
from support.file_builders import build_docx, build_docx_run, build_epub, build_zip
from support.format_examples import DOCUMENTS_BY_EXTENSION

import vocabcast as vc
from vocabcast.io.formats import xml_tree

OLE_SIGNATURE = b"\xd0\xcf\x11\xe0"


def test_read_raises_on_ole_container(read_words):
    with raises_code("encrypted_file"):
        read_words(OLE_SIGNATURE + bytes(600), "a.docx")


def test_read_raises_on_missing_member(read_words):
    with raises_code("missing_part") as error_info:
        read_words(build_zip({"a.txt": "b"}), "a.docx")
    assert error_info.value.params["part_name"] == "word/document.xml"


@pytest.mark.parametrize("extension", ["docx", "odt", "epub"])
def test_read_raises_above_size_limit(read_words, monkeypatch, extension):
    monkeypatch.setattr(xml_tree, "MAX_MARKUP_BYTES", 300)
    with raises_code("markup_too_large"):
        read_words(DOCUMENTS_BY_EXTENSION[extension], f"a.{extension}")


@pytest.mark.slow
@pytest.mark.parametrize("extension", ["docx", "odt", "epub"])
def test_flipped_bit_or_truncation_gives_whole_text_or_error(read_words, extension):
    documents = {
        **DOCUMENTS_BY_EXTENSION,
        "docx": build_docx(*(f"<w:p>{build_docx_run(text)}</w:p>" for text in ("body", "note"))),
        "epub": build_epub({"a": "one", "b": "two"}),
    }
    content, name, generator = documents[extension], f"a.{extension}", random.Random(0)
    expected = read_words(content, name)
    for index, byte in enumerate(content):
        flipped = content[:index] + bytes([byte ^ 1 << generator.randrange(8)]) + content[index + 1 :]
        for damaged in (flipped, content[:index]):
            try:
                words = read_words(damaged, name)
            except vc.InputError:
                continue
            assert words == expected, index
