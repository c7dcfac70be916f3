"""The text of a PDF, without running heads or page numbers, and with the words that line ends divide joined."""

import re
import threading
import zlib
from contextlib import closing
from itertools import islice
from typing import Any, NamedTuple

import pypdfium2 as pdfium

from vocabcast._utils.formatting import format_count
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import MAX_OMITTED_SHARE, NoteLogger, ReadNote
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.io.chunking import OmissionCounter, stream_text
from vocabcast.io.formats.document_parts import require_element_names
from vocabcast.io.formats.hyphenation import dehyphenate_text
from vocabcast.io.formats.pdf_characters import PageCharacters
from vocabcast.io.formats.pdf_garbling import remove_garbled_text
from vocabcast.io.formats.running_heads import EDGE_LINE_COUNT, Page, split_running_heads
from vocabcast.io.sources.source import Source, make_damage_error
from vocabcast.notes import Message, Option
from vocabcast.text.chunks import TextStream
from vocabcast.text.tokenization.builtin import count_words

MAX_HORIZONTAL_RADIANS = 0.01
MAX_STAMP_LINE_COUNT = 2 * EDGE_LINE_COUNT
"""A page with more lines than this cannot consist of running heads alone."""
MIN_OUTLINE_COUNT = 20
"""A page with this many paths and no text may have text that was converted to outlines."""
TEXT_ANNOTATION_TYPES = (pdfium.raw.FPDF_ANNOT_TEXT, pdfium.raw.FPDF_ANNOT_FREETEXT, pdfium.raw.FPDF_ANNOT_WIDGET)
FLATE_STREAM = re.compile(
    rb"obj\s*<<(?:\s*/Length [\d R]+|\s*/Filter\s*\[?\s*/FlateDecode\s*\]?){2}\s*>>\s*stream\r?\n"
)
MAX_VERIFIED_STREAM_BYTES = 1 << 26
_pdfium_lock = threading.Lock()  # PDFium is not thread-safe


class _ExtractedPage(NamedTuple):
    """The text of a page, and what else it has."""

    text: Page
    has_graphics: bool
    """Whether it has few lines, and images or outlines that may show more."""
    has_invisible_text: bool
    unmapped_count: int
    unmapped_excerpt: str


class _Document(NamedTuple):
    """The counted text of a PDF, its pages, and the content of its note."""

    text: str
    pages: list[_ExtractedPage]
    scan_count: int
    omissions: OmissionCounter
    advice: list[Message]

    @property
    def has_many_scans(self) -> bool:
        """Whether over `MAX_OMITTED_SHARE` of the pages have images but no text."""
        return self.scan_count > MAX_OMITTED_SHARE * len(self.pages)


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return the text of the PDF `source` as one document. Raise `InputError` if it is a scan or would be garbled."""
    require_element_names(options, ("heads", "unmapped"), ("scans",))
    with source.open_seekable() as stream:
        content = stream.read()
    try:
        document = _extract_document(source, content, options.keep_elements)
    except InputError as error:
        if error.code in ("unmapped_glyphs", "unmapped_letters") and "unmapped" not in options.keep_elements:
            _offer_glyph_codes(source, content, options, error)
        raise
    _reject_scan(source, document, options)
    phrase = t"read as PDF, with divided words joined"
    log(ReadNote("read_as_pdf", phrase, source.name, +document.omissions, document.advice))
    return stream_text(source, dehyphenate_text(document.text), options, log)


def _extract_document(source: Source, content: bytes, kept: tuple[str, ...]) -> _Document:
    """Return the text of the PDF `content`, with the parts `kept`. Raise `InputError` if it would be garbled."""
    omissions, advice = OmissionCounter(), list[Message]()
    with _pdfium_lock, source.translate_errors():
        pages = _read_pages(source, content, omissions, keep_unmapped="unmapped" in kept)
    bodies, heads = split_running_heads([page.text for page in pages])
    scan_count = sum(page.has_graphics and not body for page, body in zip(pages, bodies, strict=True))
    if "heads" in kept:
        bodies, heads = ["\n".join(page.text.lines) for page in pages], ""
    text = remove_garbled_text(source.name, bodies, omissions, advice)
    omissions["word", "in running heads and feet"] = count_words(heads)
    omissions["page", "with only images"] = scan_count
    if any(map(str.isalpha, heads)):
        advice.append(t"To count the heads, add {Option('keep_elements', 'heads')}.")
    if any(page.has_invisible_text for page in pages):
        advice.append("Invisible text is counted. If it comes from OCR, its errors count as types.")
    if "unmapped" in kept and any(page.unmapped_count for page in pages):
        advice.append("The codes of glyphs without a Unicode map are read as characters.")
    return _Document(text, pages, scan_count, omissions, advice)


def _offer_glyph_codes(source: Source, content: bytes, options: ReadOptions, error: InputError) -> None:
    """Raise `error` with a reading added, if the PDF `content` passes every check when its glyph codes are kept."""
    kept = (*options.keep_elements, "unmapped")
    try:
        document = _extract_document(source, content, kept)
    except InputError:
        return
    if count_words(document.text):
        excerpt = max(document.pages, key=lambda page: page.unmapped_count).unmapped_excerpt
        description, keywords = f"the codes are right: {excerpt!r}", {"keep_elements": ",".join(kept)}
        if document.has_many_scans:
            description += f", and its {format_count(document.scan_count, 'page')} with only images can be left out"
            keywords["drop_elements"] = "scans"
        problem = t"{error.note} Old TeX files often have glyph codes that are the characters themselves."
        raise make_ambiguity_error(error.code, problem, [(description, keywords)]) from None


def _reject_scan(source: Source, document: _Document, options: ReadOptions) -> None:
    """Raise `InputError` if too many pages of `document` are scans, unless `options` drop those pages."""
    scan_count, page_count, has_text = document.scan_count, len(document.pages), bool(document.text.strip())
    if not document.has_many_scans or (has_text and "scans" in options.drop_elements):
        return
    problem = t"{source.name} has images but no text on {scan_count:,} of its {page_count:,} pages."
    problem += t" If they are scans, run OCR first, with OCRmyPDF for example."
    if not has_text:
        raise InputError("scanned_pdf", problem)
    readings = [("those pages have no text that you need", {"drop_elements": "scans"})]
    raise make_ambiguity_error("scanned_pdf", problem, readings, scan_count=scan_count, page_count=page_count)


def _read_pages(
    source: Source, content: bytes, omissions: OmissionCounter, *, keep_unmapped: bool
) -> list[_ExtractedPage]:
    """Return the pages of the PDF `content`, and add what is not part of their text to `omissions`."""
    if not content:
        raise InputError("empty_file", t"{source.name} is empty.")
    try:
        document = pdfium.PdfDocument(content)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise InputError("encrypted_file", t"{source.name} is encrypted. Save it without a password.") from error
        raise make_damage_error(source.name, "it does not open as a PDF") from error
    with closing(document):
        _require_intact(source, content, is_encrypted=pdfium.raw.FPDF_GetSecurityHandlerRevision(document) > 0)
        omissions["attached file", ""] = document.count_attachments()
        pages = []
        for pdf_page in document:
            with closing(pdf_page):
                pages.append(_extract_page(pdf_page, omissions, keep_unmapped=keep_unmapped))
                omissions["annotation", "(comments and form fields)"] += _count_text_annotations(pdf_page)
    return pages


def _require_intact(source: Source, content: bytes, *, is_encrypted: bool) -> None:
    """Raise an error if the PDF `content` is truncated or has a corrupt stream, which PDFium would silently skip."""
    if content.rfind(b"%%EOF") < content.rfind(b"endobj"):
        raise make_damage_error(source.name, "its end is missing")
    for match in () if is_encrypted else FLATE_STREAM.finditer(content):
        compressed = content[match.end() : content.find(b"endstream", match.end())]
        if compressed.strip():
            zlib.decompressobj().decompress(compressed, MAX_VERIFIED_STREAM_BYTES)


def _extract_page(pdf_page: Any, omissions: OmissionCounter, *, keep_unmapped: bool) -> _ExtractedPage:
    """Return the lines of `pdf_page`, with the heights of the first and last `EDGE_LINE_COUNT`. Update `omissions`."""
    if pdf_page.get_rotation():  # PDFium finds the lines of a rotated page only if the rotation makes them horizontal
        with closing(pdf_page.get_textpage()) as text_page:
            if abs(pdfium.raw.FPDFText_GetCharAngle(text_page, text_page.count_chars() // 2)) < MAX_HORIZONTAL_RADIANS:
                pdf_page.set_rotation(0)
    with closing(pdf_page.get_textpage()) as text_page:
        characters = PageCharacters(text_page, keep_unmapped=keep_unmapped)
        lines = characters.list_lines()
        left, bottom, right, top = pdf_page.get_bbox()
        is_rotated, heights, indices = pdf_page.get_rotation() in (90, 270), {}, range(len(lines))
        for index in {*indices[:EDGE_LINE_COUNT], *indices[-EDGE_LINE_COUNT:]}:
            x, y = characters.get_origin(lines[index][0])
            heights[index] = (x - left) / (right - left) if is_rotated else (y - bottom) / (top - bottom)
    omissions["word", "drawn over other text"] += count_words(characters.duplicate_text)
    has_graphics = len(lines) <= MAX_STAMP_LINE_COUNT and _has_graphics(pdf_page)
    page = Page([text for _, text in lines], heights)
    return _ExtractedPage(
        page, has_graphics, characters.has_invisible_text, characters.unmapped_count, characters.unmapped_excerpt
    )


def _has_graphics(pdf_page: Any) -> bool:
    """Return whether `pdf_page` has an image, or at least `MIN_OUTLINE_COUNT` paths."""
    later_paths = islice(pdf_page.get_objects([pdfium.raw.FPDF_PAGEOBJ_PATH]), MIN_OUTLINE_COUNT - 1, None)
    return any(pdf_page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE])) or any(later_paths)


def _count_text_annotations(pdf_page: Any) -> int:
    """Return the number of comments and form fields on `pdf_page`."""
    count = 0
    for index in range(pdfium.raw.FPDFPage_GetAnnotCount(pdf_page)):
        annotation = pdfium.raw.FPDFPage_GetAnnot(pdf_page, index)
        count += pdfium.raw.FPDFAnnot_GetSubtype(annotation) in TEXT_ANNOTATION_TYPES
        pdfium.raw.FPDFPage_CloseAnnot(annotation)
    return count
