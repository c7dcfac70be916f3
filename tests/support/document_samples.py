"""Seeded corpora of several documents, for the tests of forecasts, comparisons and trends."""

import numpy as np
from comparison_texts import simulate_documents

import vocabcast as vc
from support.samples import make_random_clustered_sample


def make_uneven_sample(seed, n_documents):
    """Return a clustered sample of `n_documents` documents whose lengths range from 5 to 200 tokens."""
    sample, rng = make_random_clustered_sample(seed, n_documents, 200), np.random.default_rng(seed)
    documents = np.array(list(sample)).reshape(n_documents, 200)
    return vc.Sample.from_documents([document[: int(5 + 195 * rng.random() ** 2)] for document in documents])


def reduce_vocabulary(sample):
    """Return `sample` with its integer tokens merged into at most 1,500 types. Its documents must be equally long."""
    return vc.Sample.from_documents(np.array(list(sample)).reshape(sample.n_documents, -1) % 1500)


def make_dated_corpus():
    """Return 160 documents of 200 tokens, with the metadata columns `year` (1800 to 1839) and `sex`.

    In the last decade, the documents with `sex` "f" share a vocabulary of only 60 types.
    """
    rng, metadata, documents = np.random.default_rng(0), [], []
    for index in range(160):
        year, sex = 1800 + index // 4, "fm"[index % 2]
        (ids,) = simulate_documents(rng, [200], clustered=True)
        metadata.append({"year": year, "sex": sex})
        documents.append(ids % 60 if year >= 1830 and sex == "f" else ids)
    return vc.Sample.from_documents(documents, metadata)
