"""The tests of single periods: their null hypothesis, their multiplicity and their output."""

import numpy as np
import pytest
from comparison_texts import rename_types
from pytest import approx
from support.designs import make_corpus, measure_rejection_rate
from support.document_samples import make_dated_corpus
from support.errors import get_note_codes, raises_code
from support.samples import make_word

import vocabcast as vc
from vocabcast.stats.significance import DesignKind

YEARS = np.repeat(np.arange(6), 8)


def make_turnover_corpus(rng, lengths=150):
    """Return six equally rich years, between which a tenth of the types are renamed."""
    corpus = make_corpus(rng, lengths, year=YEARS)
    ids = rename_types(rng, corpus.ids, np.repeat(YEARS, np.diff(corpus.boundaries)), 0.1)
    return vc.Sample.from_documents(np.split(ids, corpus.boundaries[1:-1]), corpus.metadata)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("lengths", "options"),
    [(150, {}), (100 + 60 * YEARS, {}), (100 + 60 * YEARS, {"measure": "mtld"}), (150, {"period": 3, "step": 1})],
    ids=["turnover", "length drift", "length drift in mtld", "overlap"],
)
def test_family_wise_error_is_nominal_under_turnover(lengths, options):
    def run_test(rng):
        """Return the adjusted p-values of one trend."""
        result = vc.trend(
            make_turnover_corpus(rng, lengths), time="year", **{"period": 1} | options, permutations=199, rng=rng
        )
        return [period.p_adjusted for period in result.periods]

    assert 0.02 <= measure_rejection_rate(run_test) <= 0.08


@pytest.mark.slow
def test_types3_test_finds_periods_poorer_than_their_mixture():
    result = vc.trend(make_turnover_corpus(np.random.default_rng(0), 1000), time="year", period=1, test="types3")
    assert np.mean([period.difference for period in result.periods]) < -50
    assert (result.test_method.kind, result.slopes) == ("types3", ())


@pytest.mark.slow
@pytest.mark.parametrize("measure", ["types", "mtld", "entropy"])
def test_five_different_periods_among_sixty_are_flagged(measure):
    years, different = np.repeat(np.arange(60), 5), [3, 17, 30, 31, 59]
    corpus = make_corpus(
        np.random.default_rng(0), vocabulary_sizes=np.where(np.isin(years, different), 20, 10**6), year=years
    )
    result = vc.trend(corpus, time="year", period=1, measure=measure, permutations=199)
    assert [period.start for period in result.periods if period.direction == "lower"] == different


@pytest.mark.parametrize("test", ["others", "types3"])
@pytest.mark.parametrize("measure", ["types", "entropy"])
def test_number_of_permutations_is_honoured(measure, test):
    corpus = make_corpus(np.random.default_rng(0), 50, vocabulary_sizes=[5] * 8 + [10**6] * 40, year=YEARS)
    result = vc.trend(corpus, time="year", period=2, measure=measure, test=test, permutations=299)
    assert result.periods[0].p == approx((1 if test == "others" else 2) / 300)


def test_one_document_per_period_is_reported_as_untestable_but_has_slope():
    corpus = make_corpus(np.random.default_rng(0), 300, np.linspace(0, 0.9, 30), year=range(30))
    result = vc.trend(corpus, time="year", period=1)
    assert result.test_method.min_p > 0.05 > result.slopes[0].p
    assert "too few" in result.format_answer()


def test_single_documents_of_unequal_lengths_are_not_cut_into_blocks():
    rng = np.random.default_rng(0)
    result = vc.trend(make_corpus(rng, rng.integers(200, 900, 100), year=range(100)), time="year", period=1)
    assert result.test_method.uses_design(DesignKind.MATCHED_EXCERPTS)
    assert not any(period.direction for period in result.periods)


def test_order_of_hits_does_not_change_truncated_values(write_file):
    rng = np.random.default_rng(0)
    corpus = make_corpus(rng, 10 + 15 * YEARS, year=YEARS)
    texts = [
        [f"t{index},{year},{make_word(token)}" for token in corpus.select_documents([index])]
        for index, year in enumerate(YEARS)
    ]
    values = []
    for name, reorder in {"a.csv": sorted, "b.csv": rng.permutation}.items():
        path = write_file("\n".join(["id,year,lemma", *(row for rows in texts for row in reorder(rows))]), name)
        result = vc.trend(path, type_column="lemma", document_column="id", time="year", period=1)
        assert result.test_method.uses_design(DesignKind.MATCHED_EXCERPTS)
        values.append([period.value for period in result.periods])
    assert values[0] == approx(values[1])


def test_types3_test_reports_floor_of_its_adjustment():
    result = vc.trend(
        make_corpus(np.random.default_rng(0), 20, year=YEARS), time="year", period=1, test="types3", permutations=99
    )
    assert result.test_method.min_p == approx(0.12)


@pytest.mark.parametrize("test", ["others", "types3"])
def test_complementary_shares_have_one_test(test):
    rng = np.random.default_rng(0)
    corpus = make_corpus(rng, rng.integers(20, 80, len(YEARS)), year=YEARS)
    variants = {"even": "[02468]$", "odd": "[13579]$"}
    result = vc.trend(corpus, time="year", period=2, measure="share", variants=variants, test=test, permutations=199)
    even, odd = result.periods[:3], result.periods[3:]
    assert [(period.p, period.p_adjusted) for period in even] == [(period.p, period.p_adjusted) for period in odd]
    assert result.slope_differences == ()


def test_directions_and_plot_marks_follow_adjusted_p_values():
    result = vc.trend(make_dated_corpus(), time="year", period=10, by="sex")
    frame, lines = result.to_frame(), result.plot().lines
    assert ((frame.direction != "") == (frame.p_adjusted <= 0.05)).all()
    assert ((frame.direction_groups != "") == (frame.p_groups_adjusted <= 0.05)).all()
    rings = [value for line in lines if line.get_markerfacecolor() == "none" for value in line.get_ydata()]
    assert rings == frame.value[frame.direction_groups != ""].tolist() != []


def test_tested_difference_is_that_of_shown_values_under_length_drift():
    result = vc.trend(make_turnover_corpus(np.random.default_rng(0), 100 + 60 * YEARS), time="year", period=1)
    values = np.array([period.value for period in result.periods])
    assert [period.difference for period in result.periods] == approx(values - (values.sum() - values) / 5)
    assert result.periods[-1].unadjusted < result.periods[-1].value


def test_periods_that_no_unit_connects_are_not_tested():
    years, authors = [0, 1] * 5 + [2] * 5, [f"writer {name}" for name in "aabbccddeefghij"]
    result = vc.trend(make_corpus(np.random.default_rng(0), year=years, author=authors), time="year", period=1)
    assert np.isnan([period.p for period in result.periods]).all()
    assert "periods_not_connected" in get_note_codes(result)


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"test": "mixture"}, "invalid_choice"),
        ({"test": "types3", "unit": "year"}, "unit_not_used"),
        ({"sampling": "random", "unit": "year"}, "unit_not_used"),
        ({"test": "types3", "measure": "mtld"}, "option_not_for_scores"),
        ({"size": "4 documents", "measure": "documents"}, "document_size_not_applicable"),
        ({"measure": "documents", "running_words": True, "variants": {"a": "1"}}, "measure_ignores_variants"),
        ({"permutations": 10**7}, "too_many_permutations"),
    ],
)
def test_conflicting_options_raise(options, code):
    with raises_code(code):
        vc.trend(make_corpus(np.random.default_rng(0), year=YEARS), time="year", period=1, **options)
