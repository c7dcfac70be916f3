"""Load the groups of a comparison, and leave out those that are too small to compare."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import median_low
from typing import NamedTuple

from vocabcast._utils.formatting import format_amount, format_list
from vocabcast.core.data import Data
from vocabcast.core.groups import MISSING_GROUP, make_ungrouped_note
from vocabcast.core.screening import screen_data
from vocabcast.exceptions import InputError
from vocabcast.io.reading.batch import Batch
from vocabcast.io.reading.variants import Variants
from vocabcast.notes import Note, Option
from vocabcast.stats.common_size import OUTLIER_RATIO
from vocabcast.stats.designs import MIN_TOKEN_COUNT

MAX_OUTLIER_TOKEN_COUNT = 1000
"""A group of this size is compared however much larger the others are."""


class NamedGroup(NamedTuple):
    """One group. `source` is the index of the input or metadata group, which its variants share."""

    name: str
    data: Data
    source: int


def load_groups(
    batch: Batch, by: Sequence[str], patterns: Mapping[str, str], variant_column: str | None
) -> tuple[list[NamedGroup], list[Note]]:
    """Return the groups of `batch`, or each variant of each, and a note on any documents that have no value of `by`."""
    texts, n_ungrouped = list[NamedGroup](), 0
    for item in batch.texts:
        data = item.load_data()
        if by and data.origin.properties.is_ungrouped:
            n_ungrouped += getattr(data, "n_documents", 0)
        else:
            texts.append(NamedGroup(item.name, data, len(texts)))
    notes = [make_ungrouped_note(n_ungrouped, by)] if n_ungrouped else []
    if not (patterns or variant_column):
        return texts, notes
    groups = []
    for text_name, data, source in texts:
        variants = Variants.from_options(data, patterns, variant_column)
        for variant in variants.masks:
            name, hits = f"{text_name}, {variant}" if len(texts) > 1 else variant, variants.select_variant(variant)
            groups.append(NamedGroup(name, replace(hits, origin=replace(hits.origin, name=name)), source))
    return groups, notes


def drop_tiny_groups(
    groups: Sequence[NamedGroup], min_token_count: int, size: int | None
) -> tuple[list[NamedGroup], list[Note]]:
    """Return the screened `groups` that can be compared, and a note on the others. Raise `InputError` below two.

    A group needs `min_token_count` tokens. If that is `MIN_TOKEN_COUNT`, the common size counts tokens, and a group
    that is far smaller than the typical one is also left out, unless it reaches the `size` that the user gave.
    """
    if min_token_count == MIN_TOKEN_COUNT and groups:
        outlier_limit = min(
            median_low(group.data.n_tokens for group in groups) // OUTLIER_RATIO, MAX_OUTLIER_TOKEN_COUNT
        )
        min_token_count = max(min(outlier_limit, size or outlier_limit), MIN_TOKEN_COUNT)
    kept = [group._replace(data=screen_data(group.data)) for group in groups if group.data.n_tokens >= min_token_count]
    dropped = [(name, data.n_tokens) for name, data, _ in groups if data.n_tokens < min_token_count]
    if len(kept) < 2:
        raise _make_group_count_error([group.name for group in kept], dropped, min_token_count)
    if not dropped:
        return kept, []
    names = format_list(f"{name} ({format_amount(n_tokens, 'tokens')})" for name, n_tokens in dropped)
    sentence, params = t"The analysis left out {names} as too small.", {"names": [name for name, _ in dropped]}
    return kept, [Note("groups_too_small", t"Left out as too small: {names}.", methods_sentence=sentence, **params)]


def _make_group_count_error(kept: list[str], dropped: list[tuple[str, int]], min_token_count: int) -> InputError:
    """Return the error for fewer than two groups, after those `dropped` for their number of tokens."""
    if not dropped:
        name, remedy = kept[0] if kept else MISSING_GROUP, t"Split a corpus with {Option('by')}."
        return InputError("too_few_groups", t"A comparison needs two groups, but there is only {name}. {remedy}")
    name, n_tokens = dropped[0]
    if not n_tokens:
        return InputError("empty_group", t"{name} has no tokens, and a comparison needs two groups that do.")
    size = format_amount(n_tokens, "tokens")
    return InputError("group_too_small", t"{name} has only {size}, and a comparison needs {min_token_count}.")
