"""Superscript note marks and abbreviations."""

import re

import pytest


def build_page(text):
    """Return an HTML page of `text`, in which `^` raises the letters after it, up to an optional `_`."""
    return "<p>" + re.sub(r"\^([^\s_]+)_?", r"<sup>\1</sup>", text)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("mill^a pond.^b weir^a,c", "mill pond weir"),
        ("mill^k pond^l", "mill pond"),
        ("mill^iv ^a_The note", "mill the note"),
        ("дом^а", "дом"),
        ("M^me Sr^a XIX^e y^e w^ch 1^st", "mme sra xixe ye wch st"),
        ("receiv^d you^r", "receivd your"),
    ],
    ids=["first-letters", "series", "numeral-and-leading", "cyrillic", "short-stems", "no-series"],
)
def test_only_note_marks_are_removed(read_words, text, expected):
    assert read_words(build_page(text), "a.html") == expected


@pytest.mark.parametrize(("option", "expected"), [("keep_elements", "milla your"), ("drop_elements", "mill you")])
def test_option_applies_to_every_superscript(read_words, option, expected):
    assert read_words(build_page("mill^a you^r"), "a.html", **{option: "superscript"}) == expected
