"""Seeded synthetic samples."""

from types import SimpleNamespace

import numpy as np

import vocabcast as vc


class TokenObject(SimpleNamespace):
    """A token with a `text` attribute that is compared by identity, like a spaCy token."""

    __hash__ = object.__hash__
    __eq__ = object.__eq__


def make_zipf_ids(n_tokens, n_types=30_000, exponent=1.2, seed=0):
    """Return `n_tokens` type ids below `n_types`, drawn independently with weights `(id + 5) ** -exponent`."""
    weights = (np.arange(n_types) + 5.0) ** -exponent
    return np.random.default_rng(seed).choice(n_types, n_tokens, p=weights / weights.sum())


def make_word(number):
    """Return a word that is unique to `number`, by mapping its decimal digits to the letters a to j."""
    return "".join("abcdefghij"[int(digit)] for digit in str(number))


def make_zipf_sample():
    """Return a `Sample` of 30,000 words drawn independently from a Zipf-Mandelbrot distribution, in 30 documents."""
    return vc.Sample.from_tokens(map(make_word, make_zipf_ids(30_000))).in_blocks(30)


def make_clustered_sample(seed=0, documents=100, length=300, exponent=1.3, echoing=0.4):
    """Return a `Sample` of integer tokens whose types cluster within documents, as in real text.

    Args:
        seed: The random seed.
        documents: The number of documents.
        length: The number of tokens in each document.
        exponent: The exponent of the Zipf-Mandelbrot distribution of the tokens.
        echoing: The probability that a token is replaced by a copy of an earlier token of its document.
    """
    rng = np.random.default_rng(seed)
    ids = make_zipf_ids(documents * length, 300_000, exponent, seed).reshape(documents, length)
    for position in range(1, length):
        document_indices = np.flatnonzero(rng.random(documents) < echoing)
        ids[document_indices, position] = ids[document_indices, rng.integers(0, position, len(document_indices))]
    return vc.Sample.from_documents(ids.tolist())


def make_random_clustered_sample(seed, documents, length):
    """Return a clustered sample whose `exponent` and `echoing` are drawn at random from `seed`.

    Each seed gives a different population, because intervals are calibrated across populations, not for each one.
    """
    exponent, echoing = np.random.default_rng(seed).uniform([1.05, 0.1], [1.6, 0.5])
    return make_clustered_sample(seed, documents, length, exponent, echoing)
