"""Measures that would give a very short text an extreme score are undefined for it."""

import pytest
from pytest import approx
from support.errors import raises_code

import vocabcast as vc
from vocabcast.measures import clustering, power_laws, richness
from vocabcast.stats.measure_registry import MEASURES


def make_cyclic_sample(token_count, type_count=5):
    """Return `token_count` tokens that cycle through `type_count` types."""
    return vc.Sample.from_tokens(index % type_count for index in range(token_count))


@pytest.mark.parametrize("name", [name for name, spec in MEASURES.items() if spec.is_per_document])
def test_document_score_of_40_tokens_is_undefined_with_reason(name):
    (row,) = vc.describe(make_cyclic_sample(40, 37), name).records
    assert [reason.code for reason in row["reasons"]] in (["too_few_tokens"], ["shorter_than_window"])


@pytest.mark.parametrize(
    ("measure", "min_count"),
    [(richness.yule_k, 50), (richness.simpson, 50), (richness.dugast_k, 16), (clustering.clustering, 50)],
)
def test_measure_is_defined_from_minimum_length(measure, min_count):
    assert measure(make_cyclic_sample(min_count, min_count - 5)) > 0
    with raises_code("too_few_tokens", vc.UndefinedError):
        measure(make_cyclic_sample(min_count - 1))


def test_simpson_is_defined_for_small_site():
    assert richness.simpson(vc.read([[2, 2, 1, 1]], format="matrix")) == approx(4 / 30)


def test_clustering_is_undefined_without_repeated_token():
    with raises_code("no_repeated_token", vc.UndefinedError):
        clustering.clustering(make_cyclic_sample(60, 60))


def test_forecast_of_short_clustered_text_keeps_its_note():
    tokens = [f"{letter}{block}" for block in range(6) for letter in "abcabcde"]
    assert "Words come in clusters" in vc.forecast(vc.Sample.from_tokens(tokens), complete=True).summary()


def test_zipf_index_is_undefined_if_range_reaches_hapaxes():
    assert power_laws.zipf_index(make_cyclic_sample(20, 10), 1, 10) == approx(0)
    with raises_code("too_few_repeated_types", vc.UndefinedError):
        power_laws.zipf_index(make_cyclic_sample(19, 10), 1, 10)
