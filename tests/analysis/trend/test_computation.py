"""The values, tests and notes of `trend`."""

import json
import math

import numpy as np
import pytest
from comparison_texts import simulate_documents
from support.document_samples import make_dated_corpus
from support.errors import raises_code

import vocabcast as vc


@pytest.fixture(scope="module")
def corpus():
    """Four decades of documents. In the last, the group "f" has only 60 types."""
    return make_dated_corpus()


@pytest.fixture(scope="module")
def grouped_trend(corpus):
    """The trend of `corpus` by decade and sex."""
    return vc.trend(corpus, time="year", period=10, by="sex")


@pytest.fixture(scope="module")
def irregular_notes():
    """The notes, by code, on a corpus with unequal document lengths, a small period and an undated document."""
    documents = simulate_documents(np.random.default_rng(0), [50] * 60 + [600] * 10 + [20, 20], clustered=True)
    years = [1] * 60 + [2] * 10 + [3, "unknown"]
    sample = vc.Sample.from_documents(documents, [{"year": year} for year in years])
    return {note.code: note for note in vc.trend(sample, time="year", period=1).note_records}


def test_periods_are_ordered_by_group_and_start(grouped_trend):
    expected = [(sex, year) for sex in "fm" for year in range(1800, 1840, 10)]
    assert [(period.group, period.start) for period in grouped_trend.periods] == expected


def test_common_size_is_token_count_of_one_group_in_one_period(grouped_trend):
    assert grouped_trend.size == 4000


def test_period_with_reduced_vocabulary_is_significantly_lower(grouped_trend):
    period = grouped_trend.periods[3]
    assert (period.value, period.direction, period.direction_groups) == (60, "lower", "lower")
    assert max(period.p, period.p_groups) < 0.002


def test_unchanged_group_has_no_significant_period(grouped_trend):
    assert min(period.p for period in grouped_trend.periods[4:]) > 0.01


def test_values_lie_within_their_intervals(grouped_trend):
    assert all(period.lower <= period.value <= period.upper for period in grouped_trend.periods)


def test_frame_has_grouping_column(grouped_trend):
    assert grouped_trend.to_frame().sex.tolist() == [*"ffffmmmm"]


def test_plot_draws_values_at_period_midpoints(grouped_trend):
    assert grouped_trend.plot().lines[0].get_xdata().tolist() == [1805, 1815, 1825, 1835]


@pytest.mark.slow
@pytest.mark.parametrize("measure", ["ttr", "guiraud", "entropy", "mtld", "vocd"])
def test_measure_detects_reduced_vocabulary(corpus, measure):
    *earlier_periods, last_period = vc.trend(corpus, time="year", period=10, where="sex=f", measure=measure).periods
    assert last_period.upper < min(period.lower for period in earlier_periods)
    assert last_period.p < 0.02
    assert last_period.direction == "lower"


def test_notes_report_undated_documents(irregular_notes):
    params = irregular_notes["documents_without_time"].params
    assert (params["time"], params["values"]) == ("year", "'unknown'")


def test_notes_report_periods_below_common_size(irregular_notes):
    params = irregular_notes["periods_below_size"].params
    assert (params["size"], params["periods"]) == (3000, ("all 3 (20)",))


def test_json_has_test_method(grouped_trend):
    method = json.loads(json.dumps(grouped_trend.to_dict()["test_method"]))
    assert (method["kind"], method["permutations"], method["contrasts"]) == ("permutation", 1999, ["time", "group"])


@pytest.mark.parametrize("value", [math.inf, -math.inf, math.nan, 1e300, -1, 0])
@pytest.mark.parametrize("option", ["size", "level", "permutations"])
def test_trend_raises_input_error_on_absurd_number(corpus, option, value):
    with pytest.raises(vc.InputError):
        vc.trend(corpus, time="year", period=10, **{option: value})


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"measure": "hits"}, "measure_needs_running_words"),
        ({"measure": "share"}, "measure_needs_variants"),
        ({"measure": "P*"}, "measure_needs_pattern"),
        ({"measure": "mtld", "size": 100}, "option_not_for_scores"),
        ({"sampling": "random", "running_words": True}, "running_words_not_applicable"),
        ({"running_words": True}, "no_running_words"),
        ({"size": "1M"}, "no_period_reaches_size"),
    ],
)
def test_trend_raises_on_options_that_do_not_apply(corpus, options, code):
    with raises_code(code):
        vc.trend(corpus, time="year", period=10, **options)
