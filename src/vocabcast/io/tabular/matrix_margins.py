"""Find the rows of a matrix that are totals, or that may not be counts. Transpose it to find the columns.

Only a total that its sums prove is settled here. Anything else is a `Doubt`, which the user resolves.
"""

import re
from collections.abc import Sequence
from statistics import NormalDist
from typing import NamedTuple

import numpy as np

from vocabcast._utils.arrays import Floats
from vocabcast.io.tabular.matrix_labels import OPEN_EPITHET, find_name_pattern, get_stated_kind, is_measurement_name

TOTAL_LABEL = re.compile(
    r"(?i)\b(?:(?:sub)?tota(?:ls?|al|le|ux)|sums?|summ[ae]|somm[ae]|suma|richness|abundance|individuals"
    r"|(?:no|nr|n|number)\W+(?:of|species|spp))\b|^all$|^(?:grand|row|col(?:umn)?)(?:total|sum)s?$"
    r"|gesamt|\wsumme\b|итого|всего|[合小总總][计計]"
)
MIN_EVIDENCE_COUNT = 5
"""With fewer values, a species may equal the sum of the others by chance."""
MIN_SUSPECTED_TOTAL = 10
MAX_SMALL_ROW_COUNT = 100
"""Among more rows, some have a short pattern, such as 2, 2, 2, 2, by chance."""
MAX_UNDERDISPERSION_P = 0.03
"""The chance that any row of Poisson counts in a table is reported as too even. Real counts vary more."""
MAX_ROUNDING_P = 0.001
"""The chance that any row of counts in a table is reported as rounded to multiples of 5."""
MIN_YEAR, MAX_YEAR = 1000, 2100


class Doubt(NamedTuple):
    """Why a row or column may not hold counts."""

    reason: str
    """A predicate, such as "is a running number"."""
    is_likely_label: bool = True
    invalid_cell: tuple[int, int] | None = None
    """The row and column of its first cell that cannot be counted."""


def is_total_label(label: str) -> bool:
    """Return whether `label` is one that totals have, such as "Total" or "No. of species"."""
    return bool(TOTAL_LABEL.search(label.replace("_", " ")))


def find_totals(counts: Floats, labels: Sequence[str]) -> list[int]:
    """Return the indices of the rows that exactly sum the other rows or a block of them, or count their non-zero cells.

    A row without a total's label needs `MIN_EVIDENCE_COUNT` other rows, and as many non-zero cells.
    """
    labelled = [row for row, label in enumerate(labels) if is_total_label(label)]
    rows = np.delete(np.arange(len(counts)), labelled)
    unlabelled = rows[_find_margins(counts[rows])].tolist()
    if len(rows) - len(unlabelled) < MIN_EVIDENCE_COUNT or (counts[unlabelled] > 0).sum(1).min(initial=9) < 5:
        unlabelled = []
    body = np.delete(counts, labelled + unlabelled, axis=0)
    margins, totals = (body.sum(0), (body > 0).sum(0)), []
    for row in labelled:
        is_sum = len(body) > 1 and any((counts[row] == margin).all() for margin in margins)
        if counts[row].any() and (is_sum or _is_subtotal(row, counts, labels, labelled)):
            totals.append(row)
    return sorted(totals + unlabelled)


def _find_margins(counts: Floats) -> list[int]:
    """Return the row that sums the others, and the one that counts their non-zero cells, in any position."""
    if len(counts) < 3 or not counts.any():
        return []
    sums, nonzero_counts = counts.sum(0), (counts > 0).sum(0)
    largest = int(counts.sum(1).argmax())
    remainder = sums - 2 * counts[largest]
    if not remainder.any():
        return [largest]
    if (remainder == nonzero_counts - 2 * (sums > 0)).all():
        richness_rows = [row for row in np.flatnonzero((counts == remainder).all(1)).tolist() if row != largest]
        return [largest, richness_rows[0]] if richness_rows else []
    # A row of ones is not the richness: it is a type that is present everywhere.
    richness = nonzero_counts - (sums > 0)
    return np.flatnonzero((counts == richness).all(1))[:1].tolist() if richness.max() > 1 else []


def _is_subtotal(row: int, counts: Floats, labels: Sequence[str], labelled: list[int]) -> bool:
    """Return whether `row` is the sum of the rows between it and the previous or next of the `labelled` rows."""
    may_be_word = labels[row].isalpha() and labels[row].islower() and labels.count(labels[row]) == 1
    min_row_count = MIN_EVIDENCE_COUNT if may_be_word else 1
    previous = max((other for other in labelled if other < row), default=-1)
    following = min((other for other in labelled if other > row), default=len(counts))
    blocks = counts[previous + 1 : row], counts[row + 1 : following]
    return any(len(block) >= min_row_count and (block.sum(0) == counts[row]).all() for block in blocks)


def find_doubts(counts: Floats, labels: Sequence[str], *, are_types: bool, are_words: bool) -> dict[int, Doubt]:
    """Return the rows of `counts` that may be labels, measurements or totals, by index.

    The rows `are_types`, or else documents. If the types `are_words`, then "day" and "total" are types.
    """
    if not counts.size:
        return {}
    are_words &= are_types
    pattern = None if are_words else find_name_pattern(labels)
    is_regular = [bool(pattern and pattern.fullmatch(label)) for label in labels]
    reasons = _find_patterned_rows(counts, are_types=are_types, are_words=are_words) | _find_sum_rows(counts)
    doubts = {row: Doubt(reason, not is_regular[row]) for row, reason in reasons.items()}
    if not are_words:
        doubts = dict.fromkeys(_find_rounded_rows(counts), Doubt("has only multiples of 5, as estimates do")) | doubts
    if pattern and counts.shape[1] > 1:
        is_dense = counts.all(1) & (counts.max(1) > 1)
        is_dominant = (counts == counts.max(0)).all(1)
        has_evidence = is_dense & (is_dominant | (counts.shape[1] >= 3)) & (are_types or is_dense.mean() < 0.5)
        for row in np.flatnonzero(has_evidence & ~np.array(is_regular)).tolist():
            doubts.setdefault(row, Doubt("has no zero, and is named unlike the others"))
    return doubts | _find_named_rows(counts, labels, are_words=are_words)


def is_unit_count_row(counts: Floats, labels: Sequence[str]) -> bool:
    """Return whether the first row may be the number of sampling units, which iNEXT puts above incidence counts."""
    if len(counts) < 4 or find_name_pattern(labels):
        return False
    return bool(counts[0].min() >= MIN_EVIDENCE_COUNT and (counts[0] == counts.max(0)).all())


def _find_named_rows(counts: Floats, labels: Sequence[str], *, are_words: bool) -> dict[int, Doubt]:
    """Return the rows whose label is typical of a total, a measurement or an id."""
    totals = [row for row, label in enumerate(labels) if is_total_label(label)]
    if are_words:
        others = np.delete(counts, totals, axis=0).max(0, initial=0)
        totals = [row for row in totals if not labels[row].isalpha() or (counts[row] > others).mean() > 0.5]
        are_years = ((counts >= MIN_YEAR) & (counts <= MAX_YEAR)).all(1)
        names = [row for row, label in enumerate(labels) if label.lower() == "year" and are_years[row]]
        names += [row for row, label in enumerate(labels) if "_" in label and is_measurement_name(label)]
    else:
        names = [row for row, label in enumerate(labels) if is_measurement_name(label) or get_stated_kind(label)]
        names = [row for row in names if not OPEN_EPITHET.fullmatch(labels[row])]
        pattern = find_name_pattern(labels)  # "Day 1" is a document among "Day 2" and "Day 3", and "T" among letters
        if pattern and pattern.fullmatch(labels[names[0]] if names else "") and len(names) > len(labels) / 2:
            names = [row for row in names if not pattern.fullmatch(labels[row])]
        if sum(len(label) == 1 for label in labels) > max(len(labels) / 2, 2):
            names = [row for row in names if len(labels[row]) > 1]
    doubts = dict.fromkeys(names, Doubt("is named like a measurement or an id"))
    return doubts | dict.fromkeys(totals, Doubt("is named like a total, but is not the sum of the others"))


def _find_sum_rows(counts: Floats) -> dict[int, str]:
    """Return the rows that are sums of others, in a table too small to prove it, or in blocks without a known label."""
    rows = _find_margins(counts) if counts.shape[1] > 1 else []
    if rows and counts[rows[0]].sum() >= MIN_SUSPECTED_TOTAL:
        return dict.fromkeys(rows, "equals a total of the others")
    if reasons := _find_partial_total(counts):
        return reasons
    for order in (np.arange(len(counts)), np.arange(len(counts))[::-1]):
        rows, start, block_sum = [], 0, np.zeros(counts.shape[1])
        for index, row in enumerate(order.tolist()):
            if index >= start + 2 and block_sum.any() and np.array_equal(counts[row], block_sum):
                rows, start, block_sum = [*rows, row], index + 1, np.zeros(counts.shape[1])
            else:
                block_sum += counts[row]
        subtotals = counts[rows].sum(0)
        if len(rows) > 1 and subtotals.sum() >= MIN_SUSPECTED_TOTAL and len(counts) - start <= 1:
            grand_totals = [row for row in order[start:].tolist() if np.array_equal(counts[row], subtotals)]
            return dict.fromkeys(rows + grand_totals, "equals the sum of a block of the others")
    return {}


def _find_partial_total(counts: Floats) -> dict[int, str]:
    """Return a row that sums all the others but one or two, and those, which are then unlikely to be counts."""
    row_sums, sums = counts.sum(1), counts.sum(0)
    if counts.shape[1] < 3:
        return {}
    for total in np.argsort(-row_sums, kind="stable")[:3].tolist():
        remainder = sums - 2 * counts[total]
        if remainder.min() < 0 or row_sums[total] < 2 * MIN_SUSPECTED_TOTAL:
            continue
        # Floating-point subtraction of equal numbers gives +0, so equal rows have equal bytes.
        rows = {values.tobytes(): row for row, values in enumerate(counts) if row != total and row_sums[row]}
        for row in rows.values():
            rest = remainder - counts[row]
            excluded = {row, rows.get(rest.tobytes(), row)}
            if (counts[list(excluded)].sum(0) == remainder).all() and np.count_nonzero(row_sums) > len(excluded) + 2:
                return dict.fromkeys(excluded, "is not in a total") | {total: "equals a total of the others"}
    return {}


def _find_patterned_rows(counts: Floats, *, are_types: bool, are_words: bool) -> dict[int, str]:
    """Return the rows whose values are unlike counts, with the reason."""
    minima, maxima, width = counts.min(1), counts.max(1), counts.shape[1]
    is_dense = (minima > 0) & (maxima > 1)
    min_width = 8 if are_words or len(counts) > MAX_SMALL_ROW_COUNT else 4
    reasons: dict[int, str] = {}
    if not are_words:
        reasons |= dict.fromkeys(_find_outlying_rows(minima, maxima, width), "is far above all other values")
        is_code = maxima > 1
        if is_code.sum() <= min(3, len(counts) / 4) and counts[~is_code].sum() >= MIN_SUSPECTED_TOTAL:
            is_code &= (counts > 1).mean(1) >= 1 / 3
            reasons |= dict.fromkeys(np.flatnonzero(is_code).tolist(), "has numbers among presences")
    if not are_types and width >= MIN_EVIDENCE_COUNT and is_dense.mean() <= 0.5:
        rows = np.flatnonzero(minima >= MIN_SUSPECTED_TOTAL).tolist()
        reasons |= dict.fromkeys(rows, "has no small value, unlike a sample")
    if not are_words and width >= MIN_EVIDENCE_COUNT and is_dense.any():
        # The Wilson-Hilferty quantile of the index of dispersion, with Bonferroni's correction.
        z, scale = NormalDist().inv_cdf(MAX_UNDERDISPERSION_P / is_dense.sum()), 2 / (9 * (width - 1))
        max_dispersion, rows = max(1 - scale + z * scale**0.5, 0) ** 3, np.flatnonzero(minima >= 3).tolist()
        is_even = counts[rows].var(1, ddof=1) < max_dispersion * counts[rows].mean(1)
        reasons |= dict.fromkeys(np.array(rows, int)[is_even].tolist(), "varies less than counts do")
    for row in np.flatnonzero((maxima > 1) & (maxima - minima < width) & ((counts == 0).sum(1) <= 1)).tolist():
        if reason := _describe_sequence(counts[row], min_width):
            reasons[row] = reason
    return reasons


def _find_rounded_rows(counts: Floats) -> list[int]:
    """Return the rows of several different multiples of 5, if the other rows have too few to explain them."""
    is_rounded = (counts % 5 == 0).all(1)
    others = counts[~is_rounded]
    multiple_share = (others[others > 0] % 5 == 0).mean() if others.size else 1.0
    is_improbable = max(multiple_share, 0.2) ** (counts > 0).sum(1) * len(counts) < MAX_ROUNDING_P
    return [row for row in np.flatnonzero(is_rounded & is_improbable).tolist() if len(np.unique(counts[row])) > 3]


def _find_outlying_rows(minima: Floats, maxima: Floats, width: int) -> list[int]:
    """Return the rows, at most half of all, whose least value is several times the greatest value of the others."""
    order = np.argsort(-minima, kind="stable")
    later_maxima = np.maximum.accumulate(maxima[order][::-1])[::-1]
    half, factor = len(order) // 2, 2 if width >= MIN_EVIDENCE_COUNT else 5
    has_gap = minima[order][:half] > factor * np.maximum(later_maxima[1 : half + 1], 2)
    return order[: np.flatnonzero(has_gap).max(initial=-1) + 1].tolist() if width > 1 else []


def _describe_sequence(values: Floats, min_width: int) -> str | None:
    """Return how `values` are a constant, a running number or codes, if they are too many to be so by chance."""
    levels, level_counts = np.unique(values, return_counts=True)
    if len(levels) == 1:
        is_notable = len(values) >= min_width or (min_width <= 4 and len(values) > 1 and levels[0] >= 10)
        return "has the same number in every cell" if is_notable else None
    if (np.diff(levels) != 1).any():
        return None
    is_sorted = bool((np.diff(values) >= 0).all())
    if len(levels) == len(values):
        return "is a running number" if len(values) >= min_width + 2 * (not is_sorted) else None
    is_cyclic, is_balanced = np.array_equal(values, np.resize(levels, len(values))), np.ptp(level_counts) == 0
    if levels[0] == 1 and len(values) >= min_width + 2 and level_counts.min() > 1:
        return "has a pattern of codes" if is_sorted or is_cyclic or (is_balanced and len(values) >= 12) else None
    return None
