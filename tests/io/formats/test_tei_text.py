"""Word boundaries and line-end hyphens in the running text of TEI elements."""

import pytest
from support.file_builders import build_tei


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Gar-<note>a</note><pb/><fw>Head</fw>\n<lb/>ten", "garten"),
        ("<hi>Um</hi>-\n<lb/><hi>gebung</hi> Ein-<lb/>und Aus-<lb/>Gang", "umgebung ein und aus gang"),
        ("well-known well-<lb/>known", "well known well known"),
        ('a-<lb break="yes"/>b <l>c-</l><l>d</l>', "a b c d"),
    ],
    ids=["across-page-break", "across-inline-elements", "compound", "explicit-break"],
)
def test_line_end_hyphen_joins_only_divided_words(read_words, body, expected):
    assert read_words(build_tei(f"<p>{body}</p>"), "a.xml") == expected


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<forename>Tom</forename><surname>Lee</surname> d'<name>Arc</name>", "tom lee d'arc"),
        ('<w part="I">wa</w><pb/><w part="F">ter</w><w>is</w>', "water is"),
    ],
    ids=["names", "word-parts"],
)
def test_elements_determine_word_boundaries(read_words, body, expected):
    assert read_words(build_tei(f"<p>{body}</p>"), "a.xml") == expected
