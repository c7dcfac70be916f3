"""`estimate`, on corpora whose true counts are known."""

import numpy as np
import pytest
from pytest import approx
from support.corpora import LAYOUT_NAMES
from support.errors import get_error

import vocabcast as vc
from vocabcast.analysis.estimate.result import ExactReason


@pytest.fixture(scope="module")
def seeded_estimates(corpus_layouts):
    """Return the estimates from 3% of the JSON Lines corpus, for the seeds 0 to 39."""
    return [vc.estimate(corpus_layouts / "all.jsonl", 0.03, rng=seed) for seed in range(40)]


@pytest.fixture(scope="module")
def true_tally(corpus_layouts):
    """Return the exact tally of the JSON Lines corpus."""
    return vc.count(corpus_layouts / "all.jsonl")


@pytest.fixture(scope="module")
def client():
    """Yield the client of a Dask cluster of two threads in this process."""
    from distributed import Client

    with Client(processes=False, n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
        yield client


@pytest.mark.parametrize("name", LAYOUT_NAMES)
def test_five_percent_sample_estimates_true_counts(corpus_layouts, name):
    tally = vc.count(corpus_layouts / name)
    result = vc.estimate(corpus_layouts / name, "5%", level=0.99)
    assert not result.exact
    assert result.share == approx(0.05, rel=0.2)
    for quantity, tolerance in {"tokens": 0.03, "types": 0.12, "hapaxes": 0.3}.items():
        estimate, lower, upper = getattr(result, quantity)
        expected = getattr(tally, f"n_{quantity}")
        assert lower <= expected <= upper
        assert estimate == approx(expected, rel=tolerance)


@pytest.mark.slow
@pytest.mark.parametrize("quantity", ["tokens", "types"])
def test_intervals_cover_true_count(seeded_estimates, true_tally, quantity):
    expected = getattr(true_tally, f"n_{quantity}")
    intervals = [getattr(result, quantity) for result in seeded_estimates]
    assert sum(interval.lower <= expected <= interval.upper for interval in intervals) >= 31


@pytest.mark.slow
@pytest.mark.parametrize(("quantity", "tolerance"), [("tokens", 0.005), ("types", 0.06)])
def test_mean_estimate_is_near_true_count(seeded_estimates, true_tally, quantity, tolerance):
    mean_estimate = np.mean([getattr(result, quantity).estimate for result in seeded_estimates])
    assert mean_estimate == approx(getattr(true_tally, f"n_{quantity}"), rel=tolerance)


def test_seed_determines_estimate(corpus_layouts):
    first, repeated, other = (vc.estimate(corpus_layouts / "all.jsonl", 0.03, rng=seed).types for seed in (1, 1, 2))
    assert first == repeated != other


@pytest.mark.slow
@pytest.mark.parametrize(
    "options",
    [{"ngram": 2}, {"tokenizer": "whitespace"}, {"pattern": r"[a-i]+"}, {"tokenizer": str.split}, {"min_count": 5}],
)
def test_estimate_applies_counting_options(corpus_layouts, options):
    actual = vc.estimate(corpus_layouts / "all.jsonl", 0.1, **options)
    expected = vc.estimate(corpus_layouts / "all.jsonl", 1, **options)
    assert expected.exact
    assert not actual.exact
    assert actual.tokens.estimate == approx(expected.tokens.estimate, rel=0.03)
    assert actual.types.estimate == approx(expected.types.estimate, rel=0.08)


def test_share_is_increased_when_hits_are_too_few(corpus_layouts):
    result = vc.estimate(corpus_layouts / "all.txt", 0.001, match="a$")
    assert result.data.n_tokens >= 10_000
    assert result.share > 0.1
    assert result.running_words == approx(600_000, rel=0.02)


def test_small_input_is_counted_exactly(write_file):
    for data in (
        write_file("one two two"),
        write_file("word,count\none,1\ntwo,2\n", "list.csv"),
        ["one", "two", "two"],
    ):
        result = vc.estimate(data)
        assert result.exact
        assert (result.tokens, result.types, result.hapaxes) == ((3, 3, 3), (2, 2, 2), (1, 1, 1))


def test_stdin_is_counted_exactly_with_reason(cli):
    assert ExactReason.STREAM.value in cli("estimate", "-", stdin="one two two").stdout


@pytest.mark.parametrize(("share", "expected"), [(0.01, ExactReason.SMALL_CORPUS), (0.6, ExactReason.LARGE_SHARE)])
def test_exact_reason_of_small_file_depends_on_share(write_file, share, expected):
    assert vc.estimate(write_file("one two two"), share).exact_reason is expected


def test_tokens_in_memory_are_counted_exactly_with_reason():
    assert vc.estimate(["one", "two", "two"]).exact_reason is ExactReason.IN_MEMORY


def test_share_above_one_is_rejected(cli, book):
    error = get_error(cli("estimate", book, "--share", "5", status=2))
    assert (error.code, error.options) == ("share_out_of_range", ("share",))


@pytest.mark.slow
@pytest.mark.parametrize("name", ["all.txt", "shards", "files"])
def test_cluster_estimate_equals_local_estimate(corpus_layouts, client, name):
    expected = vc.estimate(corpus_layouts / name, 0.05).types
    assert vc.estimate(corpus_layouts / name, 0.05, client=client).types == approx(expected)
