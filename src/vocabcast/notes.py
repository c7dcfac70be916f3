"""Notes: messages as typed data, which become text only when they are printed.

A `Note` has a stable `code` and named `params`. Code and tests read those, and never the text, so a message can be
reworded freely. A note is written as a template string, at the place where it arises:

    Note("column_not_found", t"{file_name} has no column {column!r}. Choose one with {Option('text_column')}.")
"""

import re
import shlex
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from copy import copy
from dataclasses import asdict, dataclass
from enum import Enum
from string.templatelib import Interpolation, Template, convert
from typing import Any, Literal, NamedTuple, Self

type Message = str | Template | Note | Option
"""Anything that can be interpolated in a note. A `str` is literal text, and names no option."""

FLAG_NAMES = {
    "client": "scheduler",
    "fixed": "fix",
    "method": "resample",
    "rng": "seed",
    "shares": "first",
    "storage_options": "storage-option",
    "variants": "variant",
}
"""The keywords whose command-line flag has another name."""
NEGATIVE_FLAGS = {"lowercase": "--keep-case"}
"""The keywords whose value False is not spelt `--no-NAME`."""
MAX_GROUP_COUNT = 8
MAX_NAMES_PER_GROUP = 3


class OptionStyle(Enum):
    """How an `Option` is spelt: `format='text'` in Python, and --format text on the command line."""

    KEYWORD = "keyword"
    FLAG = "flag"


_option_style = ContextVar("option_style", default=OptionStyle.KEYWORD)


@contextmanager
def use_option_style(style: OptionStyle) -> Iterator[None]:
    """Spell every `Option` that is rendered inside the `with` block in `style`."""
    with _option_style.set(style):
        yield


@dataclass(frozen=True)
class Option:
    """An option that a message names: its Python keyword, and optionally a value."""

    name: str
    value: Any = None

    def __str__(self) -> str:
        if _option_style.get() is OptionStyle.FLAG:
            return self.format_flag()
        return f"`{self.name}=`" if self.value is None else f"`{self.name}={self.value!r}`"

    def format_flag(self) -> str:
        """Return the option as it is typed in a shell. A list or mapping repeats the flag for each item."""
        name = FLAG_NAMES.get(self.name, self.name).replace("_", "-")
        match self.value:
            case None | True:
                return f"--{name}"
            case False:
                return NEGATIVE_FLAGS.get(self.name, f"--no-{name}")
            case Mapping():
                values = [f"{key}={item}" for key, item in self.value.items()]
            case list() | tuple():
                values = list(self.value)
            case _:
                values = [self.value]
        return " ".join(f"--{name} {shlex.quote(str(value))}" for value in values)


@dataclass(frozen=True)
class Citation:
    """A published work, listed in `results/references.txt` under the key "`authors` `year`".

    It renders as "Good (1953)"; with the format specification `bare` as "Good 1953"; and with `year` as "1953".
    """

    authors: str
    year: int

    def __format__(self, format_spec: str) -> str:
        styles = {"": f"{self.authors} ({self.year})", "bare": f"{self.authors} {self.year}", "year": f"{self.year}"}
        return styles[format_spec]


class _Field(NamedTuple):
    """The position in a note's template where the parameter `name` is rendered."""

    name: str
    conversion: Literal["a", "r", "s"] | None
    format_spec: str


class Note:
    """A note or an error message, as data. `str(note)` renders it.

    Attributes:
        code: A stable identifier of the kind of message, such as `file_not_found`.
        params: The values that the message is about, by name.
        template: The literal text, and the positions of the parameters in it.

    Examples:
        >>> vc.read([7, 7, 8]).origin.note_records[0].code
        'numbers_read_as_tokens'
    """

    def __init__(self, code: str, template: Template, /, **params: Any) -> None:
        """Take `params` from the interpolations: `{source.name}` becomes `source_name`.

        A parameter that code reads is also passed as a keyword, so that it survives a change of wording.
        """
        self.code = code
        self.params = {name: _freeze_value(value) for name, value in params.items()}
        self.template = tuple(part if isinstance(part, str) else self._add_field(part) for part in template)

    def _add_field(self, interpolation: Interpolation[Any]) -> _Field:
        """Store the value of `interpolation` in `params`, and return the field that refers to it."""
        name, value = interpolation.expression.replace(".", "_"), _freeze_value(interpolation.value)
        if not name.isidentifier() or self.params.get(name, value) != value:
            name = f"value_{len(self.params)}"
        self.params[name] = value
        return _Field(name, interpolation.conversion, interpolation.format_spec)

    def _iter_segments(self) -> Iterator[str | Option]:
        """Yield the message as literal text and options, with nested notes expanded."""
        for part in self.template:
            if isinstance(part, str):
                yield part
            elif isinstance(value := self.params[part.name], Note):
                yield from value._iter_segments()
            else:
                yield value if isinstance(value, Option) else format(convert(value, part.conversion), part.format_spec)

    def find_params[Value](self, value_type: type[Value]) -> Iterator[Value]:
        """Yield each parameter of type `value_type`, including those of nested notes."""
        for value in self.params.values():
            if isinstance(value, value_type):
                yield value
            if isinstance(value, Note):
                yield from value.find_params(value_type)

    def replace_strings(self, replace: Callable[[str], str]) -> Self:
        """Return a copy in which `replace` is applied to each string parameter, including those of nested notes."""
        replaced = copy(self)
        replaced.params = dict(self.params)
        for name, value in self.params.items():
            if isinstance(value, str):
                replaced.params[name] = replace(value)
            elif isinstance(value, Note):
                replaced.params[name] = value.replace_strings(replace)
        return replaced

    def to_json(self) -> dict[str, Any]:
        """Return the note as plain data for a saved file. `from_json` restores its code, text and options."""
        segments = [segment if isinstance(segment, str) else asdict(segment) for segment in self._iter_segments()]
        stored = {"code": self.code, "segments": segments}
        if (sentence := self.params.get("methods_sentence")) is not None:
            stored["methods_sentence"] = str(sentence)
        return stored

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Note:
        """Restore a note from the result of `to_json`."""
        segments = (segment if isinstance(segment, str) else Option(**segment) for segment in stored["segments"])
        return Note(stored["code"], join_messages(segments, ""), methods_sentence=stored.get("methods_sentence"))

    def __str__(self) -> str:
        return "".join(map(str, self._iter_segments()))

    def __repr__(self) -> str:
        return f"Note({self.code!r}, {str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Note) and vars(self) == vars(other)

    def __hash__(self) -> int:
        return hash((self.code, self.template))


def _freeze_value(value: Any) -> Any:
    """Return `value` as plain data, so that a note can be pickled and keeps no large object alive."""
    if isinstance(value, Template):
        return Note("", value)
    if isinstance(value, list | tuple):
        return tuple(map(_freeze_value, value))
    if hasattr(value, "dtype") and hasattr(value, "tolist"):  # a NumPy scalar or array
        return value.tolist()
    return value if value is None or isinstance(value, str | int | float | Option | Citation | Note) else str(value)


def render_message(message: Message) -> str:
    """Return the text of `message`. Call this only to produce output."""
    return str(_freeze_value(message))


def join_messages(messages: Iterable[Message], separator: str = " ") -> Template:
    """Join `messages` with `separator` between them, without rendering them."""
    parts: list[str | Interpolation[Any]] = []
    for message in messages:
        parts += [separator, Interpolation(message)]
    return Template(*parts[1:])


def group_similar_notes(named_notes: Iterable[tuple[str, Note]]) -> list[Note]:
    """Return one note for each group of similar notes about different texts or models.

    Notes are similar if they differ only in numbers and in the name of their text or model. A group keeps its first
    note, followed by the other names. Groups past `MAX_GROUP_COUNT` are only counted.
    """
    groups: dict[Hashable, list[tuple[str, Note]]] = {}
    named_notes = list(named_notes)
    labels = {name for name, _ in named_notes}
    for name, note in named_notes:
        # A note can name a file by a longer path than `name`, and the model "zm+echo" by its family "zm".
        strings = (param for param in note.find_params(str) if param not in labels and not param.endswith(f"/{name}"))
        kinds = ((nested.code, nested.template) for nested in (note, *note.find_params(Note)))
        groups.setdefault((*kinds, *strings, *map(repr, note.find_params(Option))), []).append((name, note))
    summaries = []
    for (_, note), *similar in list(groups.values())[:MAX_GROUP_COUNT]:
        names = ", ".join(name for name, _ in similar[:MAX_NAMES_PER_GROUP])
        if len(similar) > MAX_NAMES_PER_GROUP:
            names += f" and {len(similar) - MAX_NAMES_PER_GROUP:,} more"
        summaries.append(Note(note.code, t"{note} A similar reason applies to {names}.") if similar else note)
    if other_count := sum(map(len, list(groups.values())[MAX_GROUP_COUNT:])):
        summaries.append(Note("other_reasons", t"{other_count:,} more had other reasons."))
    return summaries


def migrate_note_text(text: str) -> Note:
    """Convert a note that an older format version saved as text, with its options between backticks, to a `Note`."""
    segments: list[Message] = []
    for index, segment in enumerate(re.split(r"`([a-z_]+=(?:'[^'`]*'|True|False)?)`", text)):
        name, _, value = segment.partition("=")
        options: dict[str, Any] = {"": None, "True": True, "False": False}
        segments.append(Option(name, options.get(value, value[1:-1])) if index % 2 else segment)
    return Note("saved_note", join_messages(segments, ""))
