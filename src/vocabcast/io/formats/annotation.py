"""What the readers of annotated corpora share: the test for punctuation, and the note on what was counted."""

from dataclasses import dataclass, field
from functools import lru_cache

import regex

from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import ReadNote
from vocabcast.exceptions import InputError
from vocabcast.io.chunking import OmissionCounter
from vocabcast.io.sources import Source
from vocabcast.notes import Option

PUNCTUATION = ("punctuation mark", "")
OTHER_POS = ("token", "of other parts of speech")


@lru_cache(maxsize=1 << 16)
def is_punctuation(token: str) -> bool:
    """Return whether `token` consists only of punctuation marks."""
    return regex.fullmatch(r"[\p{P}`]+", token) is not None


@dataclass(slots=True)
class AnnotationStats:
    """What the reader of an annotated file has omitted and counted so far."""

    omissions: OmissionCounter = field(default_factory=OmissionCounter)
    matched_tags: set[str] = field(default_factory=set)
    """The part-of-speech tags of the tokens that the `pos` option selected."""
    missing_lemma_count: int = 0
    """The number of tokens that were counted by their form, because they have no lemma."""

    def make_note(self, source: Source, format_name: str, token_count: int, options: ReadOptions) -> ReadNote:
        """Return the note on reading `token_count` tokens from `source`. Raise `InputError` if all lacked a lemma."""
        if token_count and self.missing_lemma_count == token_count:
            raise InputError("no_lemmas", t"{source.name} has no lemmas, so {Option('lemma', True)} cannot count them.")
        advice = ["Words without a lemma are counted by their form."] if self.missing_lemma_count else []
        advice += [f"Some files have no word tagged {tag}." for tag in options.pos if tag not in self.matched_tags]
        phrase = t"read as {format_name}, counting {'lemmas' if options.lemma else 'word forms'}"
        return ReadNote("read_as_annotated", phrase, source.name, +self.omissions, advice)
