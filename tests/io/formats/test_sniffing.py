"""Prose with a regular line structure is not mistaken for a table or for markup."""

import pytest
from support.errors import get_readings

import vocabcast as vc

PROSE_TEXTS = {
    "leading-line-numbers": "".join(f"{number} the wind is in the west\n" for number in range(1, 30)),
    "trailing-line-numbers": "".join(f"the wind is in the west {number}\n" for number in range(1, 30)),
    "play": "ANNA\tWhere have you been all this while?\nBEN\tOut on the hill, with the dogs.\n" * 9,
    "verse-numbers": "".join(f"1:{number} And it came to pass, in those days\n" for number in range(1, 30)),
    "play-with-short-lines": "ANNA\tWho is there?\nBEN\tA friend.\nANNA\tYes.\n" * 9,
    "markdown-with-html": '<div align="center">\n\n# My book\n\n</div>\n\n' + "It was a dark night.\n\n" * 9,
    "one-word-lines": "Rain,\nsnow;\nand\nthen\nsun.\n",
    "lines-ending-in-numbers": "I am 5\nYou are 7\n",
    "srt-cues": "1\n00:00:01,000 --> 00:00:02,000\nWhere have you been?\n\n" * 9,
}


@pytest.mark.parametrize("name", PROSE_TEXTS)
def test_regular_lines_are_read_as_prose(write_file, name):
    sample = vc.read(write_file(PROSE_TEXTS[name]))
    assert list(sample) == list(vc.read_text(PROSE_TEXTS[name]))
    assert not sample.origin.notes


def test_table_of_contents_is_read_as_prose(write_file):
    contents = "".join(f"Chapter {number}\n" for number in range(1, 120))
    assert vc.read(write_file(contents + "It is a truth universally acknowledged.\n" * 200)).n_tokens == 119 + 1200


def test_table_after_long_preface_is_not_read_as_prose(write_file):
    rows = "".join(f"word{'s' * (index % 7)}\t{index * 7919 % 1000}\n" for index in range(900))
    path = write_file("This list is made available to all who ask for it.\n" * 25 + rows)
    (reading,) = get_readings(vc.read, path)
    assert vc.read(path, **reading).n_tokens == 25 * 11 + 900
