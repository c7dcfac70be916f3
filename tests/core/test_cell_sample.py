"""Matrices with large counts, whose cost must depend on the number of cells and not on the number of tokens."""

import pickle
from dataclasses import replace

import numpy as np
import pytest
from support.errors import raises_code
from support.file_builders import build_csv

import vocabcast as vc
from vocabcast.core import cell_sample
from vocabcast.core.cell_sample import CellSample
from vocabcast.core.matrix import compute_incidence

RNG = np.random.default_rng(0)
COUNTS = RNG.poisson(RNG.gamma(2, 1, (12, 80)) * np.geomspace(3e4, 0.003, 80))
COUNTS[[0, 5, -1]] = 0
COMMANDS = {
    "count": [],
    "forecast": ["--to", "2x"],
    "plan": ["--types", "75"],
    "fit": [],
    "describe": [],
    "describe-by": ["--by", "habitat"],
    "count-where": ["--where", "habitat=wet"],
}


@pytest.fixture(scope="module")
def sample():
    """The sample of `COUNTS`."""
    sample = vc.read(COUNTS, format="matrix")
    assert isinstance(sample, CellSample)
    return sample


def build_matrix(sample):
    """Return the counts of `sample` by document and by column of `COUNTS`."""
    type_ids, documents, counts = compute_incidence(sample)
    matrix = np.zeros((sample.n_documents, COUNTS.shape[1]), int)
    matrix[documents, np.array(sample.types, int)[type_ids]] = counts
    return matrix


def test_tally_equals_that_of_tokens_at_document_boundaries(sample):
    expanded = replace(sample, ids=sample.ids)
    assert type(expanded) is vc.Sample
    assert (build_matrix(expanded) == COUNTS).all()
    assert (sample.tally.counts == expanded.tally.counts).all()
    assert (sample.tally.documents == expanded.tally.documents).all()
    for name in ("first", "second", "last"):
        documents = [np.searchsorted(sample.boundaries, getattr(s.tally, name), "right") for s in (sample, expanded)]
        assert np.array_equal(*documents)


def test_positions_are_distinct_and_span_sample(sample):
    tally = sample.tally
    positions = np.concatenate([tally.first, tally.second[tally.counts > 1], tally.last[tally.counts > 2]])
    assert len(set(positions)) == len(positions)
    assert (positions.min(), positions.max()) == (0, sample.n_tokens - 1)


def test_growth_within_document_follows_interpolation():
    sample = vc.read([10**7 // np.arange(1, 3001) ** 2 + 1], format="matrix")
    sizes = np.array([10**4, 10**5, 10**6])
    assert sample.tally.types_at(sizes) == pytest.approx(sample.spectrum.interpolate_types(sizes), rel=0.1)


@pytest.mark.parametrize("indices", [[], [0], [7, 2, 2, 5, 11]])
def test_select_documents_keeps_their_cells(sample, indices):
    selected = sample.select_documents(indices)
    assert (build_matrix(selected) == COUNTS[indices]).all()
    assert selected.tally.n_tokens == COUNTS[indices].sum()


@pytest.mark.parametrize("share", [0, 0.01, 0.5, 1])
def test_adjacent_windows_partition_sample(sample, share):
    position = int(share * sample.n_tokens)
    parts = sample.prefix(position), sample.window(position, sample.n_tokens)
    assert parts[0].tally.n_tokens == position
    assert (sum(build_matrix(part).sum(0) for part in parts) == COUNTS.sum(0)).all()


def test_blocks_partition_sample(sample):
    blocks = build_matrix(sample.in_blocks(31))
    assert (blocks.sum(0) == COUNTS.sum(0)).all()
    assert np.ptp(blocks.sum(1)) <= 1


def test_subsample_is_within_cells(sample):
    drawn = build_matrix(sample.subsample(5000))
    assert drawn.sum() == 5000
    assert (drawn <= COUNTS).all()


def test_pickle_preserves_cells(sample):
    assert (build_matrix(pickle.loads(pickle.dumps(sample))) == COUNTS).all()


def test_ids_raise_above_limit():
    sample = vc.read([[10**12, 1], [3, 10**11]], format="matrix")
    assert sample.frequencies.to_mapping() == {0: 10**12 + 3, 1: 10**11 + 1}
    with raises_code("matrix_too_large"):
        list(sample)


@pytest.mark.slow
@pytest.mark.parametrize("is_long", [False, True])
@pytest.mark.parametrize("name", COMMANDS)
def test_command_does_not_build_ids(cli, write_file, monkeypatch, name, is_long):
    monkeypatch.setattr(cell_sample, "MAX_EXPANDED_TOKEN_COUNT", 0)
    labels, types = [(f"p{row}", ("wet", "dry")[row % 2]) for row in range(12)], [f"sp{index}" for index in range(80)]
    if is_long:
        body = [[*labels[row], types[column], count] for (row, column), count in np.ndenumerate(COUNTS)]
        rows, options = [["site", "habitat", "species", "count"], *body], ["--document-column", "site"]
    else:
        body = [[*label, *counts] for label, counts in zip(labels, COUNTS, strict=True)]
        rows, options = [["site", "habitat", *types], *body], ["--format", "matrix"]
    result = cli(name.partition("-")[0], write_file(build_csv(rows), "a.csv"), *options, *COMMANDS[name], status=None)
    assert result.exit_code == 0, result.output
