"""Assign the documents of the study in `comparisons.py` to groups, years and authors, and weight its effects."""

from typing import NamedTuple

import numpy as np


class Layout(NamedTuple):
    """Four integer arrays with one item for each document. Groups, years and authors are numbered from 0."""

    groups: np.ndarray
    years: np.ndarray
    authors: np.ndarray
    lengths: np.ndarray


def draw_lengths(rng, scales):
    """Return a lognormal document length for each of `scales`, with a minimum of 20 and a mean of about scale + 20."""
    return (20 + scales * rng.lognormal(-0.4, 0.9, len(scales))).astype(int)


def draw_nested_layout(rng, author_counts, lengths, text_counts=(1, 1), is_uneven=False):
    """Return a layout in which each author belongs to one group and one year.

    `author_counts` is a matrix of groups by years, to which `lengths` is broadcast. Each author's number of texts is
    uniform in the inclusive range `text_counts`. If `is_uneven`, `lengths` are the scales of `draw_lengths`.
    """
    author_counts = np.asarray(author_counts)
    author_cells = np.repeat(np.arange(author_counts.size), author_counts.ravel())
    authors = np.repeat(np.arange(len(author_cells)), rng.integers(*text_counts, len(author_cells), endpoint=True))
    groups, years = np.unravel_index(author_cells[authors], author_counts.shape)
    lengths = np.broadcast_to(lengths, author_counts.shape)[groups, years]
    return Layout(groups, years, authors, draw_lengths(rng, lengths) if is_uneven else lengths)


def draw_outlier_layout(rng):
    """Return two groups of 21 and 60 documents of 100 tokens, except that the first document has 6,000."""
    layout = draw_nested_layout(rng, [[21], [60]], 100)
    layout.lengths[0] = 6000
    return layout


def draw_late_period_layout(rng, document_counts, scales):
    """Return uneven documents in two sets: the first is spread at random over years 0 to 2, and the second is year 3.

    `document_counts` and `scales` have one item for each set.
    """
    layout = draw_nested_layout(rng, [document_counts], scales, is_uneven=True)
    return layout._replace(years=np.where(layout.years, 3, rng.integers(0, 3, len(layout.years))))


def draw_spanning_layout(rng, author_count, year_count, length):
    """Return a layout in which each author has two texts in each of one to three consecutive years."""
    centres = np.arange(author_count)[:, None] % year_count
    before, after = rng.integers(0, 2, (2, author_count, 1))
    is_active = (centres - before <= np.arange(year_count)) & (np.arange(year_count) <= centres + after)
    authors, years = np.repeat(np.nonzero(is_active), 2, axis=1)
    return Layout(np.zeros_like(years), years, authors, np.full(len(years), length))


def draw_panel_layout(rng, author_count, wave_count, length, dropout_count=0):
    """Return a layout with one text by each author in each year. `dropout_count` authors leave after a random year."""
    wave_counts = np.full(author_count, wave_count)
    wave_counts[:dropout_count] = rng.integers(1, wave_count, dropout_count)
    authors, years = np.nonzero(np.arange(wave_count) < wave_counts[:, None])
    return Layout(np.zeros_like(years), years, authors, np.full(len(years), length))


def select_all(layout):
    """Return the weight 1 for every document."""
    return np.ones(len(layout.groups))


def select_last_group(layout):
    """Return whether each document is in the last group."""
    return layout.groups == layout.groups.max()


def select_last_year(layout):
    """Return whether each document is in the last year."""
    return layout.years == layout.years.max()


def select_every_twelfth(layout):
    """Return whether each document is in group or year 5, 17, 29 and so on. Either groups or years must be constant."""
    return (layout.groups + layout.years) % 12 == 5


def compute_ramp(layout):
    """Return a weight for each document that rises linearly from 0 in the first year to 1 in the last."""
    return layout.years / layout.years.max()


def compute_last_group_ramp(layout):
    """Return `compute_ramp` for the documents of the last group, and 0 for the others."""
    return compute_ramp(layout) * select_last_group(layout)
