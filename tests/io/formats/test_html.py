"""Text extraction from HTML files."""

import pytest
from support.errors import raises_code
from support.format_examples import HTML_TEXT

import vocabcast as vc
from vocabcast.core.options import ReadOptions
from vocabcast.io.formats.html import extract_page_text

MAX_DEPTH = 10_000


def build_nested_html(depth):
    """Return an HTML page with "deep" inside `depth` nested elements, followed by "after"."""
    return "<body>" + "<div>" * depth + "deep" + "</div>" * depth + "after</body>"


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_visible_body_text_is_read(write_file, newline):
    sample = vc.read(write_file(HTML_TEXT.replace("\n", newline), "a.html"))
    assert list(sample) == ["one", "two", "three", "café", "fünf"]


def test_unclosed_elements_lose_no_text(read_words):
    assert read_words("<font>a " * 1100, "a.html") == " ".join(["a"] * 1100)


def test_cells_and_line_breaks_separate_words_but_ruby_does_not(read_words):
    assert read_words("<table><tr><td>a<td>b</table>c<br>d<ruby>e<rt>x</rt></ruby>f", "a.html") == "a b c def"


def test_self_closing_title_and_script_lose_no_text(read_words):
    assert read_words('<title/><p>a cat</p><script src="a.js"/><p>the dog', "a.html") == "a cat the dog"


def test_drop_elements_accepts_classes_and_tags(read_words):
    page = '<p>one <span class="page">iv</span>two<nav>home</nav>'
    assert read_words(page, "a.html", drop_elements=".page,nav") == "one two"


def test_keep_elements_includes_title(read_words):
    assert read_words("<title>one</title><p>two", "a.html", keep_elements="title") == "one two"


@pytest.mark.parametrize(
    ("page", "options", "expected"),
    [
        pytest.param('<meta charset="koi8-r"><p>мир'.encode("koi8-r"), {}, "мир", id="meta-charset"),
        pytest.param('<meta charset="iso-8859-1"><p>café', {}, "café", id="utf8-declared-as-latin1"),
        pytest.param("<p>café".encode("utf-16"), {}, "café", id="byte-order-mark"),
        pytest.param("<p>café".encode("cp1252"), {"encoding": "cp1252"}, "café", id="encoding-option"),
    ],
)
def test_page_is_decoded(read_words, page, options, expected):
    assert read_words(page, "a.html", **options) == expected


def test_read_raises_on_undeclared_encoding(read_words):
    with raises_code("invalid_encoding") as error_info:
        read_words("<p>café".encode("cp1252"), "a.html")
    assert error_info.value.options == ("encoding",)


def test_nesting_below_limit_is_read(read_words):
    assert read_words(build_nested_html(MAX_DEPTH - 100), "a.html") == "deep after"


@pytest.mark.parametrize("depth", [MAX_DEPTH + 100, 100_000])
def test_read_raises_above_nesting_limit(read_words, depth):
    with raises_code("markup_too_deep"):
        read_words(build_nested_html(depth), "a.html")


def test_real_page_has_vocabulary_of_plain_text_edition(shared):
    page = vc.read(shared / "data/formats/gutenberg-html-alice.htm")
    plain_text = vc.read(shared / "data/formats/bom-crlf-alice.txt")
    assert page.n_types == pytest.approx(plain_text.n_types, rel=0.002)
    assert "gutenberg" not in page.types


@pytest.mark.parametrize(
    ("page", "expected"),
    [
        ("one <del>no</del> <p hidden>no<p hidden=until-found>two<video>no</video>", "one two"),
        ("one<math><semantics><mtext>two</mtext><annotation>no</annotation></semantics></math>", "one two"),
        ("one<sup><a href='#n'>q</a></sup> two<a href='#n'><sup>z</sup></a>", "one two"),
    ],
    ids=["hidden-and-deleted", "annotation", "note-links"],
)
def test_text_that_is_not_shown_is_excluded(read_words, page, expected):
    assert read_words(page, "a.html") == expected


def test_served_charset_overrides_declaration():
    markup = "<meta charset=latin1><title>a</title><p>мир".encode("koi8-r")
    text, omissions = extract_page_text("a page", markup, ReadOptions(), "koi8-r")
    assert (text.split(), omissions) == (["мир"], {("word", "in title"): 1})


def test_shadow_root_is_counted_and_other_templates_are_not(write_file):
    page = '<div><template shadowrootmode="open"><p>one</p></template></div><template>no</template><p>two</p>'
    assert list(vc.read(write_file(page, "a.html"))) == ["one", "two"]


def test_custom_element_separates_words_unless_it_adjoins_a_letter(write_file):
    page = "<p><ix:a><ix:b>no</ix:b></ix:a>t <x-card>one</x-card><x-card>two</x-card></p>"
    assert list(vc.read(write_file(page, "a.html"))) == ["not", "one", "two"]
