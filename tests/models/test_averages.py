"""Models that average other models."""

import numpy as np
import pytest
from pytest import approx

import vocabcast as vc


@pytest.mark.parametrize(
    ("name", "component_names"),
    [("gt-heaps", ["good-toulmin", "heaps"]), ("gt-heaps-cvzmb", ["good-toulmin", "heaps", "cvzmb"])],
)
def test_expected_types_are_mean_of_components(sample, name, component_names):
    component_values = [vc.fit(component, sample).model.expected_types(50_000) for component in component_names]
    assert vc.fit(name, sample).model.expected_types(50_000) == approx(np.mean(component_values))
