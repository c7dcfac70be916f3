"""Rejection of other formats that are passed as plain text."""

import pytest
from support.errors import get_error, raises_code
from support.format_examples import CHAT_TEXT, CONLLU_TEXT, HTML_TEXT, RECORD_FILES, TEI_TEXT, VERTICAL_TEXT

import vocabcast as vc
from vocabcast.notes import Option

CONTENT_BY_FORMAT = {
    "jsonl": RECORD_FILES["a.jsonl"],
    "html": HTML_TEXT,
    "tei": TEI_TEXT,
    "conllu": CONLLU_TEXT,
    "vrt": VERTICAL_TEXT,
    "chat": CHAT_TEXT,
}
STRUCTURED_TEXTS = {
    "numeric-column": "user\n" + "".join(f"{index * 7919}\n" for index in range(30)),
    "python-list": "[('the', 50), ('of', 30), ('cat', 2)]",
    "python-tuples": "('the', 50)\n('of', 30)\n('cat', 2)\n",
    "tagged-words": "The\tDT\ncat\tNN\nsat\tVBD\n" * 5,
    "xml-fragment": '<u who="a">\n<s>hello there</s>\n</u>\n' * 5,
    "chat-fragment": "*CHI:\tmore cookie .\n%mor:\tqn|more n|cookie .\n" * 5,
    "json-object": '{\n  "text": "one two",\n  "id": 1\n}\n',
}


@pytest.mark.parametrize("format_name", CONTENT_BY_FORMAT)
def test_error_names_format_detected_on_stdin(cli, format_name):
    error = get_error(cli("count", stdin=CONTENT_BY_FORMAT[format_name], status=2))
    assert error.code == "other_format_detected"
    assert Option("format", format_name) in error.note.find_params(Option)


@pytest.mark.parametrize("format_name", CONTENT_BY_FORMAT)
def test_format_option_reads_stdin(cli, format_name):
    assert cli("count", "--format", format_name, stdin=CONTENT_BY_FORMAT[format_name]).stdout


def test_read_raises_on_subtitles_with_txt_extension(write_file):
    with raises_code("other_format_detected") as error_info:
        vc.read(write_file("WEBVTT\n\n00:01.000 --> 00:02.000\nword", "a.txt"))
    assert Option("format", "subtitles") in error_info.value.note.find_params(Option)


@pytest.mark.parametrize("name", STRUCTURED_TEXTS)
def test_error_for_structured_text_names_format_option(write_file, name):
    with pytest.raises(vc.InputError) as error_info:
        vc.read(write_file(STRUCTURED_TEXTS[name]))
    assert "format" in error_info.value.options


@pytest.mark.parametrize("name", STRUCTURED_TEXTS)
def test_text_format_reads_structured_text(write_file, name):
    assert vc.read(write_file(STRUCTURED_TEXTS[name]), format="text").n_tokens


@pytest.mark.parametrize("tags", ["O", "NN I-NP B-LOC"])
def test_words_with_tags_offer_first_column(write_file, tags):
    path = write_file("".join(f"{word} {tags}\n" for word in ["the", "cat", "sat", "on", "the", "mat"]))
    with raises_code("tagged_words_detected") as error_info:
        vc.count(path)
    assert list(vc.read(path, **error_info.value.readings[0])) == ["the", "cat", "sat", "on", "the", "mat"]


def test_ids_before_long_lines_are_not_counted(write_file):
    path = write_file("".join(f"speech-{number}.u\t{'It was a quiet evening. ' * 40}\n" for number in range(4)))
    with pytest.raises(vc.InputError) as error_info:
        vc.count(path)
    assert vc.count(path, **error_info.value.readings[0]).n_tokens == 800


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
def test_binary_file_error_names_variant_of_utf16(write_file, encoding):
    with raises_code("binary_file") as error_info:
        vc.count(write_file("one two".encode(encoding)))
    assert Option("encoding", encoding) in error_info.value.note.find_params(Option)


def test_lfs_pointer_raises(write_file):
    with raises_code("not_plain_text"):
        vc.count(write_file("version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12\n"))


def test_element_of_one_format_can_be_dropped_among_other_formats(write_file):
    write_file("<p>one</p><nav>menu</nav>", "corpus/a.html")
    write_file("1\n00:00:01,000 --> 00:00:02,000\ntwo\n", "corpus/b.srt")
    directory = write_file("three", "corpus/c.txt").parent
    assert list(vc.read(directory, drop_elements="nav", keep_elements="title")) == ["one", "two", "three"]
