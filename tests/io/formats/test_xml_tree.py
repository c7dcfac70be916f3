"""The nesting limit and the errors of the XML parser."""

import pytest
from support.errors import raises_code

from vocabcast.io.formats import xml_tree

MAX_DEPTH = 1000


def build_nested_xml(depth):
    """Return a TEI document with "deep" inside `depth` nested elements, followed by "after"."""
    return "<TEI><text><body>" + "<div>" * depth + "deep" + "</div>" * depth + "after</body></text></TEI>"


def test_nesting_below_limit_is_read(read_words):
    assert read_words(build_nested_xml(MAX_DEPTH - 100), "a.xml") == "deep after"


@pytest.mark.parametrize(
    ("depth", "code"),
    [(MAX_DEPTH + 100, "markup_too_deep"), (100_000, "invalid_xml")],
    ids=["own-limit", "libxml2-limit"],
)
def test_read_raises_above_nesting_limit(read_words, depth, code):
    with raises_code(code):
        read_words(build_nested_xml(depth), "a.xml")


@pytest.mark.parametrize(
    ("content", "expected_options"),
    [
        pytest.param("<TEI><text>café noir</text></TEI>".encode("cp1252"), ("encoding",), id="undeclared"),
        pytest.param('<?xml version="1.0" encoding="nonsense"?><TEI/>', ("encoding",), id="unknown"),
        pytest.param("<TEI><text>a</TEI>", (), id="unclosed-element"),
    ],
)
def test_syntax_error_names_encoding_option_only_for_encoding_errors(read_words, content, expected_options):
    with raises_code("invalid_xml") as error_info:
        read_words(content, "a.xml")
    assert error_info.value.options == expected_options


@pytest.mark.parametrize("name", ["a.xml", "a.html"])
@pytest.mark.parametrize("limit", ["MAX_MARKUP_BYTES", "MAX_TAG_COUNT"])
def test_read_raises_above_markup_limit(read_words, monkeypatch, limit, name):
    monkeypatch.setattr(xml_tree, limit, 20)
    with raises_code("markup_too_large"):
        read_words(build_nested_xml(10), name)


def test_entity_reference_in_cdata_is_literal_text(read_words):
    assert read_words("<TEI><text>caf&eacute; <![CDATA[&name;]]></text></TEI>", "a.xml") == "café name"
