"""Measures of a frequency spectrum."""

import pytest
from pytest import approx
from support.errors import raises_code

import vocabcast as vc
from vocabcast.measures import richness

MEASURE_BY_ZIPFR_NAME = {
    "V": "V",
    "TTR": "ttr",
    "R": "guiraud",
    "C": "herdan",
    "k": "dugast_k",
    "U": "dugast_u",
    "W": "brunet",
    "P": "P",
    "Hapax": "hapax_share",
    "H": "honore",
    "S": "sichel",
    "alpha2": "alpha2",
    "K": "yule_k",
    "D": "simpson",
    "Entropy": "entropy",
    "eta": "evenness",
}


def test_measures_match_zipfr(reference, reference_spectrum):
    for name, case in reference("interpolation_productivity").items():
        row = vc.describe(reference_spectrum(name), MEASURE_BY_ZIPFR_NAME.values()).rows()[0]
        actual = {zipfr_name: row[measure] for zipfr_name, measure in MEASURE_BY_ZIPFR_NAME.items()}
        assert actual == approx({zipfr_name: case["productivity"][zipfr_name] for zipfr_name in actual})


@pytest.mark.parametrize(
    ("measure", "reference_key"),
    [
        (richness.chao1, "chao1_classic"),
        (richness.ace, "ace_threshold10"),
        (richness.fisher_alpha, "fisher_alpha"),
        (richness.coverage, "goods_coverage"),
    ],
)
def test_measure_matches_scikit_bio(reference, reference_spectrum, measure, reference_key):
    for name, case in reference("skbio").items():
        assert measure(reference_spectrum(f"EvertLuedeling2001_{name}")) == approx(case[reference_key])


@pytest.mark.parametrize("order", [0, 1, 2])
def test_hill_number_matches_inext(reference, reference_spectrum, order):
    for name, case in reference("inext").items():
        size_index = case["size"].index(case["N"])
        assert richness.hill_number(reference_spectrum(name), order) == approx(case[f"q{order}"][size_index])


def test_yule_k_matches_worked_example():
    # N = 50, and the sum of m (m - 1) V_m is 2 * 10 + 6 * 5.
    assert richness.yule_k(vc.Spectrum.from_mapping({1: 15, 2: 10, 3: 5})) == approx(1e4 * 50 / 50**2)


@pytest.mark.parametrize(("arguments", "expected"), [((), 12), (("small-sample",), 11.75), (("bias-corrected",), 10)])
def test_chao1_variant_matches_worked_example(arguments, expected):
    assert richness.chao1(vc.Spectrum.from_mapping({1: 4, 2: 2, 4: 2}), *arguments) == expected


def test_chao_model_uses_small_sample_variant():
    assert vc.fit("chao", vc.Spectrum.from_mapping({1: 4, 2: 2, 4: 2})).population_size == 11.75


def test_vocd_is_undefined_when_nearly_every_token_is_unique():
    with raises_code("too_few_repeated_tokens", vc.UndefinedError):
        richness.vocd(vc.Spectrum.from_mapping({1: 10**7, 2: 1}))
