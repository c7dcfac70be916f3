"""Text extraction from Word files."""

import pytest
from support.errors import get_readings, raises_code
from support.file_builders import DOCX_NAMESPACES, build_docx, build_docx_run, build_zip

import vocabcast as vc

DOCX_TYPE = "application/vnd.openxmlformats-officedocument.wordprocessingml.document.main+xml"
MHTML = "Content-Type: multipart/related; boundary=b\n\n--b\nContent-Type: text/html; charset=cp1252\n"
MHTML += "Content-Transfer-Encoding: quoted-printable\n\n<p>ca=\nf=E9\n--b--\n"


def build_paragraph(*runs, properties=""):
    """Return a paragraph of `runs`, each of which is XML or plain text."""
    content = "".join(run if run.startswith("<") else build_docx_run(run) for run in runs)
    return f"<w:p><w:pPr>{properties}</w:pPr>{content}</w:p>"


def build_formatted_run(text, properties):
    """Return a run of `text` with the run `properties`."""
    return f"<w:r><w:rPr>{properties}</w:rPr><w:t>{text}</w:t></w:r>"


def build_field_start(instruction):
    """Return the runs that start a complex field with `instruction`, up to its result."""
    return (
        f"<w:r><w:fldChar w:fldCharType='begin'/></w:r><w:r><w:instrText>{instruction}</w:instrText></w:r>"
        "<w:r><w:fldChar w:fldCharType='separate'/></w:r>"
    )


def build_docx_with_part(body, kind, content, content_type=""):
    """Return a .docx file with `body`, and a related part of `kind` whose relationship has the id `x`."""
    return build_zip(
        {
            "word/document.xml": f"<w:document {DOCX_NAMESPACES} xmlns:r='r'><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": f"<R><Relationship Id='x' Type='x/{kind}' Target='/Word/Part.xml'/></R>",
            "[Content_Types].xml": f"<T><Override PartName='/word/part.xml' ContentType='{content_type}'/></T>",
            "word/part.xml": content,
        }
    )


FIELD_END = "<w:r><w:fldChar w:fldCharType='end'/></w:r>"
IMPORTING_BODY = f"{build_paragraph('one')}<w:altChunk r:id='x'/>{build_paragraph('two')}"


@pytest.fixture(scope="module")
def document():
    """A .docx file with a table of contents, a drop cap, revisions, a text box, hidden text, a table and a note."""
    text_box = f"<w:txbxContent><w:p>{build_docx_run('box')}</w:p></w:txbxContent>"
    body = (
        f"<w:p><w:pPr><w:pStyle w:val='TOC1'/></w:pPr>{build_docx_run('contents')}</w:p>"
        f"<w:p><w:pPr><w:framePr w:dropCap='drop'/></w:pPr>{build_docx_run('O')}</w:p>"
        f"<w:p>{build_docx_run('n')}<w:ins>{build_docx_run('ce')}</w:ins>"
        "<w:del><w:r><w:delText>gone</w:delText></w:r></w:del>"
        "<w:r><w:tab/><w:instrText>PAGE</w:instrText></w:r>"
        f"{build_docx_run('up')}<w:r><w:softHyphen/></w:r>{build_docx_run('on')}"
        f"<w:r><mc:AlternateContent><mc:Choice>{text_box}</mc:Choice><mc:Fallback>{text_box}</mc:Fallback>"
        f"</mc:AlternateContent></w:r>{build_docx_run('a')}"
        "<w:r><w:rPr><w:vanish/></w:rPr><w:t> secret</w:t></w:r>"
        "<w:r><w:rPr><w:vanish w:val='0'/></w:rPr><w:t> time</w:t></w:r></w:p>"
        f"<w:tbl><w:tr><w:tc><w:p>{build_docx_run('cell')}</w:p></w:tc></w:tr></w:tbl>"
    )
    return build_docx(body, notes=f"<w:p>{build_docx_run('note')}</w:p>")


def test_only_printed_text_is_read(read_words, document):
    assert read_words(document, "a.docx") == "once upon box a time cell note"


def test_drop_elements_excludes_notes_and_tables(read_words, document):
    assert read_words(document, "a.docx", drop_elements="note,table") == "once upon box a time"


def test_deleted_paragraph_mark_joins_paragraphs(read_words):
    body = f"<w:p><w:pPr><w:rPr><w:del/></w:rPr></w:pPr>{build_docx_run('to')}</w:p>"
    body += f"<w:p>{build_docx_run('gether')}</w:p>"
    assert read_words(build_docx(body), "a.docx") == "together"


def test_text_hidden_by_style_is_excluded(read_words):
    hidden_style = "<w:style w:styleId='Key'><w:rPr><w:vanish/></w:rPr></w:style>"
    body = f"<w:p>{build_docx_run('seen')}</w:p>"
    body += f"<w:p><w:pPr><w:pStyle w:val='Key'/></w:pPr>{build_docx_run('secret')}</w:p>"
    assert read_words(build_docx(body, styles=hidden_style), "a.docx") == "seen"


@pytest.mark.parametrize(
    ("paragraph_style", "run_properties", "expected"),
    [
        ("Grandchild", "", "one"),
        ("Key", "<w:vanish w:val='false'/>", "one two"),
        ("Key", "<w:rStyle w:val='Child'/>", "one two"),
        ("Normal", "<w:rStyle w:val='Child'/>", "one"),
        ("Normal", "<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>", "one two"),
    ],
    ids=["inherited", "direct-override", "toggled-twice", "character-style", "former-formatting"],
)
def test_vanish_follows_style_hierarchy(read_words, paragraph_style, run_properties, expected):
    styles = (
        "<w:style w:styleId='Grandchild'><w:basedOn w:val='Child'/></w:style>"
        "<w:style w:styleId='Child'><w:basedOn w:val='Key'/></w:style>"
        "<w:style w:styleId='Key'><w:rPr><w:vanish/></w:rPr></w:style>"
    )
    run = build_formatted_run("two", run_properties)
    body = build_paragraph("one") + build_paragraph(run, properties=f"<w:pStyle w:val='{paragraph_style}'/>")
    assert read_words(build_docx(body, styles=styles), "a.docx") == expected


def test_contents_field_is_excluded_but_page_reference_in_prose_is_not(read_words):
    page_reference = build_field_start("PAGEREF _Toc1") + build_docx_run("1") + FIELD_END
    body = build_paragraph(build_field_start(" TOC \\o"), "first", page_reference) + build_paragraph("second")
    body += build_paragraph(FIELD_END, "see page ", page_reference)
    assert read_words(build_docx(body), "a.docx") == "see page"


def test_contents_style_is_recognised_by_name(read_words):
    styles = "<w:style w:styleId='Verzeichnis1'><w:name w:val='toc 1'/></w:style>"
    body = build_paragraph("inhalt", properties="<w:pStyle w:val='Verzeichnis1'/>")
    body += build_paragraph("text", properties="<w:pStyle w:val='TOCsin'/>")
    assert read_words(build_docx(body, styles=styles), "a.docx") == "text"


def test_deletion_covers_nested_runs_rows_and_notes(read_words):
    deleted_runs = "<w:r><w:delText>gone</w:delText><w:footnoteReference w:id='2'/></w:r>"
    body = build_paragraph("kept ", f"<w:del><w:sdt><w:sdtContent>{deleted_runs}</w:sdtContent></w:sdt></w:del>")
    body += f"<w:tbl><w:tr><w:trPr><w:del/></w:trPr><w:tc>{build_paragraph('row')}</w:tc></w:tr></w:tbl>"
    notes = f"<w:footnote w:id='2'>{build_paragraph('note')}</w:footnote>"
    assert read_words(build_docx(body, notes), "a.docx") == "kept"


def test_drop_cap_joins_paragraph_with_tab_stops(read_words):
    body = build_paragraph("O", properties="<w:framePr w:dropCap='drop'/>") + "<w:bookmarkEnd/>"
    body += build_paragraph("nce", properties="<w:tabs><w:tab/></w:tabs>")
    assert read_words(build_docx(body), "a.docx") == "once"


def test_fallback_is_read_if_choice_has_no_text(read_words):
    branches = f"<mc:Choice><mc:future/></mc:Choice><mc:Fallback>{build_docx_run('old')}</mc:Fallback>"
    body = build_paragraph(f"<mc:AlternateContent>{branches}</mc:AlternateContent>")
    assert read_words(build_docx(body), "a.docx") == "old"


def test_superscript_style_and_custom_reference_mark_notes(read_words):
    styles = "<w:style w:styleId='Mark'><w:rPr><w:vertAlign w:val='superscript'/></w:rPr></w:style>"
    custom_mark = "<w:r><w:footnoteReference w:customMarkFollows='1'/><w:t>q</w:t></w:r>"
    body = build_paragraph("mill", build_formatted_run("b", "<w:rStyle w:val='Mark'/>"), " pond", custom_mark)
    assert read_words(build_docx(body, styles=styles), "a.docx") == "mill pond"


@pytest.mark.parametrize(
    ("content_type", "content"),
    [
        ("text/html", "<p>caf&eacute;"),
        ("application/xhtml+xml", "<html><![CDATA[café]]></html>"),
        ("message/rfc822", MHTML),
        ("text/plain", "café".encode("utf-16")),
        (DOCX_TYPE, build_docx(build_paragraph("café"))),
    ],
    ids=["html", "xhtml", "mhtml", "text", "docx"],
)
def test_imported_part_is_read_in_position(read_words, content_type, content):
    assert (
        read_words(build_docx_with_part(IMPORTING_BODY, "aFChunk", content, content_type), "a.docx") == "one café two"
    )


def test_unreadable_imported_part_must_be_dropped(write_file):
    path = write_file(build_docx_with_part(IMPORTING_BODY, "aFChunk", r"{\rtf1 a}", "application/rtf"), "a.docx")
    (reading,) = get_readings(vc.read, path)
    assert list(vc.read(path, **reading)) == ["one", "two"]


def test_read_raises_on_deeply_nested_imports(read_words):
    document = build_docx(build_paragraph("a"))
    for _ in range(4):
        document = build_docx_with_part(IMPORTING_BODY, "aFChunk", document, DOCX_TYPE)
    with raises_code("markup_too_deep"):
        read_words(document, "a.docx")


@pytest.mark.parametrize(
    ("kind", "part"),
    [("footer", "header"), ("comments", "comment"), ("diagramData", "drawing"), ("future", "unknown")],
)
def test_related_part_is_reported_and_can_be_kept(write_file, kind, part):
    content = f"<w:root {DOCX_NAMESPACES}>{build_paragraph('two words')}</w:root>"
    path = write_file(build_docx_with_part(build_paragraph("one " * 30), kind, content), "a.docx")
    assert list(vc.read(path).origin.log[0].omissions.values()) == [2]
    assert vc.read(path, keep_elements=part).n_tokens == 32


def test_substantial_unrecognised_element_raises_question(write_file):
    path = write_file(build_docx(build_paragraph("one", "<mc:future>two three</mc:future>", "four")), "a.docx")
    readings = get_readings(vc.read, path)
    assert [list(vc.read(path, **reading)) for reading in readings] == [["onefour"], ["one", "two", "three", "four"]]


def test_keep_elements_includes_hidden_text(read_words, document):
    assert "secret" in read_words(document, "a.docx", keep_elements="hidden").split()


def test_read_raises_on_unknown_part_name(read_words, document):
    with raises_code("invalid_choice"):
        read_words(document, "a.docx", keep_elements="speaker")
