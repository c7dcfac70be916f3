"""Invisible characters and compatibility variants do not create types."""

import pytest

import vocabcast as vc


@pytest.mark.usefixtures("counting_engine")
@pytest.mark.parametrize(
    "code_point", [0xAD, 0x34F, 0x61C, 0x200E, 0x200F, 0x202B, 0x2060, 0x2066, 0xFE0F, 0xFEFF, 0xE0100]
)
def test_invisible_character_does_not_change_word(code_point):
    assert list(vc.read_text(f"fer{code_point:c}ry ferry{code_point:c} " * 90)) == ["ferry"] * 180


@pytest.mark.parametrize("word", ["می\u200cروم", "क्\u200dष", "ᠬᠠᠷ\u180eᠠ", "ᠠ\u180bᠷ", "tʰa", "ª", "և", "ㅋㅏ", "ໜ້າ"])
def test_meaningful_characters_are_kept(word):
    assert list(vc.read_text(word)) == [word]


def test_zero_width_space_separates_words():
    assert list(vc.read_text("one\u200btwo")) == ["one", "two"]


@pytest.mark.parametrize(
    ("variant", "plain"),
    [
        ("ＦＥＲＲＹ", "ferry"),
        ("𝐟𝐞𝐫𝐫𝐲", "ferry"),
        ("ĳs", "ijs"),
        ("ﻛﺘﺎﺏ", "كتاب"),
        ("ﾊﾟﾝ", "パン"),
        ("⼤⻔", "大门"),
        ("ນ\u0ecd\u0ec9າ", "ນ້ຳ"),
    ],
)
def test_variant_is_counted_as_plain_letters(variant, plain):
    assert list(vc.read_text(variant)) == [plain]
    assert list(vc.read_text(f"{plain} x", stopwords=[variant])) == ["x"]


@pytest.mark.parametrize(
    ("language", "variant", "plain"),
    [("zh", "⼤学⽣活", "大学生活"), ("ja", "東\u200e京の⼈", "東京の人"), ("th", "แม่ดื่มน\u0e4d\u0e49า", "แม่ดื่มน้ำ")],
)
def test_variants_are_folded_before_segmentation(language, variant, plain):
    assert list(vc.read_text(variant, language=language)) == list(vc.read_text(plain, language=language))


def test_other_tokenizers_keep_variants():
    assert list(vc.read_text("ＡＢ a\u200eb", tokenizer="whitespace")) == ["ＡＢ", "a\u200eb"]
