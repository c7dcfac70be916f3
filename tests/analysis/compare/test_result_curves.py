"""The growth curve of each group in a comparison."""

import pytest

import vocabcast as vc


@pytest.fixture(scope="module")
def short_sample(clustered):
    """A sample of 9,000 tokens."""
    return clustered.prefix(9000)


@pytest.fixture(scope="module")
def comparison(sample, short_sample):
    """The comparison of a sample of 30,000 tokens with `short_sample`."""
    return vc.compare({"random": sample.in_blocks(100), "clustered": short_sample}, permutations=39)


@pytest.fixture(scope="module")
def short_curve(comparison):
    """The curve of `short_sample` in `comparison`."""
    return comparison.compute_curves()[1]


def test_curve_passes_through_observed_type_count(short_curve, short_sample):
    assert short_curve.counts.estimate[short_curve.n_observed - 1] == short_sample.n_types


def test_curve_extends_to_size_of_largest_group(short_curve):
    assert short_curve.sizes[-1] == 30_000


def test_lower_bound_is_below_curve(short_curve):
    assert (short_curve.counts.lower[1:] < short_curve.counts.estimate[1:]).all()


@pytest.mark.slow
def test_plot_legend_names_each_group(comparison):
    assert [text.get_text() for text in comparison.plot().get_legend().get_texts()] == [
        "random",
        "clustered",
        "value compared",
    ]
