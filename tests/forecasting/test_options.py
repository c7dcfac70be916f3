"""The validation of forecast options against the data."""

import pytest
from support.errors import raises_code
from support.paths import STORED_DIRECTORY
from support.wordpiece import write_wordpiece_tokenizer

import vocabcast as vc


@pytest.mark.parametrize("min_count", [0, 101, 2.5, True, "5"])
def test_forecast_raises_on_invalid_min_count(sample, min_count):
    with raises_code("invalid_min_count"):
        vc.forecast(sample, min_count=min_count)


def test_min_count_raises_on_growth_curve(sample):
    with raises_code("frequencies_required"):
        vc.forecast(sample.growth_curve(), min_count=5)


def test_min_count_raises_beyond_incomplete_spectrum():
    with raises_code("spectrum_too_short") as caught:
        vc.forecast(vc.example("butterflies"), min_count=50)
    assert caught.value.params["data_spectrum_max_frequency"] == 24


def test_max_types_raises_below_observed_type_count(sample):
    with raises_code("max_types_below_observed"):
        vc.forecast(sample, max_types=100)


def test_max_types_counts_only_subwords_that_match(book, tmp_path):
    result = vc.forecast(book, "1e6x", tokenizer=write_wordpiece_tokenizer(tmp_path), match="b$", complete=True)
    assert result.to_dict()["max_types"] == 4


def test_max_types_is_capped_by_tokenizer_vocabulary(book, tmp_path):
    result = vc.forecast(book, tokenizer=write_wordpiece_tokenizer(tmp_path), max_types=1000)
    assert result.to_dict()["max_types"] == 24


def test_document_sampling_raises_on_single_document(book):
    with raises_code("single_document"):
        vc.forecast(book, sampling="documents")


def test_document_sampling_raises_on_spectrum(sample):
    with raises_code("documents_required"):
        vc.forecast(sample.spectrum, sampling="documents")


def test_document_sampling_raises_on_too_few_documents(sample):
    with raises_code("too_few_documents") as caught:
        vc.forecast(sample.in_blocks(3), sampling="documents")
    assert caught.value.params["document_count"] == 3


def test_sampling_raises_on_growth_curve(sample):
    with raises_code("sampling_with_curve"):
        vc.forecast(sample.growth_curve(), sampling="text")


def test_forecast_raises_on_growth_curve_with_three_points(sample):
    with raises_code("too_few_curve_points"):
        vc.forecast(sample.growth_curve(10_000))


@pytest.mark.parametrize("options", [{"sampling": "documents"}, {"min_count": 5}], ids=["sampling", "min_count"])
def test_forecast_raises_on_option_unsupported_by_calibration_version_1(sample, options):
    with raises_code("calibration_too_old") as caught:
        vc.forecast(sample, calibration=STORED_DIRECTORY / "calibration-v1.json", **options)
    assert caught.value.options == tuple(options)
