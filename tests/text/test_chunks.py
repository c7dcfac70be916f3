"""The limit on the length of a token."""

from support.errors import raises_code

import vocabcast as vc


def test_read_raises_on_text_without_separators(write_file):
    with raises_code("token_too_long") as error_info:
        vc.read(write_file(b"a" * 3_000_000))
    assert error_info.value.params["source_name"].endswith("text.txt")
