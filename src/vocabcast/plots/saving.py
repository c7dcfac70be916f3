"""The saving of a figure, at the size and resolution that a journal requires."""

import math
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vocabcast._utils.output_files import stage_output
from vocabcast._utils.paths import PathLike
from vocabcast.exceptions import InputError
from vocabcast.notes import Option
from vocabcast.plots.fonts import configure_plain_text
from vocabcast.plots.legend import get_root_figure, lay_out_title_and_legend

TIFF_SUFFIXES = (".tif", ".tiff")
SIZE_PATTERN = re.compile(r"(\d+(?:\.\d+)?) ?(?:cm|mm|in)? ?[x×] ?(\d+(?:\.\d+)?) ?(cm|mm|in)")
UNITS_PER_INCH = {"cm": 2.54, "mm": 25.4, "in": 1}
MIN_SIDE_INCHES, MAX_SIDE_INCHES = 1.5, 60
MIN_PANEL_WIDTH_INCHES, MIN_PANEL_HEIGHT_INCHES = 2.7, 2.3
MIN_DPI, DEFAULT_DPI, MAX_DPI = 50, 300, 2400
MAX_PIXEL_COUNT = 400_000_000
MAX_FULL_RESOLUTION_PANELS = 12
EMBEDDED_FONTS: Any = {"pdf.fonttype": 42, "ps.fonttype": 42}
"""TrueType, because publishers reject the Type 3 fonts that Matplotlib writes by default."""


class JournalFigure(Figure):
    """A figure that embeds TrueType fonts however it is saved, without changing Matplotlib's global settings."""

    def savefig(self, *args: Any, **kwargs: Any) -> None:
        """Save the figure as `Figure.savefig` does, with `EMBEDDED_FONTS`."""
        with matplotlib.rc_context(EMBEDDED_FONTS):
            super().savefig(*args, **kwargs)


def save(
    ax: Axes,
    destination: PathLike,
    inputs: Iterable[Path] = (),
    *,
    size: str | None = None,
    dpi: int | None = None,
    title: str | None = None,
) -> None:
    """Save the figure that contains `ax`.

    Args:
        ax: The return value of a result's `plot`.
        destination: A path that ends in .png, .svg, .pdf or .tif.
        inputs: Files that must not be overwritten.
        size: The width and height, such as `"8.5x7cm"`, `"170x100mm"` or `"6x4in"`. Font sizes do not change.
        dpi: The dots per inch of a PNG or TIFF file: by default 300, or 150 for more than 12 panels.
        title: Replaces the title of a single plot, or goes above several panels. With `""` there is none.

    Raises:
        InputError: If `size` or `dpi` is invalid; if `destination` has another suffix, is read-only or is one of
            `inputs`; or if the write fails. An existing file is then unchanged.

    Examples:
        >>> ax = vc.forecast("novel.txt").plot()
        >>> vc.plots.save(ax, "figure.pdf", size="8.5x8cm", title="")
    """
    validate_plot_settings(destination, size, dpi)
    figure = get_root_figure(ax)
    width, height = _parse_size(size) if size else figure.get_size_inches()
    dpi = dpi or (DEFAULT_DPI if len(figure.axes) <= MAX_FULL_RESOLUTION_PANELS else DEFAULT_DPI // 2)
    _validate_resolution(dpi, width, height)
    if size and len(figure.axes) > 1 and isinstance(figure, JournalFigure):
        _rearrange_panels(figure, width, height)
    figure.set_size_inches(width, height)
    if title is not None and len(figure.axes) == 1:
        ax.set_title(title, loc="left")
    elif title:
        configure_plain_text(figure.suptitle(title))
    if size or title is not None:
        for panel in figure.axes:
            lay_out_title_and_legend(panel)
    is_tiff = Path(destination).suffix.lower() in TIFF_SUFFIXES
    compression: dict[str, Any] = {"pil_kwargs": {"compression": "tiff_lzw"}} if is_tiff else {}
    with stage_output(destination, inputs) as staged_path, matplotlib.rc_context(EMBEDDED_FONTS):
        figure.savefig(staged_path, dpi=dpi, **compression)


def validate_plot_settings(destination: PathLike, size: str | None, dpi: int | None) -> None:
    """Raise `InputError` if the suffix of `destination`, `size` or `dpi` is invalid for any figure."""
    if Path(destination).suffix.lower() not in (".png", ".svg", ".pdf", *TIFF_SUFFIXES):
        message = t"Cannot write {destination}: a plot's name must end in .png, .svg, .pdf or .tif."
        raise InputError("unsupported_output_suffix", message)
    width, height = _parse_size(size) if size else (MIN_SIDE_INCHES, MIN_SIDE_INCHES)
    if dpi is not None:
        _validate_resolution(dpi, width, height)


def _validate_resolution(dpi: int, width: float, height: float) -> None:
    """Raise `InputError` if `dpi` is out of range, or gives too many pixels at `width` by `height` inches."""
    if not MIN_DPI <= dpi <= MAX_DPI or width * height * dpi**2 > MAX_PIXEL_COUNT:
        limits = t"from {MIN_DPI} to {MAX_DPI:,}, and give at most {MAX_PIXEL_COUNT:,} pixels"
        raise InputError("invalid_dpi", t"{Option('dpi')} must be {limits}, but is {dpi}.")


def _rearrange_panels(figure: Figure, width: float, height: float) -> None:
    """Put the panels of `figure` in as many columns as fit in `width` inches. Raise if `height` is then too small."""
    panel_count = len(figure.axes)
    row_count = math.ceil(panel_count / max(int(width / MIN_PANEL_WIDTH_INCHES), 1))
    if height < row_count * MIN_PANEL_HEIGHT_INCHES:
        min_height_cm = math.ceil(row_count * MIN_PANEL_HEIGHT_INCHES * UNITS_PER_INCH["cm"])
        message = t"This figure has {panel_count} panels. At that width they need a height of {min_height_cm} cm."
        raise InputError("plot_too_short", message)
    grid = figure.add_gridspec(row_count, math.ceil(panel_count / row_count))
    for index, panel in enumerate(figure.axes):
        panel.set_subplotspec(grid[index])


def _parse_size(size: str) -> tuple[float, float]:
    """Return the width and height in inches of a `size` such as "8.5x7cm"."""
    if not (match := SIZE_PATTERN.fullmatch(str(size).strip().lower())):
        message = t"A plot's size must be its width and height with a unit, such as 8.5x7cm or 6x4in, not {size!r}."
        raise InputError("invalid_plot_size", message)
    width, height = (float(match[group]) / UNITS_PER_INCH[match[3]] for group in (1, 2))
    if min(width, height) < MIN_SIDE_INCHES or max(width, height) > MAX_SIDE_INCHES:
        raise InputError("plot_size_out_of_range", t"Each side of a plot must be from 4 to 150 cm, unlike {size}.")
    return width, height
