"""Properties of all registered measures."""

import math

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.document_samples import make_dated_corpus
from support.paths import REPOSITORY_ROOT

import vocabcast as vc
from vocabcast.notes import Citation, Note
from vocabcast.stats.measure_registry import MEASURES, MeasureSpec, cite_measure

FUNCTION_NAMES = [name for name, spec in MEASURES.items() if spec.function]


@pytest.mark.slow
def test_measures_match_lexicalrichness(reference, shared):
    for case in reference("lexicalrichness").values():
        sample = vc.read(shared / "reference/suffixes" / f"{case['sequence']}.txt", tokenizer="lines").prefix(case["N"])
        row = vc.describe(sample, "all", window=50).rows()[0]
        expected = [case[key] for key in ("cttr", "Maas", "mtld_072", "hdd_42", "mattr_50")]
        expected.append(case.get("msttr_50_all_full_segments", case["msttr_50"]))
        assert [row[key] for key in ("carroll", "maas", "mtld", "hdd", "mattr", "msttr")] == approx(expected, rel=1e-8)
        # lexicalrichness estimates vocd by random sampling, whereas vocabcast computes the expected value.
        assert row["vocd"] == approx(case["vocd_seed42"], rel=0.02)


@pytest.mark.slow
@given(st.lists(st.integers(0, 200), min_size=1, max_size=120))
def test_every_measure_is_finite_or_has_reason(tokens):
    row = vc.describe(vc.Sample.from_tokens(tokens), FUNCTION_NAMES, complete=True).rows()[0]
    for name in FUNCTION_NAMES:
        assert math.isfinite(row[name]) or name in row["reasons"], name


def test_spectrum_measures_agree_for_sample_frequency_list_and_spectrum():
    sample = vc.read_text("One, one two.")
    order_prefixes = ("mtld", "mattr", "msttr", "clustering", "burstiness", "coverage")
    document_prefixes = ("chao2", "ice", "jack")
    names = [name for name in FUNCTION_NAMES if not name.startswith(order_prefixes + document_prefixes)]
    frame = vc.describe([sample, sample.frequencies, sample.spectrum], names).to_frame()
    assert len(frame.drop(columns="text").drop_duplicates()) == 1


@pytest.mark.parametrize("name", FUNCTION_NAMES)
def test_manual_lists_measure_with_its_length_dependence(name):
    first_section = (REPOSITORY_ROOT / "docs/reference/measures.md").read_text().split("## ")[0]
    (row,) = [line for line in first_section.splitlines() if line.startswith(f"| `{name}` ")]
    assert row.endswith("| yes |" if MEASURES[name].depends_on_length else "| no |")


def test_one_entry_adds_measure_to_compare_and_trend(monkeypatch):
    monkeypatch.setitem(MEASURES, "length", MeasureSpec(lambda data: data.n_tokens, is_per_document=True))
    corpus = make_dated_corpus()
    comparison = vc.compare(corpus, by="sex", measure="length")
    trend = vc.trend(corpus, time="year", period=10, measure="length")
    assert {row.value for row in (*comparison.groups, *trend.periods)} == {200}


def test_cite_measure_holds_citation_as_data():
    assert list(Note("", cite_measure("yule_k")).find_params(Citation)) == [Citation("Yule", 1944)]
