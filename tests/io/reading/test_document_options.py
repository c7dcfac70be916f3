"""Assembly of a concordance's hits into documents."""

import pytest
from support.concordance_files import read_concordance

import vocabcast as vc


@pytest.fixture(scope="module")
def concordance(tmp_path_factory):
    """The example concordance, read without conditions."""
    return read_concordance(tmp_path_factory.mktemp("concordance"))


def test_each_text_is_one_document(concordance):
    assert [record["id"] for record in concordance.metadata] == ["b", "a", "c"]
    assert concordance.boundaries.tolist() == [0, 3, 5, 5]


def test_running_words_are_summed_from_metadata(concordance):
    assert concordance.n_running_words == 600


def test_note_reports_text_without_hits(concordance):
    note = concordance.origin.log[-1]
    assert (note.code, note.params["spare_row_count"]) == ("metadata_joined", 1)


def test_forecast_converts_running_words_to_hits(concordance):
    assert vc.forecast(concordance, "1200 words").tokens == 10


@pytest.mark.parametrize(
    ("where", "hit_count", "running_word_count"),
    [
        ("gender=f", 2, 400),
        ("variant=ity", 2, 600),
        (["year>=1750", "variant!=ity"], 1, 500),
        ("year=1700,1750", 5, 300),
    ],
)
def test_only_conditions_on_texts_reduce_running_words(tmp_path, where, hit_count, running_word_count):
    sample = read_concordance(tmp_path, where=where)
    assert (sample.n_tokens, sample.n_running_words) == (hit_count, running_word_count)
