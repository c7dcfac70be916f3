"""Each ambiguous table is asked about once, and every reading that the question offers can be followed."""

import pytest
from support.errors import get_readings, raises_code
from support.samples import make_word

import vocabcast as vc

WORDS = [make_word(index) for index in range(1000)]
PROSE = "one two three four five six seven eight nine ten"
LIST_BODY = "wren,50\nowl,30\ntit,2\njay,1\n"


def format_rows(template, row_count):
    """Return `row_count` lines of `template`, in which `word` is distinct, `hit` recurs and `index` counts from 1."""
    fields = (
        {"word": WORDS[i], "hit": WORDS[i % 3], "index": i + 1, "gapped": 7 * i + i % 2} for i in range(row_count)
    )
    return "".join(template.format(**row, prose=PROSE, small=row["index"] % 3 + 1) + "\n" for row in fields)


# Test id to the content, the options, the code of the question, and the token count of each reading.
QUESTIONS = {
    "running-n": ("N,lemma\n" + format_rows("{index},{hit}", 12), {"type_column": "lemma"}, "column", {12, 78}),
    "gapped-n": ("n,word\n" + format_rows("{gapped},{hit}", 10), {}, "column", {10, 320}),
    "restarting-n": ("n,word\n" + format_rows("{index},{hit}", 5) * 2, {}, "column", {10, 30}),
    "n-or-other": ("ngram,n,hits\na b,2,9\nc,1,4\n", {}, "column", {2, 3, 13, 16}),
    "excluded-by-name": ("mot,score,docs\na,9,3\nb,4,2\n", {}, "column", {2, 5, 13}),
    "long-table": (
        "sitio,especie,individuos\nA,a,5\nA,b,2\nB,a,4\n",
        {"document_column": "sitio"},
        "column",
        {3, 11},
    ),
    "translation": ("sentence,gloss\n" + format_rows("a b c d,{prose}", 2), {}, "column", {8, 20, 28}),
    "text-is-title": ("text,story\n" + format_rows("{word},{prose}", 2), {}, "column", {2, 20}),
    "document-is-id": ("document,word\nd,a\nd,b\ne,a\n", {}, "column", {3}),
    "type-is-class": ("type,name,count\nbird,wren,5\nbird,owl,2\n", {}, "column", {7}),
    "duplicate-name": ("word,n,n\na,5,1\nb,2,2\n", {"count_column": "n"}, "duplicate_column", {3, 7}),
    "named-first-row": ("taxon,12\n" + LIST_BODY, {}, "header", {83, 95}),
    "unranked-first-row": ("laji,12\n" + LIST_BODY, {}, "header", {83, 95}),
    "capitalised-first-row": ("Espèce,120\n" + LIST_BODY, {}, "header", {83, 203}),
    "total-in-middle": ("word,count\nwren,50\nÖsszesen,83\nowl,30\ntit,2\njay,1\n", {}, "total_row", {83, 166}),
    "total-and-types": ("word,count\n" + LIST_BODY + "Wörter,83\nTypen,4\n", {}, "total_row", {83, 170}),
    "subtotals": ("word,count\na,50\nb,30\n小計甲,80\nc,2\nd,1\n小計乙,3\n", {}, "total_row", {83, 166}),
    "shuffled-subtotals": ("word,count\nc,2\nΣ,80\na,50\nΣ,3\nb,30\nd,1\n", {}, "total_row", {83, 166}),
    "subtotals-above": ("word,count\nkaikki,83\nx,80\na,50\nb,30\ny,3\nc,2\nd,1\n", {}, "total_row", {83, 249}),
    "columns-and-total": ("word,a,b\nx,50,9\ny,30,7\nz,3,5\nΣ,83,21\n", {}, "column", {4, 21, 42, 83, 104, 166, 208}),
    "two-delimiters": ("a|9|x,5\nb|4|y,3\nc|2|z,1\n", {}, "delimiter", {9, 15}),
    "title-or-name": ("Document\nword,count\n" + LIST_BODY, {}, "delimiter", {83, 6}),
    "thousands": ("word;count\na;1.234\nb;1.101\n", {}, "thousands_separator", {2335}),
}


@pytest.mark.parametrize("name", QUESTIONS)
def test_ambiguous_table_raises(write_file, name):
    content, options, code, _ = QUESTIONS[name]
    with raises_code(code if code == "duplicate_column" else f"ambiguous_{code}"):
        vc.read(write_file(content, "a.csv"), **options)


@pytest.mark.parametrize("name", QUESTIONS)
def test_each_reading_gives_its_count(write_file, name):
    content, options, _, token_counts = QUESTIONS[name]
    path = write_file(content, "a.csv")
    readings = get_readings(vc.read, path, **options)
    assert {vc.read(path, **options | reading).n_tokens for reading in readings} == token_counts


def test_one_reading_settles_header_and_columns(write_file):
    path = write_file("otsikko,tarina\nYksi,a b c\nKaksi,d e\n", "a.csv")
    assert {"header": True, "text_column": "tarina"} in get_readings(vc.read, path)


@pytest.mark.parametrize("read", [vc.read, vc.count])
def test_prose_column_that_starts_after_first_rows_raises(write_file, read):
    content = "content,reply\n" + format_rows("a b c d,", 300) + format_rows("a b c d,{prose}", 300)
    readings = get_readings(read, write_file(content, "a.csv"))
    assert [reading["text_column"] for reading in readings] == ["reply", "content", ("content", "reply")]


def test_count_column_that_starts_after_first_rows_raises(write_file):
    content = "word,x,y\n" + format_rows("{word},{small},", 300) + "last,1,7\n"
    with raises_code("ambiguous_column"):
        vc.read(write_file(content, "a.csv"))


@pytest.mark.slow
def test_large_file_keeps_both_readings_of_total(write_file):
    content = "word,count\n" + "".join(f"word{index},1\n" for index in range(100_000)) + "Yhteensä,100000\n"
    assert get_readings(vc.read, write_file(content, "a.csv")) == ({"total_row": True}, {"total_row": False})


def test_unnamed_index_does_not_make_header_a_document(write_file):
    path = write_file(",indonesian,english\n" + format_rows("{index},{prose},{prose} {word}", 5), "a.csv")
    assert vc.count(path, text_column=3).n_tokens == 55


def test_wide_table_of_numbers_offers_matrix_first(write_file):
    header = "site,Poa annua,Poa alpina,Carex flava,Carex nigra,Acer rubrum,Salix alba\n"
    path = write_file(header + "A,3,0,1,0,7,2\nB,0,4,2,1,0,0\nC,1,1,0,6,2,3\n", "a.csv")
    reading = get_readings(vc.count, path)[0]
    assert reading["format"] == "matrix"
    assert vc.count(path, **reading).n_tokens == 33
