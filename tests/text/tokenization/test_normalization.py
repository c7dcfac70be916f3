"""Language-specific lowercasing."""

import pytest

import vocabcast as vc


@pytest.mark.usefixtures("counting_engine")
def test_turkish_distinguishes_dotted_and_dotless_i():
    assert list(vc.read_text("IŞIK İstanbul ışık", language="tr")) == ["ışık", "istanbul", "ışık"]


@pytest.mark.parametrize(
    ("language", "text", "expected"),
    [
        ("ru", "Соба\u0301ка ѐлка мой всё café", "собака елка мой всё café"),
        ("uk", "Украї\u0301на", "україна"),
        ("bg", "ръка\u0300та ѝ", "ръката ѝ"),
        (None, "соба\u0301ка", "соба\u0301ка"),
    ],
)
def test_language_determines_removal_of_stress_marks(language, text, expected):
    assert " ".join(vc.read_text(text, language=language)) == expected


@pytest.mark.slow
def test_latin_macrons_do_not_hide_lemmas():
    assert list(vc.read_text("rosārum rosarum", language="la", lemma=True)) == ["rosa", "rosa"]
