"""P* at a common number of running words."""

import math

import pytest
from pytest import approx
from support.samples import make_word, make_zipf_ids

import vocabcast as vc
from vocabcast.measures.richness import fisher_alpha

# Each half has 6 words. The hapaxes of the first are sadness, cat, dog and fox; of the second, sadness and madness.
HALVES = "sadness cat the dog the fox", "sadness the the the the madness"


def test_p_star_is_mean_over_windows_with_their_own_hapaxes():
    row = vc.describe(vc.read_text(" ".join(HALVES)), "P*", match="ness$", size=6).rows()[0]
    assert (row["P*"], row["running_size"]) == approx(((1 / 4 + 2 / 2) / 2, 6))


def test_size_counts_stop_words():
    result = vc.describe(vc.read_text(" ".join(HALVES)), "P*", match="ness$", size=6, stopwords=["the"])
    assert result.rows()[0]["P*"] == approx((1 / 4 + 2 / 2) / 2)


def test_window_without_hits_scores_zero():
    assert vc.describe(vc.read_text("sadness cat dog fox"), "P*", match="ness$", size=2).rows()[0]["P*"] == 1 / 4


def test_text_below_running_size_has_reason():
    (row,) = vc.describe(vc.read_text(HALVES[0]), "P*", match="ness$", size=7).records
    assert math.isnan(row["P*"])
    assert row["reasons"][0].code == "shorter_than_common_size"


@pytest.fixture(scope="module")
def nested_texts():
    """Return 5,000 and 50,000 tokens of one population, in which only the types of rank 100 to 600 end in ness."""
    words = [make_word(type_id) + "ness" * (100 <= type_id < 600) for type_id in make_zipf_ids(50_000).tolist()]
    return [vc.Sample.from_tokens(words[:5000]), vc.Sample.from_tokens(words)]


def test_p_star_of_one_population_agrees_at_common_size(nested_texts):
    short_row, long_row = vc.describe(nested_texts, "P*", match="ness$").rows()
    assert long_row["P*"] == approx(short_row["P*"], rel=0.15)


def test_size_own_measures_p_star_of_whole_texts(nested_texts):
    result = vc.describe(nested_texts, "P*", match="ness$", size="own")
    assert result.rows()[1]["P*"] < result.rows()[0]["P*"] / 10
    assert result.sized == []


def test_output_states_size_of_hits_and_of_running_words(nested_texts):
    result = vc.describe(nested_texts, ["P*", "V"], match="ness$")
    assert (result.to_dict()["running_size"], result.size) == (5000, result.rows()[0]["tokens"])
    for text in (result.format_footnotes(), result.methods().text):
        assert f"{result.size:,} tokens (for P*, 5,000 running words)" in text


def test_fisher_alpha_is_measured_at_common_size(nested_texts):
    short_row, long_row = vc.describe(nested_texts, "fisher_alpha").rows()
    assert fisher_alpha(nested_texts[1]) > 1.5 * short_row["fisher_alpha"]
    assert long_row["fisher_alpha"] == approx(short_row["fisher_alpha"], rel=0.1)
