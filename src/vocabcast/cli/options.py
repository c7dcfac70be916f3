"""The classes of command-line options, and the options that several commands share."""

import re
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from vocabcast.core.options import MEASURE_OPTION_SPECS, READ_OPTION_SPECS, OptionSpec, split_distinct_names
from vocabcast.exceptions import InputError
from vocabcast.io.formats.registry import FORMATS
from vocabcast.notes import FLAG_NAMES, Option

KEYWORDS_BY_FLAG = {f"--{flag_name}": keyword for keyword, flag_name in FLAG_NAMES.items()}


class CliOption(click.Option):
    """A flag whose value is passed to the command under the name of the library's keyword.

    Args:
        usage: The flag and its metavar, as the help shows them: `--size SIZE`. Without a metavar it is boolean.
        help: The description in the help.
        keyword: The library's keyword, if it is neither the flag's name nor in `notes.FLAG_NAMES`.
        group: The heading in the help. By default it is that of the command's own options.
        parse: Converts a value that is not empty.
        settings: As for `click.Option`.
    """

    def __init__(
        self,
        usage: str,
        help: str,
        *,
        keyword: str | None = None,
        group: str | None = None,
        parse: Callable[[Any], Any] | None = None,
        **settings: Any,
    ) -> None:
        flag, _, metavar = usage.partition(" ")
        keyword = keyword or KEYWORDS_BY_FLAG.get(flag)
        settings |= {"metavar": metavar} if metavar else {"is_flag": True}
        if parse:
            settings["callback"] = lambda context, option, value: parse(value) if value else None
        super().__init__([flag, keyword] if keyword else [flag], help=help, **settings)
        self.group = group


class OutputFileOption(CliOption):
    """A flag that names a file to write. `Command` validates it, and its suffix if `suffixes` are given."""

    def __init__(self, flag: str, help: str, *suffixes: str, **settings: Any) -> None:
        super().__init__(f"{flag} FILE", help, type=click.Path(path_type=Path), **settings)
        self.suffixes = suffixes


def make_list_option(usage: str, help: str, parse_item: Callable[[str], Any] = str, **settings: Any) -> CliOption:
    """Return a repeatable option whose values can be separated by commas, and are converted by `parse_item`."""

    def parse_items(values: Sequence[str]) -> list[Any]:
        """Return the distinct items of `values`, parsed."""
        return list(map(parse_item, split_distinct_names(values)))

    return CliOption(usage, help, multiple=True, parse=parse_items, **settings)


def make_level_option(default: float) -> CliOption:
    """Return the option `--level` with this `default`."""
    return CliOption("--level P", "The level of the intervals, from 0.5 to 0.99.", default=default)


def _derive_option(keyword: str, spec: OptionSpec) -> CliOption:
    """Return the command-line option for the library's `keyword`, from its declaration `spec`."""
    flag = Option(keyword).format_flag()
    if spec.value_type is bool:
        usage = f"{flag}/{Option(keyword, False).format_flag()}" if spec.default is None else flag
        return CliOption(usage, spec.help, group=spec.group, default=spec.default)
    # `core` cannot import the registry of formats, so their names are added here.
    help_text = f"{spec.help} One of: {', '.join(FORMATS)}." if keyword == "format" else spec.help
    settings: dict[str, Any] = {"type": spec.value_type, "multiple": spec.is_repeatable}
    return CliOption(f"{flag} {spec.metavar}", help_text, group=spec.group, default=spec.default or None, **settings)


def _parse_variants(values: Sequence[str]) -> dict[str, str]:
    """Return the patterns in the `NAME=REGEX` strings `values`, by name. A pattern with no name is its own name."""
    patterns = {}
    for value in values:
        match = re.fullmatch(r"([\w -]+)=(.+)", value)
        name, pattern = match.groups() if match else (value, value)
        if name in patterns:
            raise InputError("duplicate_variant", t"Two values of {Option('variants')} are named {name!r}. Rename one.")
        patterns[name] = pattern
    return patterns


READ_OPTIONS = [_derive_option(keyword, spec) for keyword, spec in READ_OPTION_SPECS.items()]
MEASURE_OPTIONS = [_derive_option(keyword, spec) for keyword, spec in MEASURE_OPTION_SPECS.items()]

EXAMPLE = CliOption("--example NAME", "Use built-in data, shakespeare or butterflies, instead of an INPUT.")
SCHEDULER = CliOption("--scheduler ADDRESS", "Count on the Dask cluster at this address.")
JOIN = CliOption("--join", "Treat all the inputs as one text.")
BY = make_list_option("--by COLUMN", "Group the documents by metadata, or by folder, file or document.")
TO = CliOption("--to SIZE", "A size, or several: 4x, 250000, 250k or 1e6.", multiple=True)
SAMPLING = CliOption(
    "--sampling HOW", "How the sample was chosen: text (its start), documents (at random) or random (single tokens)."
)
UNIT = CliOption("--unit COLUMN", "The column of the independent units, such as author; or document.")
VARIANT_COLUMN = CliOption("--variant-column COLUMN", "In a concordance, the column that names each hit's variant.")
VARIANT = CliOption("--variant NAME=REGEX", "A named pattern: 'ity=ity$'.", multiple=True, parse=_parse_variants)
STEP = CliOption("--step N", "The tokens between the growth curve's points.", type=int)
SEED = CliOption("--seed N", "The seed of the random numbers.", default=0, type=click.IntRange(0))
