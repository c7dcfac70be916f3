"""Measures of `describe` that depend on the documents, the whole sample or a selection."""

import numpy as np
import pytest

import vocabcast as vc
from vocabcast.measures.richness import vocd


@pytest.fixture(scope="module")
def joined_description(clustered):
    """The vocd of the clustered sample, with its documents joined."""
    return vc.describe(clustered, "vocd", join=True, shortest=30)


@pytest.fixture(scope="module")
def mean_document_vocd(clustered):
    """The mean vocd of the 100 documents of the clustered sample."""
    return np.mean([vocd(clustered.select_documents([index]), 30) for index in range(100)])


def test_joined_group_reports_mean_of_document_scores(joined_description, mean_document_vocd):
    assert joined_description.rows()[0]["vocd_mean"] == pytest.approx(mean_document_vocd)


def test_joined_score_exceeds_document_mean_for_clustered_text(joined_description, mean_document_vocd):
    assert joined_description.rows()[0]["vocd"] > 1.2 * mean_document_vocd


def test_summary_explains_joined_score(joined_description):
    assert "joined end to end" in joined_description.summary()


def test_p_star_is_share_of_all_hapaxes(write_file):
    path = write_file("kindness goodness goodness ability one two two three")
    assert vc.describe(path, "P*", match="ness$").rows()[0]["P*"] == 1 / 4


def test_coverage_agrees_with_plan(clustered):
    expected = 1 - vc.plan(clustered).answers[0].estimate
    assert vc.describe(clustered, "coverage").rows()[0]["coverage"] == pytest.approx(expected)


def test_richness_estimate_uses_whole_sample_instead_of_common_size(sample):
    rows = vc.describe([sample, sample.prefix(4000)], "chao1").rows()
    assert rows[0]["chao1"] == vc.describe(sample, "chao1").rows()[0]["chao1"] > sample.n_types
