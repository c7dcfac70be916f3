"""`Trend`, the result of `trend`."""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from vocabcast._utils.arrays import Floats
from vocabcast._utils.formatting import format_amount, format_list
from vocabcast.core.estimate import Estimate
from vocabcast.notes import Citation, Message, Note, join_messages, render_message
from vocabcast.results import Axes, MultiTextResult, PlotAxes, Row, format_number
from vocabcast.stats import descriptions
from vocabcast.stats.contrasts import ContrastResult
from vocabcast.stats.measure_registry import MEASURES, cite_measure
from vocabcast.stats.p_values import Direction, find_direction, is_significant
from vocabcast.stats.significance import Contrast, DesignKind, MethodKind, SignificanceMethod


class Period(NamedTuple):
    """One group, from `start` up to but not including `stop`.

    `value` is what was tested: the measure at the common size, net of lengths and units where they matter.
    """

    group: str
    start: float
    stop: float
    value: float
    lower: float
    upper: float
    documents: int
    total: int
    """The size of the text that was used, in the unit of the common size."""
    variant: str = ""
    p: float = math.nan
    direction: Direction = Direction.NONE
    """The test against the same group at other times. It has a direction only if `p_adjusted` is significant."""
    p_groups: float = math.nan
    direction_groups: Direction = Direction.NONE
    """The same for the test against the other groups in this period."""
    p_adjusted: float = math.nan
    p_groups_adjusted: float = math.nan
    """`p` and `p_groups`, each adjusted for all the periods and groups."""
    difference: float = math.nan
    difference_groups: float = math.nan
    """The differences that the two tests are of."""
    unadjusted: float = math.nan
    """The value in the whole documents, with no adjustment for their lengths or their units."""
    units: int | None = None
    """The number of sampling units, if they are not the documents."""

    def add_tests(self, by_time: ContrastResult, by_group: ContrastResult, level: float) -> Period:
        """Return the period with the results of its tests against the other periods and the other groups."""
        return self._replace(
            p=by_time.p,
            p_adjusted=by_time.p_adjusted,
            difference=by_time.estimate,
            direction=find_direction(by_time.estimate, by_time.p_adjusted, level),
            p_groups=by_group.p,
            p_groups_adjusted=by_group.p_adjusted,
            difference_groups=by_group.estimate,
            direction_groups=find_direction(by_group.estimate, by_group.p_adjusted, level),
        )


class Slope(NamedTuple):
    """The change in the value of `group` for one unit of time. Its line passes through `mean_value` at `mean_time`."""

    group: str
    slope: float
    lower: float
    upper: float
    p: float
    p_adjusted: float
    mean_time: float
    mean_value: float


class SlopeDifference(NamedTuple):
    """The slope of `first` minus that of `second`, over the periods that both have."""

    first: str
    second: str
    difference: float
    lower: float
    upper: float
    p: float
    p_adjusted: float


@dataclass(frozen=True, eq=False, repr=False)
class Trend(MultiTextResult):
    """The result of `trend`.

    Attributes:
        periods: For each group and period: its `start`, `stop`, `value`, `lower`, `upper`, `p` and `p_adjusted`.
        slopes: For each group: its `slope` for one unit of time, with `lower`, `upper`, `p` and `p_adjusted`.
        slope_differences: The `difference` between the slopes of `first` and `second`, with the same fields.
        spans: The start and stop of every period, including those that were left out.
        time: The metadata column of the times.
        measure: The name of the measure.
        level: The confidence level.
        test_method: The test as data: its `kind`, `contrasts`, `permutations`, `designs` and `unit_column`.
        size: The common size, or None if each document has its own score.
        unit: What `size` counts.
        method: How the values and the tests were computed, as text.
        about: For each group, the metadata that its documents share.
        files: The input files.
        note_records: The notes of reading, and on what was left out.
        settings: The options of reading, and the seed.

    Examples:
        >>> {stop - start for start, stop in vc.trend("speeches.csv", time="year", period=50).spans}
        {50}
    """

    periods: tuple[Period, ...]
    slopes: tuple[Slope, ...]
    slope_differences: tuple[SlopeDifference, ...]
    spans: tuple[tuple[float, float], ...]
    time: str
    measure: str
    level: float
    test_method: SignificanceMethod
    about: dict[str, Row]
    files: tuple[Path, ...]
    note_records: tuple[Note, ...]
    settings: Mapping[str, Any]

    @property
    def size(self) -> int | None:
        """The common size, or None if each document has its own score."""
        return self.test_method.size

    @property
    def unit(self) -> str:
        """What `size` counts, as a plural noun."""
        return self.test_method.unit

    @property
    def method(self) -> str:
        """How the values and the tests were computed, as text."""
        return render_message(join_messages(self._describe_tests()))

    @property
    def title(self) -> str:
        """The heading of the table and the plot."""
        excerpts = " in matched excerpts" if self.test_method.uses_design(DesignKind.MATCHED_EXCERPTS) else ""
        if self.size is None:
            return (
                f"Mean {self.measure} of the {descriptions.describe_units(self.test_method)}{excerpts}, by {self.time}"
            )
        name = MEASURES[self.measure].title or self.measure
        return f"{name} at {format_amount(self.size, self.unit)}{excerpts}, by {self.time}"

    def _describe_tests(self) -> Iterator[Message]:
        """Yield the sentences on what each period was tested against, and how."""
        method = self.test_method
        has_groups = Contrast.GROUP in method.contrasts
        if method.kind is MethodKind.TYPES3:
            units = "single tokens" if method.uses_design(DesignKind.TOKENS) else "whole documents"
            groups = ", and by group against a mixture of all groups in that period" if has_groups else ""
            yield f"As in types3, each period is tested against a mixture of all periods{groups}."
            yield f"p-values are from {method.permutations:,} permutations of {units}, at each period's full size."
            yield "A change of topic or of document length, or a shared author, can alone make this test significant."
            return
        groups = ", and by group against the mean of the other groups in that period" if has_groups else ""
        yield f"Each period is tested against the mean of the other periods{groups}."
        if self.slopes:
            yield f"A slope is the change in the value when {self.time} rises by 1, by weighted least squares."
        yield from descriptions.describe_permutations(method)

    def plot(self, ax: Axes | None = None) -> PlotAxes:
        """Plot each group's values over time, with their intervals, its slope and its significant periods.

        Args:
            ax: The axes to draw on. By default, those of a new figure.

        Returns:
            The axes.
        """
        from vocabcast.plots.groups import TrendSeries, plot_trend

        times, indices = np.mean(self.spans, axis=1), {start: index for index, (start, _) in enumerate(self.spans)}
        columns = defaultdict[str, Floats](lambda: np.full((6, len(times)), np.nan))
        slopes = {slope.group: slope for slope in self.slopes}
        for row in self.periods:
            index, slope = indices[row.start], slopes.get(row.group)
            fitted = slope.mean_value + slope.slope * (times[index] - slope.mean_time) if slope else math.nan
            marks = bool(row.direction), bool(row.direction_groups)
            columns[row.group][:, index] = row.value, row.lower, row.upper, *marks, fitted
        series = {
            name: TrendSeries(Estimate(*rows[:3]), rows[3] == 1, rows[4] == 1, rows[5])
            for name, rows in columns.items()
        }
        ylabel = f"{self.measure}\nat {format_amount(self.size, self.unit)}" if self.size else self.measure
        return plot_trend(ax, times, series, self.level, (self.title, f"{self.time} (middle of the period)", ylabel))

    def describe_procedure(self) -> list[Message]:
        """Return the sentences of the methods paragraph on the periods, the measure and the tests."""
        length = self.spans[0][1] - self.spans[0][0]
        basis = f"at {format_amount(self.size, self.unit)}" if self.size else "as the mean of the documents"
        sentences: list[Message] = [
            t"The documents were assigned to periods of length {length:g} by the column '{self.time}'. "
            t"The measure was {cite_measure(self.measure)}, computed in each period {basis}."
        ]
        if len(self.periods) < len(self.spans) * len(self.about):
            sentences.append("Periods with too little data were left out.")
        sentences += self._describe_tests()
        if self.size:
            sentences.append(t"The permutation test is after {Citation('Säily & Suomela', 2009)}.")
        adjustment = descriptions.HOLM_SENTENCE if self.test_method.uses_holm else descriptions.MAX_T_SENTENCE
        return [*sentences, f"The intervals are at {100 * self.level:g}%.", adjustment]

    def format_answer(self) -> str:
        """Return the headline: the slopes, and the periods that are significant after adjustment."""
        return " ".join(
            [f"{self.title}.", *self._describe_slopes(), *self._describe_periods()]
        ) + descriptions.describe_threshold(self.level)

    def _describe_slopes(self) -> Iterator[str]:
        """Yield the sentences on which slopes, and which of their differences, are significant."""
        if not (tested := [slope for slope in self.slopes if not math.isnan(slope.lower)]):
            return
        if len(self.about) == 1:
            (slope,) = tested
            outcome = "significant" if is_significant(slope.p, self.level) else "not significant"
            yield f"The slope of {slope.slope:+.3g} is {outcome} (p = {slope.p:.2g})."
            return
        significant = [slope for slope in tested if is_significant(slope.p_adjusted, self.level)]
        names = [f"{slope.group} ({'rising' if slope.slope > 0 else 'falling'})" for slope in significant]
        yield f"Significant slopes: {format_list(names)}." if names else "No slope is significant."
        if differences := [row for row in self.slope_differences if not math.isnan(row.lower)]:
            pairs = [
                f"{row.first} against {row.second}" for row in differences if is_significant(row.p_adjusted, self.level)
            ]
            yield f"Slopes that differ: {format_list(pairs)}." if pairs else "The slopes do not differ significantly."

    def _describe_periods(self) -> Iterator[str]:
        """Yield the sentences on which periods differ from the other periods, and from the other groups."""

        def name_period(period: Period, direction: Direction) -> str:
            """Return the name of `period`, with its `direction`."""
            group = f" in {period.group}" if len(self.about) > 1 else ""
            return f"{period.start:g} to {period.stop:g}{group} ({direction})"

        if all(math.isnan(period.p) for period in self.periods):
            yield "No period could be tested against another."
        elif not self.test_method.can_reject(self.level):
            yield descriptions.describe_floor(self.test_method, "single periods")
        elif names := [name_period(period, period.direction) for period in self.periods if period.direction]:
            yield f"Periods that differ from the rest: {format_list(names)}."
        else:
            yield "No period differs significantly from the rest."
        if names := [
            name_period(period, period.direction_groups) for period in self.periods if period.direction_groups
        ]:
            yield f"Periods that differ from the other groups: {format_list(names)}."

    def rows(self) -> list[Row]:
        """Return a row for each group and period, with the group's slope and the metadata that its documents share."""
        rows, slopes = [period._asdict() for period in self.periods], {slope.group: slope for slope in self.slopes}
        for row in rows:
            row |= {key: row[key].value for key in ("direction", "direction_groups")}
            if slope := slopes.get(row["group"]):
                row |= {"slope": slope.slope} | {
                    f"slope_{key}": getattr(slope, key) for key in ("lower", "upper", "p", "p_adjusted")
                }
            row |= {key: value for key, value in self.about[row["group"]].items() if key not in row}
        return rows

    def build_json_fields(self) -> dict[str, Any]:
        """Return the measure, the test, the periods and the slopes."""
        fields = {key: getattr(self, key) for key in ("time", "measure", "size", "unit", "level", "method")}
        slopes = {key: [row._asdict() for row in getattr(self, key)] for key in ("slopes", "slope_differences")}
        return fields | {"test_method": asdict(self.test_method), "periods": self.rows()} | slopes

    def build_sections(self) -> list[str | list[Row]]:
        """Return the headline, the tables of periods and slopes, and the method."""
        slopes = [
            ({"": slope.group} if len(self.about) > 1 else {})
            | self._format_test("slope", slope.slope, slope, len(self.slopes))
            for slope in self.slopes
        ]
        differences = [
            {"first": row.first, "second": row.second}
            | self._format_test("difference in slope", row.difference, row, len(self.slope_differences))
            for row in self.slope_differences
        ]
        tables = filter(None, [list(self._format_periods()), slopes, differences])
        return [self.format_answer(), *tables, f"A period does not include its end. {self.method}"]

    def _format_test(self, heading: str, estimate: float, test: Slope | SlopeDifference, test_count: int) -> Row:
        """Return the printed cells of one of `test_count` slopes or differences."""
        limits = "" if math.isnan(test.lower) else f"{test.lower:+.3g} to {test.upper:+.3g}"
        row = {heading: f"{estimate:+.3g}", f"{100 * self.level:g}% interval": limits, "p": test.p}
        return row | {"adjusted": test.p_adjusted} if test_count > 1 else row

    def _format_periods(self) -> Iterator[Row]:
        """Yield the printed row of each period. Spaces distinguish the keys of columns with equal or blank headings."""
        has_group_tests = not all(math.isnan(period.p_groups) for period in self.periods)
        is_adjusted = any(abs(row.value - row.unadjusted) > descriptions.ROUNDING_TOLERANCE for row in self.periods)
        for period in self.periods:
            row: Row = {"": period.group} if len(self.about) > 1 else {}
            row[self.time] = f"{period.start:g} to {period.stop:g}"
            row |= ({"units": period.units} if period.units else {}) | {"documents": period.documents}
            if self.size:
                row[f"{self.unit} used"] = period.total
            limits = f"{format_number(period.lower)} to {format_number(period.upper)}"
            row[f"{self.measure} "] = period.value
            row[f"{100 * self.level:g}% interval"] = "" if math.isnan(period.lower) else limits
            row |= {"unadjusted": period.unadjusted} if is_adjusted else {}
            row |= {"p, by time": period.p, "adjusted": period.p_adjusted, " ": period.direction.value}
            if has_group_tests:
                row |= {"p, by group": period.p_groups, "adjusted ": period.p_groups_adjusted}
                row["  "] = period.direction_groups.value
            yield row
