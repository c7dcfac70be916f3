"""The meaning of a list depends neither on the working directory nor on the position of an item."""

from pathlib import Path

import pytest
from support.errors import get_note_codes, raises_code
from support.example_files import make_prose
from support.samples import TokenObject, make_word

import vocabcast as vc

WORDS = [make_word(index) for index in range(150)]


@pytest.fixture
def word_directories(write_file, tmp_path, monkeypatch):
    """Make the working directory one that has the directories `the` and `cat`."""
    for seed, name in enumerate(["the/a.txt", "the/b.txt", "cat/a.txt", "cat/b.txt"]):
        write_file(make_prose(200, seed), name)
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("word_directories")
class TestWordsThatNameDirectories:
    @pytest.mark.parametrize("container", [list, tuple, iter])
    def test_repeated_words_are_tokens(self, container):
        assert list(vc.read(container(["the", "cat", "the"]))) == ["the", "cat", "the"]

    def test_repeated_words_are_one_text_in_batch(self):
        assert [row["V"] for row in vc.describe(["the", "cat", "the"], "V").rows()] == [2]

    def test_documents_of_repeated_words_are_tokens(self):
        texts = [["the", "the", "cat"], ["cat", "the", "cat"]]
        assert [row["V"] for row in vc.describe(texts, "V").rows()] == [2, 2]

    @pytest.mark.parametrize("function", [vc.read, vc.describe])
    def test_distinct_words_are_rejected(self, function):
        with raises_code("ambiguous_strings"):
            function(["the", "cat"])

    @pytest.mark.parametrize("paths", [[Path("the"), Path("cat")], ["the/", "cat/"], ["./the", "./cat"]])
    def test_explicit_paths_are_read(self, paths):
        assert vc.read(paths).n_tokens == 800

    def test_words_to_group_are_paths(self):
        assert len(vc.describe(["the", "cat"], "V", by="folder").rows()) == 2


@pytest.mark.parametrize("container", [list, iter])
def test_late_repetition_shows_file_names_to_be_tokens(container):
    assert vc.read(container([f"{word}.com" for word in WORDS * 2])).n_tokens == 300


@pytest.mark.parametrize("item", [Path("a.txt"), TokenObject(text="a")], ids=["path", "token object"])
def test_late_item_of_another_kind_is_rejected(item):
    with raises_code("mixed_items"):
        vc.read([*WORDS, item])


def test_late_value_that_is_not_count_is_rejected():
    with raises_code("mapping_without_counts"):
        vc.read(dict.fromkeys(WORDS, 1) | {"title": "A Tale"})


def test_late_texts_are_rejected():
    with raises_code("untokenized_texts"):
        vc.read([*WORDS, *(f"{word} " * 20 for word in WORDS)])


@pytest.mark.parametrize("container", [list, iter])
def test_late_long_tuple_shows_tuples_to_be_documents(container):
    assert vc.read(container([("a", "b")] * 150 + [tuple(WORDS)])).n_documents == 151


def test_late_repetition_shows_pairs_to_be_tokens():
    assert vc.read([(word, 1) for word in WORDS * 2]).n_types == 150


def test_numbers_before_words_have_no_note():
    assert not get_note_codes(vc.read([*range(150), *WORDS]))
