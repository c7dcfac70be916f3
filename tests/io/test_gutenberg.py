"""Removal of Project Gutenberg's header, credits and licence."""

import pytest

import vocabcast as vc
from vocabcast.io.gutenberg import strip_boilerplate
from vocabcast.notes import Option

HEADER = """The Project Gutenberg eBook of A Tale

This eBook is for anyone, from www.gutenberg.org.

Title: A Tale

*** START OF THE PROJECT GUTENBERG EBOOK A TALE WITH A TITLE THAT
RUNS ON ***

Produced by volunteers
and their friends

"""
FOOTER = """

End of Project Gutenberg's A Tale

*** END OF THE PROJECT GUTENBERG EBOOK A TALE ***

Terms of use follow.

Donate to Project Gutenberg, and hear
about new eBooks.
"""


@pytest.fixture(params=["\n", "\r\n", "\r"], ids=["lf", "crlf", "cr"])
def ebook_path(request, write_file):
    """The path of a four-word Project Gutenberg book, with each kind of line ending."""
    return write_file((HEADER + "Once upon a time" + FOOTER).replace("\n", request.param))


def test_boilerplate_is_removed(ebook_path):
    assert list(vc.read(ebook_path)) == ["once", "upon", "a", "time"]


def test_note_names_keep_gutenberg_option(ebook_path):
    (note,) = vc.read(ebook_path).origin.note_records
    assert note.code == "gutenberg_boilerplate_removed"
    assert list(note.find_params(Option)) == [Option("keep_gutenberg", True)]


def test_removal_is_recorded_for_methods_paragraph(ebook_path):
    (note,) = vc.read(ebook_path).origin.note_records
    assert note.params["methods_sentence"]


def test_keep_gutenberg_includes_boilerplate(ebook_path):
    assert "gutenberg" in vc.read(ebook_path, keep_gutenberg=True).types


@pytest.mark.parametrize("chunk_size", [1000, 70_001, 10**7])
def test_concatenated_books_keep_bodies_and_surrounding_text(chunk_size):
    bodies = ["first " * 50_000, "second " * 3, "third " * 33_000]
    books = "\nbetween\n".join(HEADER + body + FOOTER for body in bodies)
    content = ("before " * 99 + "\n" + books + "\nafter").encode()
    chunks = (content[start : start + chunk_size] for start in range(0, len(content), chunk_size))
    output = b"".join(strip_boilerplate(chunks, lambda boilerplate: None))
    assert output.decode().split() == ("before " * 99 + "between ".join(bodies) + "after").split()


def test_text_that_mentions_gutenberg_is_unchanged():
    text = "Project Gutenberg's books are free. It was the End of Project Gutenberg as we knew it."
    assert vc.read_text(text).n_tokens == 16


@pytest.mark.parametrize("name", ["bom-crlf-alice.txt", "smallprint-alice.txt"], ids=["current", "small-print"])
def test_real_boilerplate_is_removed(shared, name):
    tokens = list(vc.read(shared / "data/formats" / name))
    assert tokens[:3] == ["alice's", "adventures", "in"]
    assert tokens[-2:] == ["the", "end"]
