"""The observed counts of tokens, types and hapaxes, and the base classes of results about one data set."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from vocabcast._utils.formatting import format_amount
from vocabcast.core.data import Data
from vocabcast.core.units import Unit, get_unit_labels
from vocabcast.notes import Note
from vocabcast.results.base import Result
from vocabcast.results.tables import format_number


def get_observed_counts(data: Data) -> dict[str, int | None]:
    """Return the numbers of tokens, types and hapaxes in `data`, by name."""
    return {"tokens": data.n_tokens, "types": data.n_types, "hapaxes": data.n_hapaxes}


def format_counts_sentence(data: Data, units: Iterable[Unit] = ()) -> str:
    """Return sentences that give the counts of `data`, what was counted, and the sample's size in other `units`."""
    labels = get_unit_labels(data)
    counts = f"{format_amount(data.n_tokens, labels.tokens)} and {format_amount(data.n_types, labels.types)}"
    if data.n_hapaxes == 1:
        counts += ", of which 1 occurs once (a hapax)"
    elif data.n_hapaxes is not None:
        counts += f", of which {data.n_hapaxes:,} occur once (hapaxes)"
    sentence = f"{data.origin.name or 'The sample'}: {counts}."
    amounts = " and ".join(format_amount(format_number(unit.total), unit.name) for unit in units)
    if not labels.description:
        return f"{sentence} Counted from {amounts}." if amounts else sentence
    source = f", from {amounts}" if amounts else ""
    return f"{sentence} Counted: {labels.description}{source}."


class DataResult(Result):
    """A result about one text or corpus."""

    data: Data

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that `data` was read from."""
        return self.data.origin.files

    @property
    def settings(self) -> Mapping[str, Any]:  # type: ignore[override]
        """How `data` was read and counted."""
        return self.data.origin.settings


@dataclass(frozen=True, eq=False, repr=False)
class DataSummary(DataResult):
    """A result about one text or corpus whose only notes are those of reading `data`."""

    data: Data

    @property
    def note_records(self) -> tuple[Note, ...]:  # type: ignore[override]
        """The notes of reading `data`."""
        return self.data.origin.note_records

    @property
    def name(self) -> str:
        """The name of `data` in titles and sentences."""
        return self.data.origin.name or "The sample"
