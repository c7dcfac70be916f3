"""Detection of running heads in PDF pages."""

import pytest
from support.file_builders import build_pdf
from support.samples import make_word

from vocabcast.io.formats.running_heads import Page, split_running_heads


@pytest.fixture(scope="module")
def letters_pdf():
    """Four pages with the running head "My Letters", whose body text starts with "Dear Mother"."""
    pages = []
    for page_index in range(4):
        body = {728 - 12 * line_index: make_word(9 * page_index + line_index) for line_index in range(9)}
        pages.append({770: "My Letters", 740: "Dear Mother"} | body)
    return build_pdf(pages)


def test_running_head_is_excluded(read_words, letters_pdf):
    assert "letters" not in read_words(letters_pdf, "a.pdf")


def test_repeated_first_line_of_body_is_included(read_words, letters_pdf):
    assert read_words(letters_pdf, "a.pdf").count("dear mother") == 4


def test_keep_elements_includes_running_heads(read_words, letters_pdf):
    assert read_words(letters_pdf, "a.pdf", keep_elements="heads").count("my letters") == 4


def test_chapter_headings_are_included(read_words):
    pages = [{700: make_word(number)} if number % 5 else {740: f"Chapter {number}"} for number in range(20)]
    assert read_words(build_pdf(pages), "a.pdf").count("chapter") == 4


def test_numbers_inside_body_are_not_page_numbers():
    heights = {index: 0.95 - 0.03 * index for index in range(6)}
    pages = [
        Page([*map(make_word, range(9 * n, 9 * n + 4)), f"{make_word(99 + n)} {n}", make_word(n + 200)], heights)
        for n in range(4)
    ]
    pages = [page._replace(heights={**heights, 5: 0.7 - 0.02 * index}) for index, page in enumerate(pages)]
    assert split_running_heads(pages)[1] == ""
