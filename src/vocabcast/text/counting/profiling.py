"""Measurement, while a text is indexed, of how much of it the default tokenizer does not split into words.

A profile holds sums, so the profiles of the parts of an input add up to that of the whole, in any order.
"""

from array import array
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from vocabcast._utils.arrays import Ints
from vocabcast.core.read_notes import MAX_OMITTED_SHARE
from vocabcast.text.chunks import TextChunk
from vocabcast.text.tokenization.artifacts import count_damaged_characters, count_markup_words
from vocabcast.text.tokenization.codes import CodeCounts, count_codes
from vocabcast.text.tokenization.unspaced import RunClass, count_gaps, measure_forms, sum_by_class

SAMPLE_BLOCK_COUNT, SAMPLE_BLOCK_BYTES = 64, 512
MAX_SAMPLED_CODE_SHARE, MAX_SAMPLED_NUMBER_SHARE = MAX_OMITTED_SHARE / 3, 0.5
"""A batch whose sample exceeds either share could decide the outcome, so all of it is measured."""
MAX_EXCERPT_LENGTH = 20
ARTIFACT_COUNTERS = {"markup": count_markup_words, "damage": count_damaged_characters}


@dataclass
class TextProfile:
    """What was measured in a text."""

    totals: Counter[str] = field(default_factory=Counter)
    """The numbers of bytes, fields, codes, numbers, markup, damage, spaces, line_breaks, and stopwords that occur."""
    run_lengths: Counter[RunClass] = field(default_factory=Counter)
    """The characters of unspaced scripts in each class of run."""
    script_counts: Counter[str] = field(default_factory=Counter)
    """The characters of each unspaced language in the distinct forms."""
    examples: dict[str, tuple[str, str]] = field(default_factory=dict)
    """A file's name and an excerpt, for each of the keys code, markup, damage and phrase."""


def merge_profiles(profiles: Iterable[TextProfile]) -> TextProfile:
    """Return the profile of all the texts that have `profiles`."""
    merged = TextProfile()
    for profile in profiles:
        merged.totals += profile.totals
        merged.run_lengths += profile.run_lengths
        merged.script_counts += profile.script_counts
        merged.examples = profile.examples | merged.examples
    return merged


class TextProfiler:
    """Accumulates `profile` from the batches of an `Indexer`, and calls `on_update` with it after each.

    It measures the scripts of the unspaced `languages`. If `measures_codes` is set, it also measures codes, and the
    artifacts that `ARTIFACT_COUNTERS` has under `artifact_names`.
    """

    def __init__(
        self,
        on_update: Callable[[TextProfile], None],
        measures_codes: bool,
        languages: tuple[str, ...],
        artifact_names: Iterable[str] = (),
    ) -> None:
        self.profile, self._artifact_names = TextProfile(), tuple(artifact_names)
        self._on_update, self._languages, self._measures_codes = on_update, languages, measures_codes
        self._packed_lengths = array("H")  # by form id; empty until a form has an unspaced script
        self._max_code_count = self._max_packed_length = 0

    def add_forms(self, forms: str, first_id: int, form_count: int, batch: Sequence[TextChunk]) -> None:
        """Measure the `form_count` new, newline-terminated `forms` of `batch`, whose ids start at `first_id`."""
        if not self._languages:
            return
        packed_lengths, script_counts = measure_forms(forms, self._languages)
        if packed_lengths is None:
            self._packed_lengths.frombytes(bytes(2 * form_count if self._packed_lengths else 0))
            return
        self._packed_lengths.frombytes(bytes(2 * (first_id - len(self._packed_lengths))) + packed_lengths.tobytes())
        self.profile.script_counts += script_counts
        if (longest := int(packed_lengths.max())) > self._max_packed_length:
            self._max_packed_length = longest
            excerpt = forms.split("\n")[packed_lengths.argmax()][:MAX_EXCERPT_LENGTH]
            self.profile.examples["phrase"] = _find_source_name(batch, excerpt.encode()), excerpt

    def add_batch(self, text: bytes, form_ids: Ints, batch: Sequence[TextChunk], *, use_jit: bool) -> None:
        """Measure `text`, which is that of `batch` and consists of the forms `form_ids`."""
        totals, sample = self.profile.totals, _sample_blocks(text)
        totals["bytes"] += sum(len(chunk.text) for chunk in batch)
        scale = len(text) / max(len(sample), 1)
        if self._packed_lengths:
            self.profile.run_lengths.update(dict(zip(RunClass, self._sum_lengths(form_ids, use_jit), strict=True)))
            space_count, line_break_count = count_gaps(sample)
            totals.update(spaces=round(scale * space_count), line_breaks=round(scale * line_break_count))
        if self._measures_codes:
            for name in self._artifact_names:
                self._add_artifacts(name, text, sample, batch)
            counts = count_codes(sample)
            if scale > 1 and _needs_exact_count(counts):
                counts, scale = count_codes(text), 1
            fields, codes, numbers = (round(scale * count) for count in counts[:3])
            totals.update(fields=fields, codes=codes, numbers=numbers)
            if counts.example and codes >= self._max_code_count:
                self._max_code_count, excerpt = codes, counts.example.decode(errors="ignore")
                self.profile.examples["code"] = _find_source_name(batch, counts.example), excerpt
        self._on_update(self.profile)

    def _add_artifacts(self, name: str, text: bytes, sample: bytes, batch: Sequence[TextChunk]) -> None:
        """Count the artifacts `name` in `text`: from its `sample`, unless that has enough to decide the outcome."""
        count, example = ARTIFACT_COUNTERS[name](sample)
        if count and len(sample) < len(text) and count > MAX_SAMPLED_CODE_SHARE * sample.count(b" "):
            sample, (count, example) = text, ARTIFACT_COUNTERS[name](text)
        if count:
            self.profile.totals[name] += round(count * len(text) / len(sample))
            excerpt = example[: 3 * MAX_EXCERPT_LENGTH].decode(errors="ignore")
            self.profile.examples.setdefault(name, (_find_source_name(batch, example), excerpt))

    def _sum_lengths(self, form_ids: Ints, use_jit: bool) -> list[int]:
        """Return the characters of unspaced scripts in each `RunClass`, among the forms `form_ids`."""
        packed_lengths = np.frombuffer(self._packed_lengths, np.uint16)
        if not use_jit:
            return list(map(int, sum_by_class(packed_lengths[form_ids])))
        from vocabcast.text.counting.kernel import sum_packed_lengths

        return list(map(int, sum_packed_lengths(form_ids, packed_lengths)))


def _sample_blocks(text: bytes) -> bytes:
    """Return `SAMPLE_BLOCK_COUNT` evenly spaced blocks of `text`, or all of a short one."""
    if (stride := len(text) // SAMPLE_BLOCK_COUNT) <= 2 * SAMPLE_BLOCK_BYTES:
        return text
    return b"".join(text[start : start + SAMPLE_BLOCK_BYTES] for start in range(0, len(text), stride))


def _needs_exact_count(counts: CodeCounts) -> bool:
    """Return whether the `counts` of a sample have too many codes or numbers to be extrapolated."""
    field_count, code_count, number_count, _ = counts
    return code_count > MAX_SAMPLED_CODE_SHARE * field_count or number_count > MAX_SAMPLED_NUMBER_SHARE * field_count


def _find_source_name(batch: Sequence[TextChunk], excerpt: bytes) -> str:
    """Return the name of the first file in `batch` that contains `excerpt`."""
    if batch[0].name == batch[-1].name:
        return batch[0].name
    return next((chunk for chunk in batch if excerpt in chunk.text), batch[0]).name
