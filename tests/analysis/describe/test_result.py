"""The summary, plot and methods paragraph of a `Description`."""

import pytest
from support.samples import make_clustered_sample

import vocabcast as vc


@pytest.fixture(scope="module")
def methods_text(sample):
    """Return the methods paragraph for V and MTLD of a frequency list, for which MTLD is undefined."""
    return vc.describe(sample.frequencies, ["V", "mtld"], size="5k", rng=4).methods().text


def test_summary_marks_measures_taken_at_common_size():
    samples = [make_clustered_sample(1, 40), make_clustered_sample(2, 400)]
    assert "P†" in vc.describe(samples, ["V", "P", "yule_k"]).summary()


def test_plot_has_one_panel_per_measure(sample):
    figure = vc.describe(sample, ["V", "mtld", "chao1"]).plot().figure
    assert [ax.get_xlabel() for ax in figure.axes] == ["V", "mtld", "chao1"]


def test_methods_state_subsample_size(methods_text):
    assert "random subsamples of 5,000" in methods_text


def test_methods_omit_undefined_measure(methods_text):
    assert "MTLD" not in methods_text


def test_table_renders_reasons_as_text():
    result = vc.describe(vc.read_text("a b c"), "mtld")
    (reason,) = result.records[0]["reasons"]
    assert result.table[0]["reasons"] == str(reason)


def test_texts_with_same_reason_share_one_note():
    texts = {"first": vc.read_text("a b c"), "second": vc.read_text("d e f")}
    assert len(vc.describe(texts, "mtld").group_reasons()) == 1


def test_texts_that_lack_different_measures_have_separate_notes():
    # The windows of 3 tokens repeat no token, so `dugast_u` is undefined for both texts, and `mtld` for only one.
    texts = {"repeated": vc.read_text("a b c " * 40), "distinct": vc.read_text("a b c d e f")}
    assert len(vc.describe(texts, ["dugast_u", "mtld"], size=3).group_reasons()) == 2
