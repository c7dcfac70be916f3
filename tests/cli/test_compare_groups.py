"""The `compare` command on the groups of a metadata column."""

import json

import pytest
from support.document_samples import reduce_vocabulary
from support.samples import make_clustered_sample, make_word

pytestmark = pytest.mark.slow


@pytest.fixture(scope="module")
def corpus_path(tmp_path_factory):
    """A JSON Lines corpus by three authors, of whom the third has a smaller vocabulary."""
    samples = {
        "a": make_clustered_sample(1, 12),
        "b": make_clustered_sample(2, 15),
        "c": reduce_vocabulary(make_clustered_sample(3, 30)),
    }
    lines = [
        json.dumps({"author": author, "text": " ".join(map(make_word, sample.select_documents([index])))})
        for author, sample in samples.items()
        for index in range(sample.n_documents)
    ]
    path = tmp_path_factory.mktemp("authors") / "corpus.jsonl"
    path.write_text("\n".join(lines))
    return path


def test_compare_output_is_identical_with_and_without_plot(cli_json, corpus_path, tmp_path):
    arguments = ("compare", corpus_path, "--by", "author")
    assert cli_json(*arguments, "--plot", tmp_path / "a.png") == cli_json(*arguments)


def test_compare_adjusts_p_values_by_at_most_their_number(cli_json, corpus_path):
    differences = cli_json("compare", corpus_path, "--by", "author")["differences"]
    assert all(row["p"] <= row["p_adjusted"] <= 3.5 * row["p"] for row in differences)
    assert [row["p_adjusted"] < 0.05 for row in differences] == [False, True, True]


def test_compare_against_rest_pools_other_groups(cli_json, corpus_path):
    differences = cli_json("compare", corpus_path, "--by", "author", "--against", "rest")["differences"]
    assert {row["second"] for row in differences} == {"all the others"}
