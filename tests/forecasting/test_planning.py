"""The arguments and notes of `plan`."""

import pytest
from support.errors import raises_code

import vocabcast as vc
from vocabcast.notes import Option


@pytest.mark.parametrize("options", [{"coverage": 98}, {"types": -5}, {"lexicon": 0}], ids=str)
def test_plan_raises_on_target_out_of_range(sample, options):
    with pytest.raises(vc.InputError):
        vc.plan(sample, **options)


def test_plan_raises_on_coverage_with_min_count(sample):
    with raises_code("min_count_with_coverage"):
        vc.plan(sample, coverage=0.99, min_count=5)


def test_notes_suggest_document_sampling_if_sampling_is_unspecified(clustered):
    note = vc.plan(clustered).note_records[-1]
    assert note.code == "sampling_unspecified"
    assert Option("sampling", "documents") in note.find_params(Option)


def test_plan_raises_on_lexicon_with_min_count(sample):
    with raises_code("min_count_with_lexicon"):
        vc.plan(sample, lexicon=100, min_count=5)


def test_plan_raises_on_coverage_of_growth_curve(sample):
    with raises_code("frequencies_required"):
        vc.plan(sample.growth_curve(), coverage=0.99)
