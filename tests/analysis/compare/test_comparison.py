"""How `compare` chooses the group names, the common size and the test."""

import math

import pytest
from pytest import approx
from support.document_samples import reduce_vocabulary
from support.errors import raises_code
from support.samples import make_clustered_sample, make_word, make_zipf_ids

import vocabcast as vc


def make_suffixed_text(suffix_interval, seed):
    """Return 20,000 Zipfian words, of which one in every `suffix_interval` ends in "ness"."""
    words = [make_word(type_id) for type_id in make_zipf_ids(20_000, seed=seed)]
    words[::suffix_interval] = [f"{word}ness" for word in words[::suffix_interval]]
    return " ".join(words)


@pytest.fixture(scope="module")
def unequal_samples():
    """Two equally long samples, by name, that differ in vocabulary size."""
    return {"rich": make_clustered_sample(1, 60), "poor": reduce_vocabulary(make_clustered_sample(2, 60))}


@pytest.fixture(scope="module", params=["documents", "blocks", "counts"])
def unequal_comparison(request, unequal_samples):
    """The comparison of `unequal_samples` as documents, as single texts and as spectra."""
    if request.param == "counts":
        return vc.compare({name: sample.spectrum for name, sample in unequal_samples.items()}, sampling="random")
    if request.param == "blocks":
        return vc.compare({name: vc.Sample.from_tokens(sample) for name, sample in unequal_samples.items()})
    return vc.compare(unequal_samples)


@pytest.fixture(scope="module")
def suffixed_paths(tmp_path_factory):
    """Two texts from one population, in which a suffix occurs at different rates."""
    directory = tmp_path_factory.mktemp("suffixed")
    frequent_path, rare_path = directory / "frequent.txt", directory / "rare.txt"
    frequent_path.write_text(make_suffixed_text(10, seed=1))
    rare_path.write_text(make_suffixed_text(30, seed=2))
    return [frequent_path, rare_path]


@pytest.fixture(scope="module")
def running_words_comparison(suffixed_paths):
    """The comparison of the suffix in `suffixed_paths` at an equal number of running words."""
    return vc.compare(suffixed_paths, match="ness$", running_words=True)


def test_difference_at_equal_size_is_difference_of_type_counts(unequal_comparison, unequal_samples):
    (difference,) = unequal_comparison.differences
    assert difference.difference == approx(unequal_samples["rich"].n_types - unequal_samples["poor"].n_types)


def test_real_difference_is_significant(unequal_comparison):
    (difference,) = unequal_comparison.differences
    assert 0 < difference.lower < difference.difference < difference.upper
    assert difference.p <= 0.002


def test_summary_reports_significant_difference(unequal_comparison):
    assert "rich has" in unequal_comparison.summary()
    assert "The difference is significant" in unequal_comparison.summary()


def test_affix_rate_is_significant_only_at_equal_running_words(suffixed_paths, running_words_comparison):
    token_comparison = vc.compare(suffixed_paths, match="ness$", running_words=False)
    assert token_comparison.differences[0].p > 0.05 > running_words_comparison.differences[0].p


def test_texts_with_equal_running_words_are_not_subsampled(running_words_comparison):
    groups = running_words_comparison.groups
    assert [group.value for group in groups] == approx([group.types for group in groups])


def test_basis_is_number_of_running_words(running_words_comparison):
    assert running_words_comparison.basis == "20,000 running words"


def test_duplicate_group_names_are_numbered(book):
    names = [group.name for group in vc.compare([book, book], permutations=39).groups]
    assert names == ["book.txt (1)", "book.txt (2)"]


def test_compare_raises_on_size_beyond_sample_without_forecast(sample, clustered):
    with raises_code("size_exceeds_group") as raised:
        vc.compare([sample, clustered], size="2x")
    assert "forecast" in raised.value.options


def test_compare_refuses_p_star_even_with_match(suffixed_paths):
    with raises_code("measure_needs_unmatched_tokens"):
        vc.compare(suffixed_paths, measure="P*", match="ness$")


def test_compare_refuses_population_estimator(unequal_samples):
    with raises_code("measure_estimates_population"):
        vc.compare(unequal_samples, measure="ace")


@pytest.mark.parametrize("measure", ["types", "ttr"])
@pytest.mark.parametrize("value", [math.inf, -math.inf, math.nan, 1e300, -1, 0])
@pytest.mark.parametrize("option", ["size", "coverage", "level", "permutations"])
def test_compare_raises_input_error_on_absurd_number(unequal_samples, measure, option, value):
    with pytest.raises(vc.InputError):
        vc.compare(unequal_samples, measure=measure, **{option: value})


@pytest.mark.parametrize("options", [{"size": 1}, {"coverage": 1e-300}, {"coverage": 1e-300, "sampling": "random"}])
def test_compare_raises_on_target_that_one_token_reaches(unequal_samples, options):
    with raises_code("common_size_too_small"):
        vc.compare(unequal_samples, **options)
