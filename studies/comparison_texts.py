"""Generate the random corpora of the study in `comparisons.py`.

A source draws the tokens of every document from one population, whatever its group and year, so the null hypothesis is
true by construction. Turnover renames types one to one, which changes no measure of any single period.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from scipy import sparse

import vocabcast as vc
from vocabcast.core.sample import Record
from vocabcast.measures.windowed import mtld

CORPUS_PATHS = {
    "brown": "data/corpora/brown.jsonl.gz",
    "reuters": "data/corpora/reuters.jsonl.gz",
    "novels": "data/novels/eng",
    # MTLD rises by two thirds from 100 to 400 tokens of Hungarian, but hardly changes in English.
    "hungarian novels": "data/novels/hun",
}
SIMULATED_SOURCES = ("random tokens", "clustered", "community")
VARIANT_PATTERNS = {"a": "1$", "b": "2$"}
MERGED_TYPE_COUNT = 50
REPETITION_DISTANCE = 20
PASSAGE_LENGTH = 2000
SPECIES_COUNT = 400
SCORED_EXCERPT_LENGTH = 200
GOLDEN_RATIO = (1 + 5**0.5) / 2


@cache
def compute_zipf_cdf(exponent):
    """Return the cumulative probabilities of 100,000 types under a Zipf-Mandelbrot law with `exponent`."""
    weights = (np.arange(100_000) + 5.0) ** -exponent
    return np.cumsum(weights / weights.sum())


def simulate_documents(rng, lengths, clustered):
    """Return an array of Zipf-distributed type IDs for each document length in `lengths`.

    If `clustered`, up to half of a document's tokens repeat an earlier token of that document.
    """
    documents = []
    for length in lengths:
        ids = np.searchsorted(compute_zipf_cdf(1.1), rng.random(length))
        positions = np.arange(length)
        # The rate is drawn in either case, so that `clustered` does not change the random stream.
        repeat_draws, repeat_rate = rng.random(length), rng.uniform(0.2, 0.5)
        is_repeat = repeat_draws < (repeat_rate if clustered else 0)
        source_positions = np.where(is_repeat, (rng.random(length) * positions).astype(int), positions)
        for _ in range(5):  # pointer jumping, because a token may repeat another repeat
            source_positions = source_positions[source_positions]
        documents.append(ids[source_positions])
    return documents


def compute_boundaries(lengths):
    """Return the start of each document of `lengths`, followed by the end of the last."""
    return np.append(0, np.cumsum(lengths))


def compute_positions(lengths):
    """Return the position of each token within its document, for documents of `lengths`."""
    boundaries = compute_boundaries(lengths)
    return np.arange(boundaries[-1]) - np.repeat(boundaries[:-1], lengths)


def build_sample(ids, lengths, metadata=None):
    """Return a `vc.Sample` of documents of `lengths`, whose types are the integers in `ids`."""
    codes, types = pd.factorize(ids)
    records = tuple(map(Record, metadata or [{}] * len(lengths)))
    return vc.Sample(codes.astype(np.int32), tuple(types.tolist()), compute_boundaries(lengths), records)


@cache
def read_corpus(path):
    """Return the type IDs and the document boundaries of the corpus at `path`."""
    sample = vc.read(path)
    return sample.ids.astype(np.int64), sample.boundaries


def draw_excerpts(ids, boundaries, rng, layout):
    """Return the type IDs and the lengths of random excerpts of `ids`, one for each row of `layout`.

    Each author is a distinct document of `boundaries`, and an author's excerpts do not overlap. An excerpt is no longer
    than its document.
    """
    documents = rng.choice(len(boundaries) - 1, layout.authors.max() + 1, replace=False)[layout.authors]
    available_lengths = np.diff(boundaries)[documents]
    lengths = np.minimum(layout.lengths, available_lengths)
    offsets = rng.integers(available_lengths - lengths + 1)
    for author in np.flatnonzero(np.bincount(layout.authors) > 1):
        rows = np.flatnonzero(layout.authors == author)
        stride = lengths[rows].max()
        offsets[rows] = stride * rng.choice(available_lengths[rows[0]] // stride, len(rows), replace=False)
    return ids[np.repeat(boundaries[documents] + offsets, lengths) + compute_positions(lengths)], lengths


@cache
def score_excerpts(path):
    """Return a matrix of the type IDs of four excerpts of each document at `path`, and the MTLD of each row."""
    ids, boundaries = read_corpus(path)
    starts = (boundaries[:-1, None] + 2 * SCORED_EXCERPT_LENGTH * np.arange(4)).ravel()
    excerpts = ids[starts[:, None] + np.arange(SCORED_EXCERPT_LENGTH)]
    return excerpts, np.array([mtld(build_sample(row, [len(row)])) for row in excerpts])


def draw_heteroscedastic_excerpts(path, rng, layout):
    """Return the type IDs and lengths of excerpts whose MTLD has one mean, but a larger variance in the last group.

    The last group is drawn from the lowest and highest quarters of the scores, and the other groups from the rest. The
    two strata of each group, below and above the overall mean, are weighted so that they have exactly that mean.
    """
    excerpts, scores = score_excerpts(path)
    first_quartile, third_quartile = np.quantile(scores, [0.25, 0.75])
    is_extreme, deviations = (scores < first_quartile) | (scores > third_quartile), scores - scores.mean()
    is_last, rows = layout.groups == layout.groups.max(), np.empty(len(layout.groups), int)
    for is_selected, is_candidate in ((is_last, is_extreme), (~is_last, ~is_extreme)):
        strata = (is_candidate & (deviations < 0), is_candidate & (deviations >= 0))
        weights = sum(stratum / abs(deviations[stratum].sum()) for stratum in strata)
        rows[is_selected] = rng.choice(len(scores), is_selected.sum(), p=weights / weights.sum())
    return excerpts[rows].ravel(), np.full(len(rows), SCORED_EXCERPT_LENGTH)


@cache
def compute_species_cdf():
    """Return the cumulative relative abundances of a fixed lognormal community of `SPECIES_COUNT` species."""
    abundances = np.sort(np.random.default_rng(0).lognormal(0, 1.5, SPECIES_COUNT))[::-1]
    return np.cumsum(abundances / abundances.sum())


def simulate_plots(rng, layout):
    """Return the species of the individuals in each plot of `layout`, and the number of individuals in each plot.

    The counts are negative binomial, with `layout.lengths` as their means. A plot of twice the mean is distributed as
    the union of two plots.
    """
    counts = np.maximum(rng.negative_binomial(layout.lengths / 4, 0.2), 1)
    return np.searchsorted(compute_species_cdf(), rng.random(counts.sum())), counts


def draw_tokens(source, data_directory, rng, layout):
    """Return the type IDs and the lengths of the documents of `layout`, from the population that `source` names."""
    match source:
        case "random tokens" | "clustered":
            return np.concatenate(simulate_documents(rng, layout.lengths, source == "clustered")), layout.lengths
        case "community":
            return simulate_plots(rng, layout)
        case "brown by MTLD":
            return draw_heteroscedastic_excerpts(data_directory / CORPUS_PATHS["brown"], rng, layout)
        case "hungarian passages":
            ids, _ = read_corpus(data_directory / CORPUS_PATHS["hungarian novels"])
            return draw_excerpts(ids, np.arange(0, len(ids), PASSAGE_LENGTH), rng, layout)
        case _:
            return draw_excerpts(*read_corpus(data_directory / CORPUS_PATHS[source]), rng, layout)


def merge_types(ids, shares):
    """Return `ids` with a share of the types merged into the first `MERGED_TYPE_COUNT`. `shares` has one per token.

    The merged types are the same in every trial, so that the effect has one true value.
    """
    return np.where(ids * GOLDEN_RATIO % 1 < shares, ids % MERGED_TYPE_COUNT, ids)


def repeat_tokens(rng, ids, lengths, rates):
    """Return `ids` with each token replaced, with its probability in `rates`, by a recent token of its document."""
    distances = np.minimum(rng.integers(1, REPETITION_DISTANCE + 1, len(ids)), compute_positions(lengths))
    return ids[np.arange(len(ids)) - distances * (rng.random(len(ids)) < rates)]


def rename_types(rng, ids, years, share):
    """Return `ids` with a random `share` of the types renamed in each year, cumulatively. `years` has one per token."""
    codes, types = pd.factorize(ids)
    rename_counts = np.cumsum(rng.random((years.max() + 1, len(types))) < share, axis=0)
    return ids + (ids.max() + 1) * rename_counts[years, codes]


def draw_variant_codes(rng, lengths, rates):
    """Return 1 or 2 for each token that is a hit of the first or second variant, and 0 for any other token.

    `rates` has the two variants' mean hits per token. Their rates vary independently between documents.
    """
    document_rates = np.multiply(rates, rng.uniform(0.4, 1.6, (len(lengths), 2)))
    thresholds, draws = np.repeat(document_rates.cumsum(axis=1), lengths, axis=0), rng.random(lengths.sum())
    return np.select([draws < thresholds[:, 0], draws < thresholds[:, 1]], [1, 2])


@dataclass(frozen=True)
class CorpusGenerator:
    """A distribution of corpora, with or without an effect.

    Attributes:
        source: The population of the tokens, as for `draw_tokens`.
        draw_layout: A function from a random generator to a `Layout`.
        effect_weights: A function from a `Layout` to the weight of the effect in each document, from 0 to 1.
        effect: The share of the types or tokens that the effect changes, at weight 1.
        effect_kind: `merge` merges types, `repeat` repeats tokens, and `thin` removes hits. If there are variants,
            the effect applies only to the second.
        baseline: A function from a `Layout` to the share of merged types in each document, in all trials.
        turnover: The share of the types that are renamed in each year.
        author_spread: The upper limit of the authors' own repetition rates, which are uniformly distributed.
        slope_spread: The upper limit of the change in an author's repetition rate per year, which is 0 on average.
        variant_rates: The mean hits per token of the two variants of `VARIANT_PATTERNS`. Each token is assigned at
            random, so their vocabularies are disjoint copies of one population.
    """

    source: str
    draw_layout: Callable
    effect_weights: Callable
    effect: float
    effect_kind: str = "merge"
    baseline: Callable | None = None
    turnover: float = 0
    author_spread: float = 0
    slope_spread: float = 0
    variant_rates: tuple[float, float] | None = None

    def generate_tokens(self, data_directory, rng, has_effect):
        """Return the type IDs of a random corpus, and its `Layout` with the actual document lengths."""
        layout = self.draw_layout(rng)
        ids, lengths = draw_tokens(self.source, data_directory, rng, layout)
        effects = np.repeat(has_effect * self.effect * self.effect_weights(layout), lengths)
        if self.variant_rates:
            variant_codes = draw_variant_codes(rng, lengths, self.variant_rates)
            effects = effects * (variant_codes == 2)
            if self.effect_kind == "thin":
                variant_codes[rng.random(len(ids)) < effects] = 0
        merged_shares = np.repeat(self.baseline(layout), lengths) if self.baseline else 0
        ids = merge_types(ids, merged_shares + effects * (self.effect_kind == "merge"))
        if self.author_spread or self.effect_kind == "repeat":
            author_rates = rng.uniform(0, self.author_spread, layout.authors.max() + 1)[layout.authors]
            if self.slope_spread:
                slopes = rng.uniform(-self.slope_spread, self.slope_spread, layout.authors.max() + 1)[layout.authors]
                author_rates += self.slope_spread * layout.years.max() / 2 + slopes * (
                    layout.years - layout.years.mean()
                )
            rates = np.repeat(author_rates, lengths) + effects * (self.effect_kind == "repeat")
            ids = repeat_tokens(rng, ids, lengths, rates)
        if self.turnover:
            ids = rename_types(rng, ids, np.repeat(layout.years, lengths), self.turnover)
        return 10 * ids + variant_codes if self.variant_rates else ids, layout._replace(lengths=lengths)


def build_corpus(ids, layout):
    """Return one sample whose metadata has `group`, `year` and `author`, unless they are constant or identify rows."""
    columns = {}
    if layout.groups.any():
        columns["group"] = [f"g{group}" for group in layout.groups.tolist()]
    if layout.years.any():
        columns["year"] = layout.years.tolist()
    if np.bincount(layout.authors).max() > 1:
        columns["author"] = [f"a{author}" for author in layout.authors.tolist()]
    metadata = [dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True)]
    return build_sample(ids, layout.lengths, metadata)


def build_spectra(ids, layout):
    """Return the frequency spectrum of each group."""
    token_groups = np.repeat(layout.groups, layout.lengths)
    group_ids = [ids[token_groups == group] for group in np.unique(layout.groups)]
    return [build_sample(selected, [len(selected)]).spectrum for selected in group_ids]


def build_assemblages(ids, layout, has_abundances=False):
    """Return each group as read from a matrix of sites by species, with presences or, if `has_abundances`, counts."""
    sites = np.repeat(np.arange(len(layout.lengths)), layout.lengths)
    matrix = sparse.csr_array((np.ones(len(ids), int), (sites, pd.factorize(ids)[0])))
    if not has_abundances:
        matrix = matrix.sign()
    return [vc.read(matrix[layout.groups == group], format="matrix") for group in np.unique(layout.groups)]
