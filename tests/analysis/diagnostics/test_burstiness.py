"""The coefficient of variation of the gaps between a word's occurrences."""

import numpy as np
import pytest
from pytest import approx
from support.errors import raises_code
from support.samples import make_zipf_ids

import vocabcast as vc


def test_variation_is_one_for_independent_tokens(sample):
    assert np.median(vc.burstiness(sample).variation) == approx(1, abs=0.06)


def test_variation_exceeds_one_for_clustered_tokens(clustered):
    assert np.median(vc.burstiness(clustered).variation) > 1.15


def test_gap_statistics_match_definition(sample):
    gaps = np.diff([position for position, word in enumerate(sample) if word == "c"])
    (row,) = [row for row in vc.burstiness(sample).rows() if row["word"] == "c"]
    assert (row["mean_gap"], row["variation"]) == approx((gaps.mean(), gaps.std(ddof=1) / gaps.mean()))


@pytest.mark.slow
def test_independent_tokens_rarely_have_bursty_word():
    results = [
        vc.burstiness(vc.Sample.from_tokens(make_zipf_ids(2000, seed=seed)), rng=seed + 1) for seed in range(100)
    ]
    assert np.mean([bool(result.build_sections()[1]) for result in results]) <= 0.06


def test_only_word_above_shuffles_is_listed():
    ids = make_zipf_ids(10_000, 50)
    ids[[*range(100, 140), *range(9000, 9040)]] = 99
    assert [row["word"] for row in vc.burstiness(vc.Sample.from_tokens(ids)).build_sections()[1]] == [99]


def test_median_of_clustered_tokens_exceeds_baseline(clustered):
    fields = vc.burstiness(clustered).to_dict()
    assert 0.9 < fields["shuffled_median_lower"] < fields["shuffled_median_upper"] < 1.02 < fields["median"]


def test_burstiness_is_undefined_for_matrix():
    with raises_code("token_order_required", vc.UndefinedError):
        vc.burstiness(np.full((3, 4), 20), format="matrix")
