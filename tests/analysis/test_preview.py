"""The preview of how an input would be read."""

import json

import pytest
from support.errors import get_error, get_note_codes
from support.example_files import make_prose

import vocabcast as vc
from vocabcast.analysis.preview import MAX_COMPLETE_BYTES, TOKEN_COUNT


@pytest.fixture(scope="module")
def long_text():
    """A text that is too long to be previewed whole."""
    return make_prose(MAX_COMPLETE_BYTES // 4, 0)


def test_preview_gives_role_of_every_column(write_file):
    path = write_file("id,text,year\na,One two.,1850\nb,Three.,1851\n", "letters.csv")
    assert vc.preview(path).columns == (("id", "metadata"), ("text", "text"), ("year", "metadata"))


def test_preview_applies_reading_options(write_file):
    (tokens,) = vc.preview(write_file("To be or not"), ngram=2, lowercase=False).first_tokens.values()
    assert tokens == ["To be", "be or", "or not"]


def test_preview_lists_file_that_is_left_out(write_file):
    write_file(b"\x89PNG\0", "corpus/cover.png")
    directory = write_file("one two", "corpus/a.txt").parent
    rows = vc.preview(directory).rows()
    assert [(row["file"][-5:], row["format"], bool(row["left_out"])) for row in rows] == [
        ("a.txt", "text", False),
        ("r.png", "", True),
    ]


def test_small_input_has_notes_of_whole_read(write_file):
    path = write_file("id,text,year\na,One two.,1850\nb,Three.,1851\n", "letters.csv")
    result = vc.preview(path, where="year=1851")
    assert result.is_complete
    assert get_note_codes(result) == get_note_codes(vc.read(path, where="year=1851"))


@pytest.mark.parametrize("name", ["a.txt", "a.jsonl"])
def test_large_file_is_not_read_to_its_end(write_file, long_text, name):
    lines = long_text.splitlines()
    content = "\n".join(json.dumps({"text": line}) for line in lines) if name == "a.jsonl" else long_text
    result = vc.preview(write_file(content.encode() * 12 + b"\n\xff\0 damaged", name))
    assert not result.is_complete
    assert list(result.first_tokens.values()) == [long_text.split()[:TOKEN_COUNT]]


def test_large_directory_is_previewed_by_first_file_of_each_format(write_file, long_text):
    paths = [write_file(long_text, f"corpus/{name}") for name in ("a.txt", "b.txt", "c.html")]
    assert set(vc.preview(paths[0].parent).first_tokens) == {str(paths[0]), str(paths[2])}


def test_preview_of_frequency_list_gives_types(write_file):
    result = vc.preview(write_file("word,count\nthe,5\ncat,1\n", "list.csv"))
    assert list(result.first_tokens.values()) == [["the", "cat"]]


def test_preview_of_spectrum_has_no_tokens():
    assert not vc.preview(vc.example("butterflies")).first_tokens


def test_command_raises_same_error_as_count(cli, write_file):
    path = write_file(b"caf\xe9 au lait")
    assert get_error(cli("preview", path, status=2)).note == get_error(cli("count", path, status=2)).note


def test_command_prints_json(cli_json, book):
    output = cli_json("preview", book)
    assert output["files"] == [{"file": str(book), "format": "text", "left_out": ""}]
