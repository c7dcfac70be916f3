"""The markup of Aozora Bunko."""

import pytest
from support.errors import get_note_codes, get_readings

import vocabcast as vc

RULE = "-" * 55
LEGEND = f"{RULE}\n【テキスト中に現れる記号について】\n\n《》：ルビ\n（例）猫《ねこ》\n{RULE}\n"
COLOPHON = (
    "底本：「港」架空書房\n入力：某\n\n青空文庫作成ファイル：\nこのファイルは、インターネットの図書館で作られました。\n"
)
BODY = "［＃２字下げ］古い｜灯台《とうだい》で猫《ねこ》が眠る［＃「眠る」に傍点］。\n"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (BODY, "古い灯台で猫が眠る。"),
        (f"港\n\n{LEGEND}\n朝\n\n{COLOPHON}" * 2, "港 朝 港 朝"),
        ("※［＃「目＋匡」、第3水準1-88-81］《まぶた》と※［＃「てへん＋丑」、第4水準2-12-93］", "眶と扭"),
        ("※［＃「口＋世」、U+546D、12-3］", "呭"),
        ("猫※［＃「犬＋犬」、12-3］猫", "猫〓猫"),
        ("猫［＃「※［＃「犬＋犬」、12-3］」に傍点］と［犬］", "猫と［犬］"),
        ("※［＃始め二重山括弧、1-1-52］猫※［＃終わり二重山括弧、1-1-53］", "〈猫〉"),
    ],
)
def test_markup_is_not_counted(write_file, markup, expected):
    path = write_file(markup.replace("\n", "\r\n").encode("shift_jis"))
    sample = vc.read(path, format="aozora", encoding="shift_jis", tokenizer="whitespace")
    assert " ".join(sample) == expected
    assert get_note_codes(sample) == ["read_as_aozora"]


def test_one_reading_settles_format_and_language(write_file):
    path = write_file("朝の港は静かだった。\n" * 90 + BODY)
    as_aozora, as_text = (vc.read(path, **reading) for reading in get_readings(vc.read, path))
    assert "ねこ" in as_text.types
    assert "ねこ" not in as_aozora.types


def test_chinese_titles_are_not_taken_for_ruby(write_file):
    assert "春秋" in vc.read(write_file("我们读《春秋》和《论语》。"), language="zh").types
