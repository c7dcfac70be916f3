"""The class of every command: it validates the output paths, resolves the inputs, and lays out the help."""

import os
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, cast

import click

import vocabcast as vc
from vocabcast._utils.urls import Url, is_url
from vocabcast.cli.options import EXAMPLE, READ_OPTIONS, CliOption, OutputFileOption
from vocabcast.cli.output import OUTPUT_OPTIONS, Output, validate_destinations
from vocabcast.core.options import ReadKeywords
from vocabcast.exceptions import InputError, VocabcastError
from vocabcast.notes import Option

if TYPE_CHECKING:
    from vocabcast.core.data import Data
    from vocabcast.io.reading.reader import Input

MAX_FLAG_COLUMN_WIDTH = 26
SIZE_UNITS = {"documents", "words", "tokens", "hits", "hours", "pages"}


class Inputs(NamedTuple):
    """A command's INPUT arguments, with the options that say what to read and how."""

    names: Sequence[str]
    example: str | None
    client: str | None
    reading: ReadKeywords

    def resolve_sources(self) -> Input:
        """Return the built-in example, or the names as paths so that none is read as a token. The default is stdin."""
        if self.example is not None:
            if self.names:
                raise InputError("input_with_example", t"Give either an input or {Option('example')}, not both.")
            return vc.example(self.example)
        if not self.names and sys.stdin.isatty():
            raise InputError("no_input", t"Name a file, directory or glob, or try {Option('example', 'shakespeare')}.")
        if not all(self.names):
            raise InputError("empty_input_name", t"An input's name is empty. Name a file, directory or glob.")
        return [Url(name) if is_url(name) else Path(name) for name in self.names or "-"]

    def load_data(self, *, keep_tokens: bool = False) -> Data:
        """Return the data: every token in order if `keep_tokens`, and otherwise a tally of the streamed input."""
        if not keep_tokens:
            return vc.count(self.resolve_sources(), client=self.client, **self.reading)
        if self.client:
            message = t"This needs every token in order, which a cluster does not return. Omit {Option('client')}."
            raise InputError("tokens_unavailable_on_cluster", message)
        return vc.read(self.resolve_sources(), **self.reading)


class Command(click.Command):
    """A command whose help starts with `examples`, and lists its own options under `heading`.

    The callback receives an `Inputs` as `inputs`, an `Output` as `output` if the command has `OUTPUT_OPTIONS`, and
    each other option that has a value, so that the library's defaults apply to the rest.
    """

    def __init__(self, name: str, heading: str, examples: Sequence[str], **settings: Any) -> None:
        super().__init__(name, **settings)
        self.heading = heading
        self.examples = examples

    def parse_args(self, context: click.Context, args: list[str]) -> list[str]:
        """Parse `args`. Raise `InputError` for a repeated single-valued option, of which Click keeps only the last."""
        _, _, occurrences = self.make_parser(context).parse_args(list(args))
        for option in occurrences:
            is_single_valued = isinstance(option, click.Option) and not option.multiple and not option.is_flag
            if is_single_valued and occurrences.count(option) > 1:
                hint = " To match either of two patterns, write 'ness$|ity$'." if option.name == "match" else ""
                raise InputError("repeated_option", t"{option.opts[0]} is given twice, but takes one value.{hint}")
        return super().parse_args(context, args)

    def invoke(self, context: click.Context) -> Any:
        """Validate the output paths and plot settings before any work is done, then run the callback."""
        values = context.params
        file_options = [option for option in self.params if isinstance(option, OutputFileOption)]
        destinations = [(values[option.name], option.suffixes) for option in file_options if values[option.name]]
        # The files within directories and archives are known only after reading. `Output` checks those.
        input_names = [*values["inputs"], values["stopwords"], values["metadata"], values["tokenizer"]]
        validate_destinations(destinations, [Path(name) for name in input_names if name])
        if values.get("to"):
            values["inputs"], values["to"] = _separate_sizes(values["inputs"], values["to"])
        reading = cast(ReadKeywords, _pop_values(values, READ_OPTIONS))
        values["inputs"] = Inputs(values["inputs"], values.pop("example", None), values.pop("client", None), reading)
        if set(OUTPUT_OPTIONS) <= set(self.params):
            values["output"] = Output(destinations, **_pop_values(values, OUTPUT_OPTIONS))
        context.params = {name: value for name, value in values.items() if value not in (None, ())}
        try:
            return super().invoke(context)
        except MemoryError as error:
            raise VocabcastError("out_of_memory", t"Out of memory. Use a smaller input, or free memory.") from error

    def get_short_help_str(self, limit: int = 45) -> str:
        """Return the whole first paragraph of the help, which Click would truncate to `limit`."""
        return " ".join((self.help or "").partition("\n\n")[0].split())

    def format_options(self, context: click.Context, formatter: click.HelpFormatter) -> None:
        """Write the examples, then the options under their headings."""
        with formatter.section("Examples"):
            for example in self.examples:
                formatter.write(f"  vocabcast {self.name} {example}\n")
        records_by_heading: dict[str, list[tuple[str, str]]] = {}
        for option in self.get_params(context):
            if isinstance(option, click.Option) and (record := option.get_help_record(context)):
                heading = (option.group or self.heading) if isinstance(option, CliOption) else "Help"
                records_by_heading.setdefault(heading, []).append(record)
        for heading, records in records_by_heading.items():
            with formatter.section(heading):
                formatter.write_dl(records, col_max=MAX_FLAG_COLUMN_WIDTH)


def _separate_sizes(inputs: Sequence[str], to: Sequence[str]) -> tuple[list[str], list[str]]:
    """Return the inputs and the target sizes. In `--to 2x 4x` the parser takes 4x for an input, so it is moved."""
    from vocabcast.core.sizes import is_size_list

    nonexistent = [name for name in inputs if not os.path.lexists(name)]
    if units := SIZE_UNITS.intersection(nonexistent):
        quoted_option = Option("to", f"{to[-1]} {min(units)}")
        raise InputError("unquoted_size_unit", t"Put a size and its unit in quotes: {quoted_option}.")
    sizes = list(filter(is_size_list, nonexistent))
    return [name for name in inputs if name not in sizes], [*to, *sizes]


def _pop_values(values: dict[str, Any], options: Sequence[CliOption]) -> dict[str, Any]:
    """Remove the values of `options` from `values`, and return them by name."""
    return {option.name: values.pop(option.name) for option in options}


def define_command(
    name: str, heading: str, *options: CliOption, examples: Sequence[str], has_output_options: bool = True
) -> Callable[[Callable[..., None]], Command]:
    """Return a decorator that makes the `Command` called `name`, with `options` and those of output and reading.

    An INPUT argument is required, unless `options` include `--example`.
    """
    inputs = click.Argument(["inputs"], nargs=-1, required=EXAMPLE not in options, metavar="INPUT...")
    parameters = [inputs, *options, *(OUTPUT_OPTIONS if has_output_options else []), *READ_OPTIONS]
    return click.command(name, Command, heading=heading, examples=examples, params=parameters)


def is_given(keyword: str) -> bool:
    """Return whether the option with this `keyword` is on the command line, as opposed to being at its default."""
    return click.get_current_context().get_parameter_source(keyword) is not click.ParameterSource.DEFAULT
