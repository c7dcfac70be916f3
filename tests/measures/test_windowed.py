"""MATTR, MSTTR and MTLD."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from support.errors import raises_code
from support.samples import make_zipf_ids

import vocabcast as vc
from vocabcast.measures import windowed

WINDOW = 7
TOKENS = st.lists(st.integers(0, 9), min_size=WINDOW, max_size=60)


def compute_window_ratios(tokens):
    """Return the type-token ratio of each sliding window of `WINDOW` items in `tokens`."""
    return [len(set(tokens[start : start + WINDOW])) / WINDOW for start in range(len(tokens) - WINDOW + 1)]


@given(TOKENS)
def test_mattr_is_mean_ratio_of_sliding_windows(tokens):
    assert windowed.mattr(vc.Sample.from_tokens(tokens), WINDOW) == approx(np.mean(compute_window_ratios(tokens)))


@given(TOKENS)
def test_msttr_is_mean_ratio_of_disjoint_segments(tokens):
    expected = np.mean(compute_window_ratios(tokens)[::WINDOW])
    assert windowed.msttr(vc.Sample.from_tokens(tokens), WINDOW) == approx(expected)


@pytest.mark.slow
@pytest.mark.parametrize("measure", [windowed.mattr, windowed.msttr, windowed.mtld])
def test_compiled_loop_matches_interpreted_loop(sample, monkeypatch, measure):
    monkeypatch.setattr(windowed, "JIT_MIN_TOKEN_COUNT", 0)
    compiled_value = measure(sample)
    monkeypatch.setattr(windowed, "JIT_MIN_TOKEN_COUNT", 10**9)
    assert measure(sample) == compiled_value


def test_mtld_is_undefined_without_repeated_token():
    row = vc.describe(vc.Sample.from_tokens(range(100)), "mtld").records[0]
    assert math.isnan(row["mtld"])
    assert row["reasons"][0].code == "no_repeated_token"


@pytest.mark.parametrize("token_count", [3, 40, 99])
def test_mtld_is_undefined_below_100_tokens(token_count):
    with raises_code("too_few_tokens", vc.UndefinedError):
        windowed.mtld(vc.Sample.from_tokens(index % 2 for index in range(token_count)))


def test_mtld_of_100_tokens_extrapolates_incomplete_factor():
    # The type-token ratio ends at 0.93, which is a quarter of the fall from 1 to 0.72.
    assert windowed.mtld(vc.Sample.from_tokens(index % 93 for index in range(100))) == approx(400)


def test_mtld_is_undefined_below_tenth_of_factor():
    with raises_code("too_few_repeated_tokens", vc.UndefinedError):
        windowed.mtld(vc.Sample.from_tokens(index % 98 for index in range(100)))


def test_mattr_is_undefined_only_for_text_shorter_than_window():
    short_row, long_row = vc.describe([make_zipf_ids(20), make_zipf_ids(400)], "mattr").records
    assert math.isnan(short_row["mattr"])
    reason = short_row["reasons"][0].params["reason"]
    assert (reason.code, reason.params["window"]) == ("shorter_than_window", 100)
    assert long_row["mattr"] > 0
