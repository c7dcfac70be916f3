"""Describe the cells of a table's columns, whatever the columns are called."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import pairwise, zip_longest
from operator import eq
from typing import NamedTuple

NUMBER = re.compile(r"[-+−]?\d[\d.,'’ \u00a0\u202f]*(?:[eE][-+]?\d+)?%?")
YEAR = re.compile(r"(?:19|20)\d\d")
INTEGER = re.compile(r"\d{1,18}(?:\.0+|(?:\.\d+)?[eE]\+?\d\d?)?")
FRACTION = re.compile(r".*(?:%|[eE]-\d+)|(?:0[.,]\d*[1-9]\d*|\d+[.,](?!\d{3}$)\d*[1-9]\d*)")
"""A number that cannot be a count. Three decimals may be a group of thousands."""
UNSPACED_LETTER = re.compile(r"[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff]")
CODE_CHARACTER = re.compile(r"[\d/_:]")
MAX_CODE_SHARE_OF_PROSE, MAX_CODE_SHARE_OF_WORDS = 0.25, 0.02
LETTERS_PER_UNSPACED_WORD = 3
SCRIPT_SAMPLE_LENGTH = 2000
MAX_TIED_SHARE = 0.5
MIN_SEQUENCE_LENGTH = 8
"""Fewer counts than this can be consecutive, or all different, by chance."""
MIN_GAPPED_SEQUENCE_LENGTH = 20
"""Fewer counts than this can be all different, and cover half of their range, by chance."""


class Column(NamedTuple):
    """A column of a table, with its cells."""

    position: int
    name: str
    cells: list[str]
    """The non-empty cells of the rows that were profiled."""
    is_numeric: bool
    words_per_cell: float
    joined_positions: tuple[int, ...] = ()
    """The further columns whose cells are joined to those at `position`, if an option lists several."""

    @property
    def positions(self) -> tuple[int, ...]:
        """The indices of all the table's columns that this column consists of."""
        return self.position, *self.joined_positions

    def __str__(self) -> str:
        return repr(self.name[:40]) if self.name else f"column {self.position + 1}"


def profile_columns(header: list[str], rows: Sequence[Sequence[str]]) -> list[Column]:
    """Return a `Column` for each name in `header`, with the statistics of its cells in `rows`."""
    return [
        profile_column(index, name, [row[index] for row in rows if index < len(row)])
        for index, name in enumerate(header)
    ]


def profile_column(position: int, name: str, all_cells: Iterable[str]) -> Column:
    """Return the column `name` at `position`, with the statistics of `all_cells`."""
    cells = list(filter(None, map(str.strip, all_cells)))
    # Digits sort before letters, so this comparison spares most words the slower regular expression.
    candidates = Counter([cell for cell in cells if cell < ":" or cell[0] == "−"])
    is_numeric = sum(count for cell, count in candidates.items() if NUMBER.fullmatch(cell)) > len(cells) / 2
    return Column(position, name.strip(), cells, is_numeric, estimate_word_count(cells) / (len(cells) or 1))


def estimate_word_count(cells: Iterable[str]) -> float:
    """Return the approximate number of words in the non-empty `cells`, also in scripts that have no spaces."""
    text = " ".join(cells)
    word_count = text.count(" ") + text.count("\n") + bool(text)
    if text.isascii():
        return word_count
    step = len(text) // SCRIPT_SAMPLE_LENGTH + 1
    return word_count + step * len(UNSPACED_LETTER.findall(text[::step])) / LETTERS_PER_UNSPACED_WORD


def has_words(column: Column) -> bool:
    """Return whether the first cells of `column` are words or prose, and not dates, paths or codes."""
    sample = "".join(cell[:100] for cell in column.cells[:20])
    max_share = MAX_CODE_SHARE_OF_PROSE if column.words_per_cell > 1 else MAX_CODE_SHARE_OF_WORDS
    return len(CODE_CHARACTER.findall(sample)) <= max_share * len(sample)


def parse_integers(column: Column) -> list[int]:
    """Return the values of the cells of `column` that are non-negative integers, in order."""
    values = {cell: int(float(cell)) for cell in set(column.cells) if INTEGER.fullmatch(cell)}
    return [values[cell] for cell in column.cells if cell in values]


def has_fractions(column: Column) -> bool:
    """Return whether most of the distinct cells of `column` are fractions or percentages."""
    cells = set(column.cells)
    return sum(map(bool, map(FRACTION.fullmatch, cells))) >= len(cells) / 2


def is_running_number(column: Column, min_length: int = MIN_SEQUENCE_LENGTH) -> bool:
    """Return whether `column` numbers its rows, perhaps with gaps, restarts or in another order.

    Counts differ in having ties. With `min_length` rows, only an exact numbering from 0 or 1 qualifies.
    """
    if 0 < MAX_TIED_SHARE * len(column.cells) < sum(map(eq, column.cells, column.cells[1:], strict=False)):
        return False  # this settles a long frequency list quickly
    values = parse_integers(column)
    if len(values) < max(min_length, len(column.cells) / 2):
        return False
    if len(values) < MIN_SEQUENCE_LENGTH:
        return values[0] <= 1 and values == [*range(values[0], values[0] + len(values))]
    if len(set(values)) == len(values):
        max_span = 2 * len(values) if len(values) >= MIN_GAPPED_SEQUENCE_LENGTH else len(values)
        return max(values) - min(values) < max_span or values == sorted(values)
    steps = Counter("next" if second == first + 1 else second for first, second in pairwise(values))
    return steps["next"] > len(values) / 2 and steps["next"] + steps[0] + steps[1] == len(values) - 1


def is_constant_within(column: Column, groups: Column) -> bool:
    """Return whether some of `groups` have several rows, and `column` has one value in each group."""
    group_count = len(set(groups.cells))
    return len(groups.cells) > group_count == len(set(zip_longest(groups.cells, column.cells)))


def is_sum_of(total: Column, parts: Sequence[Column]) -> bool:
    """Return whether there are several `parts`, whose sum in each row is the value of `total`."""
    if len(parts) < 2:
        return False
    sums = [sum(row) for row in zip_longest(*map(parse_integers, parts), fillvalue=0)]
    return bool(sums) and sums == parse_integers(total)


def has_distinct_cells(column: Column) -> bool:
    """Return whether nearly all cells of `column` differ, as the types of a frequency list do."""
    allowed_repeat_count = 1 if len(column.cells) < 10 and not column.name else 0
    return len(set(column.cells)) >= 0.9 * len(column.cells) - allowed_repeat_count


def are_counts_of(numbers: Column, labels: Column) -> bool:
    """Return whether `numbers` are distributed like the frequencies of `labels`, unlike years, ids or class labels.

    Frequencies belong to distinct labels, and either are in descending order or have a small mode.
    """
    values = parse_integers(numbers)
    body = values[1:-1]  # the first or last row may be a count of empty lines, or a total
    is_ranked = body == sorted(body, reverse=True) and len({*values}) > 1 and max(values) > 1
    if not labels.name and len({len(cell.split()) for cell in labels.cells}) > 1:  # may be texts with class labels
        has_count_shape = is_ranked and (len(values) > 9 or values == sorted(values, reverse=True))
    else:
        mode, mode_count = Counter(body or [0]).most_common(1)[0]
        has_count_shape = is_ranked or len(values) < 10 or (mode_count > 1 and mode in sorted(set(body))[:3])
    is_binary = {*values} == {0, 1}
    return has_count_shape and has_distinct_cells(labels) and not is_binary and not has_only_years(numbers)


def has_only_years(column: Column) -> bool:
    """Return whether each cell of `column` is a year from 1900 to 2099."""
    return all(map(YEAR.fullmatch, column.cells))
