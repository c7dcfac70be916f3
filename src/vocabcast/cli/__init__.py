"""The command line. Each command parses its options, calls the library and prints the result."""

import gc
import os
import signal
import sys
from typing import Any

import click

from vocabcast._utils.signals import Termination, unwind_on_termination
from vocabcast.cli import corpus_commands, forecast_commands
from vocabcast.cli.output import print_stderr
from vocabcast.exceptions import VocabcastError
from vocabcast.notes import OptionStyle, use_option_style

ERROR_STATUS = 2
SIGNAL_STATUS_OFFSET = 128
"""By the shell's convention, a process that a signal ends exits with this plus the signal's number."""
GC_THRESHOLD = 200_000
"""The allocations between garbage collections. Importing libraries creates many objects and no garbage."""


class _CommandGroup(click.Group):
    """The top-level command, which converts errors and signals to messages and exit statuses."""

    @use_option_style(OptionStyle.FLAG)
    def invoke(self, context: click.Context) -> Any:
        """Run the selected command, with options spelt as flags in all messages."""
        try:
            return super().invoke(context)
        except VocabcastError as error:
            print_stderr(f"Error: {error}")
            context.exit(ERROR_STATUS)
        except KeyboardInterrupt as interrupt:
            from vocabcast._utils.parallel import kill_workers

            kill_workers()
            signal_number = interrupt.args[0] if isinstance(interrupt, Termination) else signal.SIGINT
            context.exit(SIGNAL_STATUS_OFFSET + signal_number)

    def list_commands(self, context: click.Context) -> list[str]:
        """Return the command names in the order of their registration, where Click would sort them."""
        return list(self.commands)


@click.group(
    cls=_CommandGroup,
    commands=[*forecast_commands.COMMANDS, *corpus_commands.COMMANDS],
    context_settings={"help_option_names": ["-h", "--help"], "show_default": True, "max_content_width": 120},
)
@click.version_option(package_name="vocabcast")
def app() -> None:
    """Given part of a text, how many distinct words will the whole have, and how sure is that?

    An INPUT is a file, a directory, an archive or a glob, and - is standard input. A token is each occurrence of a
    word, a type is a distinct word, and a hapax is a type that occurs once. To begin, try:

    \b
      vocabcast forecast --example shakespeare --to 4x
      vocabcast report novel.txt
      vocabcast compare --help
    """


@unwind_on_termination()
def main() -> None:
    """Configure this process, and run the command in `sys.argv`."""
    # The matrices are small, so starting a pool of BLAS threads costs more than it saves.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    gc.set_threshold(GC_THRESHOLD)
    try:
        app(prog_name="vocabcast")
    finally:
        gc.freeze()  # skips the collection at exit
