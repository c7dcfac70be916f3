"""Fits of LNRE models with an adjustment for clustering."""

import pytest
from support.populations import LNRE_NAMES

import vocabcast as vc

pytestmark = pytest.mark.parametrize("name", LNRE_NAMES)


def test_partition_reduces_error_on_clustered_text(name, clustered):
    adjusted_fit = vc.fit(f"{name}+partition", clustered)
    assert 0 < adjusted_fit.model.p < 1
    assert adjusted_fit.rms_error < vc.fit(name, clustered).rms_error


def test_echo_fit_converges_on_clustered_text(name, clustered):
    assert vc.fit(f"{name}+echo", clustered).converged
