"""Builders that return the content of a minimal file in each supported format."""

import csv
import io
import tarfile
import zipfile
import zlib

DOCX_NAMESPACES = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:mc="mc"'
ODT_NAMESPACES = " ".join(
    f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"' for name in ("office", "text", "table", "style")
)


def build_zip(members):
    """Return a zip archive of `members`, a mapping from path to text or bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def build_tar(members, mode="w:gz"):
    """Return a tar archive of `members`, a mapping from path to text or bytes, written in `tarfile` mode `mode`."""
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode=mode) as archive:
        for name, content in members.items():
            data = content.encode() if isinstance(content, str) else content
            header = tarfile.TarInfo(name)
            header.size = len(data)
            archive.addfile(header, io.BytesIO(data))
    return buffer.getvalue()


def build_docx_run(text):
    """Return the WordprocessingML run element that contains `text`."""
    return f"<w:r><w:t>{text}</w:t></w:r>"


def build_docx(body, notes="", styles=""):
    """Return a .docx file with a page header and the XML fragments `body`, `notes` (footnotes) and `styles`."""
    links = "".join(f'<Relationship Type="x/{part}" Target="{part}.xml"/>' for part in ("footnotes", "styles"))
    return build_zip(
        {
            "word/document.xml": f"<w:document {DOCX_NAMESPACES}><w:body>{body}</w:body></w:document>",
            "word/_rels/document.xml.rels": f"<Relationships>{links}</Relationships>",
            "word/styles.xml": f"<w:styles {DOCX_NAMESPACES}>{styles}</w:styles>",
            "word/footnotes.xml": f"<w:footnotes {DOCX_NAMESPACES}>{notes}</w:footnotes>",
            "word/header1.xml": f"<w:hdr {DOCX_NAMESPACES}><w:p>{build_docx_run('header')}</w:p></w:hdr>",
        }
    )


def build_odt(body, extra_members=None):
    """Return an .odt file with the XML fragment `body` as its text, and the zip members `extra_members`."""
    content = (
        f"<office:document-content {ODT_NAMESPACES}><office:body><office:text>{body}</office:text></office:body>"
        "</office:document-content>"
    )
    return build_zip({"content.xml": content} | (extra_members or {}))


def build_epub(chapters, extra_members=None):
    """Return an EPUB file of `chapters`, a mapping from id to HTML body in reading order.

    The chapters are stored in reverse, so that only the spine gives the reading order. `extra_members` adds or
    replaces zip members.
    """
    items = "".join(
        f'<item id="{name}" href="{name}%20a.html" media-type="application/xhtml+xml"/>' for name in chapters
    )
    spine = "".join(f'<itemref idref="{name}"/>' for name in chapters)
    files = {f"book/{name} a.html": f"<html><title>Book</title>{chapters[name]}</html>" for name in reversed(chapters)}
    files["META-INF/container.xml"] = '<container><rootfile full-path="book/book.opf"/></container>'
    files["book/book.opf"] = f"<package><title>Book</title><manifest>{items}</manifest><spine>{spine}</spine></package>"
    return build_zip(files | (extra_members or {}))


def _build_pdf_page_stream(page):
    """Return the uncompressed content stream of `page`, an element of the `pages` argument of `build_pdf`."""
    if page is None:
        return b"q 500 0 0 700 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"
    return "\n".join(f"BT /F 10 Tf 50 {y_position} Td ({line}) Tj ET" for y_position, line in page.items()).encode()


def build_pdf(pages):
    """Return a PDF file. Each of `pages` maps y coordinates to lines of text, or is None for an image-only page."""
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", b"", b"<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"]
    page_attributes = b"/Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
    page_references = []
    for page in pages:
        stream = zlib.compress(_build_pdf_page_stream(page))
        objects.append(b"<</Length %d/Filter/FlateDecode>>\nstream\n%s\nendstream" % (len(stream), stream))
        objects.append(b"<<%s/Contents %d 0 R>>" % (page_attributes, len(objects)))
        page_references.append(b"%d 0 R" % len(objects))
    objects[1] = b"<</Type/Pages/Kids[%s]/Count %d>>" % (b" ".join(page_references), len(pages))

    body, xref_entries = b"%PDF-1.4\n", b"0000000000 65535 f \n"
    for object_number, pdf_object in enumerate(objects, 1):
        xref_entries += b"%010d 00000 n \n" % len(body)
        body += b"%d 0 obj\n%s\nendobj\n" % (object_number, pdf_object)
    entry_count = len(objects) + 1
    trailer = b"trailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % (entry_count, len(body))
    return body + b"xref\n0 %d\n" % entry_count + xref_entries + trailer


def build_eaf(tiers):
    """Return an ELAN file. `tiers` maps (tier id, participant, linguistic type) to (start time, text) pairs."""
    slots = "".join(f'<TIME_SLOT TIME_SLOT_ID="t{time}" TIME_VALUE="{time}"/>' for time in range(20))
    body = "".join(
        f'<TIER TIER_ID="{tier_id}" PARTICIPANT="{participant}" LINGUISTIC_TYPE_REF="{linguistic_type}">'
        + "".join(
            f'<ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="{tier_id}{start}" TIME_SLOT_REF1="t{start}">'
            f"<ANNOTATION_VALUE>{text}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>"
            for start, text in annotations
        )
        + "</TIER>"
        for (tier_id, participant, linguistic_type), annotations in tiers.items()
    )
    return f"<ANNOTATION_DOCUMENT><TIME_ORDER>{slots}</TIME_ORDER>{body}</ANNOTATION_DOCUMENT>".encode()


def build_tei(body, front=""):
    """Return a TEI document with the XML fragment `body` inside `<body>` and the fragment `front` before it."""
    return f'<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader/><text>{front}<body>{body}</body></text></TEI>'


def build_chat(*lines):
    """Return a CHAT transcript of `lines`, with the space after each tier name replaced by a tab."""
    return "\n".join(["@UTF8", "@Begin", *(line.replace(": ", ":\t", 1) for line in lines), "@End"])


def build_csv(rows, delimiter=","):
    """Return `rows` as text with fields separated by `delimiter`, and quoted where necessary."""
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(rows)
    return buffer.getvalue()


def build_xlsx(rows):
    """Return an Excel workbook with `rows` on its only sheet."""
    import openpyxl

    workbook, buffer = openpyxl.Workbook(), io.BytesIO()
    for row in rows:
        workbook.active.append(row)
    workbook.save(buffer)
    return buffer.getvalue()


def build_parquet(records):
    """Return a Parquet file with one row for each dictionary in `records`."""
    import pandas as pd

    return pd.DataFrame(records).to_parquet()
