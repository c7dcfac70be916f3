"""Counting of sampled blocks."""

import gzip

import pytest
from pytest import approx

import vocabcast as vc
from vocabcast.core.options import ReadOptions
from vocabcast.io.block_sampling.counting import count_sampled_parts
from vocabcast.io.block_sampling.partitioning import BlockSelector, partition_sources, select_parts
from vocabcast.io.sources import Source


@pytest.mark.slow
@pytest.mark.parametrize("ngram", [1, 3])
@pytest.mark.parametrize("name", ["all.txt", "all.txt.gz", "all.csv", "all.parquet", "shards"])
def test_sampling_every_block_counts_each_token_once(corpus_layouts, name, ngram):
    paths = sorted((corpus_layouts / name).iterdir()) if name == "shards" else [corpus_layouts / name]
    options = ReadOptions(ngram=ngram)
    selector = BlockSelector(seed=0, share=1.0, block_bytes=3000)
    partitions = partition_sources([Source.from_path(path) for path in paths], options)
    actual = count_sampled_parts(list(select_parts(partitions, selector)), selector, options)
    expected = vc.count(paths, ngram=ngram)
    assert sum(actual.weights) == approx(sum(partition.size for partition in partitions))
    assert actual.tally.n_documents == len(actual.weights)
    assert (actual.tally.n_tokens, actual.tally.n_types) == approx((expected.n_tokens, expected.n_types), rel=1e-3)
    if ngram == 1:
        assert actual.tally.frequencies.to_mapping() == expected.frequencies.to_mapping()


def test_gutenberg_licence_is_excluded(write_file, uneven_texts):
    header = "The Project Gutenberg eBook of X\n" + "licence " * 2000
    start_marker = "\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\n"
    end_marker = "\n*** END OF THE PROJECT GUTENBERG EBOOK X ***\n"
    result = vc.estimate(write_file(header + start_marker + "\n".join(uneven_texts) + end_marker), 0.4)
    assert not result.exact
    assert "licence" not in result.data.types


def test_compressed_file_without_suffix_is_counted_in_full(write_file, uneven_texts):
    result = vc.estimate(write_file(gzip.compress("\n".join(uneven_texts).encode(), 1)), 0.3)
    assert result.exact
    assert result.tokens.estimate == 600_000


def test_ngram_overlap_does_not_inflate_running_words(corpus_layouts):
    assert vc.estimate(corpus_layouts / "all.txt", 0.05, ngram=5).running_words == approx(600_000, rel=0.01)
