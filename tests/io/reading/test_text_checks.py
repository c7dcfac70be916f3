"""Rejection of texts that the default word rule would tokenize incorrectly."""

import json
import pickle
import random

import pytest
from support.errors import get_note_codes, get_readings, raises_code
from support.format_examples import CHINESE_SENTENCE

import vocabcast as vc
from vocabcast.core.options import ReadOptions
from vocabcast.io.reading import text_checks
from vocabcast.io.reading.counted_data import merge_tallies
from vocabcast.io.reading.pipeline import count_sources
from vocabcast.io.reading.text_checks import check_text
from vocabcast.io.sources import Source
from vocabcast.notes import Option
from vocabcast.text.counting import indexing

TAGGED_TEXT = "The_DT cat_NN sat_VBD on_IN the_DT mat_NN ._.\n" * 3


@pytest.mark.parametrize(
    ("text", "options", "expected_language"),
    [
        pytest.param(CHINESE_SENTENCE, {}, "zh", id="chinese"),
        pytest.param(CHINESE_SENTENCE, {"language": "en"}, "zh", id="chinese-as-english"),
        pytest.param("私は東京で寿司を食べました。", {}, "ja", id="japanese"),
        pytest.param("ฉันชอบกินข้าวมาก", {"language": "ja"}, "th", id="thai-as-japanese"),
    ],
)
def test_read_text_raises_on_unsegmented_script(text, options, expected_language):
    with raises_code("unsegmented_text") as error_info:
        vc.read_text(text, **options)
    assert Option("language", expected_language) in error_info.value.note.find_params(Option)


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("我们今天下午去图书馆看书，然后一起回家吃晚饭。\n" * 9, "zh"),
        ("今日は天気がとても良いので公園へ散歩に行きました。", "ja"),
        ("วันนี้อากาศดีมากเราจึงไปเดินเล่นที่สวนสาธารณะ", "th"),
    ],
    ids=["zh", "ja", "th"],
)
def test_error_for_unsegmented_file_names_file_and_language(write_file, text, language):
    with raises_code("unsegmented_text") as error_info:
        vc.read(write_file(text))
    assert error_info.value.params["source_name"].endswith("text.txt")
    assert error_info.value.params["language"] == language


def test_presegmented_chinese_is_accepted():
    assert vc.read_text("我们 今天 下午 去 图书馆 看书 。").n_tokens == 6


def test_error_for_tagged_text_names_tokenizer_option(write_file):
    with raises_code("coded_text") as error_info:
        vc.read(write_file(TAGGED_TEXT))
    assert "tokenizer" in error_info.value.options


def test_text_format_accepts_tagged_text(write_file):
    assert vc.read(write_file(TAGGED_TEXT), format="text").n_tokens


PROSE = "The ferry left the island before the bakers woke."
LONG_SENTENCE = "我们今天下午去图书馆看书，然后一起回家吃晚饭。"
TAGGED_SENTENCE = "The_DT cat_NN sat_VBD on_IN the_DT mat_NN ._."


def write_records(write_file, texts, **columns):
    """Write `texts` as JSON Lines, with a field for each list in `columns`, and return the path."""
    records = (
        {"text": text} | {name: values[index] for name, values in columns.items()} for index, text in enumerate(texts)
    )
    return write_file("".join(json.dumps(record) + "\n" for record in records), "a.jsonl")


@pytest.mark.usefixtures("counting_engine")
@pytest.mark.parametrize(("sentence", "code"), [(LONG_SENTENCE, "unsegmented_text"), (TAGGED_SENTENCE, "coded_text")])
def test_share_does_not_depend_on_record_order(write_file, sentence, code):
    texts, shares = [PROSE] * 3000 + [sentence] * 900, set()
    for ordered_texts in (texts, texts[::-1], random.Random(0).sample(texts, len(texts))):
        for function in (vc.read, vc.count):
            with raises_code(code) as error_info:
                function(write_records(write_file, ordered_texts))
            shares.add(error_info.value.params["share"])
    assert len(shares) == 1


@pytest.mark.parametrize("sentence", [LONG_SENTENCE, TAGGED_SENTENCE, "ฉันชอบกินข้าวมากจริงๆ", "བོད་སྐད་ནི་བོད་ཡུལ་གྱི་སྐད་ཡིན།"])
@pytest.mark.parametrize("name", ["a.txt", "z.txt"])
def test_each_reading_of_mixed_directory_succeeds(write_file, tmp_path, sentence, name):
    for index in range(12):
        write_file(PROSE, f"m{index}.txt")
    write_file(f"{sentence}\n" * 20, name)
    for reading in get_readings(vc.count, tmp_path):
        assert vc.count(tmp_path, **reading).n_tokens


@pytest.mark.usefixtures("counting_engine")
def test_small_share_of_unspaced_text_is_reported(write_file):
    tally = vc.count(write_records(write_file, [PROSE] * 200 + [LONG_SENTENCE] * 2))
    (note,) = (note for note in tally.origin.note_records if note.code == "unsegmented_share")
    assert note.params["share"] == pytest.approx(0.012, abs=0.001)


def test_short_quotation_in_paragraph_is_accepted():
    assert get_note_codes(vc.read_text(f"{PROSE} {LONG_SENTENCE} {PROSE}")) == ["unsegmented_share"]


def test_selection_does_not_hide_unspaced_text():
    with raises_code("unsegmented_text"):
        vc.read_text(f"{PROSE}\n{LONG_SENTENCE}\n" * 30, match="ferry", ngram=2)


def test_documents_that_where_excludes_are_not_checked(write_file):
    path = write_records(write_file, [PROSE, LONG_SENTENCE] * 30, code=["en", "zh"] * 30)
    assert vc.read(path, where="code=en").n_tokens == 270
    with raises_code("unsegmented_text"):
        vc.read(path, where="code=zh")


@pytest.mark.parametrize(
    "text",
    ["あめがふる\nかぜがふく\nそらがあおい\n", "雨が降った\n風が吹いた\n空は青いよ\n", "下雨了\n起风了\n天很蓝\n"],
)
def test_short_unspaced_lines_are_rejected(text):
    with raises_code("unsegmented_text"):
        vc.read_text(text * 9)


@pytest.mark.parametrize("text", ["私\nは\n東京\nで\n寿司\nを\n食べ\nまし\nた\n", "雨が 降った ので 家に 帰りました\n"])
def test_segmented_japanese_is_accepted(text):
    assert not vc.read_text(text * 30).origin.notes


def test_codes_and_figures_within_prose_are_accepted():
    text = "Write to ann@example.org about file_name, or call 555 0100.\n\n1987 413,021 163,932\n" * 30
    assert not vc.read_text(text).origin.notes


def test_partitions_are_judged_by_their_merged_profile(write_file):
    paths = [write_file(f"{PROSE}\n" * 300, "a.txt"), write_file(f"{LONG_SENTENCE}\n" * 9, "b.txt")]
    options = ReadOptions(keep_tokens=False)
    parts = [pickle.loads(pickle.dumps(count_sources([Source.from_path(path)], options))) for path in paths]
    assert check_text(merge_tallies(*parts), options).origin.notes == vc.count(paths).origin.notes
    with raises_code("unsegmented_text"):
        check_text(parts[1], options)


@pytest.mark.parametrize(("sentence", "code"), [(LONG_SENTENCE, "unsegmented_text"), (TAGGED_SENTENCE, "coded_text")])
def test_large_input_is_rejected_before_its_end(write_file, monkeypatch, sentence, code):
    monkeypatch.setattr(text_checks, "MIN_EARLY_BYTES", 0)
    monkeypatch.setattr(indexing, "BATCH_BYTES", 1000)
    sources = [Source.from_path(write_file(f"{sentence}\n" * 30, f"{index}.txt")) for index in range(20)]
    with raises_code(code):  # without `check_text`, only an early check can raise
        count_sources(sources, ReadOptions(), is_whole_input=True)


@pytest.mark.parametrize("line", ['<p class="x">one two</p>', '{"id": 1, "source": "web", "text": "one two"}'])
@pytest.mark.parametrize("prose_line_count", [4000, 60_000])
def test_markup_after_prose_raises(write_file, line, prose_line_count):
    prose = "It was a long and quiet evening in the town.\n" * prose_line_count
    path = write_file(prose + f"{line}\n" * prose_line_count * 2 + prose)
    with raises_code("markup_in_text") as error_info:
        vc.count(path)
    assert vc.count(path, **error_info.value.readings[0]).n_tokens == vc.count(path, format="text").n_tokens


def test_few_tags_in_records_are_noted():
    records = [{"text": "It was a long and quiet evening in the town. " * 3 + "<br>"}] * 30
    assert "markup_share" in get_note_codes(vc.read(records).origin)


def test_placeholders_in_angle_brackets_are_not_markup():
    assert not vc.read_text("the <unk> sat on the <unk> " * 30).origin.notes


@pytest.mark.parametrize("text", ["café naïve don’t", "слово и дело"])
@pytest.mark.parametrize("encoding", ["latin-1", "ascii"])
def test_text_from_wrong_encoding_raises(text, encoding):
    with raises_code("damaged_text"):
        vc.read_text(f"and {text.encode().decode(encoding, 'replace')} " * 20)


def test_few_damaged_words_are_noted():
    assert "damaged_share" in get_note_codes(vc.read_text(("a word " * 20 + "cafÃ© ") * 10).origin)


def test_portuguese_capitals_are_not_damage():
    assert not vc.read_text("«IRMÃ» e “MAÇÃ” NÃO SÃO AMANHÃ… " * 20).origin.notes


def test_escaped_tags_in_html_are_text(write_file):
    assert vc.count(write_file("<p>use &lt;b&gt;bold&lt;/b&gt;</p>" * 30, "a.html")).n_tokens == 120
