"""Reading of CHAT transcripts."""

import pytest
from support.errors import raises_code
from support.file_builders import build_chat
from support.format_examples import CHAT_TEXT
from support.invalid_lines import read_skipping_line

import vocabcast as vc


@pytest.mark.parametrize(
    ("content", "options", "expected"),
    [
        pytest.param(CHAT_TEXT, {}, ["want", "cookies", "no", "more"], id="all-speakers"),
        pytest.param(CHAT_TEXT.replace("v|want ", ""), {"speaker": "CHI"}, ["want", "cookies"], id="speaker"),
        pytest.param(CHAT_TEXT, {"lemma": True, "pos": "n"}, ["cookie"], id="lemmas-by-pos"),
    ],
)
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_options_select_tokens(write_file, content, options, expected, newline):
    assert list(vc.read(write_file(content.replace("\n", newline), "a.cha"), **options)) == expected


def test_documents_are_grouped_by_speaker(write_file):
    assert list(vc.group_documents(vc.read(write_file(CHAT_TEXT, "a.cha")), "speaker")) == ["CHI", "MOT"]


def test_id_header_gives_age_and_role(write_file):
    content = (
        "@UTF8\n@Begin\n@ID:\teng|Made|CHI|2;06.15|female|||Target_Child|||\n@ID:\teng|Made|MOT|||||Mother|||\n"
        "*CHI:\tmore juice .\n*MOT:\tyes .\n@End\n"
    )
    rows = vc.describe(write_file(content, "a.cha"), "V", by="speaker").rows()
    assert [(row["speaker"], row["age_months"], row["role"]) for row in rows] == [
        ("CHI", 30.5, "Target_Child"),
        ("MOT", None, "Mother"),
    ]


def test_read_raises_on_unmatched_bracket(read_words):
    with raises_code("unmatched_bracket") as error_info:
        read_words(build_chat("*CHI: a <b [/] c ."), "a.cha")
    assert error_info.value.params["location"].endswith(" 3")


def test_read_raises_on_line_without_tier_prefix(read_words):
    with raises_code("invalid_chat_line") as error_info:
        read_words(build_chat("CHI: hello ."), "a.cha")
    assert error_info.value.params["location"].endswith(" 3")


def test_real_transcript_has_no_annotation_codes_among_types(shared):
    types = vc.read(shared / "data/formats/chat-hkcancor-FC-R016_v.cha").types
    assert not any("|" in word or word.startswith("xx") for word in types)


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        pytest.param(
            "*CHI: <I want> [//] (be)cause ↫b-b↫boy goed [: went] [* m] (.) b@l .",
            "because boy went b",
            id="retracing-and-replacement",
        ),
        pytest.param(
            "*CHI: +< &+fr &=laughs °so:ft° ⌈yes⌉ [= a gloss] www ho↑me. \x1512_34\x15",
            "soft yes home",
            id="fragments-and-prosody",
        ),
    ],
)
def test_main_tier_notation_is_removed(read_words, line, expected):
    assert read_words(build_chat(line), "a.cha") == expected


@pytest.mark.parametrize(
    ("lines", "expected"),
    [
        pytest.param(
            ["*CHI: it's red , no .", "%mor: pro|it~cop|be&3S adj|red cm|cm co|no ."],
            "it be red no",
            id="clitic-and-comma",
        ),
        pytest.param(
            ["*CHI: cats run .", "%mor: noun|cat-Plur verb|run-Fin .", "*CHI: Hi ."],
            "cat run hi",
            id="utterance-without-mor-tier",
        ),
    ],
)
def test_lemmas_come_from_mor_tier(read_words, lines, expected):
    assert read_words(build_chat(*lines), "a.cha", lemma=True) == expected


def test_pos_option_matches_subcategories(read_words):
    content = build_chat("*CHI: Eve's dogs .", "%mor: n:prop|Eve~poss|s n|dog-PL .")
    assert read_words(content, "a.cha", pos="n") == "eve's dogs"


@pytest.mark.parametrize(
    ("line", "code"),
    [
        ("CHI: lost .", "invalid_chat_line"),
        (" *CHI: lost .", "invalid_chat_line"),
        ("*CHI: <lost .", "unmatched_bracket"),
    ],
)
def test_malformed_line_is_rejected_or_skipped_with_its_mor_tier(write_file, line, code):
    path = write_file(build_chat("*CHI: cats .", "%mor: n|cat-PL .", line, "%mor: v|lose ."), "a.cha")
    assert read_skipping_line(path, code, 5, lemma=True) == ["cat"]


def test_concatenated_transcripts_keep_their_own_participants(write_file):
    content = "\n".join(build_chat(f"@ID: eng|Made|CHI|{age};||||||", "*CHI: hi .") for age in (2, 3))
    assert [row["age_months"] for row in vc.read(write_file(content, "a.cha")).metadata] == [24, 36]


def test_read_raises_on_truncated_second_transcript(read_words):
    with raises_code("incomplete_chat"):
        read_words(build_chat("*CHI: hi .") + "\n@Begin\n*CHI:\tby", "a.cha")


def test_unused_dependent_tiers_are_reported(write_file):
    sample = vc.read(write_file(build_chat("*CHI: hi", "%com: waves", "%mor: co|hi"), "a.cha"))
    assert sample.origin.note_records[0].params["omitted_count"] == 2
