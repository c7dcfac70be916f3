"""The commands that analyse the observed texts: `count`, `describe`, `compare`, `trend` and `report`."""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Any

import vocabcast as vc
from vocabcast.cli import options
from vocabcast.cli.command import Inputs, define_command, is_given
from vocabcast.cli.options import CliOption, OutputFileOption, make_list_option
from vocabcast.cli.output import (
    Output,
    Panel,
    make_dependent_option_error,
    print_result,
    print_with_notes,
)
from vocabcast.exceptions import InputError
from vocabcast.notes import Option

TABLE_SUFFIXES = {"frequencies": ".tfl", "spectrum": ".spc", "growth": ".vgc"}
TEST_LEVEL = CliOption("--level P", "The level of the intervals and the tests: 0.95 tests at 5%.", default=0.95)
DIAGNOSTIC_PLOT_KINDS = {"zipf": ("ranks", "frequencies"), "pool": ("types", "vocabulary")}
"""The panels of each diagnostic that has several."""


@define_command(
    "preview",
    "Output",
    CliOption("--json", "Print only JSON.", keyword="as_json"),
    examples=["speeches.csv", "essays/ --exclude '1*.docx'"],
    has_output_options=False,
)
def run_preview(inputs: Inputs, as_json: bool) -> None:
    """How would this input be read? Shows its files, the role of each column, and the first tokens."""
    print_result(vc.preview(inputs.resolve_sources(), **inputs.reading), as_json=as_json)


@define_command(
    "count",
    "What to write",
    OutputFileOption("--frequencies", "Write the frequency list, as .tfl or .csv.", ".tfl", ".csv"),
    OutputFileOption("--spectrum", "Write the frequency spectrum, as .spc or .csv.", ".spc", ".csv"),
    OutputFileOption("--growth", "Write the growth curve, as .vgc or .csv.", ".vgc", ".csv"),
    OutputFileOption("--save", "Save the counted corpus as .npz, for any command to read.", ".npz"),
    options.STEP,
    options.EXAMPLE,
    options.SCHEDULER,
    examples=["novel.txt --frequencies words.csv", "essays/ --language en --lemma"],
)
def run_count(inputs: Inputs, output: Output, step: int | None = None, **paths: Path) -> None:
    """Count tokens, types and hapaxes, and write the frequency list, spectrum or growth curve."""
    from vocabcast.analysis.count import Counts
    from vocabcast.io.formats.zipfr import convert_for_suffix

    if step is not None and "growth" not in paths:
        raise make_dependent_option_error("step", "growth")
    data = inputs.load_data(keep_tokens="save" in paths and not inputs.client)
    if step is not None and not data.has_spectrum:
        raise InputError("option_not_applicable", t"{Option('step')} does not apply: the input is a growth curve.")
    writers = [
        partial(vc.write, data if name == "save" else convert_for_suffix(data, TABLE_SUFFIXES[name], step), path)
        for name, path in paths.items()
    ]
    output.emit_result(Counts(data), writers=writers)


def _parse_range(keyword: str, text: str) -> tuple[int, int]:
    """Return the limits of the range `text`, such as "101-400", which is a value of the option `keyword`."""
    first, _, last = text.partition("-")
    try:
        return int(first), int(last)
    except ValueError as error:
        message = t"{Option(keyword)} must be FIRST-LAST, such as 101-400, not {text!r}."
        raise InputError("invalid_range_syntax", message) from error


@define_command(
    "describe",
    "What to measure",
    make_list_option("--measures NAMES", "Measures, such as ttr,chao1; or all."),
    CliOption("--size SIZE", "The size for measures that depend on length: 10k, common or own.", default="common"),
    options.BY,
    options.JOIN,
    options.VARIANT,
    options.make_level_option(0.95),
    make_list_option("--show NAMES", "Add zipf, burstiness, randomness, pool, rho, or all."),
    make_list_option("--ranks RANGES", "Zipf's ranks; by default 1-10,1-20,101-400.", partial(_parse_range, "ranks")),
    CliOption("--classes RANGE", "The frequencies for beta; by default 1-10.", parse=partial(_parse_range, "classes")),
    options.SEED,
    options.EXAMPLE,
    *options.MEASURE_OPTIONS,
    examples=["austen/ --measures V,mtld,yule_k --csv scores.csv", "novel.txt --show zipf,burstiness --plot novel.png"],
)
def run_describe(inputs: Inputs, output: Output, **keywords: Any) -> None:
    """How rich, productive, Zipfian and clustered is each text?"""
    if "measures" not in keywords:
        keywords.setdefault("show", "usual")
    result = vc.describe(inputs.resolve_sources(), **inputs.reading, **keywords)
    panels: list[Panel] = [partial(result.plot, measure=name) for name in result.measures]
    for name, diagnostic in result.diagnostics:
        plot: Any = diagnostic.plot
        panels += [partial(plot, kind=kind) for kind in DIAGNOSTIC_PLOT_KINDS.get(name, ())] or [plot]
    output.emit_result(result, panels)
    if result.n_unread:
        sys.exit(1)


@define_command(
    "compare",
    "What to compare",
    options.BY,
    options.UNIT,
    options.VARIANT,
    options.VARIANT_COLUMN,
    CliOption("--measure NAME", "Each group's types or hapaxes, or a measure of documents: mtld.", default="types"),
    CliOption("--size SIZE", "Compare at this size, or at '20 sites'; by default the smallest text's."),
    CliOption("--coverage SHARE", "Compare at equal coverage instead: 0.95, or common."),
    CliOption("--running-words", "With --match, the size counts all the words, not only the hits."),
    CliOption("--forecast", "Forecast texts that are shorter than --size."),
    options.SAMPLING,
    CliOption("--against WHOM", "Test each group against each other one (each), or against the rest (rest)."),
    CliOption("--permutations N", "The number of permutations in each test; by default 1999.", type=int),
    TEST_LEVEL,
    options.SEED,
    *options.MEASURE_OPTIONS,
    examples=["austen/ dickens/", "essays/ --metadata learners.csv --by level --measure mtld"],
)
def run_compare(inputs: Inputs, output: Output, **keywords: Any) -> None:
    """Which is richer or more productive at equal size, and is that chance?"""
    output.emit_result(vc.compare(inputs.resolve_sources(), **inputs.reading, **keywords))


@define_command(
    "trend",
    "What to follow",
    CliOption("--time COLUMN", "The metadata column with each document's year, date or age.", required=True),
    CliOption("--period N", "The length of a period, such as 50 years.", required=True, type=float),
    CliOption("--step N", "From the start of one period to the next; by default its length.", type=float),
    CliOption("--offset N", "Periods start at this plus a multiple of the step.", default=0.0),
    options.BY,
    CliOption("--measure NAME", "types, hapaxes, hits, documents, share, or any measure of describe.", default="types"),
    CliOption("--size SIZE", "Compare at this size; by default the smallest period's."),
    CliOption("--running-words", "The size counts all words, not only the hits."),
    options.VARIANT,
    options.VARIANT_COLUMN,
    options.UNIT,
    CliOption(
        "--test NAME", "Test a period against the others (others), or as types3 does (types3).", default="others"
    ),
    CliOption("--sampling HOW", "Permute whole texts (documents), or single hits (random).", default="documents"),
    CliOption("--permutations N", "The number of permutations in each test.", default=1999),
    TEST_LEVEL,
    options.SEED,
    *options.MEASURE_OPTIONS,
    examples=["speeches.csv --time year --period 50 --variant 'ity=ity$' --variant 'ness=ness$'"],
)
def run_trend(inputs: Inputs, output: Output, **keywords: Any) -> None:
    """How does richness or productivity change over time?"""
    output.emit_result(vc.trend(inputs.resolve_sources(), **inputs.reading, **keywords))


@define_command(
    "report",
    "What to report",
    OutputFileOption("--output", "The page to write.", ".html", ".htm", keyword="destination", default="report.html"),
    options.TO,
    options.make_level_option(0.9),
    make_list_option("--model NAMES", "The models to show side by side.", keyword="models"),
    options.SAMPLING,
    options.JOIN,
    options.BY,
    options.UNIT,
    CliOption("--time COLUMN", "The metadata column for a trend; by default year or date."),
    CliOption("--period N", "The length of the trend's periods; by default about a fifth of the span.", type=float),
    CliOption("--measure NAME", "What to compare groups by, such as mtld.", default="types"),
    options.SEED,
    options.EXAMPLE,
    CliOption("--json", "Print only JSON.", keyword="as_json"),
    examples=["novel.txt --output report.html", "speeches.csv --by party --time year"],
    has_output_options=False,
)
def run_report(inputs: Inputs, destination: Path, as_json: bool, **keywords: Any) -> None:
    """Write all of it on one HTML page that opens offline, with a methods paragraph."""
    from vocabcast.analysis.report.page import is_report_page
    from vocabcast.results.base import JSON_SCHEMA_VERSION

    if not is_given("destination") and destination.exists() and not is_report_page(destination):
        message = t"{destination} exists, and is not marked as a vocabcast report. Name a file with {Option('output')}."
        raise InputError("default_output_exists", message)
    notes = vc.report(inputs.resolve_sources(), destination, **inputs.reading, **keywords)
    json_fields = {"schema_version": JSON_SCHEMA_VERSION, "output": str(destination), "notes": list(notes)}
    print_with_notes(json.dumps(json_fields) if as_json else f"Wrote {destination}.", notes)


COMMANDS = [run_preview, run_count, run_describe, run_compare, run_trend, run_report]
