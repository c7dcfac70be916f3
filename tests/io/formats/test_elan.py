"""Tier selection in ELAN files."""

import pytest
from support.errors import get_readings, raises_code
from support.file_builders import build_eaf

import vocabcast as vc

SPEECH_TIERS = {("tx@A", "Ann", "speech"): [(5, "a time"), (1, "once upon")], ("tx@B", "Bo", "speech"): [(3, "yes")]}
TRANSLATED_EAF = build_eaf(SPEECH_TIERS | {("ft@A", "Ann", "translation"): [(1, "es war einmal")]})


def test_one_tier_per_speaker_needs_no_tier_option(read_words):
    assert read_words(build_eaf(SPEECH_TIERS), "a.eaf") == "once upon a time yes"


@pytest.mark.parametrize(
    ("tier", "expected"),
    [
        pytest.param("tx", "once upon a time yes", id="name"),
        pytest.param("translation", "es war einmal", id="linguistic-type"),
        pytest.param("f*", "es war einmal", id="glob"),
    ],
)
def test_tier_option_selects_tiers(read_words, tier, expected):
    assert read_words(TRANSLATED_EAF, "a.eaf", tier=tier) == expected


def test_speaker_option_selects_participant(read_words):
    assert read_words(TRANSLATED_EAF, "a.eaf", tier="tx", speaker="Bo") == "yes"


def test_documents_are_grouped_by_speaker(write_file):
    assert list(vc.group_documents(write_file(TRANSLATED_EAF, "a.eaf"), "speaker", tier="tx")) == ["Ann", "Bo"]


def test_read_raises_on_ambiguous_tiers(read_words):
    with raises_code("ambiguous_tiers") as error_info:
        read_words(TRANSLATED_EAF, "a.eaf")
    assert error_info.value.params["names"] == "tx@A, tx@B, ft@A"
    assert error_info.value.options == ("tier",)


def test_read_raises_on_unknown_tier(read_words):
    with raises_code("tier_not_found") as error_info:
        read_words(TRANSLATED_EAF, "a.eaf", tier="text")
    assert error_info.value.params["requested"] == "text"


@pytest.mark.parametrize("name", ["ft@A", "free, [en]"])
def test_each_offered_reading_selects_one_kind_of_tier(read_words, name):
    content = build_eaf(SPEECH_TIERS | {(name, "Ann", "translation"): [(1, "es war einmal")]})
    texts = [read_words(content, "a.eaf", **reading) for reading in get_readings(read_words, content, "a.eaf")]
    assert texts == ["once upon a time yes", "es war einmal"]


def test_other_tiers_and_speakers_are_reported(write_file):
    sample = vc.read(write_file(TRANSLATED_EAF, "a.eaf"), tier="tx", speaker="Bo")
    assert sample.origin.note_records[0].params["omitted_count"] == 3


def test_read_raises_on_time_that_is_not_number(read_words):
    with raises_code("damaged_file"):
        read_words(build_eaf(SPEECH_TIERS).replace(b'TIME_VALUE="3"', b'TIME_VALUE="x"'), "a.eaf")
