"""What a `Backtest` reports about its options and skipped texts."""

from support.errors import get_note_codes

import vocabcast as vc


def test_methods_state_min_count(sample):
    assert "seen 5+ times" in vc.backtest(sample, "default", shares=[0.5], min_count=5).methods().text


def test_very_short_text_is_skipped_with_reason(book, write_file):
    result = vc.backtest([book, write_file("hello")], "default", shares=[0.1])
    assert result.rows()[0]["texts"] == 1
    (reason,) = result.skip_reasons
    assert reason.code == "too_few_tokens"
    assert result.skipped == (str(reason),)


def test_texts_skipped_for_same_reason_share_one_note(book, write_file):
    result = vc.backtest([book, write_file("hello", "a.txt"), write_file("hi", "b.txt")], "default", shares=[0.1])
    assert len(result.skip_reasons) == 2
    assert get_note_codes(result).count("text_skipped") == 1
