"""Parquet files with several row groups."""

import pandas as pd
import pytest
from support.samples import make_word

import vocabcast as vc


@pytest.fixture
def frame():
    """Return 500 rows whose texts have an accent, a NUL and a Gutenberg marker. One text is null."""
    texts = [None if index == 300 else f"é{make_word(index)} GUTENBERG\0x" for index in range(500)]
    return pd.DataFrame({"year": range(500), "text": texts})


@pytest.fixture
def parquet_path(frame, tmp_path):
    """Return the path of a Parquet file that stores `frame` in row groups of 99 rows."""
    path = tmp_path / "a.parquet"
    frame.to_parquet(path, row_group_size=99)
    return path


def test_read_matches_data_frame(frame, parquet_path):
    sample = vc.read(parquet_path)
    assert list(sample) == list(vc.read(frame))
    assert sample.metadata[499]["year"] == 499


def test_count_matches_read(parquet_path):
    tally = vc.count(parquet_path)
    assert tally.spectrum == vc.read(parquet_path).spectrum
    assert tally.n_documents == 500
