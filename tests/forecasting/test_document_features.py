"""The features of a random sample of documents."""

from pytest import approx
from support.document_samples import make_uneven_sample

import vocabcast as vc


def test_forecast_does_not_depend_on_document_order():
    sample = make_uneven_sample(0, 200)
    original = vc.forecast(sample, "10x", sampling="documents")
    shuffled = vc.forecast(sample.shuffle_documents(), "10x", sampling="documents")
    assert original.types == approx(shuffled.types, rel=1e-3)
    assert original.hapaxes == approx(shuffled.hapaxes, rel=1e-3)
