"""The explanation, notes and methods paragraph of a forecast."""

import pytest
from support.errors import get_note_codes
from support.samples import make_clustered_sample

import vocabcast as vc
from vocabcast.notes import Note
from vocabcast.results import format_estimate


def get_nested_codes(note):
    """Return the codes of the notes that are interpolated in `note`."""
    return [nested.code for nested in note.find_params(Note)]


@pytest.fixture(scope="module")
def long_clustered_sample():
    """A clustered sample of 500 documents."""
    return make_clustered_sample(0, 500)


def test_notes_warn_beyond_tested_range(clustered):
    assert get_note_codes(vc.forecast(clustered, ["2x", "10x", "100x", "1000x", "10000x"])) == ["horizon_untested"]


def test_notes_warn_of_untested_sample_size(clustered):
    assert get_note_codes(vc.forecast(clustered.prefix(400))) == ["sample_size_untested"]


def test_notes_report_interpolation(clustered):
    assert get_note_codes(vc.forecast(clustered, "0.5x")) == ["sizes_interpolated"]


def test_notes_are_empty_within_tested_range(clustered):
    assert not vc.forecast(clustered, "100x").notes


def test_explanation_reports_clustering(long_clustered_sample):
    assert "clustered" in get_nested_codes(vc.forecast(long_clustered_sample).explanation_record)


def test_explanation_reports_no_clustering_after_shuffling(long_clustered_sample):
    assert "not_clustered" in get_nested_codes(vc.forecast(long_clustered_sample.shuffle_tokens()).explanation_record)


@pytest.mark.parametrize(
    ("sampling", "expected"),
    [
        (None, "text_or_documents"),
        ("text", "text_beginning"),
        ("documents", "random_documents"),
        ("random", "random_tokens"),
    ],
)
def test_explanation_of_corpus_depends_on_sampling(clustered, sampling, expected):
    assert vc.forecast(clustered, sampling=sampling).explanation_record.code == expected


@pytest.mark.parametrize(
    ("sampling", "expected"), [(None, "text_or_random_counts"), ("text", "text_counts"), ("random", "random_counts")]
)
def test_explanation_of_spectrum_depends_on_sampling(clustered, sampling, expected):
    assert vc.forecast(clustered.spectrum, sampling=sampling).explanation_record.code == expected


def test_explanation_quotes_document_sampling_estimate_if_sampling_is_unspecified(clustered):
    estimate, lower, upper = format_estimate(vc.forecast(clustered, "10x", sampling="documents").types)
    assert vc.forecast(clustered, "10x").explanation_record.params["if_documents"] == f"{estimate} ({lower} to {upper})"


def test_methods_state_min_count_sampling_and_level(cli_json, book, write_file):
    options = ["--ngram", 2, "--stopwords", write_file("a", "stop.txt"), "--min-count", 3]
    text = cli_json("forecast", book, *options, "--methods")["methods"]["text"]
    assert "3 times or more" in text
    assert "the beginning of a text" in text
    assert "90%" in text


def test_methods_of_interpolation_omit_forecaster(sample):
    assert "forecaster" not in vc.forecast(sample, "0.5x").methods().text
