"""Measures that need token order are undefined for a matrix."""

import numpy as np
from support.errors import raises_code

import vocabcast as vc


def test_mtld_is_undefined_for_matrix():
    sample = vc.read(np.random.default_rng(0).poisson(np.geomspace(0.005, 3, 200), (30, 200)), format="matrix")
    with raises_code("token_order_required", vc.UndefinedError):
        vc.measures.windowed.mtld(sample)
