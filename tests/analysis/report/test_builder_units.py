"""The sampling unit in the tests of a report."""

import numpy as np
import pytest
from support.designs import make_corpus
from support.errors import raises_code

import vocabcast as vc


@pytest.mark.slow
def test_unit_applies_to_comparison(tmp_path):
    codes = np.repeat(np.arange(10), 3)
    corpus = make_corpus(np.random.default_rng(0), 30, code=[f"x{code}" for code in codes], group=codes % 2)
    vc.report(corpus, tmp_path / "report.html", by="group", unit="code", models=[])
    assert "units (by code)" in (tmp_path / "report.html").read_text()


def test_unit_without_test_raises(sample, tmp_path):
    with raises_code("option_not_applicable") as raised:
        vc.report(sample.prefix(2000), tmp_path / "report.html", unit="author")
    assert raised.value.options[0] == "unit"
