"""Observed growth curves."""

from collections import Counter

import pytest
from hypothesis import given
from support.errors import raises_code
from support.token_strategies import TOKEN_LISTS

import vocabcast as vc

USER_SCRIPT = """
import vocabcast as vc

data = vc.count("novel.txt")
print(data.frequencies, data.spectrum.n_hapaxes, data.n_tokens, data.n_types, data.n_hapaxes, data.origin.settings)
if data.has_positions:
    print(data.frequencies.most_common(5))
"""


@given(TOKEN_LISTS.filter(len))
def test_growth_curve_counts_each_prefix(tokens):
    curve = vc.Sample.from_tokens(tokens).growth_curve(1)
    counters = [Counter(tokens[:length]) for length in range(1, len(tokens) + 1)]
    assert curve.types.tolist() == [len(counter) for counter in counters]
    assert curve.hapaxes.tolist() == [list(counter.values()).count(1) for counter in counters]


@pytest.mark.parametrize("attribute", ["spectrum", "frequencies"])
def test_growth_curve_raises_on_access_to_counts(sample, attribute):
    with raises_code("growth_curve_without_counts"):
        getattr(sample.growth_curve(), attribute)


@pytest.mark.slow
def test_counts_of_any_data_type_pass_strict_mypy(write_file, tmp_path):
    from mypy import api

    script = write_file(USER_SCRIPT, "script.py")
    flags = ["--strict", "--config-file=", f"--cache-dir={tmp_path / 'cache'}", "--follow-imports=silent"]
    report, _, exit_status = api.run([*flags, str(script)])
    assert exit_status == 0, report
