"""Text extraction from EPUB files."""

import pytest
from support.errors import get_readings, raises_code
from support.file_builders import build_epub, build_zip

import vocabcast as vc

XHTML_TYPE = "application/xhtml+xml"


def build_page(body, head=""):
    """Return an XHTML page with the fragments `body` and `head`."""
    return f"<html xmlns='http://www.w3.org/1999/xhtml'><head>{head}</head><body>{body}</body></html>"


def build_book(items, spine):
    """Return an EPUB file. `items` maps each file name to its media type, content and any fallback file name."""
    manifest = "".join(
        f"<item id='{name}' href='{name}' media-type='{media_type}' fallback='{''.join(fallback)}'/>"
        for name, (media_type, _, *fallback) in items.items()
    )
    references = "".join(f"<itemref idref='{name}'/>" for name in spine)
    files = {name: content for name, (_, content, *_) in items.items()}
    files["META-INF/container.xml"] = "<container><rootfile full-path='book.opf'/></container>"
    files["book.opf"] = f"<package><manifest>{manifest}</manifest><spine>{references}</spine></package>"
    return build_zip(files)


def test_chapters_are_read_in_spine_order_without_navigation_or_licence(read_words):
    chapters = {
        "z": "<p>The Project Gutenberg eBook of It</p><p>*** START OF THE PROJECT GUTENBERG EBOOK IT ***</p>",
        "toc": "<nav><a>contents</a></nav>",
        "b": "<p>on<span epub:type='pagebreak'>iv</span>ce <span epub:type='pagebreak'/>up</p>",
        "a": "<p>on a time</p><p>*** END OF THE PROJECT GUTENBERG EBOOK IT ***</p><p>Project Gutenberg licence</p>",
    }
    assert read_words(build_epub(chapters), "a.epub") == "once up on a time"


def test_read_raises_on_encrypted_chapter(read_words):
    encryption = {"META-INF/encryption.xml": "<e><CipherReference URI='book/a%20a.html'/></e>"}
    with raises_code("encrypted_file"):
        read_words(build_epub({"a": "b"}, encryption), "a.epub")


def test_read_raises_on_truncated_chapter(read_words):
    with raises_code("damaged_file"):
        read_words(build_epub({"a": "b"}, {"book/a a.html": "<html><p>cut sh"}), "a.epub")


def test_fallback_chain_is_followed(read_words):
    items = {"a": ("image/png", "", "b"), "b": ("text/x-other", "", "c"), "c": (XHTML_TYPE, build_page("one"), "a")}
    assert read_words(build_book(items, "a"), "a.epub") == "one"


def test_svg_page_is_read_with_boundary_at_each_line(read_words):
    spans = "<tspan x='0' y='1'>o</tspan><tspan x='5' y='1'>ne</tspan><tspan x='0' y='2'>two</tspan>"
    page = f"<svg xmlns='http://www.w3.org/2000/svg'><desc>no</desc><text>{spans}</text><text>three</text></svg>"
    assert read_words(build_book({"a": ("image/svg+xml", page)}, "a"), "a.epub") == "one two three"


def test_linked_and_imported_style_sheets_apply(read_words):
    page = build_page("<span>one</span><span>two</span><b>no</b>", "<link rel='stylesheet' href='css/a.css'/>")
    items = {
        "a": (XHTML_TYPE, page),
        "css/a.css": ("text/css", "@import url(b.css); span { display: block }"),
        "css/b.css": ("text/css", "@import 'a.css'; b, span { display: none }"),
    }
    assert read_words(build_book(items, "a"), "a.epub") == "one two"


@pytest.mark.parametrize(
    ("item", "spine", "expected_counts"),
    [
        (("application/x-dtbook+xml", "<book><p>two</p><p>three</p></book>"), "ab", [1, 3]),
        (("application/pdf", "%PDF-"), "ab", [1]),
        ((XHTML_TYPE, build_page("two " * 60)), "a", [1, 61]),
    ],
    ids=["other-xml", "unreadable", "outside-spine"],
)
def test_file_that_may_be_text_raises_question(write_file, item, spine, expected_counts):
    path = write_file(build_book({"a": (XHTML_TYPE, build_page("one")), "b": item}, spine), "a.epub")
    assert [vc.read(path, **reading).n_tokens for reading in get_readings(vc.read, path)] == expected_counts


def test_image_page_is_reported(write_file):
    path = write_file(build_book({"a": (XHTML_TYPE, build_page("one")), "b": ("image/png", "")}, "ab"), "a.epub")
    assert vc.read(path).origin.note_records[0].params["omitted_count"] == 1
