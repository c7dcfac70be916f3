"""Reading of vertical files, which have one token per line."""

import pytest
from support.errors import get_readings, raises_code
from support.format_examples import VERTICAL_TEXT
from support.invalid_lines import read_skipping_line

import vocabcast as vc


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        pytest.param({}, ["cats", "<", "blorfs", "r&d", "cat"], id="word-forms"),
        pytest.param({"lemma": True, "pos": ["NNS"]}, ["cat", "blorfs"], id="lemmas-by-pos"),
        pytest.param({"lemma": True, "columns": "word,lemma,other"}, ["nns", "sym", "nns", "nn", "nn"], id="columns"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_options_select_tokens(write_file, options, expected, newline):
    assert list(vc.read(write_file(VERTICAL_TEXT.replace("\n", newline), "a.vrt"), **options)) == expected


def test_document_attributes_become_metadata(write_file):
    assert vc.read(write_file(VERTICAL_TEXT, "a.vrt")).metadata[0]["genre"] == "news & views"


def test_columns_option_reads_space_separated_fields(write_file):
    path = write_file("<s>\n1 Cats NNS cat\n2 sleep VB sleep\n</s>\n", "a.vrt")
    assert list(vc.read(path, columns="id,word,pos,lemma", lemma=True)) == ["cat", "sleep"]


def test_language_option_does_not_split_tokens(write_file):
    assert list(vc.read(write_file("l'eau\tX\teau\n", "a.vrt"), language="fr")) == ["l'eau"]


@pytest.mark.parametrize(
    ("content", "code"),
    [
        pytest.param("<s>\nThe DT the\ncats NNS cat\n</s>\n", "ambiguous_separator", id="space-separated"),
        pytest.param("1\tThe\tDT\n2\tcats\tNNS\n", "ambiguous_columns", id="numeric-first-column"),
    ],
)
def test_read_raises_on_ambiguous_columns(write_file, content, code):
    with raises_code(code) as error_info:
        vc.read(write_file(content, "a.vrt"))
    assert "columns" in error_info.value.options


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        pytest.param("The DT the\ncats NNS cat\n", {"lemma": True}, "the cat", id="space-separated"),
        pytest.param("1\tThe\tDT\n2\tcats\tNNS\n", {}, "the cats", id="numbered"),
        pytest.param("1\tThe\tDT\tthe\n2\tcats\tNNS\tcat\n", {"lemma": True, "pos": "NNS"}, "cat", id="numbered-pos"),
        pytest.param("cats\tNNS\tN\tcat\n", {"lemma": True}, "cat", id="four-columns"),
        pytest.param("cats\tNNS\tcat-n\n", {"lemma": True}, "cat-n", id="lemma-with-tag"),
    ],
)
def test_offered_readings_succeed_and_include_right_one(read_words, content, options, expected):
    readings = get_readings(read_words, content, "a.vrt", **options)
    assert expected in [read_words(content, "a.vrt", **options, **reading) for reading in readings]


@pytest.mark.parametrize("row_counts", [(6000, 600), (600, 6000), (2100, 2100)])
def test_columns_that_change_order_are_rejected(read_words, row_counts):
    with raises_code("ambiguous_columns"):
        read_words("cats\tNNS\tcat\n" * row_counts[0] + "dogs\tdog\tNNS\n" * row_counts[1], "a.vrt", lemma=True)


def test_each_declaration_applies_to_rows_after_it(read_words):
    declaration = "<!-- #vrt positional-attributes: {} -->\n".format
    content = declaration("word pos lemma") + "cats\tN\tcat\n" + declaration("ref lemma word") + "1\tdog\tdogs\n"
    assert (read_words(content, "a.vrt"), read_words(content, "a.vrt", lemma=True)) == ("cats dogs", "cat dog")


def test_header_row_is_not_counted_wherever_it_recurs(read_words):
    assert read_words("token\tpos\ncats\tNNS\n" * 2, "a.vrt") == "cats cats"


def test_several_tags_on_one_line_are_not_token(write_file):
    sample = vc.read(write_file('<doc id="a"><s>\none\tN\n</s></doc>\n', "a.vrt"))
    assert (list(sample), sample.metadata[0]["id"]) == (["one"], "a")


@pytest.mark.parametrize(
    ("line", "code"),
    [('<doc id="b', "invalid_tag"), ("\tN\tlost", "empty_word"), ("a line of prose", "wrong_field_count")],
)
def test_late_malformed_line_is_rejected_or_skipped(write_file, line, code):
    path = write_file("one\tN\tone\n" * 6000 + line, "a.vrt")
    assert read_skipping_line(path, code, 6001) == ["one"] * 6000
