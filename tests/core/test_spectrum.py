"""`Spectrum`: construction and binomial interpolation."""

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from support.errors import raises_code
from support.samples import make_word, make_zipf_ids

import vocabcast as vc


@pytest.fixture(scope="module")
def subsample_counts(sample):
    """Return the type counts and the hapax counts of 600 random subsamples of 9,000 tokens."""
    rng = np.random.default_rng(0)
    subsamples = [sample.spectrum.subsample(9000, rng=rng) for _ in range(600)]
    return [subsample.n_types for subsample in subsamples], [subsample.n_hapaxes for subsample in subsamples]


def test_constructors_agree_and_ignore_zeros():
    expected = vc.read_text("One, one two.").spectrum
    assert vc.Spectrum.from_counts([2, 0, 1]) == expected
    assert vc.Spectrum.from_mapping({2: 1, 1: 1, 5: 0}) == expected


def test_from_counts_accepts_grouped_series():
    visits = pd.DataFrame({"user_id": make_zipf_ids(5000) + 10**9, "name": map(make_word, range(5000))})
    expected = vc.Sample.from_tokens(visits.set_index("name").user_id).spectrum
    assert vc.Spectrum.from_counts(visits.groupby("user_id").size()) == expected


@pytest.mark.parametrize(
    ("classes", "code"),
    [
        ({1: -1}, "negative_or_non_finite"),
        ({1: float("nan")}, "negative_or_non_finite"),
        ({1: 2.5}, "invalid_count"),
        ({1.5: 2}, "invalid_count"),
        ({0: 3}, "zero_frequency"),
        ({"a": 1}, "non_numeric_values"),
        ({10**14: 99}, "too_many_tokens"),
    ],
)
def test_from_mapping_rejects_invalid_classes(classes, code):
    with raises_code(code):
        vc.Spectrum.from_mapping(classes)


@pytest.mark.parametrize(("n_tokens", "n_types"), [(100, None), (100, 3), (12, 9), (12, 8)])
def test_from_mapping_rejects_inconsistent_totals(n_tokens, n_types):
    with raises_code("missing_total" if n_types is None else "inconsistent_totals"):
        vc.Spectrum.from_mapping({1: 5, 2: 3}, n_tokens=n_tokens, n_types=n_types)


def test_interpolated_types_match_subsample_mean(sample, subsample_counts):
    type_counts, _ = subsample_counts
    assert sample.spectrum.interpolate_types(9000) == approx(np.mean(type_counts), rel=0.003)


def test_interpolated_hapaxes_match_subsample_mean(sample, subsample_counts):
    _, hapax_counts = subsample_counts
    assert sample.spectrum.interpolate_spectrum(1, 9000) == approx(np.mean(hapax_counts), rel=0.005)


def test_interpolated_variances_match_subsample_variances(sample, subsample_counts):
    type_counts, hapax_counts = subsample_counts
    assert sample.spectrum.interpolate_variances(9000) == approx((np.var(type_counts), np.var(hapax_counts)), rel=0.2)


def test_interpolation_matches_zipfr(reference, reference_spectrum):
    for name, case in reference("interpolation_productivity").items():
        spectrum = reference_spectrum(name)
        for point in case["interpolation"]:
            assert spectrum.interpolate_types(point["N"]) == approx(point["EV"], rel=1e-9)
            assert spectrum.interpolate_spectrum(case["m"], point["N"]) == approx(point["EVm"], rel=1e-8)


@pytest.mark.parametrize(("sizes", "tolerance"), [([300, 3000], 0.04), (15_000, 1e-6)])
def test_incomplete_spectrum_interpolates_like_complete_one(sample, sizes, tolerance):
    complete = sample.spectrum
    classes = {frequency: size for frequency, size in complete.to_mapping().items() if frequency <= 20}
    incomplete = vc.Spectrum.from_mapping(classes, n_tokens=complete.n_tokens, n_types=complete.n_types)
    assert incomplete.interpolate_types(sizes) == approx(complete.interpolate_types(sizes), rel=tolerance)
