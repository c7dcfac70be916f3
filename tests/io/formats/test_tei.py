"""Selection of elements, readings and annotations in TEI files."""

import pytest
from support.errors import get_readings, raises_code
from support.file_builders import build_tei
from support.format_examples import TEI_TEXT

import vocabcast as vc

SPLIT_AND_CONTRACTED_WORDS = (
    "<TEI><text><w lemma='house' c5='NN1-VVB' part='I'>hou-</w><w lemma='house' part='F'>ses</w>"
    "<w>du<w lemma='de' norm='de'/><w lemma='le' norm='le' msd='UPosTag=DET'/></w></text></TEI>"
)


@pytest.fixture
def corpus_directory(write_file, tmp_path):
    """A directory of three TEI files, each with two words of text, three in notes and one in the front matter."""
    for stem in "abc":
        content = build_tei(f"<p>one two<note>three four <note>{stem}</note></note></p>", "<front>six</front>")
        write_file(content, f"{stem}.xml")
    return tmp_path


@pytest.fixture
def entity_doctype(write_file):
    """A document type declaration with the internal entity `a` and the external entity `b`."""
    external_path = write_file("outside", "outside.txt")
    return f'<!DOCTYPE TEI [<!ENTITY a "inside"><!ENTITY b SYSTEM "{external_path.as_uri()}">]>'


@pytest.fixture
def external_doctype(write_file):
    """A document type declaration that refers to a malformed external DTD, which defines the entity `secret`."""
    dtd_path = write_file('<!ENTITY secret "leaked"><!ATTLIST w lemma CDATA "leaked"> not a DTD', "tei.dtd")
    return f'<!DOCTYPE TEI SYSTEM "{dtd_path.as_uri()}">'


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_only_body_text_is_read(write_file, newline):
    sample = vc.read(write_file(TEI_TEXT.replace("\n", newline), "a.xml"))
    assert list(sample) == ["one", "two", "three", "four", "five", "six", "seven"]


def test_header_title_becomes_metadata(write_file):
    assert vc.read(write_file(TEI_TEXT, "a.xml")).metadata[0]["title"] == "A Tale"


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        pytest.param("<app><rdgGrp><rdg>a</rdg><lem>b</lem></rdgGrp><wit>c</wit></app>", "b", id="apparatus"),
        pytest.param(
            "<expan><abbr>A.</abbr><ex>Aulus</ex></expan> <abbr>it's<expan>it is</expan></abbr>",
            "aulus it is",
            id="abbreviation",
        ),
    ],
)
def test_one_alternative_reading_is_selected(read_words, body, expected):
    assert read_words(build_tei(f"<p>{body}</p>"), "a.xml") == expected


@pytest.mark.parametrize(
    ("body", "options", "expected"),
    [
        ("<choice><sic>teh</sic><corr>the</corr></choice>", {"keep_elements": "sic"}, "teh"),
        ("<choice><orig>vp</orig><reg>up</reg></choice>", {"drop_elements": "reg"}, "vp"),
        ("a<note>b</note><stage>c</stage>", {"keep_elements": "note", "drop_elements": ["stage"]}, "a b"),
    ],
    ids=["keep", "drop", "keep-and-drop"],
)
def test_element_options_override_default_selection(read_words, body, options, expected):
    assert read_words(build_tei(f"<p>{body}</p>"), "a.xml", **options) == expected


def test_keep_elements_includes_front_matter(corpus_directory):
    assert vc.read(corpus_directory / "a.xml", keep_elements="front").n_tokens == 3


def test_unknown_element_error_suggests_closest_name(corpus_directory):
    with raises_code("invalid_choice") as error_info:
        vc.read(corpus_directory, keep_elements="notes")
    assert error_info.value.params["closest"] == "note"


def test_merged_note_renders_omissions_of_all_files(corpus_directory):
    (note,) = vc.read(corpus_directory).origin.notes
    assert "and 2 more: read as TEI. Left out: 9 words in <note>, 3 words in <front>." in note


def test_describe_merges_notes_of_all_files(corpus_directory):
    (note,) = vc.describe(corpus_directory, "V").note_records
    assert (note.code, note.params["omitted_count"]) == ("read_as_tei", 12)


def test_lemma_option_falls_back_to_word_form(read_words):
    content = build_tei('<p><w lemma="go" pos="V">went</w><w pos="N">home</w><pc>.</pc></p>')
    assert read_words(content, "a.xml", lemma=True) == "go home"


def test_pos_option_selects_words(read_words):
    content = build_tei('<p><w lemma="go" pos="V">went</w><w pos="N">home</w></p>')
    assert read_words(content, "a.xml", pos="V") == "went"


def test_lemma_attribute_takes_precedence_over_lemmatizer(write_file):
    path = write_file("<TEI><text><w lemma='own'>l'eau</w></text></TEI>", "a.xml")
    assert list(vc.read(path, language="fr", lemma=True)) == ["own"]


@pytest.mark.parametrize(
    ("options", "expected"),
    [({"lemma": True}, ["house", "de", "le"]), ({"pos": "NN1,DET"}, ["houses", "le"])],
    ids=["lemma", "pos"],
)
def test_split_word_is_one_token_and_contraction_is_two(write_file, options, expected):
    assert list(vc.read(write_file(SPLIT_AND_CONTRACTED_WORDS, "a.xml"), **options)) == expected


def test_note_counts_untagged_words(write_file):
    sample = vc.read(write_file(build_tei('<p><w lemma="cat">cats</w> and two more</p>'), "a.xml"), lemma=True)
    assert sample.origin.log[0].omissions == {("word", "outside <w>"): 3}


def test_internal_entity_is_expanded(write_file, entity_doctype):
    assert "inside" in vc.read(write_file(entity_doctype + TEI_TEXT.replace("One", "&a;"), "a.xml")).types


def test_read_raises_on_external_entity(write_file, entity_doctype):
    with raises_code("external_entity"):
        vc.read(write_file(entity_doctype + TEI_TEXT.replace("One", "&b;"), "a.xml"))


def test_html_entity_is_expanded_without_loading_dtd(write_file, external_doctype):
    assert list(vc.read(write_file(external_doctype + build_tei("caf&eacute;"), "a.xml"))) == ["café"]


def test_read_raises_on_entity_from_external_dtd(write_file, external_doctype):
    with raises_code("external_entity") as error_info:
        vc.read(write_file(external_doctype + build_tei("&secret;"), "a.xml"))
    assert error_info.value.params["entity"] == "secret"


def test_real_novel_excludes_header(shared):
    assert "eltec" not in vc.read(shared / "data/formats/tei-eltec-ENG19011_Jerome.xml").types


@pytest.mark.parametrize(
    ("body", "options", "expected"),
    [
        ("<p>a <delSpan spanTo='#e'/>b</p><p>c<note><anchor xml:id='e'/></note> d</p>", {}, "a d"),
        ("<p>a</p><delSpan spanTo='#e'/><p xml:id='e'>b</p><p>c</p>", {}, "a c"),
        ("<p>a <delSpan spanTo='#e'/>b<anchor xml:id='e'/></p>", {"keep_elements": "del"}, "a b"),
        ("<p>a <addSpan spanTo='#e'/>b<anchor xml:id='e'/></p>", {"drop_elements": "add"}, "a"),
        ("<p>a <restore><del>b</del></restore></p>", {}, "a b"),
        ("<p>a <seg style='display: none'>b</seg><hi rend='block'>c</hi><hi rend='block'>d</hi></p>", {}, "a c d"),
        ("<p>mill<hi rend='sup'>a</hi> M<hi rend='sup'>r</hi></p>", {}, "mill mr"),
        ("<p>mill<ref target='#n'>q</ref><note xml:id='n'>b</note></p>", {}, "mill"),
    ],
    ids=["span", "span-to-element", "kept-span", "added-span", "restored", "styles", "superscript", "note-link"],
)
def test_spans_and_renditions_are_applied(read_words, body, options, expected):
    assert read_words(build_tei(body), "a.xml", **options) == expected


def test_read_raises_on_span_without_end(read_words):
    with raises_code("unclosed_span"):
        read_words(build_tei("<p>a <delSpan spanTo='#missing'/>b</p>"), "a.xml")


@pytest.mark.parametrize(
    ("content", "options", "expected_counts"),
    [
        ("<rss><item>one</item><item>two</item></rss>", {}, [2]),
        ("<TEI xmlns='urn:other'><text>one</text></TEI>", {}, [1]),
        ("<record><summary>two three</summary><TEI><text>one</text></TEI></record>", {}, [1, 3]),
        (build_tei("<w lemma='a'>a</w>" + " b" * 60), {"lemma": True}, [1]),
    ],
    ids=["other-root", "other-namespace", "wrapper", "untagged"],
)
def test_words_outside_tei_markup_raise_question(write_file, content, options, expected_counts):
    path = write_file(content, "a.xml")
    readings = get_readings(vc.read, path, **options)
    assert [vc.read(path, **options, **reading).n_tokens for reading in readings] == expected_counts


def test_source_document_without_text_can_be_kept(write_file):
    path = write_file("<TEI><sourceDoc><line>one</line></sourceDoc></TEI>", "a.xml")
    assert [list(vc.read(path, **reading)) for reading in get_readings(vc.read, path)] == [["one"]]
