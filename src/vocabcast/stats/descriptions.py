"""The sentences that describe a permutation test, for the output and the methods paragraph."""

from collections.abc import Iterator

from vocabcast._utils.formatting import format_amount, format_list
from vocabcast.notes import Citation, Message
from vocabcast.stats.designs import BLOCKS_PER_WINDOW
from vocabcast.stats.significance import DesignKind, DesignSummary, SignificanceMethod

ROUNDING_TOLERANCE = 1e-9
"""An adjustment below this is not shown."""
MAX_T_SENTENCE = t"The p-values were adjusted by the step-down max-T method of {Citation('Westfall & Young', 1993)}."
HOLM_SENTENCE = t"The p-values were adjusted by the method of {Citation('Holm', 1979)}."

_PERMUTED_PARTS = {
    DesignKind.DOCUMENTS: "whole {units}.",
    DesignKind.MATCHED_EXCERPTS: "{units}, truncated to matching lengths. Long texts repeat their words, which alone "
    "changes the measure, so the values and the totals are those of the excerpts.",
    DesignKind.POOLED_SITES: "whole {units}. Larger plots have more species, so small sites were pooled to match the "
    "large ones, in the order of the rows.",
    DesignKind.BLOCKS: "equal blocks, as the documents differ in length but words do not cluster in them.",
    DesignKind.WINDOW_BLOCKS: "blocks of {block_size}, as there are too few documents. The result holds for these "
    "texts only, and many short texts are richer than one long text by that alone.",
    DesignKind.TOKENS: "tokens, which are assumed to be independent.",
}
_THINNED_SITES = "{units}, subsampled to matching sizes. The values and the totals are those of the subsamples."


def describe_threshold(level: float) -> str:
    """Return a sentence, after a space, on the threshold of significance if `level` is not the usual one."""
    return "" if level == 0.95 else f" Significant means an adjusted p of at most {1 - level:.2g}."


def describe_units(method: SignificanceMethod) -> str:
    """Return the sampling units of `method`, as a plural noun phrase."""
    return f"units (by {method.unit_column})" if method.unit_column else "sites" if method.has_sites else "documents"


def describe_permutations(method: SignificanceMethod) -> Iterator[Message]:
    """Yield the sentences on what was permuted, and on what the values are net of."""
    variants_by_sentence: dict[str, list[str]] = {}
    for design in method.designs:
        variants_by_sentence.setdefault(_describe_design(method, design), []).append(design.variant)
    for sentence, variants in variants_by_sentence.items():
        yield f"For {format_list(variants)}, {sentence}" if len(variants_by_sentence) > 1 else sentence
    if not method.coverage and any(design.size_limit == method.size is not None for design in method.designs):
        yield f"The {describe_units(method)} are few and unequal, so the size is one that most permutations reach."
    if method.is_paired:
        yield "The test is paired: a unit with text in several groups or periods is compared with itself."
    if any(design.is_net_of_lengths for design in method.designs):
        lengths = "sizes of its sites" if method.has_sites else "lengths of its documents"
        yield f"Each value is net of what the {lengths} explain."


def _describe_design(method: SignificanceMethod, design: DesignSummary) -> str:
    """Return the sentence on the parts that `design` permuted."""
    block_size = format_amount((method.size or 0) // BLOCKS_PER_WINDOW, method.unit)
    is_thinned = method.has_sites and design.kind is DesignKind.MATCHED_EXCERPTS
    parts = (_THINNED_SITES if is_thinned else _PERMUTED_PARTS[design.kind]).format(
        units=describe_units(method), block_size=block_size
    )
    return f"p-values are from {method.permutations:,} permutations of {parts}"


def describe_floor(method: SignificanceMethod, subject: str) -> str:
    """Return the sentence that no test of `subject` by `method` could have been significant."""
    cause = "permutations" if method.uses_holm else describe_units(method)
    return f"There are too few {cause} to test {subject}: no adjusted p-value could be below {method.min_p:.2g}."
