"""The shortcuts of the cell statistics, against the computations that they replace."""

import numpy as np
import pytest
from pytest import approx
from support.designs import make_corpus

import vocabcast as vc
from vocabcast.io.reading.variants import Variants
from vocabcast.stats import count_statistic
from vocabcast.stats.measure_registry import MEASURES
from vocabcast.stats.scorers import build_scorer, score_documents


@pytest.fixture(scope="module")
def large_corpus():
    """1,200 documents of uneven lengths in four years and two groups, with no difference."""
    rng, indices = np.random.default_rng(0), np.arange(1200)
    return make_corpus(rng, rng.integers(100, 300, 1200), year=indices % 4, group=indices // 600)


@pytest.mark.slow
@pytest.mark.parametrize("measure", ["types", "hapaxes"])
def test_omitting_saturated_types_does_not_change_results(large_corpus, measure, monkeypatch):
    def list_results():
        """Return the values, the two p-values of each period, and the slopes' margins."""
        result = vc.trend(large_corpus, time="year", period=1, by="group", measure=measure)
        columns = ([getattr(period, name) for period in result.periods] for name in ("value", "p", "p_groups"))
        return *columns, [slope.upper - slope.lower for slope in result.slopes]

    monkeypatch.setattr(count_statistic, "MIN_PRUNED_ENTRY_COUNT", 0)
    actual = list_results()
    monkeypatch.setattr(count_statistic, "MIN_PRUNED_ENTRY_COUNT", 10**9)
    expected = list_results()
    assert actual[0] != expected[0]
    assert actual[0] == approx(expected[0], rel=3e-4)
    assert actual[1] + actual[2] == approx(expected[1] + expected[2], abs=0.02)
    assert actual[3] == approx(expected[3], rel=0.04)


@pytest.mark.parametrize(
    "measure", [name for name, spec in MEASURES.items() if spec.function and not spec.requires_tokens]
)
def test_measure_without_token_requirement_is_function_of_spectrum(clustered, measure):
    sample = Variants.from_patterns(clustered, {"": "[1a]$"}).select_variant("") if measure == "P*" else clustered
    assert build_scorer(measure, {})(sample.spectrum) == approx(build_scorer(measure, {})(sample))


@pytest.mark.parametrize("measure", ["mtld", "yule_k", "clustering"])
def test_document_scores_equal_those_of_separate_samples(clustered, measure):
    scorer, documents = build_scorer(measure, {}), clustered.select_documents(range(5))
    expected = [scorer(documents.select_documents([index])) for index in range(5)]
    assert score_documents(documents, scorer)[0] == approx(expected)
