"""What `trend` measures: the tokens of each variant, and how each is measured."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from vocabcast._utils.arrays import Floats, Ints
from vocabcast.core.options import parse_read_options
from vocabcast.exceptions import InputError
from vocabcast.io.reading.reader import Input, load_with_options
from vocabcast.io.reading.variants import Variants, require_variant_options
from vocabcast.notes import Note, Option
from vocabcast.stats.accumulation import Accumulation
from vocabcast.stats.common_size import count_size_in_documents, make_running_words_error
from vocabcast.stats.measure_registry import MEASURES
from vocabcast.stats.scorers import Scorer, build_scorer, score_documents_with_notes


class Series(NamedTuple):
    """One variant and its measure. A per-document measure also has its `scorer`, and each document's score or NaN."""

    accumulation: Accumulation
    scorer: Scorer | None = None
    scores: Floats = np.empty(0)
    notes: tuple[Note, ...] = ()

    def compute_size(self, documents: Ints) -> int:
        """Return the size of `documents` in the unit of the common size, or the number of them that have a score."""
        return (
            int(np.isfinite(self.scores[documents]).sum()) if self.scorer else self.accumulation.compute_size(documents)
        )


def read_variants(
    texts: Input, measure: str, patterns: Mapping[str, str], column: str | None, read_keywords: Mapping[str, Any]
) -> Variants:
    """Read `texts`, with a mask for each variant that `patterns` or the concordance `column` defines."""
    spec, options = MEASURES[measure], replace(parse_read_options(read_keywords), variant_column=column)
    require_variant_options(patterns, options)
    measure_option = Option("measure", measure)
    if spec.requires_unmatched_tokens and options.match is not None and not patterns:
        patterns, options = {"": options.match}, options.reset_options(["match"])
    data = load_with_options(texts, options)
    if not data.has_tokens:
        message = t"A trend needs documents with their times. For a concordance, give {Option('document_column')}."
        raise InputError("trend_needs_documents", message)
    variants = Variants.from_options(data, patterns, column)
    for name, mask in variants.masks.items():
        if not mask.any():
            raise InputError("empty_variant", t"No token belongs to the variant {name!r}.")
    if spec.is_variant_share and not variants.masks:
        raise InputError(
            "measure_needs_variants", t"{measure_option} needs {Option('variants')} or {Option('variant_column')}."
        )
    if spec.requires_unmatched_tokens and not (variants.masks and variants.has_all_words):
        message = t"{measure_option} needs running text, and {Option('match')} or {Option('variants')}."
        raise InputError("measure_needs_pattern", message)
    return variants


def build_series(
    variants: Variants, measure: str, parameters: Mapping[str, Any], *, running_words: bool, counts_documents: bool
) -> dict[str, Series]:
    """Return the series of each variant by name. Without variants there is one, whose name is empty.

    The common size counts `running_words`, or documents if `counts_documents`, and otherwise tokens or types.
    """
    spec = MEASURES[measure]
    if spec.is_variant_share and len(variants.masks) > 1:  # competing variants share only their own types
        variants = variants.drop_unmatched_tokens()
    if spec.is_variant_share or spec.requires_unmatched_tokens:
        base = Accumulation(variants.sample, measure, size_in_types=spec.is_variant_share)
        return {name: Series(replace(base, variant_mask=mask)) for name, mask in variants.masks.items()}
    samples = {name: variants.select_variant(name) for name in variants.masks} or {"": variants.sample}
    if running_words and any(sample.running is None for sample in samples.values()):
        raise make_running_words_error(variants.sample.origin.name or "The corpus")
    series = {}
    for name, sample in samples.items():
        sample = count_size_in_documents(sample) if counts_documents else sample
        series[name] = Series(Accumulation(sample, measure, running_words or counts_documents, parameters=parameters))
        if spec.is_per_document:
            scorer = build_scorer(measure, parameters)
            scores, notes = score_documents_with_notes(name or "The trend", sample, scorer, None)
            series[name] = series[name]._replace(scorer=scorer, scores=scores, notes=notes)
    return series
