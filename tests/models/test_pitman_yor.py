"""The Pitman-Yor model, against a simulation of the process."""

import numpy as np
import pytest
from pytest import approx

import vocabcast as vc
from vocabcast.models import PitmanYor

pytestmark = pytest.mark.slow

OBSERVED_COUNTS = [5, 3, 2, 1, 1, 1]
DISCOUNT = 0.4
CONCENTRATION = 2
TARGET_SIZE = 40


def simulate_continuation(rng):
    """Continue the process from `OBSERVED_COUNTS` to `TARGET_SIZE` tokens, and return [V, V_1, V_2, V_3]."""
    counts = list(OBSERVED_COUNTS)
    while sum(counts) < TARGET_SIZE:
        weights = np.append(np.array(counts) - DISCOUNT, CONCENTRATION + DISCOUNT * len(counts))
        type_index = np.searchsorted(np.cumsum(weights), rng.random() * weights.sum())
        if type_index == len(counts):
            counts.append(0)
        counts[type_index] += 1
    return [len(counts), *map(counts.count, (1, 2, 3))]


@pytest.fixture(scope="module")
def simulated_counts():
    """The outcomes of 4,000 continuations, one in each row."""
    rng = np.random.default_rng(0)
    return np.array([simulate_continuation(rng) for _ in range(4000)])


@pytest.fixture(scope="module")
def model():
    """The model with the parameters of the simulation."""
    return PitmanYor(observed=vc.Spectrum.from_counts(OBSERVED_COUNTS), discount=DISCOUNT, concentration=CONCENTRATION)


def test_expected_values_match_simulation(model, simulated_counts):
    actual = [model.expected_types(TARGET_SIZE), *model.expected_spectrum([1, 2, 3], TARGET_SIZE)]
    assert actual == approx(simulated_counts.mean(axis=0), rel=0.04)


def test_variance_of_types_matches_simulation(model, simulated_counts):
    assert model.variance_types(TARGET_SIZE) == approx(simulated_counts[:, 0].var(), rel=0.08)
