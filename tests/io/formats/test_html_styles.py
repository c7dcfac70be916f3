"""The effect of CSS on the words of a page."""

import pytest


@pytest.mark.parametrize(
    ("css", "expected"),
    [
        ("b { color: red }", "milla"),
        ("b { DISPLAY: Block }", "mill a"),
        ("p { display: flex }", "mill a"),
        ("b { vertical-align: super }", "mill"),
        ("b { float: left; display: block }", "milla"),
        ("b { visibility: hidden }", "mill"),
        ("i::before, p > .mark { display: none }", "mill"),
        ("b::before { display: block }", "milla"),
        ("p .mark { display: inline } b { display: none }", "milla"),
        ("b { display: none !important } .mark { display: inline }", "mill"),
        ("/* b { display: none } */ i { content: '}' } b { display: block }", "mill a"),
        ("@media print { b { display: none } }", "milla"),
        ("@media screen { i { color: red } b { display: none } }", "mill"),
        ("b { display: none } @media (min-width: 9em) { b { display: inline } }", "milla"),
        ("body { display: none }", "milla"),
    ],
)
def test_cascade_decides_visibility_and_boundaries(read_words, css, expected):
    assert read_words(f"<style>{css}</style><p>mill<b class='mark'>a</b>", "a.html") == expected


def test_style_attribute_overrides_sheet(read_words):
    page = "<style>#a { display: none }</style>one<b id=a style='display: block'>two</b>"
    assert read_words(page, "a.html") == "one two"


def test_keep_elements_includes_hidden_text(read_words):
    assert read_words("one <b style='display:none'>two</b>", "a.html", keep_elements="hidden") == "one two"
