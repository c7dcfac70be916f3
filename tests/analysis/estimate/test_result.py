"""The summary of a `CorpusEstimate`."""

import vocabcast as vc


def test_summary_reports_increased_share(corpus_layouts):
    assert "A share of 0.1% would" in vc.estimate(corpus_layouts / "all.txt", 0.001, match="a$").summary()


def test_summary_reports_amount_read(cli, corpus_layouts):
    assert "Sampling read" in cli("estimate", corpus_layouts / "all.txt", "--share", "5%").stdout
