"""The exceptions that vocabcast raises. Each carries a `Note` that names the parameter, the value and the remedy."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from importlib import import_module
from string.templatelib import Template
from typing import Any

from vocabcast.notes import Message, Note, Option, join_messages


class VocabcastError(Exception):
    """Base class of the errors that vocabcast raises.

    Raise one with a code and a template string, as for a `Note`; or with a `Note`. Code outside vocabcast, such as a
    custom forecaster, can pass one string as for any exception. Its code is then `custom`.

    Attributes:
        note: The message, as data.
    """

    def __init__(self, code: str | Note, template: Template | None = None, /, **params: Any) -> None:
        if isinstance(code, Note):
            self.note = code
        elif template is None:
            self.note = Note("custom", Template(code))
        else:
            self.note = Note(code, template, **params)
        super().__init__(self.note)

    @property
    def code(self) -> str:
        """A stable identifier of the kind of error, such as `file_not_found`."""
        return self.note.code

    @property
    def params(self) -> Mapping[str, Any]:
        """The values that the message is about, by name."""
        return self.note.params

    @property
    def options(self) -> tuple[str, ...]:
        """The keyword arguments that the message names."""
        return tuple(dict.fromkeys(option.name for option in self.note.find_params(Option)))

    @property
    def readings(self) -> tuple[dict[str, Any], ...]:
        """For an ambiguous input, the keyword arguments that select each of its possible readings."""
        return tuple({option.name: option.value for option in options} for options in self.params.get("readings", ()))


class InputError(VocabcastError, ValueError):
    """A file, a value or an option cannot be used as given."""


class FitError(VocabcastError, ValueError):
    """A model cannot be fitted to the data, or cannot compute the requested quantity."""


class UndefinedError(VocabcastError, ValueError):
    """A measure has no value for the data. The message is the reason."""


def make_ambiguity_error(
    code: str, problem: Message, readings: Iterable[tuple[Message, Mapping[str, Any]]], **params: Any
) -> InputError:
    """Return the error for an input that has several `readings`, each a description and the keywords that select it.

    `problem` is a sentence. The keywords are added to, or replace, those of the failed call, which must then succeed.
    """
    lines, all_options = [t"{problem} Choose a reading:"], []
    for description, keywords in readings:
        all_options.append([Option(name, value) for name, value in keywords.items()])
        lines.append(t"  {join_messages(all_options[-1])}  if {description}")
    return InputError(code, join_messages(lines, "\n"), readings=all_options, **params)


def require_choice(parameter: Message, value: object, choices: Collection[str]) -> None:
    """Raise `InputError` unless `value` is one of `choices`. The message suggests the closest choice.

    `parameter` is an `Option`, or a noun such as "measure".
    """
    if isinstance(value, str) and value in choices:
        return
    noun = t"{parameter} value" if isinstance(parameter, Option) else parameter
    closest = get_close_matches(str(value).lower(), list(choices), n=1)
    suggestion = f" Did you mean {closest[0]!r}?" if closest else ""
    raise InputError(
        "invalid_choice",
        t"Unknown {noun} {value!r}.{suggestion} Choose from: {', '.join(choices)}.",
        parameter=parameter,
        value=value,
        choices=tuple(choices),
        closest=closest[0] if closest else None,
    )


def import_extra(module: str, extra: str) -> Any:
    """Import the optional dependency `module`, or raise `InputError` with the command that installs `extra`."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            "missing_extra",
            t"The optional package {module} is not installed. In vocabcast's directory, run: pip install '.[{extra}]'",
            extra=extra,
        ) from error


def make_encoding_error(source_name: str, encoding: str) -> InputError:
    """Return the error for an input whose bytes are not valid in `encoding`."""
    return InputError(
        "invalid_encoding",
        t"{source_name} is not {encoding} text. Name its encoding with {Option('encoding')}, such as cp1252 or utf-16.",
    )
