"""Detect running heads, feet and page numbers: lines in a margin, at a height where pages repeat their neighbours.

Heights and distances are fractions of the page's height.
"""

import re
from collections import Counter, defaultdict
from itertools import pairwise
from typing import NamedTuple

EDGE_LINE_COUNT = 6
"""A running head is among this many first or last lines that a page draws."""
MARGIN_HEIGHT, HEIGHT_TOLERANCE = 0.2, 0.003
NEIGHBOUR_OFFSETS = (-2, -1, 1, 2)
"""The pages that a page is compared with. Left and right pages often have different heads."""
MIN_PAGE_SHARE = 1 / 4
"""The share of pages that must have a running head. Chapter headings also share a height, but on few pages."""
GAP_TOLERANCE, MIN_COMMON_GAP_SHARE = 0.0005, 0.1
"""The body's line spacing and its paragraph spacing each account for more than this share of the gaps."""
MIN_LINE_SPACING = 0.012
"""Text that is closer than this to a line is its superscript or subscript."""
NUMBER = re.compile(r"\d{1,9}")
ROMAN_NUMERAL = re.compile(r"\W*(?:[ivxl]+|[IVXL]+)\W*")


class Page(NamedTuple):
    """The text of a page, in drawing order."""

    lines: list[str]
    heights: dict[int, float]
    """The heights of the first and last few lines by index, from 0 at the bottom of the page to 1 at the top."""


class _EdgeLine(NamedTuple):
    """The position of a line in the top or bottom margin."""

    height: float
    page_index: int
    line_index: int


def split_running_heads(pages: list[Page]) -> tuple[list[str], str]:
    """Return the body text of each of `pages`, and the text of their running heads, feet and page numbers."""
    gap_counts = Counter(round(gap / GAP_TOLERANCE) for page in pages for gap in _measure_body_gaps(page))
    min_count = MIN_COMMON_GAP_SHARE * gap_counts.total()
    common_gaps = [gap * GAP_TOLERANCE for gap, count in gap_counts.items() if count > min_count]
    head_positions, head_rows = set[tuple[int, int]](), list[list[_EdgeLine]]()
    # Rows are tested from the body outwards, because a head may have two lines.
    for row in sorted(_group_by_height(pages), key=lambda row: abs(row[0].height - 0.5)):
        if not _is_repeated(row, pages):
            continue
        if sum(_is_adjacent_to_body(line, pages, common_gaps, head_positions) for line in row) <= len(row) / 2:
            head_positions.update((line.page_index, line.line_index) for line in row)
            head_rows.append(row)
    for row in reversed(head_rows):  # numbers in the body can follow the page numbers by chance
        if sum(_is_inside_body(line, pages, head_positions) for line in row) > len(row) / 2:
            head_positions.difference_update((line.page_index, line.line_index) for line in row)
    bodies, heads = list[str](), list[str]()
    for page_index, page in enumerate(pages):
        body = list[str]()
        for line_index, text in enumerate(page.lines):
            (heads if (page_index, line_index) in head_positions else body).append(text)
        bodies.append("\n".join(body))
    return bodies, "\n".join(heads)


def _group_by_height(pages: list[Page]) -> list[list[_EdgeLine]]:
    """Return the lines in the margins of `pages` as rows, each of which has the lines at one height."""
    lines = (
        _EdgeLine(height, page_index, line_index)
        for page_index, page in enumerate(pages)
        for line_index, height in page.heights.items()
        if not MARGIN_HEIGHT < height < 1 - MARGIN_HEIGHT
    )
    rows: list[list[_EdgeLine]] = []
    for line in sorted(lines):
        if not rows or line.height - rows[-1][0].height > HEIGHT_TOLERANCE:
            rows.append([])
        rows[-1].append(line)
    return rows


def _is_repeated(row: list[_EdgeLine], pages: list[Page]) -> bool:
    """Return whether `row` covers enough `pages`, and most of them repeat a neighbour's words or follow its number.

    The other lines of such a row, like the head of a short chapter, are running heads too.
    """
    keys_by_page = defaultdict[int, set[str | int]](set)
    for _, page_index, line_index in row:
        text = pages[page_index].lines[line_index]
        keys_by_page[page_index].add("" if ROMAN_NUMERAL.fullmatch(text) else "".join(NUMBER.sub("", text).split()))
        keys_by_page[page_index].update(int(digits) - page_index for digits in NUMBER.findall(text))
    repeat_count = sum(
        any(keys & keys_by_page.get(page_index + offset, set()) for offset in NEIGHBOUR_OFFSETS)
        for page_index, keys in keys_by_page.items()
    )
    return repeat_count > len(keys_by_page) / 2 and len(keys_by_page) >= MIN_PAGE_SHARE * len(pages)


def _measure_body_gaps(page: Page) -> list[float]:
    """Return the small vertical distances between the measured lines of `page`, except its highest and lowest."""
    heights = sorted({round(height, 5) for height in page.heights.values()})[1:-1]
    return [upper - lower for lower, upper in pairwise(heights) if upper - lower < MARGIN_HEIGHT / 2]


def _is_inside_body(line: _EdgeLine, pages: list[Page], head_positions: set[tuple[int, int]]) -> bool:
    """Return whether at least two lines of the body lie between `line` and the nearer edge of its page."""
    outward_sign = -1 if line.height < 0.5 else 1
    outer_heights = {
        round(height / MIN_LINE_SPACING)
        for index, height in pages[line.page_index].heights.items()
        if (height - line.height) * outward_sign > HEIGHT_TOLERANCE and (line.page_index, index) not in head_positions
    }
    return len(outer_heights) >= 2


def _is_adjacent_to_body(
    line: _EdgeLine, pages: list[Page], common_gaps: list[float], head_positions: set[tuple[int, int]]
) -> bool:
    """Return whether `line` is spaced from the body like a body line, as "Dear Mother" is on each page of letters."""
    inward_sign = 1 if line.height < 0.5 else -1
    gaps = (((height - line.height) * inward_sign, index) for index, height in pages[line.page_index].heights.items())
    gap, nearest_index = min(((gap, index) for gap, index in gaps if gap > HEIGHT_TOLERANCE), default=(1, None))
    is_near = gap < MIN_LINE_SPACING or any(abs(gap - common_gap) <= GAP_TOLERANCE for common_gap in common_gaps)
    return is_near and (line.page_index, nearest_index) not in head_positions
