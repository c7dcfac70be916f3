"""Word boundaries in scripts without spaces, and after elided words."""

import sys

import pytest
from support.errors import raises_code
from support.format_examples import CHINESE_SENTENCE

import vocabcast as vc
from vocabcast.text.counting import segmented_stream

LONG_TEXT = CHINESE_SENTENCE * 900


@pytest.mark.usefixtures("counting_engine")
@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("zh", "我们喜欢北京，OK 3次。", "我们 喜欢 北京 ok 次"),
        ("ja", "私は東京で寿司を食べました。", "私 は 東京 で 寿司 を 食べ まし た"),
        ("th", "ฉันชอบกินข้าว", "ฉัน ชอบ กิน ข้าว"),
    ],
    ids=["zh", "ja", "th"],
)
def test_text_is_segmented_into_words(language, text, expected):
    assert " ".join(vc.read_text(text, language=language)) == expected


@pytest.mark.parametrize("language", ["zh", "ja"])
def test_line_wrapping_does_not_change_tokens(language):
    wrapped_text = "\r\n".join(LONG_TEXT[start : start + 31] for start in range(0, len(LONG_TEXT), 31))
    assert list(vc.read_text(wrapped_text, language=language)) == list(vc.read_text(LONG_TEXT, language=language))


@pytest.mark.parametrize("language", ["zh", "ja"])
def test_task_size_does_not_change_tokens(language, monkeypatch):
    expected = list(vc.read_text(LONG_TEXT, language=language))
    monkeypatch.setattr(segmented_stream, "TASK_BYTES", 500)
    assert list(vc.read_text(LONG_TEXT, language=language)) == expected


@pytest.mark.parametrize("language", ["zh", "ja"])
def test_small_tasks_preserve_documents(language, monkeypatch):
    monkeypatch.setattr(segmented_stream, "TASK_BYTES", 500)
    assert vc.read_text([CHINESE_SENTENCE, "", LONG_TEXT], language=language).n_documents == 3


def test_missing_library_error_names_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "icu4py.breakers", None)
    with raises_code("missing_extra") as error_info:
        vc.read_text(CHINESE_SENTENCE, language="zh")
    assert error_info.value.params["extra"] == "languages"


@pytest.mark.usefixtures("counting_engine")
@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "L’officier qu'aujourd'hui j'ai vu, quelqu'un", "l' officier qu' aujourd'hui j' ai vu quelqu'un"),
        ("fra", "jusqu'à l'eau", "jusqu' à l' eau"),
        ("it-CH", "dell'acqua c'è O'Brien", "dell' acqua c' è o'brien"),
        ("ca", "l'home porta'l col·legi", "l' home porta 'l col·legi"),
        ("en", "l'officier isn't", "l'officier isn't"),
    ],
    ids=["fr", "fra", "it-CH", "ca", "en"],
)
def test_language_determines_elision(language, text, expected):
    assert " ".join(vc.read_text(text, language=language)) == expected


@pytest.mark.usefixtures("counting_engine")
@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("fr", "l' eau L’«eau» qu'l'\non dit 's' et 'sel' ici", "l' eau l' eau qu' l' on dit s et sel ici"),
        ("it", "dell' acqua un 'bel film' qui", "dell' acqua un bel film qui"),
        ("ca", "l' home d'11", "l' home d'"),
    ],
)
def test_detached_elision_keeps_apostrophe(language, text, expected):
    assert " ".join(vc.read_text(text, language=language)) == expected


def test_elision_applies_to_custom_pattern():
    assert list(vc.read_text("l’eau d'or", language="fr", pattern=r"[\w'’]+")) == ["l’", "eau", "d'", "or"]


def test_stopwords_match_elided_forms_with_or_without_apostrophe():
    assert list(vc.read_text("l'eau qu'il boit", language="fr", stopwords=["l", "qu'", "il"])) == ["eau", "boit"]
