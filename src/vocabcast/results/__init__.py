"""The base class of results, the formatting of their tables, and their methods paragraph."""

from vocabcast.results.base import Axes, DataFrame, MultiTextResult, PlotAxes, Result
from vocabcast.results.tables import Row, format_estimate, format_number, format_table

__all__ = [
    "Axes",
    "DataFrame",
    "MultiTextResult",
    "PlotAxes",
    "Result",
    "Row",
    "format_estimate",
    "format_number",
    "format_table",
]
