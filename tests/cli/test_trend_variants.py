"""The `trend` command on competing variants in a concordance."""

import pytest
from pytest import approx

LETTERS = "abcdefghij"


@pytest.fixture(
    params=[("--variant-column", "suffix"), ("--variant", "ity=ity$", "--variant", "ness=ness$")],
    ids=["column", "patterns"],
)
def trend_arguments(request, write_file):
    """The arguments for 20 texts with 10 hits each, whose share of -ity rises from 0.2 to 0.7 after ten years."""
    hit_rows, metadata_rows = ["id,lemma,suffix"], ["id,year,words"]
    for text_index in range(20):
        metadata_rows.append(f"t{text_index},{1700 + text_index},1000")
        ity_count = 2 if text_index < 10 else 7
        for hit_index in range(10):
            suffix = "ity" if hit_index < ity_count else "ness"
            hit_rows.append(f"t{text_index},{LETTERS[hit_index]}{LETTERS[text_index % 10]}{suffix},{suffix}")
    return [
        *("trend", write_file("\n".join(hit_rows), "hits.csv")),
        *("--type-column", "lemma", "--document-column", "id"),
        *("--metadata", write_file("\n".join(metadata_rows), "texts.csv")),
        *("--time", "year", "--period", 10),
        *request.param,
    ]


def test_trend_gives_share_of_each_variant(cli_json, trend_arguments, tmp_path):
    periods = cli_json(*trend_arguments, "--measure", "share", "--plot", tmp_path / "t.png")["periods"]
    assert [row["group"] for row in periods] == ["ity", "ity", "ness", "ness"]
    assert [row["value"] for row in periods] == approx([0.2, 0.7, 0.8, 0.3])


def test_trend_gives_hits_of_each_variant_at_equal_running_words(cli_json, trend_arguments):
    periods = cli_json(*trend_arguments, "--measure", "hits", "--running-words", "--size", 5000)["periods"]
    assert [row["value"] for row in periods] == approx([10, 35, 40, 15])
