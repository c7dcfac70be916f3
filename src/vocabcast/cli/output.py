"""The output of a command: the printed result, its notes, and the files that the user requested."""

import io
import json
import math
import sys
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

import vocabcast as vc
from vocabcast._utils.formatting import escape_control_characters
from vocabcast._utils.output_files import open_transaction, require_suffix, validate_destination
from vocabcast.cli.options import CliOption, OutputFileOption
from vocabcast.exceptions import InputError
from vocabcast.notes import Option

if TYPE_CHECKING:
    from vocabcast.results import Result

type Panel = Callable[[Any], object]
"""A function that draws on the Matplotlib axes that it is passed."""
type Destinations = Sequence[tuple[Path, Sequence[str]]]
"""The files that a command writes, each with the suffixes that it may have. No suffixes means any."""

MAX_PANEL_COUNT = 60
OUTPUT_OPTIONS = [
    OutputFileOption("--csv", "Write the table to a .csv file.", ".csv", group="Output"),
    CliOption("--json", "Print only JSON.", keyword="as_json", group="Output"),
    CliOption("--methods", "Add a paragraph for a paper's methods, with references.", group="Output"),
    OutputFileOption("--plot", "Draw the result to a .png, .svg, .pdf or .tif file.", group="Output"),
    CliOption("--plot-size SIZE", "The plot's width and height, such as 8.5x7cm or 6x4in.", group="Output"),
    CliOption("--dpi N", "The plot's dots per inch; by default 300.", type=int, group="Output"),
    CliOption("--title TEXT", "The plot's title. With '' it has none.", group="Output"),
]


@dataclass(frozen=True)
class Output:
    """All the `destinations` of a command, and the values of `OUTPUT_OPTIONS`."""

    destinations: Destinations
    csv: Path | None
    as_json: bool
    methods: bool
    plot: Path | None
    plot_size: str | None
    dpi: int | None
    title: str | None

    def __post_init__(self) -> None:
        """Raise `InputError` if a plot setting is invalid, or is given without a plot."""
        if self.plot is not None:
            from vocabcast.plots.saving import validate_plot_settings

            validate_plot_settings(self.plot, self.plot_size, self.dpi)
        for name in ("plot_size", "dpi", "title"):
            if self.plot is None and getattr(self, name) is not None:
                raise make_dependent_option_error(name, "plot")

    def emit_result(
        self, result: Result, panels: Sequence[Panel] = (), writers: Iterable[Callable[[], None]] = ()
    ) -> None:
        """Write all the files or none, then print `result` and its notes.

        The plot shows `panels`, or by default `result.plot`. Each of `writers` writes one of the command's own files.
        """
        validate_destinations(self.destinations, result.inputs)
        text = _format_result(result, self.as_json, self.methods)
        with open_transaction():
            if self.plot is not None:
                self._save_plot(panels or [result.plot], self.plot)
            if self.csv is not None:
                vc.write(result, self.csv)
            for write_file in writers:
                write_file()
        print_with_notes(text, result.notes)

    def _save_plot(self, panels: Sequence[Panel], destination: Path) -> None:
        """Draw `panels` in one figure, and save it to `destination`."""
        if len(panels) > MAX_PANEL_COUNT:
            message = t"{Option('plot')} would draw {len(panels)} panels. Select at most {MAX_PANEL_COUNT}."
            raise InputError("too_many_panels", message)
        axes = vc.plots.new_axes(panels=len(panels))
        for ax, draw_panel in zip(axes, panels, strict=True):
            draw_panel(ax)
        vc.plots.save(axes[0], destination, size=self.plot_size, dpi=self.dpi, title=self.title)


def print_result(result: Result, *, as_json: bool) -> None:
    """Print `result` as text or as JSON, and its notes."""
    print_with_notes(_format_result(result, as_json, with_methods=False), result.notes)


def print_with_notes(text: str, notes: Iterable[str]) -> None:
    """Print `text` to standard output, and `notes` to standard error."""
    print_stdout(text)
    for note in notes:
        print_stderr(f"Note: {note}")


def _format_result(result: Result, as_json: bool, with_methods: bool) -> str:
    """Return `result` as JSON or as text, optionally with its methods paragraph."""
    if as_json:
        methods = {"methods": result.methods()._asdict()} if with_methods else {}
        return json.dumps(_replace_non_finite(result.to_dict() | methods), indent=2)
    summary = result.summary(notes=False)
    return f"{summary}\n\n{result.methods()}" if with_methods else summary


def make_dependent_option_error(keyword: str, required_keyword: str) -> InputError:
    """Return the error for the option `keyword`, given without the option `required_keyword` that it modifies."""
    return InputError("option_not_applicable", t"{Option(keyword)} does not apply without {Option(required_keyword)}.")


def validate_destinations(destinations: Destinations, inputs: Collection[Path]) -> None:
    """Raise `InputError` if one of `destinations` cannot be written, is one of `inputs`, or is named twice."""
    real_paths = set()
    for destination, suffixes in destinations:
        real_path = validate_destination(destination, inputs)
        if real_path in real_paths:
            raise InputError("duplicate_output", t"Two outputs are named {destination}. Give each its own name.")
        real_paths.add(real_path)
        if suffixes:
            require_suffix(destination, *suffixes)


def print_stdout(text: str) -> None:
    """Print `text` with its control characters escaped. Raise `InputError` if the write fails."""
    try:
        print(escape_control_characters(text), flush=True)
    except BrokenPipeError:  # Click exits without a message when the reader closes the pipe
        raise
    except OSError as error:
        sys.stdout = io.StringIO()  # otherwise Python's flush at exit would fail again
        raise InputError("write_failed", t"Cannot write the output: {error.strerror}.") from error


def print_stderr(text: str) -> None:
    """Print the note or error `text` to standard error, with its control characters escaped."""
    click.echo(escape_control_characters(text), err=True)


def _replace_non_finite(value: Any) -> Any:
    """Return `value` with None for each NaN or infinity at any depth, because JSON has neither."""
    if isinstance(value, dict):
        return {key: _replace_non_finite(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_replace_non_finite(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value
