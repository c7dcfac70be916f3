"""The `describe` command."""

import pytest
from support.samples import make_clustered_sample, make_word


@pytest.mark.slow
def test_show_outputs_and_plots_every_diagnostic(cli_json, write_file, tmp_path):
    paths = [
        write_file(" ".join(map(make_word, make_clustered_sample(seed, documents=seed))), f"$x^$_{seed}.txt")
        for seed in (40, 50, 60)
    ]
    result = cli_json("describe", *paths, "--show", "zipf,burstiness,randomness,rho", "--plot", tmp_path / "all.svg")
    assert len(result["diagnostics"]) == 10
    assert (tmp_path / "all.svg").read_text().count('id="axes_') == 7 + 13


def test_by_folder_pools_files_of_each_directory(cli_json, write_file, tmp_path):
    for name in ("a/1.txt", "a/2.txt", "b/1.txt"):
        write_file("one two one", name)
    assert [row["tokens"] for row in cli_json("describe", tmp_path, "--by", "folder")["texts"]] == [6, 3]
