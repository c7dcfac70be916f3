"""Validation of the data that `read` returns."""

import pytest
from support.errors import raises_code

import vocabcast as vc


@pytest.mark.parametrize("name", ["text.txt", "a.vtt"])
def test_read_raises_on_empty_file(write_file, name):
    with raises_code("no_tokens") as error_info:
        vc.read(write_file(b"", name))
    assert error_info.value.params["source_name"].endswith(name)


def test_read_raises_on_file_without_words(write_file):
    with raises_code("no_tokens") as error_info:
        vc.read(write_file(b"123 ... 456"))
    assert error_info.value.params["source_name"].endswith("text.txt")
