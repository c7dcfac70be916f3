"""Convert data to columns, and write rows as a CSV file."""

import csv
from collections.abc import Iterable, Sequence
from itertools import chain
from pathlib import Path

from vocabcast._utils.output_files import open_compressed_text
from vocabcast._utils.paths import get_format_suffix
from vocabcast.core.data import Data, Spectrum

FORMULA_PREFIXES = ("=", "+", "-", "@", "\t", "\r")


def write_csv(header: Sequence[str], rows: Iterable[Iterable[object]], path: Path) -> None:
    """Write `header` and `rows` to `path`, with the BOM that Excel needs. The delimiter is a tab except in .csv."""
    with open_compressed_text(path) as stream:
        stream.write("\ufeff")
        writer = csv.writer(stream, delimiter="," if get_format_suffix(path) == ".csv" else "\t")
        writer.writerows(map(_escape_cell, row) for row in chain([header], rows))


def _escape_cell(cell: object) -> object:
    """Return `cell`, with an apostrophe before text that a spreadsheet would run as a formula. NaN becomes empty."""
    if cell != cell:
        return ""
    return f"'{cell}" if isinstance(cell, str) and cell.lstrip("'").startswith(FORMULA_PREFIXES) else cell


def unescape_formula(cell: str) -> str:
    """Return `cell` without the apostrophe that `write_csv` puts before a formula."""
    return cell[1:] if cell[:1] == "'" and cell.lstrip("'").startswith(FORMULA_PREFIXES) else cell


def build_columns(data: Data) -> dict[str, Sequence[object]]:
    """Return the columns of a spectrum, a growth curve or else a frequency list, under zipfR's names."""
    if isinstance(data, Spectrum):
        row_count = len(data.frequencies)
        # zipfR's format has no field for the totals of an incomplete spectrum, and zipfR ignores extra columns.
        totals = {} if data.is_complete else {"N": [data.n_tokens] * row_count, "V": [data.n_types] * row_count}
        return {"m": data.frequencies.tolist(), "Vm": data.class_sizes.tolist(), **totals}
    if data.has_spectrum:
        ranked = data.frequencies.most_common()
        return {"k": range(1, len(ranked) + 1), "f": [row[1] for row in ranked], "type": [row[0] for row in ranked]}
    curves = {"V": data.types} if data.hapaxes is None else {"V": data.types, "V1": data.hapaxes}
    if any((curve % 1).any() for curve in curves.values()):  # expected values, which zipfR calls EV and EV1
        return {"N": data.tokens.tolist(), **{f"E{name}": curve.tolist() for name, curve in curves.items()}}
    return {"N": data.tokens.tolist(), **{name: curve.astype(int).tolist() for name, curve in curves.items()}}
