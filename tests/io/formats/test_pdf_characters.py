"""PDF text that PDFium extracts wrongly: unmapped glyphs, overlaid layers, loose accents and letter spacing."""

import pytest
from support.errors import get_readings, raises_code
from support.samples import make_word

import vocabcast as vc

CID_FONT = (
    b"<</Type/Font/Subtype/Type0/BaseFont/Made/Encoding/Identity-H%s/DescendantFonts[<</Type/Font/Subtype/CIDFontType2"
    b"/BaseFont/Made/DW 500/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>]>>"
)
SENTENCE = "the ferry left the island before the bakers woke"


def format_stream(content):
    """Return a PDF stream object with `content`."""
    return b"<</Length %d>>\nstream\n%s\nendstream" % (len(content), content)


def build_drawn_pdf(*pages):
    """Return a PDF. Each of `pages` lists (text, x, y), and optionally further text operators such as `3 Tr`.

    Every glyph is 5 points wide. The operator `/U 10 Tf` selects a font without a Unicode map.
    """
    characters = sorted({character for page in pages for text, *_ in page for character in text})
    codes = {character: f"{code:04x}" for code, character in enumerate(characters, 65)}
    pairs = "".join(
        f"1 beginbfchar <{code}> <{key.encode('utf-16-be').hex()}> endbfchar\n" for key, code in codes.items()
    )
    unicode_map = f"begincmap 1 begincodespacerange <0000> <ffff> endcodespacerange\n{pairs}endcmap"
    references = " ".join(f"{7 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{references}]/Count {len(pages)}>>".encode()]
    objects += [CID_FONT % b"/ToUnicode 5 0 R", CID_FONT % b"", format_stream(unicode_map.encode())]
    for page in pages:
        commands = (
            f"q BT /F 10 Tf {' '.join(operators)} {x} {y} Td <{''.join(map(codes.get, text))}> Tj ET Q"
            for text, x, y, *operators in page
        )
        objects.append(format_stream("\n".join(commands).encode()))
        attributes = b"/Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R/U 4 0 R>>>>"
        objects.append(b"<<%s/Contents %d 0 R>>" % (attributes, len(objects)))
    return format_pdf(objects)


def format_pdf(objects):
    """Return a PDF with `objects`, which are numbered from 1. The first is the catalog."""
    body = b"".join(b"%d 0 obj\n%s\nendobj\n" % item for item in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<</Root 1 0 R>>\n%%EOF\n"


def draw_lines(lines, *operators, x=50):
    """Return a page for `build_drawn_pdf` with `lines`, which are clear of the margins."""
    return [(line, x, 600 - 14 * index, *operators) for index, line in enumerate(lines)]


def draw_words(lines, *operators):
    """Return a page like that of `draw_lines`, but with each word drawn separately, as OCR programs do."""
    return [
        (word, x + 5 * len(" ".join([*line.split()[:index], ""])) + 1, y - 1, *operators)
        for line, x, y in draw_lines(lines)
        for index, word in enumerate(line.split())
    ]


def get_omitted_count(sample):
    """Return the number of items that the note on reading the PDF reports as left out."""
    return next(note for note in sample.origin.note_records if note.code == "read_as_pdf").params["omitted_count"]


@pytest.mark.parametrize("garbled_index", [0, 2, 4])
def test_font_without_unicode_map_is_rejected_on_any_page(read_words, garbled_index):
    pages = [draw_lines([SENTENCE], *["/U 10 Tf"] * (index == garbled_index)) for index in range(5)]
    with raises_code("unmapped_glyphs"):
        read_words(build_drawn_pdf(*pages), "a.pdf")


def build_bitmap_font_pdf(*pages):
    """Return a PDF like those of old TeX, with a Type 3 font and no Unicode map. Each of `pages` lists its lines.

    A character's code is that of its glyph. A page without lines has an image.
    """
    names = "".join(f"/a{code}" for code in range(256))
    font = (
        f"<</Type/Font/Subtype/Type3/FontBBox[0 0 5 7]/FontMatrix[.1 0 0 .1 0 0]/FirstChar 0/LastChar 255"
        f"/Widths[{'5 ' * 256}]/Encoding<</Differences[0{names}]>>"
        f"/CharProcs<<{''.join(f'/a{code} 4 0 R' for code in range(256))}>>>>"
    )
    references = " ".join(f"{6 + 2 * index} 0 R" for index in range(len(pages)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{references}]/Count {len(pages)}>>".encode()]
    objects += [font.encode(), format_stream(b"5 0 0 0 5 7 d1 0 0 5 7 re f")]
    for lines in pages:
        arrays = [" -600 ".join(f"<{word.encode('latin-1').hex()}>" for word in line.split(" ")) for line in lines]
        commands = (f"BT /F 10 Tf {x} {y} Td [{array}] TJ ET" for array, x, y in draw_lines(arrays))
        objects.append(format_stream("\n".join(commands).encode() or b"BI /W 1 /H 1 /BPC 8 /CS /G ID a EI"))
        attributes = b"/Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]/Resources<</Font<</F 3 0 R>>>>"
        objects.append(b"<<%s/Contents %d 0 R>>" % (attributes, len(objects)))
    return format_pdf(objects)


@pytest.mark.parametrize("line", ["o\x0ber \x0crst \rat o\x0ece ba\x0fe", "o\x1ber \x1crst \x1dat o\x1ece ba\x1fe"])
def test_bitmap_font_is_read_by_its_codes_on_request(write_file, line):
    path = write_file(build_bitmap_font_pdf([SENTENCE, line, "a di-", "vided word \x0b divided"]), "a.pdf")
    assert get_readings(vc.read, path) == ({"keep_elements": "unmapped"},)
    sample = vc.read(path, keep_elements="unmapped")
    assert list(sample) == f"{SENTENCE} offer first flat office baffle a divided word divided".split()
    assert get_omitted_count(sample) == 1


def test_question_about_glyph_codes_quotes_the_unmapped_text(write_file):
    with pytest.raises(vc.InputError, match=SENTENCE) as caught:
        vc.read(write_file(build_bitmap_font_pdf(["title"], [SENTENCE]), "a.pdf"))
    assert caught.value.code == "unmapped_glyphs"


def test_reading_of_glyph_codes_retains_heads_and_settles_scans(write_file):
    path = write_file(build_bitmap_font_pdf([SENTENCE], []), "a.pdf")
    (reading,) = get_readings(vc.read, path, keep_elements="heads")
    assert reading == {"keep_elements": "heads,unmapped", "drop_elements": "scans"}
    assert list(vc.read(path, **reading)) == SENTENCE.split()


def test_glyph_codes_that_damage_words_are_not_offered(write_file):
    path = write_file(build_bitmap_font_pdf([SENTENCE, "die Stra\x19e ist gr\x7fo\x19er als Ma\x19e"]), "a.pdf")
    with pytest.raises(vc.InputError) as caught:
        vc.read(path)
    assert (caught.value.code, caught.value.readings) == ("unmapped_glyphs", ())
    with raises_code("unmapped_letters"):
        vc.read(path, keep_elements="unmapped")


def test_small_share_of_unmapped_text_is_left_out_and_reported(write_file):
    page = [*draw_lines([SENTENCE] * 9), ("caption", 50, 300, "/U 10 Tf")]
    sample = vc.read(write_file(build_drawn_pdf(page), "a.pdf"))
    assert (list(sample), get_omitted_count(sample)) == (SENTENCE.split() * 9, len("caption"))


@pytest.mark.parametrize("glyph", ["\ufffd", "\ue0a1", "\U000f0001", "\x1c", "\x02", "\0"])
@pytest.mark.parametrize("line", ["de_nitiv die _nale Frage", "ко_ти и соба_ки"])
def test_unmapped_letters_in_words_are_rejected(read_words, glyph, line):
    with raises_code("unmapped_letters"):
        read_words(build_drawn_pdf(draw_lines([SENTENCE] * 20 + [line.replace("_", glyph)])), "a.pdf")


def test_unmapped_bullets_and_signs_are_reported(write_file):
    lines = [f"\uf0b7 {SENTENCE}", f"\uf0b7{SENTENCE}", f"\uf0b7{SENTENCE}\uf0d2"]
    sample = vc.read(write_file(build_drawn_pdf(draw_lines(lines)), "a.pdf"))
    assert (list(sample), get_omitted_count(sample)) == (SENTENCE.split() * 3, 4)


@pytest.mark.parametrize(
    "line", ["7X⌧QJ⌫WR⌘WK⌧JL⌫QK⌘TX", "Âñåîáùàÿ äåêëàðàöèÿ ïðàâ ÷åëîâåêà", "Tuyªn ng«n vÒ nh©n quyÒn c¸c"]
)
def test_wrong_unicode_map_is_rejected(read_words, line):
    with raises_code("mismapped_glyphs"):
        read_words(build_drawn_pdf(draw_lines([SENTENCE]), draw_lines([line] * 3)), "a.pdf")


@pytest.mark.parametrize(
    "line", ["þjóðfélagið á íslandi", "määräämättömät päivät", "quyền con người", "права человека"]
)
def test_ordinary_spelling_is_not_taken_for_wrong_map(read_words, line):
    assert read_words(build_drawn_pdf(draw_lines([line] * 9)), "a.pdf") == " ".join([line] * 9)


def test_shaped_script_is_rejected_unless_it_is_small_share(read_words):
    assert read_words(build_drawn_pdf(draw_lines([SENTENCE, SENTENCE, "किताब"])), "a.pdf") == f"{SENTENCE} {SENTENCE}"
    with raises_code("shaped_script"):
        read_words(build_drawn_pdf(draw_lines([SENTENCE, "किताब किताब"])), "a.pdf")


LINES = [f"{SENTENCE} {make_word(index)}" for index in range(8)]


@pytest.mark.parametrize(
    "page",
    [
        pytest.param(draw_lines(LINES) + draw_words(LINES, "3 Tr"), id="ocr-over-text"),
        pytest.param(draw_words(LINES, "3 Tr") + draw_lines(LINES), id="ocr-under-text"),
        pytest.param(draw_lines(LINES, "3 Tr") + draw_words(LINES, "3 Tr"), id="ocr-twice"),
        pytest.param(draw_lines(LINES) + draw_lines(LINES, x=50.5), id="shadow"),
    ],
)
def test_second_layer_is_left_out_and_reported(write_file, page):
    sample, expected = vc.read(write_file(build_drawn_pdf(page), "a.pdf")), " ".join(LINES).split()
    assert (list(sample), get_omitted_count(sample)) == (expected, len(expected))


def test_ocr_layer_over_single_line_is_left_out(read_words):
    assert read_words(build_drawn_pdf(draw_lines([SENTENCE]) + draw_words([SENTENCE], "3 Tr")), "a.pdf") == SENTENCE


def test_ocr_layer_beside_visible_text_is_counted(read_words):
    page = [*draw_words(LINES, "3 Tr"), ("stamp", 50, 300)]
    assert read_words(build_drawn_pdf(page), "a.pdf") == " ".join([*LINES, "stamp"])


@pytest.mark.parametrize(
    ("pieces", "expected"),
    [
        pytest.param([("sch¨", 50), ("on", 65)], "schön", id="before"),
        pytest.param([("garc", 50), ("¸", 65), ("on", 70)], "garçon", id="after"),
        pytest.param([("Dvoˇ", 50), ("r´", 65), ("ak", 70)], "dvořák", id="adjacent"),
        pytest.param([("na¨", 50), ("ıve", 60)], "naïve", id="dotless"),
        pytest.param([("un cafe noir", 50), ("´", 80)], "un café noir", id="end-of-line"),
        pytest.param([("don´t `quote", 50)], "don't quote", id="not-over-letter"),
    ],
)
def test_accent_joins_letter_that_it_overlaps(read_words, pieces, expected):
    assert read_words(build_drawn_pdf([(text, x, 500) for text, x in pieces]), "a.pdf") == expected


@pytest.mark.parametrize("text", ["我们今天参观学校", "わたしは学生です"])
def test_generated_spaces_between_unspaced_letters_are_removed(read_words, text):
    page = [(text, 50, 500, "5 Tc")]
    assert read_words(build_drawn_pdf(page), "a.pdf", tokenizer="lines") == text


def test_typed_spaces_between_chinese_words_are_kept(read_words):
    assert read_words(build_drawn_pdf(draw_lines(["我 是 学生"])), "a.pdf") == "我 是 学生"


def test_running_feet_are_left_out_after_characters_above_ffff(read_words):
    bodies = [f"{'𐐨' * 30} {make_word(index)}" for index in range(4)]
    pages = [[(body, 50, 500), ("Running Foot", 50, 30)] for body in bodies]
    assert read_words(build_drawn_pdf(*pages), "a.pdf") == " ".join(bodies)
