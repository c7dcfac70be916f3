"""Trends of random samples in which some documents have no date."""

import pandas as pd
import pytest
from support.samples import make_word, make_zipf_ids

import vocabcast as vc


@pytest.fixture(scope="module")
def result():
    """Return the trend of four documents from 1900, four from 1910 and four without a year."""
    texts = [" ".join(map(make_word, make_zipf_ids(100, seed=seed))) for seed in range(12)]
    frame = pd.DataFrame({"text": texts, "year": ["1900", "1910", ""] * 4})
    return vc.trend(frame, time="year", period=10, sampling="random")


def test_periods_count_documents_under_random_sampling(result):
    assert [period.documents for period in result.periods] == [4, 4]


def test_methods_state_documents_without_date(result):
    assert "left out 4 documents whose year" in result.methods().text
