"""Text extraction from PDF files."""

from support.errors import get_readings, raises_code
from support.file_builders import build_pdf


def test_words_hyphenated_across_pages_are_joined_without_headers_or_page_numbers(read_words):
    bodies = ["a won-", "derful well-", "known tale", "that is wonderful", "and well-known", "ends here"]
    headers = ["My Book", "First Part", "My Book", "First Part", "My Book", "Other"]
    footers = ["iv", "v", "Page 1", "Page 2", "Page 3", "Page 4"]
    pages = [
        {770: header, 700: body, 30: footer} for header, body, footer in zip(headers, bodies, footers, strict=True)
    ]
    expected = "a wonderful well known tale that is wonderful and well known ends here"
    assert read_words(build_pdf(pages), "a.pdf") == expected


def test_word_hyphenated_across_lines_is_joined(read_words):
    assert read_words(build_pdf([{700: "an exam-", 688: "ple of it"}]), "a.pdf") == "an example of it"


def test_read_raises_on_scanned_pages(read_words):
    with raises_code("scanned_pdf") as error_info:
        read_words(build_pdf([{700: "a cover"}, None, None]), "a.pdf")
    assert (error_info.value.params["scan_count"], error_info.value.params["page_count"]) == (2, 3)


def test_read_raises_on_letter_spaced_text(read_words):
    with raises_code("letter_spaced_text"):
        read_words(build_pdf([{700: "T h e s u b u r b o f S a ff r o n P a r k"}]), "a.pdf")


def test_scanned_pages_past_limit_are_left_out_by_offered_reading(read_words):
    content = build_pdf([*({500: word} for word in ("one", "two", "three", "four")), None])
    [reading] = get_readings(read_words, content, "a.pdf")
    assert read_words(content, "a.pdf", **reading) == "one two three four"


def test_cover_image_of_long_document_needs_no_option(read_words):
    assert read_words(build_pdf([None, *[{500: "word"}] * 9]), "a.pdf") == " ".join(["word"] * 9)


def test_scan_without_any_text_offers_no_reading(read_words):
    with raises_code("scanned_pdf") as error_info:
        read_words(build_pdf([None]), "a.pdf", drop_elements="scans")
    assert not error_info.value.readings


def test_read_raises_on_unknown_dropped_element(read_words):
    with raises_code("invalid_choice"):
        read_words(build_pdf([{500: "word"}]), "a.pdf", drop_elements="note")
