"""Several fits to the same data, shown with one column for each model."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from vocabcast.models.fitting.bootstrap import Bootstrap
from vocabcast.models.fitting.result import Fit, build_fit_sections, build_rejection_notes, plot_fits
from vocabcast.notes import Message, Note, group_similar_notes
from vocabcast.results import Axes, PlotAxes, Result, Row
from vocabcast.results.observed import get_observed_counts


@dataclass(frozen=True, eq=False, repr=False)
class Fits(Result):
    """The result of `fit_several`: several models fitted to the same data.

    Attributes:
        fits: One `Fit` for each model that could be fitted.
        sizes: The sample sizes, besides the observed one, at which to show expected values.
        bootstraps: One `Bootstrap` for each fit, or none.
        refusal_records: The label of each model that could not be fitted, with the reason as a `Note`.

    Examples:
        >>> vc.fit_several(["zm", "fzm"], vc.example("shakespeare")).to_frame()["model"].tolist()
        ['zm', 'fzm']
    """

    fits: tuple[Fit, ...]
    sizes: tuple[int, ...] = ()
    bootstraps: tuple[Bootstrap, ...] = ()
    refusal_records: tuple[tuple[str, Note], ...] = ()

    @property
    def refusals(self) -> tuple[str, ...]:
        """The reason for each model that could not be fitted, as text."""
        return tuple(str(reason) for _, reason in self.refusal_records)

    @property
    def inputs(self) -> tuple[Path, ...]:
        """The files that the data were read from."""
        return self.fits[0].inputs

    @property
    def settings(self) -> Mapping[str, Any]:  # type: ignore[override]
        """The options that the data were read with, and the seed of any bootstrap."""
        return (self.bootstraps or self.fits)[0].settings

    @property
    def note_records(self) -> tuple[Note, ...]:  # type: ignore[override]
        """The distinct notes of the fits and bootstraps, then failed goodness-of-fit tests, then grouped refusals."""
        notes = dict.fromkeys(note for result in (*self.fits, *self.bootstraps) for note in result.note_records)
        return *notes, *build_rejection_notes(self.fits), *group_similar_notes(self.refusal_records)

    def plot(self, ax: Axes | None = None, *, kind: Literal["growth", "spectrum"] = "growth") -> PlotAxes:
        """Plot the models against the data.

        Args:
            ax: The axes to draw on. By default a new figure is created.
            kind: `growth` for the growth curve, or `spectrum` for the frequency spectrum.

        Returns:
            The axes.

        Raises:
            InputError: If `kind` is unknown.
        """
        return plot_fits(self.fits, self.sizes, ax, kind)

    def describe_procedure(self) -> list[Message]:
        """Return the sentences of the methods paragraph for each fit and each bootstrap."""
        return [sentence for result in (*self.fits, *self.bootstraps) for sentence in result.describe_procedure()]

    def rows(self) -> list[Row]:
        """Return one row for each model, with its parameters, population size, cost and goodness of fit."""
        return [row for fit in self.fits for row in fit.rows()]

    def build_sections(self) -> list[str | list[Row]]:
        """Return the observed counts, the parameters, the table that compares the models, and any intervals."""
        intervals = [section for bootstrap in self.bootstraps for section in bootstrap.build_sections()]
        return [*build_fit_sections(self.fits, self.sizes), *intervals]

    def build_summary_rows(self) -> list[Row]:
        """Return one row for each model, with its expected values at the largest size and its RMS error."""
        size, rows = max([self.fits[0].data.n_tokens, *self.sizes]), []
        for fit in self.fits:
            point = next((row for row in fit.compute_expected_rows([size]) if row["tokens"] == size), {})
            row = {"model": fit.model.label, f"types at {size:,}": point.get("types"), "hapaxes": point.get("hapaxes")}
            rows.append(row | {"population": fit.format_population(), "RMS error": round(fit.rms_error)})
        return rows

    def build_json_fields(self) -> dict[str, Any]:
        """Return the observed counts, and an entry for each fit that includes its bootstrap."""
        bootstraps = {bootstrap.fit: bootstrap.build_json_fields() for bootstrap in self.bootstraps}
        entries = [fit.build_json_entry(self.sizes, bootstraps.get(fit)) for fit in self.fits]
        return {"observed": get_observed_counts(self.fits[0].data), "fits": entries}
