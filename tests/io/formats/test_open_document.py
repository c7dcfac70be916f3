"""Text extraction from OpenDocument files."""

import pytest
from support.errors import raises_code
from support.file_builders import ODT_NAMESPACES, build_odt

import vocabcast as vc

DOCUMENT = build_odt(
    "<text:tracked-changes><text:p>gone</text:p></text:tracked-changes>"
    "<text:table-of-content><text:p>contents</text:p></text:table-of-content>"
    "<text:h>On<text:span>ce</text:span></text:h><text:p>up<office:annotation><text:p>comment</text:p>"
    "</office:annotation>on<text:note><text:note-citation>i</text:note-citation><text:note-body><text:p>note</text:p>"
    "</text:note-body></text:note> a<text:s/>time</text:p><table:table><text:p>cell</text:p></table:table>"
)


def test_only_printed_text_is_read(read_words):
    assert read_words(DOCUMENT, "a.odt") == "once upon a time cell note"


def test_drop_elements_excludes_notes_and_tables(read_words):
    assert read_words(DOCUMENT, "a.odt", drop_elements="note,table") == "once upon a time"


def test_text_hidden_by_style_is_excluded(read_words):
    hidden_style = "<style:style style:name='Key'><style:text-properties text:display='none'/></style:style>"
    styles = f"<office:all {ODT_NAMESPACES}><office:styles>{hidden_style}</office:styles></office:all>"
    body = "<text:p>seen<text:span text:style-name='Key'> not</text:span></text:p>"
    assert read_words(build_odt(body, {"styles.xml": styles}), "a.odt") == "seen"


def test_read_raises_on_encrypted_document(read_words):
    with raises_code("encrypted_file"):
        read_words(build_odt("", {"META-INF/manifest.xml": "<m><encryption-data/></m>"}), "a.odt")


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<text:section text:display='none'><text:p>a</text:p></text:section>", ""),
        ("<text:section text:display='condition' text:condition='ooow:1'><text:p>a</text:p></text:section>", ""),
        ("<text:section text:display='condition' text:is-hidden='false'><text:p>a</text:p></text:section>", " a"),
        ("<text:p>a<text:span><text:hidden-paragraph text:is-hidden='true'/></text:span></text:p>", ""),
        ("<text:p>a<text:hidden-paragraph text:condition='ooow:x' text:is-hidden='false'/></text:p>", " a"),
        ("<text:p>a <text:hidden-text text:is-hidden='true'>b</text:hidden-text></text:p>", " a"),
        ("<table:covered-table-cell><text:p>a</text:p></table:covered-table-cell>", ""),
        ("<table:table-cell table:number-columns-repeated='2'><text:p>a</text:p></table:table-cell>", " a a"),
    ],
)
def test_attributes_decide_what_is_shown(read_words, body, expected):
    assert read_words(build_odt(f"<text:p>one</text:p>{body}"), "a.odt") == f"one{expected}"


def test_innermost_style_decides_visibility_and_position(read_words):
    definitions = (
        "<style:style style:name='Child' style:parent-style-name='Key'/>"
        "<style:style style:name='Key'><style:text-properties text:display='none'/></style:style>"
        "<style:style style:name='Shown'><style:text-properties text:display='true'/></style:style>"
        "<style:style style:name='Up'><style:text-properties style:text-position='33% 58%'/></style:style>"
    )
    styles = f"<office:all {ODT_NAMESPACES}><office:styles>{definitions}</office:styles></office:all>"
    body = "<text:p>mill<text:span text:style-name='Up'>a</text:span></text:p>"
    body += "<text:p text:style-name='Child'>not<text:span text:style-name='Shown'>pond</text:span>not</text:p>"
    assert read_words(build_odt(body, {"styles.xml": styles}), "a.odt") == "mill pond"


def test_every_omitted_word_is_reported(write_file):
    footer = "<office:master-styles><style:footer><text:p>page foot</text:p></style:footer></office:master-styles>"
    styles = {"styles.xml": f"<office:all {ODT_NAMESPACES}>{footer}</office:all>"}
    body = "<text:p>one<office:annotation><text:p>comment</text:p></office:annotation></text:p>"
    path = write_file(build_odt(body, styles), "a.odt")
    assert vc.read(path).origin.note_records[0].params["omitted_count"] == 3
    assert list(vc.read(path, keep_elements="header,comment")) == ["one", "comment", "page", "foot"]


def test_read_raises_on_huge_repeat_count(read_words):
    cell = "<table:table-cell table:number-columns-repeated='999999999'><text:p>a</text:p></table:table-cell>"
    with raises_code("markup_too_large"):
        read_words(build_odt(cell), "a.odt")
