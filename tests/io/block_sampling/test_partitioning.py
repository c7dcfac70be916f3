"""Sampling of whole partitions."""

import pandas as pd
from pytest import approx

import vocabcast as vc


def test_unsampled_row_groups_are_not_read(tmp_path, uneven_texts):
    short_texts = [text for text in uneven_texts if len(text) < 10_000]
    pd.DataFrame({"text": short_texts}).to_parquet(tmp_path / "groups.parquet", row_group_size=1)
    result = vc.estimate(tmp_path / "groups.parquet", 0.1)
    assert result.effort.bytes_read < 0.13 * result.effort.total_bytes
    assert result.tokens.estimate == approx(240_000, rel=0.02)
