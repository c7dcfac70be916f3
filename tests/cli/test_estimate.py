"""The `estimate` command."""

import vocabcast as vc


def test_json_matches_library_for_same_seed(cli_json, corpus_layouts):
    result = cli_json("estimate", corpus_layouts / "all.txt", "--share", "5%", "--seed", 3)
    assert tuple(result["types"].values()) == vc.estimate(corpus_layouts / "all.txt", 0.05, rng=3).types


def test_json_reports_bytes_read(cli_json, corpus_layouts):
    result = cli_json("estimate", corpus_layouts / "all.txt", "--share", "5%", "--seed", 3)
    assert result["bytes_read"] < 0.1 * result["bytes"]


def test_plot_is_written(cli_json, corpus_layouts, tmp_path):
    cli_json("estimate", corpus_layouts / "all.txt", "--share", "5%", "--seed", 3, "--plot", tmp_path / "e.png")
    assert (tmp_path / "e.png").exists()
