"""The XML syntax of XHTML pages."""

import pytest
from support.errors import raises_code

NAMESPACES = "xmlns:e='http://www.idpf.org/2007/ops' xmlns:m='http://www.w3.org/1998/Math/MathML'"


def build_page(body, doctype=""):
    """Return an XHTML page with the fragment `body`."""
    return f"{doctype}<html {NAMESPACES}><body>{body}</body></html>"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16", "koi8-r"])
@pytest.mark.parametrize("name", ["a.xhtml", "a.html"])
def test_cdata_and_entities_are_text(read_words, encoding, name):
    prolog = f"<?xml version='1.0' encoding='{encoding}'?><!DOCTYPE html [<!ENTITY a 'мир'>]>"
    page = build_page("&a;&nbsp;<![CDATA[<дом>]]>", prolog)
    assert read_words(page.encode(encoding), name) == "мир дом"


@pytest.mark.parametrize(("default", "expected"), [("<p>three</p>", "one three"), ("<img/>", "one two")])
def test_one_branch_of_switch_is_read(read_words, default, expected):
    case = "<m:math><m:mtext>two</m:mtext><m:annotation>no</m:annotation></m:math>"
    switch = f"<e:switch><e:case required-namespace='m'>{case}</e:case><e:default>{default}</e:default></e:switch>"
    assert read_words(build_page(f"<p>one{switch}</p>"), "a.xhtml") == expected


def test_malformed_page_without_xml_constructs_is_read(read_words):
    assert read_words(build_page("<style>/*<![CDATA[*/ /*]]>*/</style>one<br>& two"), "a.xhtml") == "one two"


def test_read_raises_on_external_entity(read_words):
    with raises_code("external_entity"):
        read_words(build_page("&a;", "<!DOCTYPE html [<!ENTITY a SYSTEM 'a.txt'>]>"), "a.xhtml")
