"""Inference of which columns contain the text, the types and the counts."""

import pytest
from support.errors import get_readings, raises_code

import vocabcast as vc
from vocabcast.notes import Option

# Test id to (content, option that the error must name, value for that option, resulting token count).
AMBIGUOUS_TABLES = {
    "word-or-lemma": ("word,lemma,count\nis,be,5\nwas,be,3\n", "type_column", "lemma", 8),
    "text-column-as-types": ("text,hits\nthe,50\nof,30\n", "count_column", "hits", 80),
    "text-column-as-text": ("text,hits\nthe,50\nof,30\n", "text_column", "text", 2),
    "one-hit-per-row": ("site,bird\na,wren\na,owl\nb,wren\n", "type_column", "bird", 3),
    "labelled-texts": ("great film,1\nvery bad film,0\nloved it,1\nwaste of time,0\n", "text_column", 1, 10),
    "title-or-story": ("title,story\nOne,a b c\nTwo,d e\n", "text_column", "story", 5),
}
AMBIGUOUS_JSON_LINES = '{"title": "A b", "story": "c d e", "score": NaN}\n{"title": "", "story": "\\ud83d f"}'
HEADERLESS_NUMBERS = "9,1\n4,2\n4,5\n"
SPECTRUM = vc.Spectrum.from_mapping({1: 9, 2: 4, 5: 4})


@pytest.mark.parametrize("name", AMBIGUOUS_TABLES)
def test_error_for_ambiguous_table_names_option(write_file, name):
    content, option, _, _ = AMBIGUOUS_TABLES[name]
    with raises_code("ambiguous_column") as error_info:
        vc.read(write_file(content, "a.csv"))
    assert option in error_info.value.options


@pytest.mark.parametrize("name", AMBIGUOUS_TABLES)
def test_named_option_resolves_ambiguous_table(write_file, name):
    content, option, value, token_count = AMBIGUOUS_TABLES[name]
    assert vc.read(write_file(content, "a.csv"), **{option: value}).n_tokens == token_count


@pytest.mark.parametrize(
    "content",
    [
        "sentence,token\n" + "".join(f"{index // 3},{'abcd'[index % 4]}\n" for index in range(30)),
        "word,year\n" + "".join(f"w{index},{1900 + index * 7 % 30}\n" for index in range(30)),
        "m\n1\n2\n7\n",
        "word,novels,news\na,5,7\nb,2,9\n",
    ],
    ids=["sentence-numbers", "years", "single-column", "two-count-columns"],
)
def test_read_raises_on_ambiguous_count_column(write_file, content):
    with raises_code("ambiguous_column") as error_info:
        vc.read(write_file(content, "table.csv"))
    assert "count_column" in error_info.value.options


def test_read_raises_on_hit_rows_with_numeric_column(write_file):
    path = write_file("site,species,height\nA,Parus major,12\nA,Pica pica,30\nB,Parus major,7\n", "a.csv")
    with raises_code("ambiguous_column") as error_info:
        vc.read(path, type_column="species")
    assert Option("count_column", "none") in error_info.value.note.find_params(Option)


@pytest.mark.parametrize(
    ("name", "content"),
    [("table.csv", "id,story\n1,one two three four five six seven eight nine\n"), ("a.jsonl", AMBIGUOUS_JSON_LINES)],
    ids=["csv", "jsonl"],
)
def test_read_raises_on_ambiguous_text_column(write_file, name, content):
    with raises_code("ambiguous_column") as error_info:
        vc.read(write_file(content, name))
    assert "text_column" in error_info.value.options


def test_text_column_selects_json_field(write_file):
    assert list(vc.read(write_file(AMBIGUOUS_JSON_LINES, "a.jsonl"), text_column="story")) == ["c", "d", "e", "f"]


def test_spectrum_is_detected_from_column_names(write_file):
    assert vc.read(write_file("Types;Frequency\n9;1\n4;2\n4;5\n", "a.csv")) == SPECTRUM


def test_read_raises_on_headerless_numeric_table(write_file):
    with raises_code("ambiguous_numeric_table") as error_info:
        vc.read(write_file(HEADERLESS_NUMBERS, "a.csv"))
    assert error_info.value.options == ("format", "count_column")


def test_spectrum_format_reads_headerless_numeric_table(write_file):
    assert vc.read(write_file(HEADERLESS_NUMBERS, "a.csv"), format="spectrum") == SPECTRUM


def test_frequencies_format_reads_headerless_numeric_table(write_file):
    frequencies = vc.read(write_file(HEADERLESS_NUMBERS, "a.csv"), format="frequencies", count_column="2")
    assert frequencies.spectrum == vc.Spectrum.from_counts([1, 2, 5])


def test_few_distinct_counts_are_not_running_number(write_file):
    rows = "".join(f"w{index},{count}\n" for index, count in enumerate([13, 7, 2, 4, 3, 1, 9, 5]))
    assert vc.read(write_file("word,count\n" + rows, "a.csv")).n_tokens == 44


def test_readings_of_records_exclude_unusable_type_columns():
    records = [{"a": f"x{i}", "b": [f"y{i}"], "c": f"z{i}" if i % 2 else None, "count": 2} for i in range(6)]
    assert get_readings(vc.read, records) == ({"type_column": "a"},)


# Test id to (content, the token and type counts of one of the offered readings).
MISLEADING_NAMES = {
    "spectrum": ("freq,count\n" + "".join(f"{m},{max(9 - m, 1)}\n" for m in range(1, 10)), (129, 37)),
    "sexes": ("species,M,F\nwren,4,14\nowl,9,0\n", (27, 2)),
    "raw-beside-rate": ("word,raw,frequency\nthe,3,750000\nof,1,250000\n", (4, 2)),
    "band": ("word,frequency band\nthe,8\nof,7\n", (15, 2)),
    "numbered-taxa": ("site,taxon_id,count\nP1,101,5\nP1,102,14\nP2,101,8\nP2,107,1\n", (28, 3)),
    "long-titles": ("Text,sentence\n" + f"As You Like It,{'a b c d e ' * 3}f\n" * 2, (32, 6)),
    "duplicate-text": ("text,text\na b c d,e f g h e\na b c d,e f g h\n", (9, 4)),
}


@pytest.mark.parametrize("name", MISLEADING_NAMES)
def test_misleading_name_raises_question_with_right_reading(write_file, name):
    content, expected = MISLEADING_NAMES[name]
    path = write_file(content, "a.csv")
    results = [vc.read(path, **reading) for reading in get_readings(vc.read, path)]
    assert expected in [(data.n_tokens, data.n_types) for data in results]


@pytest.mark.parametrize(
    "header",
    [
        "Type,Freq,Range,NormFreq",
        "Word,Freq.,Texts,%",
        "Item,Frequency,DOCF,ARF",
        "feature,frequency,docfreq,rank",
        "word,count,spoken,written",
    ],
)
def test_statistics_beside_counts_raise_no_question(write_file, header):
    assert vc.read(write_file(f"{header}\nthe,9,5,4\nof,5,2,3\nowl,2,1,1\n", "a.csv")).n_tokens == 16


@pytest.mark.parametrize(
    "content",
    [
        "site,Art,Anzahl,Bearbeiter\na,Amsel,9,Meier\na,Eule,5,Meier\nb,Amsel,2,Roth\n",
        "site,species,count\na,101,9\na,102,5\nb,101,2\n",
        "site,taxon_id,count\na,101,9\na,102,5\nb,101,2\n",
        "site,year,species,individualCount\na,2019,wren,9\na,2020,owl,5\nb,2019,wren,2\n",
    ],
    ids=["constant-column", "numbered-species", "taxon-ids", "darwin-core"],
)
def test_long_table_with_one_reading_raises_no_question(write_file, content):
    data = vc.read(write_file(content, "a.csv"), document_column="site")
    assert (data.n_tokens, data.n_types) == (16, 2)
