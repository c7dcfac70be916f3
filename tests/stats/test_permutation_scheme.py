"""Permutations that respect the sampling units."""

from collections import Counter

import numpy as np
import pytest

from vocabcast.stats.permutation_scheme import PermutationScheme


def draw_orders(units, varying, fixed, order_count=200):
    """Return the scheme of the labelled segments, and random orders of all of them."""
    units, varying, fixed = map(np.asarray, (units, varying, fixed))
    scheme = PermutationScheme(units, varying, fixed, units.max() + 2)
    return scheme, scheme.draw_orders(order_count, np.arange(len(units)), np.random.default_rng(0))


@pytest.mark.parametrize("seed", range(20))
def test_orders_keep_units_whole_and_fixed_labels_in_place(seed):
    rng = np.random.default_rng(seed)
    labels = np.unique(rng.integers(0, [12, 4, 2], (rng.integers(2, 50), 3)), axis=0)
    units, varying, fixed = rng.permutation(labels).T
    scheme, orders = draw_orders(units, varying, fixed, 20)
    for order in orders:
        assert sorted(order) == list(range(len(units)))
        assert (fixed[order] == fixed).all()
        assert (scheme.classes[order] == scheme.classes).all()
        assert len(set(zip(units, units[order], strict=True))) == len(set(units))
        blocks = units * 4 + varying
        assert len(set(zip(blocks, blocks[order], strict=True))) == len(set(blocks))


@pytest.mark.parametrize(
    ("units", "varying", "expected_count"),
    [([0, 1, 2], [0, 0, 1], 6), ([0, 1, 0, 1], [0, 0, 1, 1], 8), ([0, 1, 2, 0], [0, 0, 1, 1], 4)],
    ids=["nested", "paired", "one pair"],
)
def test_all_allowed_orders_are_equally_probable(units, varying, expected_count):
    _, orders = draw_orders(units, varying, [0] * len(units), 1000 * expected_count)
    counts = Counter(map(tuple, orders.tolist()))
    assert len(counts) == expected_count
    assert all(880 < count < 1120 for count in counts.values())


def test_only_partly_paired_scheme_is_incomplete():
    schemes = [draw_orders(units, [0, 0, 1, 1], [0] * 4)[0] for units in ([0, 1, 2, 3], [0, 1, 0, 1], [0, 1, 2, 0])]
    assert [(scheme.is_paired, scheme.is_incomplete) for scheme in schemes] == [
        (False, False),
        (True, False),
        (True, True),
    ]
