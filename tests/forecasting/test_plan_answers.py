"""The answers of `plan` for a number of types, a coverage and a lexicon size."""

import numpy as np
import pytest
from pytest import approx
from support.errors import get_note_codes
from support.samples import make_clustered_sample

import vocabcast as vc


@pytest.fixture(scope="module")
def min_count_answer(clustered):
    """The number of tokens at which 3,000 types have occurred at least five times."""
    (answer,) = vc.plan(clustered, types=3000, min_count=5, sampling="documents").answers
    return answer


@pytest.fixture(scope="module")
def split_text():
    """The two halves of a clustered text of 120,000 tokens."""
    text = make_clustered_sample(0, 400)
    return text.prefix(60_000), text.window(60_000, 120_000)


@pytest.fixture(scope="module")
def lexicon_rates(split_text):
    """The (answer from the first half, out-of-vocabulary rate in the second half) for three lexicon sizes.

    The last lexicon has every type of the first half.
    """
    training_half, test_half = split_text
    ranked_types = [word for word, _ in training_half.frequencies.most_common()]
    test_counts = test_half.frequencies.to_mapping()
    return [
        (answer, 1 - sum(test_counts.get(word, 0) for word in ranked_types[: answer.target]) / 60_000)
        for answer in vc.plan(training_half, lexicon=[100, 1000, len(ranked_types)]).answers
    ]


def test_size_for_type_target_inverts_forecast(clustered):
    (answer,) = vc.plan(clustered, types=2 * clustered.n_types).answers
    types = vc.forecast(clustered, [round(answer.estimate), round(answer.upper), round(answer.lower)]).types
    assert np.diagonal(types) == approx(2 * clustered.n_types, rel=1e-4)


def test_size_for_min_count_target_inverts_forecast(min_count_answer, clustered):
    result = vc.forecast(clustered, min_count_answer.estimate, min_count=5, sampling="documents")
    assert result.types.estimate == approx(3000, rel=1e-4)


def test_additional_tokens_exclude_sample(min_count_answer):
    assert min_count_answer.more == min_count_answer.estimate - 30_000


def test_answer_text_names_min_count(min_count_answer):
    assert "3,000 types seen 5+ times" in min_count_answer.text


def test_reached_type_target_gives_first_position(sample):
    (answer,) = vc.plan(sample, types=1000).answers
    position = int(answer.estimate)
    assert (sample.prefix(position - 1).n_types, sample.prefix(position).n_types) == (999, 1000)


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"types": 1000}, "target_already_reached"),
        ({"coverage": 0.5}, "target_already_reached"),
        ({"types": "2x"}, "target_reachable"),
        ({"coverage": 1}, "target_out_of_reach"),
        ({"types": "16k", "max_types": "16k"}, "target_equals_max_types"),
        ({"lexicon": 100}, "lexicon_miss_rate"),
    ],
    ids=str,
)
def test_first_note_identifies_kind_of_answer(sample, options, expected):
    assert vc.plan(sample, **options).answers[0].note_records[0].code == expected


def test_answer_reports_target_above_max_types(sample):
    (note,) = vc.plan(sample, types="17k", max_types="16k").answers[0].note_records
    assert (note.code, note.params["ceiling"]) == ("target_above_max_types", 16_000)


def test_answer_for_whole_vocabulary_adds_good_turing_rate(sample):
    assert get_note_codes(vc.plan(sample).answers[0]) == ["lexicon_miss_rate", "good_turing_miss_rate"]


def test_size_for_coverage_target_matches_known_population():
    population = vc.models.GIGP(gamma=-0.5, B=0.01, C=0.01)
    (answer,) = vc.plan(population.simulate_tokens(50_000), coverage=0.99).answers
    mass_at_lower, mass_at_estimate, mass_at_upper = (
        population.expected_spectrum(1, size) / size for size in (answer.lower, answer.estimate, answer.upper)
    )
    assert mass_at_lower > 0.01 > mass_at_upper
    assert mass_at_estimate == approx(0.01, rel=0.15)


def test_lexicon_interval_contains_true_out_of_vocabulary_rate(lexicon_rates):
    for answer, true_rate in lexicon_rates:
        assert answer.lower < true_rate < answer.upper


def test_lexicon_estimate_halves_good_turing_error_on_clustered_text(lexicon_rates, split_text):
    (answer, true_rate), (training_half, _) = lexicon_rates[-1], split_text
    good_turing_rate = training_half.n_hapaxes / 60_000
    assert abs(answer.estimate - true_rate) < abs(good_turing_rate - true_rate) / 2


def test_out_of_vocabulary_rate_is_nonincreasing_in_lexicon_size():
    answers = vc.plan(vc.example("shakespeare"), lexicon=np.geomspace(1, 10**5, 40).astype(int).tolist()).answers
    assert (np.diff([(answer.estimate, answer.lower, answer.upper) for answer in answers], axis=0) <= 0).all()


def test_answer_for_hits_is_also_in_running_words(book):
    (answer,) = vc.plan(book, match="a$", types="2x").answers
    assert [note.params["unit_name"] for note in answer.note_records[1:]] == ["running words"]


def test_answer_is_in_every_custom_unit(sample):
    (answer,) = vc.plan(sample, types="2x", amounts_to=["12 hours", "300 pages"]).answers
    assert {"hours", "pages"} <= {note.params["unit_name"] for note in answer.note_records[1:]}


@pytest.fixture(scope="module")
def site_matrix():
    """The counts of 300 species at 30 sites, in rows that are sorted from the poorest site to the richest."""
    rates = np.outer(np.linspace(1, 60, 30), 1 / np.arange(1, 301))
    return np.random.default_rng(0).poisson(rates)


@pytest.mark.parametrize("min_count", [1, 3])
def test_size_inside_matrix_does_not_depend_on_row_order(site_matrix, min_count):
    forward, backward = (
        vc.plan(vc.read(rows, format="matrix"), types=100, min_count=min_count).answers[0]
        for rows in (site_matrix, site_matrix[::-1])
    )
    assert forward.estimate == approx(backward.estimate)


@pytest.mark.parametrize("min_count", [1, 3])
@pytest.mark.parametrize("row_step", [1, 10], ids=["by_documents", "too_few_documents"])
def test_size_inside_matrix_inverts_forecast(site_matrix, row_step, min_count):
    sample = vc.read(site_matrix[::-row_step], format="matrix")
    (answer,) = vc.plan(sample, types=50, min_count=min_count).answers
    predict = vc.forecast(sample, min_count=min_count).predict
    assert answer.estimate < sample.n_tokens
    assert predict(np.array([answer.estimate])).types.estimate == approx([50], rel=1e-3)
