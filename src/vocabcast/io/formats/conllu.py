"""CoNLL-U, and CoNLL-U Plus, whose first line names its columns. The tokens are the syntactic words."""

import re
from collections.abc import Iterator

from vocabcast.core.invalid_records import InvalidRecordCollector
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import MAX_OMITTED_SHARE, NoteLogger
from vocabcast.exceptions import InputError, make_ambiguity_error
from vocabcast.io.chunking import TokenEvent, chunk_tokens
from vocabcast.io.formats.annotation import OTHER_POS, PUNCTUATION, AnnotationStats, is_punctuation
from vocabcast.io.sources import Source
from vocabcast.text.chunks import TextStream

STANDARD_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
COLUMN_DECLARATION = re.compile(r"#\s*global\.columns\s*=(.*)")
NEW_DOCUMENT = re.compile(r"#\s*newdoc\b(?:\s+id\s*=\s*(.*))?")
NON_WORD_ID = re.compile(r"\d+[-.]\d+")  # a multiword token such as 1-2, or an empty node such as 5.1
MASKED = ("word", "masked with _")


def read_source(source: Source, options: ReadOptions, log: NoteLogger) -> TextStream:
    """Return the word forms or lemmas of the CoNLL-U file `source`. A `newdoc` comment starts a document."""
    return TextStream(chunk_tokens(source, _iter_events(source, options, log)), "annotated")


def _iter_events(source: Source, options: ReadOptions, log: NoteLogger) -> Iterator[TokenEvent]:
    """Yield each selected token of `source`, and the metadata of each document where it starts."""
    selected_tags, use_lemmas, drop_punctuation = set(options.pos), options.lemma, not options.keep_punctuation
    column_count, (id_index, form_index, lemma_index, upos_index, xpos_index) = len(STANDARD_COLUMNS), range(5)
    stats, invalid, token_count = AnnotationStats(), InvalidRecordCollector(source, options, log), 0
    for line_number, line in enumerate(source.iter_text_lines(options.encoding), 1):
        fields = line.split("\t")
        if len(fields) != column_count or not line or (line[0] == "#" and (id_index == 0 or " " in fields[0])):
            if match := NEW_DOCUMENT.match(line):
                yield {"id": match[1].strip()} if match[1] else {}
            elif match := COLUMN_DECLARATION.match(line):
                column_count = len(names := match[1].split())
                id_index, form_index, lemma_index, upos_index, xpos_index = _find_column_indices(source, names)
            if not line.strip() or line[0] == "#":
                continue
            if len(fields) < column_count or "".join(fields[column_count:]).strip():
                problem = t"a CoNLL-U word must have {column_count} tab-separated fields, not {len(fields)}"
                invalid.add("wrong_field_count", line_number, problem)
                continue
        fields.append("_")  # the value at index -1, for any column that the file lacks
        word_id, token, tag = fields[id_index], fields[form_index], fields[upos_index]
        if not word_id.isdigit() and word_id.strip() not in ("", "_"):
            if NON_WORD_ID.fullmatch(word_id):
                stats.omissions["row", "for multiword tokens or empty nodes"] += 1
            else:
                invalid.add("invalid_word_id", line_number, t"{word_id[:40]!r} is not a CoNLL-U ID")
        elif not token:
            invalid.add("empty_word", line_number, "the field FORM is empty")
        elif selected_tags and tag not in selected_tags and fields[xpos_index] not in selected_tags:
            stats.omissions[OTHER_POS] += 1
        elif drop_punctuation and not selected_tags and (tag == "PUNCT" or (tag == "_" and is_punctuation(token))):
            stats.omissions[PUNCTUATION] += 1
        elif token == "_" and tag not in ("PUNCT", "SYM") and fields[lemma_index if use_lemmas else -1] in ("_", ""):
            stats.omissions[MASKED] += 1
        else:
            if selected_tags:
                stats.matched_tags.update((tag, fields[xpos_index]))
            if use_lemmas and fields[lemma_index] not in ("_", ""):
                token = fields[lemma_index]
            elif use_lemmas:
                stats.missing_lemma_count += 1
            token_count += 1
            yield token
    _reject_masked_words(source, stats.omissions[MASKED], token_count, options)
    invalid.log_note()
    log(stats.make_note(source, "CoNLL-U", token_count, options))


def _reject_masked_words(source: Source, masked_count: int, token_count: int, options: ReadOptions) -> None:
    """Raise `InputError` if `masked_count` is too large beside `token_count`, unless `options` skip such words."""
    if masked_count <= MAX_OMITTED_SHARE * (masked_count + token_count) or (token_count and options.skip_invalid):
        return
    problem = t"{masked_count:,} words of {source.name} are masked with _, as in a licensed treebank."
    if not token_count:
        raise InputError("masked_words", problem)
    readings = [(t"the other {token_count:,} are enough", {"skip_invalid": True})]
    raise make_ambiguity_error("masked_words", problem, readings)


def _find_column_indices(source: Source, names: list[str]) -> list[int]:
    """Return the indices of ID, FORM, LEMMA, UPOS and XPOS in the column `names`, with -1 for a missing column."""
    if "FORM" not in names:
        raise InputError("no_form_column", t"{source.name} has no FORM column, so it holds no words.")
    return [names.index(name) if name in names else -1 for name in STANDARD_COLUMNS[:5]]
