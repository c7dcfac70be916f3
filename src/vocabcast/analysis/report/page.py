"""The parts of a report's page, and their rendering as HTML."""

import base64
import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple, Self

import jinja2
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from vocabcast._utils.arrays import Floats, Seed
from vocabcast.core.data import Data
from vocabcast.exceptions import VocabcastError
from vocabcast.forecasting.options import Sampling
from vocabcast.forecasting.result import Forecast
from vocabcast.notes import Message, Note
from vocabcast.plots.legend import resize_figure
from vocabcast.results.methods import Methods
from vocabcast.results.tables import format_columns

FIGURE_WIDTH_INCHES, AXES_HEIGHT_INCHES = 5.2, 2.7
GENERATOR_TAG = b'<meta name="generator" content="vocabcast">'
"""The element of `page.html` that identifies a report."""
HEAD_BYTE_COUNT = 1024


class ReportRequest(NamedTuple):
    """The texts of a report by name, the forecast for each, and the options of `report` that sections share."""

    texts: Mapping[str, Data]
    forecasts: Sequence[Forecast[Floats]]
    level: float
    models: Sequence[str]
    sampling: Sampling | None
    measure: str
    unit: str | None
    rng: Seed


class Image(NamedTuple):
    """A plot that is embedded in the page."""

    title: str
    data_url: str


class Section(NamedTuple):
    """The content under one heading of the page."""

    title: str
    explanation: str
    """What the section shows, for a reader who is new to the subject."""
    parts: Sequence[object] = ()
    """Paragraphs, tables as lists of rows, and lists of images."""
    answers: Sequence[str | Note] = ()
    """Sentences for the summary at the top of the page."""
    notes: Sequence[Note] = ()
    procedure: Sequence[Message] = ()
    """Sentences for the methods paragraph."""

    def add_content(self, build_content: Callable[[Self], Self], *, is_required: bool = False) -> Self:
        """Return `build_content(self)`. If that raises, the section gives the reason instead, unless `is_required`."""
        try:
            return build_content(self)
        except VocabcastError as error:
            if is_required:
                raise
            return self._replace(parts=[f"Not available: {error}"])


def render_image(*plots: Callable[[Axes], Any]) -> Image:
    """Draw `plots` on shared axes, and return the figure as an SVG image."""
    figure, svg = Figure((FIGURE_WIDTH_INCHES, AXES_HEIGHT_INCHES)), io.BytesIO()
    ax = figure.add_subplot()
    for plot in plots:
        plot(ax)
    resize_figure(ax, AXES_HEIGHT_INCHES)
    figure.savefig(svg, format="svg", metadata={"Date": None})
    return Image(ax.get_title("left"), "data:image/svg+xml;base64," + base64.b64encode(svg.getvalue()).decode())


def render_page(title: str, sections: Iterable[Section], reading_notes: Sequence[Note], methods: Methods) -> str:
    """Return the HTML page with `sections`, below a summary and `reading_notes`, and above `methods`."""
    environment = jinja2.Environment(loader=jinja2.PackageLoader(__package__, "."), autoescape=True)
    template = environment.get_template("page.html", globals={"format_columns": format_columns})
    sections = list(_remove_repeated_notes(sections, reading_notes))
    return template.render(title=title, sections=sections, reading_notes=reading_notes, methods=methods)


def is_report_page(path: Path) -> bool:
    """Return whether `path` is a readable file that `render_page` produced."""
    try:
        with path.open("rb") as stream:
            return GENERATOR_TAG in stream.read(HEAD_BYTE_COUNT)
    except OSError:
        return False


def _remove_repeated_notes(sections: Iterable[Section], earlier_notes: Iterable[Note]) -> Iterator[Section]:
    """Yield each of `sections` without the notes that are in `earlier_notes` or in an earlier section."""
    seen_notes = set(earlier_notes)
    for section in sections:
        yield section._replace(notes=[note for note in dict.fromkeys(section.notes) if note not in seen_notes])
        seen_notes.update(section.notes)
