"""The features of a text depend only on its tally."""

from pytest import approx

import vocabcast as vc


def test_merged_tallies_give_same_forecast_as_whole_sample(clustered):
    merged_tally = clustered.prefix(6900).tally.followed_by(clustered.window(6900, 30_000).tally)
    assert vc.forecast(merged_tally, "10x").types == approx(vc.forecast(clustered, "10x").types, rel=1e-12)
