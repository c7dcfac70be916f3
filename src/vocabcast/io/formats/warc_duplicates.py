"""Find the pages that an input holds both as they were fetched and as conversions, as a WARC and its WET do."""

from collections.abc import Iterable

from vocabcast.core.options import ReadOptions
from vocabcast.core.questions import to_keyword_value
from vocabcast.core.read_notes import ReadNote
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.notes import Note

ORIGINAL_TYPES = ("response", "resource")
MAX_KEY_COUNT = 64


class WarcNote(ReadNote):
    """A note with the `MAX_KEY_COUNT` smallest keys of an archive's fetched pages, and those of its conversions."""

    original_keys: frozenset[bytes] = frozenset()
    conversion_keys: frozenset[bytes] = frozenset()


def require_distinct_pages(name: str, log: Iterable[Note], options: ReadOptions) -> None:
    """Raise an ambiguity error if one archive of the input `name` has conversions of the pages in another."""
    notes = [note for note in log if isinstance(note, WarcNote)]
    sources = {key: note.source_name for note in notes for key in note.original_keys}
    for note in notes:
        if shared_keys := note.conversion_keys & sources.keys():
            raise make_duplicate_error(name, f"{sources[min(shared_keys)]} and {note.source_name}", options)


def make_duplicate_error(name: str, example: str, options: ReadOptions) -> InputError:
    """Return the question whether the fetched pages of `name` or their conversions are the text."""
    choices = {"the fetched pages are the text": ["conversion"], "the conversions are the text": [*ORIGINAL_TYPES]}
    readings = [
        (description, {"drop_elements": to_keyword_value([*options.drop_elements, *record_types])})
        for description, record_types in choices.items()
    ]
    problem = t"{name} holds pages both as they were fetched and as conversion records: {example}."
    return make_ambiguity_error("duplicate_warc_page", problem, readings)
