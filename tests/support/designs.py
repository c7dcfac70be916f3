"""Seeded corpora with groups, periods and authors, for the tests of `compare` and `trend`."""

import numpy as np
from comparison_texts import repeat_tokens, simulate_documents

import vocabcast as vc


def make_corpus(rng, lengths=150, repeat_rates=0, vocabulary_sizes=10**6, **columns):
    """Return a clustered sample with one document for each item of the metadata `columns`.

    Each other argument is a number, or has one for each document. A share `repeat_rates` of a document's tokens repeat
    a recent one, and its types are merged into `vocabulary_sizes`.
    """
    records = [dict(zip(columns, row, strict=True)) for row in zip(*map(_to_list, columns.values()), strict=True)]
    lengths = np.broadcast_to(lengths, len(records))
    rates, sizes = (
        np.repeat(np.broadcast_to(values, len(records)), lengths) for values in (repeat_rates, vocabulary_sizes)
    )
    ids = repeat_tokens(rng, np.concatenate(simulate_documents(rng, lengths, True)) % sizes, lengths, rates)
    return vc.Sample.from_documents(np.split(ids, np.cumsum(lengths)[:-1]), records)


def _to_list(values):
    """Return `values` as a list of Python objects."""
    return np.asarray(values).tolist()


def measure_rejection_rate(run_test, trial_count=200):
    """Return the share of seeded trials in which `run_test(rng)` returns a list with a p-value of at most 0.05."""
    return np.mean([min(run_test(np.random.default_rng(seed))) <= 0.05 for seed in range(trial_count)])
