"""Joining of words that are hyphenated at a line break."""

import pytest

from vocabcast.io.formats.hyphenation import dehyphenate_text


def test_divided_word_is_joined():
    assert dehyphenate_text("be-\ncause, to be a cause") == "because, to be a cause"


@pytest.mark.parametrize(
    "text",
    [
        "the sea-\nshore by the sea and shore",
        "Ein-\nund Ausgang, Anglo-\nSaxon",
        "x-ray, x-\nray, ill-\nnatured",
    ],
)
def test_compound_keeps_hyphen(text):
    assert dehyphenate_text(text) == text
