"""Find the rows of a table of counts that are totals, subtotals or other summaries of the remaining rows.

A total is proved by its sum, in any language and position. A known label confirms it. A row that has only the sum, or
only the label, is asked about. So are the rows beyond a grand total, and statistics such as the number of types.
"""

import re
from itertools import takewhile
from typing import NamedTuple

import numpy as np

from vocabcast._utils.arrays import Floats, Ints

SUMMARY_LABEL = re.compile(
    r"(?i)^$|tota[al]|\b(?:sum|summ?[ae]|somm[ae]|all|tokens|types|unique|richness)\b|gesamt|итого|合[计計]"
)
STATISTIC_LABEL = re.compile(r"(?i)\b(?:number of|hapax|singleton|mean\b|average|median|m(?:ax|in)(?:imum)?\b)")
MAX_SUMMARY_ROW_COUNT = 4
MAX_FOOTER_ROW_COUNT = 8
MIN_SUSPECTED_STATISTIC = 3
"""A smaller count often equals the number of hapaxes by chance."""
MIN_SUSPECTED_TOTAL = 20
"""A smaller count can equal the sum of the other rows by chance."""
MIN_SUSPECTED_LAST_TOTAL = 5
"""The same limit for the last row, where the largest count of a list rarely is."""


class TotalRows(NamedTuple):
    """The indices of the rows that are `certain` to be summaries, and of those that are `suspected`."""

    certain: list[int]
    suspected: list[int]


def find_total_rows(labels: list[str], counts: Floats) -> TotalRows:
    """Return the summary rows among the rows that have these `labels` and `counts`."""
    if len(counts) < 3:
        return TotalRows([], [])
    certain, suspected = _find_sums(labels, counts)
    footer = [row for row in _find_footer(counts, certain + suspected) if row not in certain]
    if certain and all(_is_summary_label(labels[row]) for row in footer):
        certain += footer
    else:
        suspected += footer
    suspected += _find_statistics(labels, counts, certain + suspected)
    return TotalRows(certain, [row for row in dict.fromkeys(suspected) if row not in certain])


def _is_summary_label(label: str) -> bool:
    """Return whether `label` names a total or a statistic, and is not spelt as an ordinary lowercase word."""
    is_word = label.isalpha() and label.islower()
    return bool(label and not is_word and (SUMMARY_LABEL.search(label) or STATISTIC_LABEL.search(label)))


def _find_footer(counts: Floats, totals: list[int]) -> list[int]:
    """Return the grand total near either end of `counts`, and the rows beyond it, which it does not include."""
    top = int(counts.argmax())
    rows = range(len(counts))
    for body, footer in ((rows[:top], rows[top + 1 :]), (rows[top + 1 :], rows[:top][::-1])):
        # If the outermost row is in `totals`, then `top` is a subtotal.
        if 0 < len(footer) <= min(MAX_FOOTER_ROW_COUNT, len(body)) and len(body) > 2 and footer[-1] not in totals:
            body_sum = counts[body.start : body.stop].sum() - sum(counts[row] for row in totals if row in body)
            if counts[top] == body_sum and (top in totals or body_sum >= MIN_SUSPECTED_TOTAL):
                return [top, *footer]
    return []


def _find_statistics(labels: list[str], counts: Floats, totals: list[int]) -> list[int]:
    """Return the first or last rows other than `totals` that each hold a statistic of the rest, by value and label."""
    remaining = np.delete(np.arange(len(counts)), totals)
    for rows in (remaining[::-1], remaining):
        for size in range(min(MAX_SUMMARY_ROW_COUNT, len(rows) - 3), 0, -1):
            block, body = rows[:size].tolist(), rows[size:]
            if all(_is_statistic(labels, counts, row, body) for row in block):
                return sorted(block)
    return []


def _is_statistic(labels: list[str], counts: Floats, row: int, body: Ints) -> bool:
    """Return whether `row` holds a statistic of the rows `body`, and has a label that is unlike theirs."""
    label, value, body_counts = labels[row], counts[row], counts[body]
    is_type_count = value in (len(body), np.count_nonzero(body_counts), np.count_nonzero(body_counts == 1))
    if value < MIN_SUSPECTED_STATISTIC:
        return False
    if _is_summary_label(label):
        return bool(is_type_count or value == body_counts.max() or abs(value - body_counts.mean()) < 1)
    return is_type_count and _get_label_shape(label) not in {_get_label_shape(labels[other]) for other in body}


def _get_label_shape(label: str) -> tuple[int, bool]:
    """Return the number of words in `label`, and whether it starts with a capital."""
    return len(label.split()), label[:1].isupper()


def _find_sums(labels: list[str], counts: Floats) -> TotalRows:
    """Return the totals and subtotals among three or more rows, with the figures that are labelled like them."""
    certain = _find_labelled_totals(labels, counts)
    for rows in (range(len(counts) - 1, -1, -1), range(len(counts))):
        certain += _find_summary_block(rows, labels, counts, certain)
    remaining = np.delete(np.arange(len(counts)), certain)
    if len(remaining) < 2:
        return TotalRows(certain, [])
    remaining_labels = [labels[row] for row in remaining] if certain else labels
    proved = _find_subtotals(counts[remaining]) or _find_grand_total(remaining_labels, counts[remaining])
    suspected = remaining[proved].tolist()
    if suspected and all(SUMMARY_LABEL.search(labels[row]) for row in suspected):
        return TotalRows(certain + suspected, [])
    top = int(remaining[counts[remaining].argmax()])
    is_largest = counts[top] >= MIN_SUSPECTED_TOTAL and np.count_nonzero(counts[remaining] == counts[top]) == 1
    if not suspected and is_largest and labels[top] and SUMMARY_LABEL.search(labels[top]):
        suspected = [top]  # it may be the total of a longer list
    return TotalRows(certain, suspected)


def _find_labelled_totals(labels: list[str], counts: Floats) -> list[int]:
    """Return the rows labelled as totals that sum the rows above them, or that together sum all other rows."""
    labelled = [row for row, label in enumerate(labels) if "ota" in label or "OTA" in label]
    labelled = [row for row in labelled if SUMMARY_LABEL.search(labels[row])]
    labelled_sum = counts[labelled].sum()
    other_sum = counts.sum() - labelled_sum
    if len(counts) > len(labelled) + 1 and labelled_sum in (other_sum, 2 * other_sum if len(labelled) > 2 else 0):
        return labelled
    totals: list[int] = []
    prefix_sums = np.concatenate([[0], np.cumsum(counts)])
    for row in labelled:
        start = totals[-1] + 1 if totals else 0
        min_row_count = 2 if labels[row].isalpha() and not totals else 1  # a word can tie with the word above it
        if row >= start + min_row_count and counts[row] == prefix_sums[row] - prefix_sums[start]:
            totals.append(row)
    # In a word list, "total" can equal the sum of a few rows at the top by chance.
    return totals if len(totals) > 1 or not all(labels[row].islower() for row in totals) else []


def _find_summary_block(rows: range, labels: list[str], counts: Floats, totals: list[int]) -> list[int]:
    """Return the leading `rows` that are labelled as summaries, if one of them is the sum of the remaining rows.

    Other figures, such as the number of types, may be listed with the total.
    """
    block = [*takewhile(lambda row: row in totals or SUMMARY_LABEL.search(labels[row]), rows[:MAX_SUMMARY_ROW_COUNT])]
    for size in range(len(block), 0, -1):
        if len(counts) > size + 1 and np.delete(counts, [*totals, *block[:size]]).sum() in counts[block[:size]]:
            return [row for row in block[:size] if row not in totals]
    return []


def _find_grand_total(labels: list[str], counts: Floats) -> list[int]:
    """Return the rows that hold the sum of all others: one row, perhaps with the number of types; or one label's."""
    top, total = int(counts.argmax()), counts.sum()
    is_last = top == len(counts) - 1 > 2
    is_labelled = SUMMARY_LABEL.search(labels[top])
    if len(counts) > 2 and (
        is_labelled or counts[top] >= (MIN_SUSPECTED_LAST_TOTAL if is_last else MIN_SUSPECTED_TOTAL)
    ):
        remainder = total - 2 * counts[top]
        if remainder == 0:
            return [top]
        if remainder == len(counts) - 2 > 2 and (rows := np.flatnonzero(counts == remainder).tolist()):
            return [top, min(rows, key=lambda row: (not SUMMARY_LABEL.search(labels[row]), abs(row - top)))]
    return _find_repeated_subtotals(labels, counts) if total >= 2 * MIN_SUSPECTED_TOTAL else []


def _find_repeated_subtotals(labels: list[str], counts: Floats) -> list[int]:
    """Return the rows with one label that together sum all others, in any order, with their grand total if any."""
    top, total = int(counts.argmax()), counts.sum()
    # No count exceeds its subtotal, so the label is that of one of the largest rows.
    for label in dict.fromkeys(labels[row] for row in np.argpartition(counts, -min(len(counts), 3))[-3:]):
        if 1 < labels.count(label) < len(labels) - 1:
            rows = [row for row, other in enumerate(labels) if other == label]
            if 2 * counts[rows].sum() == total:
                return rows
            if top not in rows and 3 * counts[rows].sum() == 3 * counts[top] == total:
                return [*rows, top]
    return []


def _find_subtotals(counts: Floats) -> list[int]:
    """Return the rows that each sum the block above them, or each the block below, with their grand total if any."""
    rows, total = np.arange(len(counts)), counts.sum()
    top = int(counts.argmax())
    grand_totals = [top] if top in (0, len(counts) - 1) and 3 * counts[top] == total else []
    rows = np.delete(rows, grand_totals)
    if counts[rows].sum() >= 2 * MIN_SUSPECTED_TOTAL:
        for ordered_rows in (rows, rows[::-1]):
            if block_ends := _find_block_ends(counts[ordered_rows]):
                return sorted([*ordered_rows[block_ends].tolist(), *grand_totals])
    return []


def _find_block_ends(counts: Floats) -> list[int]:
    """Return the last rows of two or more blocks that cover `counts`, each of which ends in the sum of its rows."""
    prefix_sums = np.concatenate([[0], np.cumsum(counts)])
    ends: list[int] = []
    end, pair_count = len(counts) - 1, 0
    while end >= 0:
        start = int(np.searchsorted(prefix_sums, prefix_sums[end] - counts[end]))
        pair_count += start == end - 1
        ends.append(end)
        # Any two equal counts make a block, so a run of them proves nothing.
        if start >= end or prefix_sums[end] - prefix_sums[start] != counts[end] or pair_count > len(ends) / 2 + 3:
            return []
        end = start - 1
    return ends if len(ends) - pair_count > 1 else []
