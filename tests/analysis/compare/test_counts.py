"""The permutation test of the type and hapax counts of whole groups."""

import json
from itertools import combinations

import numpy as np
import pytest
from comparison_layouts import draw_lengths
from comparison_texts import simulate_documents
from pytest import approx
from support.errors import raises_code
from support.samples import make_clustered_sample, make_zipf_ids

import vocabcast as vc
from vocabcast.stats.significance import DesignKind

NULL_TRIAL_COUNT = 400


def simulate_groups(rng, *group_lengths):
    """Return a clustered sample from one population for each list of document lengths in `group_lengths`."""
    return [vc.Sample.from_documents(simulate_documents(rng, lengths, True)) for lengths in group_lengths]


@pytest.fixture(scope="module")
def document_pool():
    """A clustered sample with 50 documents for each trial."""
    return make_clustered_sample(0, NULL_TRIAL_COUNT * 50, 40)


@pytest.fixture(
    scope="module",
    params=[(True, {}), (True, {"measure": "hapaxes"}), (True, {"coverage": "common"}), (False, {})],
    ids=["documents", "hapaxes", "coverage", "blocks"],
)
def null_differences(request, document_pool):
    """For each trial, the difference between groups of 20 and 30 documents from one population."""
    has_documents, options = request.param
    differences = []
    for trial in range(NULL_TRIAL_COUNT):
        start = 50 * trial
        groups = [
            document_pool.select_documents(range(start, start + 20)),
            document_pool.select_documents(range(start + 20, start + 50)),
        ]
        if not has_documents:
            groups = [vc.Sample.from_tokens(group) for group in groups]
        differences += vc.compare(groups, permutations=199, rng=trial, **options).differences
    return differences


@pytest.fixture(scope="module")
def unequal_length_comparison():
    """The comparison of 10 long documents with 200 short ones from the same population."""
    return vc.compare(simulate_groups(np.random.default_rng(0), [2000] * 10, [100] * 200))


@pytest.fixture(scope="module")
def three_group_comparisons():
    """Thirty comparisons of three groups from one population. The third group has only two documents."""
    rng = np.random.default_rng(0)
    return [
        vc.compare(simulate_groups(rng, [2000] * 5, [80] * 40, [1600] * 2), permutations=99, rng=rng) for _ in range(30)
    ]


@pytest.mark.parametrize(("measure", "attribute"), [("types", "n_types"), ("hapaxes", "n_hapaxes")])
def test_value_is_mean_over_all_document_subsets(measure, attribute):
    small, large = make_clustered_sample(0, 4, 50), make_clustered_sample(1, 9, 50)
    subset_counts = [getattr(large.select_documents(indices), attribute) for indices in combinations(range(9), 4)]
    groups = vc.compare([small, large], measure=measure, permutations=39).groups
    assert [group.value for group in groups] == approx([getattr(small, attribute), np.mean(subset_counts)])


def test_value_is_unbiased_by_one_long_document():
    ids = make_zipf_ids(60_000)
    uneven = vc.Sample.from_documents([ids[:40_000], *ids[40_000:].reshape(-1, 100)])
    result = vc.compare([uneven, vc.Sample.from_tokens(ids[:12_000]).in_blocks(60)], permutations=39)
    assert result.groups[0].value == approx(uneven.spectrum.interpolate_types(12_000), rel=0.015)


@pytest.mark.slow
def test_false_positive_rate_is_nominal_on_clustered_text(null_differences):
    assert 0.025 <= np.mean([difference.p <= 0.05 for difference in null_differences]) <= 0.075


@pytest.mark.slow
def test_interval_coverage_is_nominal_on_clustered_text(null_differences):
    assert 0.92 <= np.mean([difference.lower <= 0 <= difference.upper for difference in null_differences]) <= 0.98


@pytest.mark.slow
@pytest.mark.parametrize(
    ("is_clustered", "make_lengths"),
    [
        (False, lambda rng: ([2500] * 8, [60] * 100)),
        (True, lambda rng: ([4000] * 5, [30] * 400)),
        (True, lambda rng: ([6000, *[100] * 20], [100] * 60)),
        (True, lambda rng: [draw_lengths(rng, [200] * count) for count in (20, 40)]),
    ],
    ids=["8 of 2,500; 100 of 60", "5 of 4,000; 400 of 30", "one huge document", "20 and 40, uneven"],
)
def test_false_positive_rate_is_nominal_with_unequal_document_lengths(is_clustered, make_lengths):
    p_values = []
    for rng in map(np.random.default_rng, range(300)):
        groups = [vc.Sample.from_documents(simulate_documents(rng, row, is_clustered)) for row in make_lengths(rng)]
        (difference,) = vc.compare(groups, permutations=199, rng=rng).differences
        assert difference.lower <= difference.difference <= difference.upper
        p_values.append(difference.p)
    assert 0.02 <= np.mean(np.less_equal(p_values, 0.05)) <= 0.08


def test_unequal_lengths_select_matched_design(unequal_length_comparison):
    assert unequal_length_comparison.test_method.uses_design(DesignKind.MATCHED_EXCERPTS)


def test_json_has_test_method(unequal_length_comparison):
    method = json.loads(json.dumps(unequal_length_comparison.to_dict()["test_method"]))
    assert (method["kind"], method["permutations"], method["contrasts"]) == ("permutation", 1999, ["each"])
    assert [design["kind"] for design in method["designs"]] == ["matched_excerpts"]


def test_length_effect_is_separated_from_matched_difference(unequal_length_comparison):
    (difference,) = unequal_length_comparison.differences
    first, second = unequal_length_comparison.groups
    assert difference.difference + difference.from_lengths == approx(first.matched - second.matched)


@pytest.mark.slow
def test_small_third_group_does_not_inflate_false_positives(three_group_comparisons):
    assert sum(result.differences[0].p <= 0.05 for result in three_group_comparisons) <= 4


@pytest.mark.slow
def test_all_pairs_are_differences_of_group_values(three_group_comparisons):
    first, second, third = (group.value for group in three_group_comparisons[0].groups)
    assert [row.difference for row in three_group_comparisons[0].differences] == approx(
        [first - second, first - third, second - third]
    )


@pytest.mark.parametrize("coverage", [0.3, 0.5])
def test_coverage_within_one_document_matches_rarefaction(coverage):
    samples = [vc.Sample.from_tokens(make_zipf_ids(60_000, seed=seed)).in_blocks(20) for seed in (0, 1)]
    actual, expected = (vc.compare(samples, coverage=coverage, sampling=sampling) for sampling in (None, "random"))
    assert actual.groups[0].value == approx(expected.groups[0].value, rel=0.25)


@pytest.mark.slow
@pytest.mark.parametrize("counts", [(4, 4), (5, 5), (3, 12)])
def test_few_documents_of_unequal_lengths_keep_level_and_plausible_values(counts):
    p_values = []
    for rng in map(np.random.default_rng, range(300)):
        groups = simulate_groups(rng, 3 * rng.integers(100, 170, counts[0]), rng.integers(100, 170, counts[1]))
        result = vc.compare(groups, permutations=199, rng=rng)
        assert [group.value for group in result.groups] == approx([group.matched for group in result.groups], rel=0.1)
        p_values.append(result.differences[0].p)
    assert 0.015 <= np.mean(np.less_equal(p_values, 0.05)) <= 0.08


def test_size_too_small_for_blocks_raises():
    with raises_code("size_too_small"):
        vc.compare(simulate_groups(np.random.default_rng(0), [100], [100]), size=19)
