"""Text extraction from SRT, WebVTT, ASS and SSA subtitles."""

import pytest
from support.errors import raises_code
from support.invalid_lines import read_skipping_line

import vocabcast as vc


def test_srt_excludes_timestamps_markup_and_sound_descriptions(read_words):
    content = (
        "1\r\n00:00:01,000 --> 00:00:02,000\r\n{\\an8}<i>Once</i> up\r\non\r\n\r\n"
        "2\r\n0:00:03,0 --> 0:00:04,0\r\n[Music] a time"
    )
    assert read_words(content, "a.srt") == "once up on a time"


def test_vtt_excludes_header_styles_comments_and_cue_ids(read_words):
    content = (
        "WEBVTT\nKind: captions\n\nSTYLE\n::cue {color: red}\n\nfirst\n00:01.000 --> 00:02.000 align:start\n"
        "<v Ann>Once&nbsp;up<00:01.500> on\n\nNOTE a comment\n\nsecond\n00:03.000 --> 00:04.000\na\n\n"
        "third\n00:05.000 --> 00:06.000\ntime\n"
    )
    assert read_words(content, "a.vtt") == "once up on a time"


def test_rolling_captions_are_counted_once(read_words):
    cues = [" \none two", "one two\n ", "one two\nno", "no\n ", "no\nno more", "no more\n "]
    body = "".join(f"00:0{second}.000 --> 00:0{second}.900\n{cue}\n\n" for second, cue in enumerate(cues))
    assert read_words("WEBVTT\n\n" + body, "a.vtt") == "one two no no more"


def test_read_raises_on_truncated_timestamp(read_words):
    with raises_code("invalid_timestamp") as error_info:
        read_words("1\n00:00:01,000 --> 00:00:02,000\nword\n\n2\n00:00:03,000 --> 00:", "a.srt")
    assert error_info.value.params["location"].endswith(" 6")


def test_read_raises_on_file_without_cues(read_words):
    with raises_code("no_cues"):
        read_words("only prose", "a.srt")


def build_srt(*cues, gap_seconds=1):
    """Return an SRT file of `cues`, each of which lasts a second and is followed by `gap_seconds`."""
    starts = range(0, 60, 1 + gap_seconds)
    return "".join(
        f"{number}\n00:00:{start:02},000 --> 00:00:{start + 1:02},000\n{cue}\n\n"
        for number, (start, cue) in enumerate(zip(starts, cues, strict=False), 1)
    )


def build_ass(*events, names="Layer, Start, End, Style, Text"):
    """Return an ASS file with the lines `events`, whose fields are `names`. The first event is line 7."""
    return "\n".join(
        ["[Script Info]", "Title: A film", "[V4+ Styles]", "Style: Main", "[Events]", f"Format: {names}", *events]
    )


@pytest.mark.parametrize(
    ("cues", "expected"),
    [
        pytest.param([r"\h\hone\htwo"], "one two", id="hard-space"),
        pytest.param(["[thunder", "one", "two]"], "thunder one two", id="bracket-across-cues"),
        pytest.param(["[door\ncreaks] one"], "one", id="bracket-across-lines"),
        pytest.param(["(seufzt) Ja.", "- Nein. (lacht)\n- (TÜR) Gut"], "ja nein gut", id="sounds"),
        pytest.param(["ИВАН: Да.", "- DR. WHO (on TV): Yes\n- MAN 2: No"], "да yes no", id="labels"),
        pytest.param(["Ann Lee: one", "Bo: two", "Ann Lee: three"], "one two three", id="label-on-most-cues"),
        pytest.param(["Tom (the cook) left"], "tom the cook left", id="parentheses-in-sentence"),
        pytest.param(["I saw Tom\n(the cook) go"], "i saw tom the cook go", id="parentheses-after-line-break"),
        pytest.param(["(I hate him.)"], "i hate him", id="sentence-in-parentheses"),
        pytest.param(["Look: a boat", "AT 10:30 then"], "look a boat at then", id="colons-in-speech"),
        pytest.param(["ONE THING: GO", "NOW"], "one thing go now", id="colon-amid-capitals"),
        pytest.param(["<Come here> <blink rate=2>now</blink>"], "come here now", id="angle-brackets"),
    ],
)
def test_only_speech_is_counted(read_words, cues, expected):
    assert read_words(build_srt(*cues), "a.srt") == expected


@pytest.mark.parametrize(
    ("elements", "expected", "omitted_count"),
    [((), "go", 3), ("sounds", "sighs go thunder", 1), ("sounds,speakers", "mary sighs go thunder", 0)],
)
def test_sounds_and_labels_are_reported_or_kept(write_file, elements, expected, omitted_count):
    sample = vc.read(write_file(build_srt("MARY: (sighs) Go. [thunder]"), "a.srt"), keep_elements=elements)
    assert (" ".join(sample), sample.origin.note_records[0].params["omitted_count"]) == (expected, omitted_count)


@pytest.mark.parametrize("gap_seconds", [0, 1])
def test_identical_cues_are_counted(read_words, gap_seconds):
    assert read_words(build_srt(*["No!"] * 4, gap_seconds=gap_seconds), "a.srt") == "no no no no"


def test_identical_cue_after_gap_is_counted_in_rolling_captions(read_words):
    content = build_srt("a\nb", "b\nc", "c\nd", "d\ne", "e")
    assert read_words(content, "a.srt") == "a b c d e e"
    assert read_words(content, "a.srt", keep_elements="repeats") == "a b b c c d d e e"


@pytest.mark.parametrize("reading", ["<rt>kee</rt>", "<rt.small.red>kee</rt>", "<rp>(</rp><rt>kee"])
def test_ruby_reading_is_left_out(read_words, reading):
    assert read_words(f"WEBVTT\n\n00:01.000 --> 00:02.000\n<ruby>quay{reading}</ruby> side", "a.vtt") == "quay side"


def test_vtt_comment_ends_at_blank_line(read_words):
    assert read_words("WEBVTT\n\n00:01.000 --> 00:02.000\none\n\nNOTE a\nb\n\ntwo\n", "a.vtt") == "one two"


def test_ass_counts_dialogue_once_in_time_order(read_words):
    content = build_ass(
        r"Dialogue: 0,0:00:05.00,0:00:06.00,Main,{\p1}m 0 0 l 9 9{\p0}four{a remark}",
        r"Dialogue: 0,0:00:01.00,0:00:02.00,Main,{\k9}o{\k9}ne, two\Nthree",
        r"Dialogue: 1,0:00:01.00,0:00:02.00,Main,{\blur2}one, two\Nthree",
        "Comment: 0,0:00:07.00,0:00:08.00,Main,a draft",
    )
    assert read_words(content, "a.ass") == "one two three four"


def test_ssa_style_can_be_dropped(read_words):
    events = "Dialogue: Main,0:00:01.00,0:00:02.00,one", "Dialogue: Sign,0:00:03.00,0:00:04.00,exit"
    assert read_words(build_ass(*events, names="Style, Start, End, Text"), "a.ssa", drop_elements="Sign") == "one"


@pytest.mark.parametrize(
    ("content", "code", "line_number"),
    [
        ("stray text\n\n" + build_srt("one"), "text_outside_cue", 1),
        (build_srt("one") + "2\n00:00:03,000 --> 00:\nlost\n", "invalid_timestamp", 6),
        (build_ass("Dialogue: 0,0:00:01.00,0:00:02.00,Main,one", "Dialogue: 0,0:00"), "invalid_event", 8),
        (build_ass("stray text", "Dialogue: 0,0:00:01.00,0:00:02.00,Main,one"), "invalid_event", 7),
    ],
)
def test_malformed_line_is_rejected_or_skipped(write_file, content, code, line_number):
    assert read_skipping_line(write_file(content, "a.srt"), code, line_number) == ["one"]


def test_parentheses_are_speech_where_they_often_hold_sentences(write_file):
    path = write_file(build_srt("(Me?)", "(Thank you.)", "(Hi.)", "(We sing)"), "a.srt")
    assert list(vc.read(path)) == ["me", "thank", "you", "hi", "we", "sing"]
