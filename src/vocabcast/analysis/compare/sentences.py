"""The sentences on which test a comparison made, and on how to get a better one."""

from collections.abc import Iterator

from vocabcast.notes import Citation, Message, Option
from vocabcast.stats import descriptions
from vocabcast.stats.common_size import DOCUMENT_NOUNS
from vocabcast.stats.designs import MIN_DOCUMENT_COUNT
from vocabcast.stats.significance import DesignKind, MethodKind, SignificanceMethod

_DESCRIPTIONS: dict[MethodKind, Message] = {
    MethodKind.WELCH: t"The test is Welch's ({Citation('Welch', 1947):year}) t-test.",
    MethodKind.PAIRED_T: "The test is a paired t-test.",
    MethodKind.NORMAL: "The tokens are assumed to be drawn independently. The test uses a normal approximation.",
    MethodKind.FORECAST: "Texts below the common size were forecast, and the intervals combine those of the forecasts. "
    "There is no test.",
    MethodKind.UNTESTED: "Counts do not show how words cluster, so there is no test.",
}


def describe_test(method: SignificanceMethod, has_scores: bool) -> Iterator[Message]:
    """Yield the sentences that say which test was made."""
    if has_scores:
        yield (
            f"Each {method.unit_column} has the mean score of its documents."
            if method.unit_column
            else "Each document has one score."
        )
    if method.kind is MethodKind.PERMUTATION:
        yield from descriptions.describe_permutations(method)
    else:
        yield _DESCRIPTIONS[method.kind]
        if method.uses_design(DesignKind.MATCHED_EXCERPTS):
            yield (
                "The groups' documents differ in length, which affects every measure. The means and the totals are "
                "therefore those of their beginnings, truncated to matching lengths."
            )
    if has_scores:
        yield t"The effect size is Hedges' ({Citation('Hedges', 1981):year}) g."
    if method.is_confounded_by_length:
        yield (
            "The documents differ in length, and long documents repeat their words. That alone changes the count "
            "at equal size, and is not separated from a real difference here."
        )


def generate_advice(method: SignificanceMethod, has_scores: bool) -> Iterator[Message]:
    """Yield the sentences that tell the user how to get a different or a better test."""
    if method.kind is MethodKind.UNTESTED:
        yield t"Compare the texts themselves; or if the tokens are random, add {Option('sampling', 'random')}."
    if has_scores and method.uses_design(DesignKind.MATCHED_EXCERPTS):
        yield t"To compare whole documents, add {Option('size', 'own')}."
    if method.uses_design(DesignKind.WINDOW_BLOCKS) and not method.has_sites:
        yield f"To compare authors, give {MIN_DOCUMENT_COUNT} texts or more of each."
    if method.uses_design(DesignKind.POOLED_SITES) or (
        method.has_sites and method.uses_design(DesignKind.MATCHED_EXCERPTS)
    ):
        yield t"If all plots are of equal size, compare them with {Option('size', 'sites')}."
    if method.unit in DOCUMENT_NOUNS:
        yield f"Larger {method.unit} have more types, so this assumes that they are as large in every group."
    if method.is_confounded_by_length:
        yield "The permutation test, at a size that every group reaches, corrects for it."
