"""Power-law exponents."""

import vocabcast as vc


def test_rank_exponent_is_undefined_for_incomplete_spectrum():
    assert vc.zipf_indices(vc.example("shakespeare")).exponent_records[0].reason.code == "unlisted_ranks"
