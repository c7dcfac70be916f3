"""Notes on how an input was read. Those of many files are merged into one note, with their counts added up."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from copy import copy
from string.templatelib import Template
from typing import Any, Self

from vocabcast._utils.formatting import format_count, format_list
from vocabcast.notes import Message, Note, join_messages

MAX_OMISSION_KIND_COUNT = 8
MAX_OMITTED_SHARE = 0.1
"""A default may leave out this share of what could be the user's data, with a note. Beyond it, the user must choose."""

type Omissions = Mapping[tuple[str, str], int]
"""How much was left out, by the singular unit and the reason: `{("word", "in <note>"): 12}`."""


class ReadNote(Note):
    """How the input `source_name` was read: `ReadNote("read_as_tei", t"read as TEI", "a.xml", omissions)`.

    The template is a phrase. `merge_read_notes` completes it to "a.xml: read as TEI. Left out: 12 words in <note>."
    and appends the sentences in `advice`.
    """

    def __init__(
        self,
        code: str,
        template: Template,
        /,
        source_name: str,
        omissions: Omissions | None = None,
        advice: Iterable[Message] = (),
        **params: Any,
    ) -> None:
        super().__init__(code, template, **params)
        self.source_name = source_name
        self.omissions = dict(omissions or {})
        self.advice = tuple(Note("", t"{sentence}") for sentence in advice)

    def extend(self, omissions: Omissions | None = None, advice: Iterable[Message] = ()) -> Self:
        """Return a copy with further `omissions` and `advice`."""
        extended = copy(self)
        extended.omissions = {**self.omissions, **(omissions or {})}
        extended.advice = (*self.advice, *(Note("", t"{sentence}") for sentence in advice))
        return extended

    @property
    def merge_key(self) -> Hashable:
        """The value that is equal for the notes that are merged into one."""
        return (self.code, self.template, *self.params.values())

    @classmethod
    def merge_group(cls, notes: Sequence[Any]) -> Note | None:
        """Return one note for the `notes` of this class that share a `merge_key`, or None if none is needed."""
        return _merge_group(notes)


type NoteLogger = Callable[[ReadNote], None]
"""A function that a format's reader calls with its `ReadNote`."""


def discard_note(note: ReadNote) -> None:
    """Ignore `note`. This is the `NoteLogger` of a read that only inspects a file."""


def merge_read_notes(notes: Iterable[Note]) -> tuple[Note, ...]:
    """Merge the `ReadNote`s that have the same code and parameters. The other notes follow them, each once."""
    groups: dict[Hashable, list[ReadNote]] = {}
    other_notes: dict[Note, None] = {}
    for note in notes:
        if isinstance(note, ReadNote):
            groups.setdefault(note.merge_key, []).append(note)
        else:
            other_notes[note] = None
    return (*filter(None, (group[0].merge_group(group) for group in groups.values())), *other_notes)


def _merge_group(notes: Sequence[ReadNote]) -> Note:
    """Return one note for inputs that were read in the same way, with `omitted_count` as a further parameter."""
    omissions = Counter[tuple[str, str]]()
    for note in notes:
        omissions.update(note.omissions)
    source_name, *other_names = dict.fromkeys(note.source_name for note in notes)
    others = f" and {len(other_names):,} more" if other_names else ""
    sentences: list[Message] = [t"{source_name}{others}: {notes[0]}."]
    if omissions:
        amounts = (f"{format_count(count, unit)} {reason}".strip() for (unit, reason), count in omissions.most_common())
        sentences.append(f"Left out: {format_list(amounts, MAX_OMISSION_KIND_COUNT)}.")
    sentences += dict.fromkeys(sentence for note in notes for sentence in note.advice)
    params = {**notes[0].params, "source_name": source_name, "omitted_count": omissions.total()}
    return Note(notes[0].code, join_messages(sentences), **params)
