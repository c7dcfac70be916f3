"""Account for the parts of a document that are not counted, and ask before a default omits a substantial share."""

from collections import Counter
from collections.abc import Collection, Iterable
from itertools import chain
from string import ascii_letters

from vocabcast._utils.formatting import format_count, format_list
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import MAX_OMITTED_SHARE
from vocabcast.exceptions import InputError, make_ambiguity_error, require_choice
from vocabcast.io.chunking import OmissionCounter
from vocabcast.notes import Message, Option
from vocabcast.text.tokenization.builtin import count_words

HIDDEN, SUPERSCRIPT, UNKNOWN, UNREADABLE, UNTAGGED = "hidden", "superscript", "unknown", "unreadable", "untagged"
REASONS = {
    HIDDEN: "hidden",
    SUPERSCRIPT: "in superscript marks",
    UNKNOWN: "in unrecognised parts",
    UNTAGGED: "outside <w>",
}
"""The reasons for omitting the parts that are not named after an element of their format."""
MIN_QUESTION_WORD_COUNT = 50
"""Recognised parts with fewer words in total, such as the title page of a short poem, are only reported."""
SLICE_LENGTH = 1 << 16
ASCII_LETTERS_TO_A = bytes.maketrans(ascii_letters.encode() + b"\n", b"a" * len(ascii_letters) + b" ")
ADVICE = t"Change that with {Option('keep_elements')} or {Option('drop_elements')}."


def require_element_names(options: ReadOptions, keepable: Collection[str], droppable: Collection[str] | None) -> None:
    """Raise `InputError` unless `options` keep only `keepable` parts, and drop only `droppable` ones if given."""
    for option, choices in (("keep_elements", keepable), ("drop_elements", droppable)):
        if choices is not None and not options.has_mixed_formats:
            for name in getattr(options, option):
                require_choice(Option(option), name, choices)


class PartFilter:
    """The user's choice of parts in the document `source_name`, and the numbers of words in the omitted ones.

    `reasons` describes the omission of a part by its name. For any other name, `reason_template` does.
    """

    def __init__(self, source_name: str, options: ReadOptions, reason_template: str = "in {}", **reasons: str) -> None:
        self.source_name, self.kept, self.dropped = source_name, options.keep_elements, options.drop_elements
        self._reasons, self._reason_template = REASONS | reasons, reason_template
        self._options, self.word_counts = options, Counter[str]()
        self.other_omissions = OmissionCounter()
        """The omissions that cannot be measured in words."""
        self.advice: list[Message] = []
        self._doubtful_counts = Counter[str]()
        self._unreadable_items: list[str] = []
        for name in self.kept:
            if name in self.dropped:
                conflict = t"{Option('keep_elements')} and {Option('drop_elements')} both name {name!r}"
                raise InputError("element_kept_and_dropped", t"{conflict}. Remove it from one.")

    def require_names(self, keepable: Collection[str], droppable: Collection[str] | None = None) -> None:
        """Raise `InputError` unless the options keep only `keepable` parts, and drop only `droppable` ones if given."""
        require_element_names(self._options, keepable, droppable)

    def record_text(self, part: str, text: str, *, is_doubtful: bool = False) -> None:
        """Record that `text` in `part` is omitted. `is_doubtful` means that the user may regard it as the text."""
        if word_count := count_words(text):
            self.word_counts[part] += word_count
            if is_doubtful:
                self._doubtful_counts[part] += word_count

    def select_text(self, part: str, text: str, *, is_doubtful: bool = False) -> str:
        """Return `text` on its own line if the user keeps `part`. Otherwise record it and return a line break."""
        if part in self.kept:
            return f"\n{text}\n"
        self.record_text(part, text, is_doubtful=is_doubtful)
        return "\n"

    def record_unreadable(self, item: str) -> None:
        """Record that `item` belongs to the text, but is in a format whose words cannot be counted."""
        self._unreadable_items.append(item)
        self.other_omissions["part", "in a format that is not read"] += 1

    def get_omissions(self) -> OmissionCounter:
        """Return all omissions for a `ReadNote`. A dropped part without words is listed, to reveal a misspelling."""
        omissions = OmissionCounter(+self.other_omissions)
        for part in (*self.dropped, *self.word_counts):
            if part != UNREADABLE:
                omissions["word", self._get_reason(part)] = self.word_counts[part]
        return omissions

    def get_advice(self) -> list[Message]:
        """Return the advice for a `ReadNote`."""
        return [ADVICE, *self.advice] if self.word_counts else self.advice

    def require_decision(
        self, texts: Iterable[str], related_parts: Iterable[str] = (), *, can_keep: bool = True
    ) -> None:
        """Raise `InputError` if a part is unreadable, or the doubtful parts are substantial beside the counted `texts`.

        Each offered reading also decides `related_parts`, so that the next file of a corpus raises no new question.
        """
        present = [part for part in self._doubtful_counts if part not in self.dropped]
        texts = iter(texts)
        first_text = next((text for text in texts if any(map(str.isalpha, text))), "") if present else ""
        is_substantial = self._is_substantial(present, chain([first_text], texts))
        unreadable = [UNREADABLE] if self._unreadable_items and UNREADABLE not in self.dropped else []
        if not (is_substantial or unreadable):
            return
        problems: list[str] = []
        if unreadable:
            items = format_list(self._unreadable_items, 3)
            problems.append(f"text in a format that is not read ({items}), which an editor may be able to convert")
        if is_substantial:
            amounts = (
                f"{format_count(self._doubtful_counts[part], 'word')} {self._get_reason(part)}" for part in present
            )
            problems.append(
                f"over {MAX_OMITTED_SHARE:.0%} of its words in parts that may be text: {', '.join(amounts)}"
            )
        candidates = dict.fromkeys((*present, *related_parts) if is_substantial else ())
        undecided = [part for part in candidates if part not in (*self.kept, *self.dropped)]
        choices: dict[str, list[str]] = {"only the main text counts": []}
        if is_substantial and can_keep:
            choices = choices if first_text else {}  # dropping everything would leave no words
            choices |= {f"the words {self._get_reason(part)} count too": [part] for part in present}
            choices |= {"all of them count": undecided} if len(present) > 1 else {}
        readings = [(label, self._make_keywords(kept, [*undecided, *unreadable])) for label, kept in choices.items()]
        problem = t"{self.source_name} has {'; and '.join(problems)}."
        raise make_ambiguity_error("ambiguous_parts" if is_substantial else "unreadable_part", problem, readings)

    def _is_substantial(self, parts: list[str], texts: Iterable[str]) -> bool:
        """Return whether `parts` hold over `MAX_OMITTED_SHARE` of the words. Only enough of `texts` is tokenized."""
        omitted_count, counted_count = sum(self._doubtful_counts[part] for part in parts), 0
        if not omitted_count:
            return False
        is_small = omitted_count < MIN_QUESTION_WORD_COUNT and UNKNOWN not in parts

        def is_sufficient(word_count: int) -> bool:
            """Return whether the omitted words are few beside `word_count` counted ones."""
            return word_count > 0 and (is_small or omitted_count <= MAX_OMITTED_SHARE * (omitted_count + word_count))

        for text in texts:
            # An ASCII letter after white space starts a word. This lower bound is much faster than tokenization.
            if is_sufficient(counted_count + text.encode().translate(ASCII_LETTERS_TO_A).count(b" a")):
                return False
            for start in range(0, len(text), SLICE_LENGTH):
                counted_count += count_words(text[start : start + SLICE_LENGTH])
                if is_sufficient(counted_count):
                    return False
        return True

    def _make_keywords(self, kept: list[str], undecided: list[str]) -> dict[str, str]:
        """Return the user's element options, extended to keep the parts `kept` and drop the other `undecided` ones."""
        names = {
            "keep_elements": [*self.kept, *kept],
            "drop_elements": [*self.dropped, *(part for part in undecided if part not in kept)],
        }
        return {option: ",".join(parts) for option, parts in names.items() if parts}

    def _get_reason(self, part: str) -> str:
        """Return the phrase that follows the number of omitted words in `part`."""
        return self._reasons.get(part) or self._reason_template.format(part)
