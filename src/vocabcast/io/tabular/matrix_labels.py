"""Interpret the names of a matrix's rows and columns.

A name that states what it labels, such as "site", settles the orientation. Any other name can only raise a question.
"""

import re
from collections import Counter
from collections.abc import Sequence
from typing import Literal

type Kind = Literal["documents", "types"]

# These patterns match normalized names.
DOCUMENT = re.compile(
    r"(?:site|plot|sample|trap|quadrat|transect|station|location|locality|relev[eé]|doc(?:ument)?|text|file|ms"
    r"|manuscript)s?(?:id|name|no|nr|number|code)?"
)
TYPE = re.compile(
    r"(?:spp?|spec|species|taxa|taxon|z?otu|asv|word|type|term|lemma|work)s?(?:id|name|no|nr|number|code)?"
)
INDEX = re.compile(r"|id|no|nr|index|row|rowname|unnamed0|label1")
"""The names that software gives to a column of row names or row numbers."""
TEXT_TERM = re.compile(r"doc|text|file|word|term|lemma")

BINOMIAL = re.compile(r"[A-Z][a-z]+[ _.](?:[a-z]{2}|[x×] ).*")
LATIN_NAME = re.compile(
    r"[A-Z][a-z]+[ _.](?:[a-z-]+(?:[a-z][aeiox]|[aeiounpy]s|um|[eo]n|[aou]r|(?:[bcfgps]|st)er)"
    r"|spp?|spec|cf|aff|agg|sect|[x×])(?![a-z]).*"
)
"""A binomial whose epithet has a Latin ending, unlike "Leaf litter"."""
OPEN_EPITHET = re.compile(r"spp?\.")
SERIAL_SUFFIX = re.compile(r"[\W_]*\d+[a-z]?$|[\W_]+[A-Za-z]$|(?<=[a-z])[A-Z]$")
MEASUREMENT_NAME = re.compile(
    r"^(?:year|month|day|date|time|week|season|visit|elevation|elev|altitude|alt|depth|area|slope|aspect|age|temp"
    r"|temperature|effort|duration|ph|salinity|moisture|rainfall|precipitation|distance|height|length|size|weight"
    r"|treatment|group|block|replicate|rep|habitat|zone|layer|lat|latitude|lon|long|longitude|easting|northing|rank"
    r"|label|index|units|sampling|samples|trap (?:days|nights|hours)|[nstxy])(?: \d+| [a-z]{1,3})*$"
    r"|(?:^| )(?:id|code|no|nr|num|number|units|effort|depth|elevation|altitude|temperature)(?: |$)|^(?:tax|gene)id$"
)
UNIT = re.compile(r"[%°]|[(\[]\s*(?:[kcm]?m[23²³]?|ha|[km]?g|ppm|h|min|days?|bp)\b")
MIN_PATTERN_SHARE = 0.7
MIN_VOCABULARY_SIZE = 80
MIN_REGULAR_NAME_COUNT = 4
MAX_IRREGULAR_BLOCK_P = 0.03


def normalize_name(name: str) -> str:
    """Return `name` in lower case, with only its letters and digits."""
    return re.sub(r"[\W_]", "", name.lower())


def get_stated_kind(name: str) -> Kind | None:
    """Return what a column called `name` lists: "documents" for "Site no.", "types" for "#OTU ID", or else None."""
    key = normalize_name(name)
    return "documents" if DOCUMENT.fullmatch(key) else "types" if TYPE.fullmatch(key) else None


def find_stated_kind(labels: Sequence[str]) -> Kind | None:
    """Return what all of `labels` say they are: "documents" for "Site 1" and "Site 2", or "types" for "Otu001"."""
    stems = {SERIAL_SUFFIX.sub("", label) if SERIAL_SUFFIX.search(label) else "" for label in labels}
    kinds = set(map(get_stated_kind, stems))
    return kinds.pop() if len(kinds) == 1 else None


def are_binomials(labels: Sequence[str]) -> bool:
    """Return whether most `labels` have the form of "Carex flava", as "Upper meadow" also does."""
    return sum(bool(BINOMIAL.fullmatch(label)) for label in labels) > MIN_PATTERN_SHARE * len(labels)


def are_words(types: Sequence[str], label_names: Sequence[str]) -> bool:
    """Return whether `types` are words: many are in lower case, or one of `label_names` is "document" or the like."""
    word_count = sum(name.isalpha() and name.islower() for name in types)
    is_vocabulary = word_count > max(MIN_VOCABULARY_SIZE, MIN_PATTERN_SHARE * len(types))
    return is_vocabulary or any(TEXT_TERM.match(normalize_name(name)) for name in label_names)


def find_serial_pattern(labels: Sequence[str]) -> re.Pattern[str] | None:
    """Return the pattern of `labels` if most are one stem with a number or a letter, such as "p1" or "soil_B"."""
    stems = Counter(label[: match.start()] for label in labels if (match := SERIAL_SUFFIX.search(label)))
    for stem, label_count in stems.most_common(1):
        if label_count > MIN_PATTERN_SHARE * len(labels):
            return re.compile(rf"{re.escape(stem)}[\W_]*(?:\d+[a-z]?|[A-Za-z])")
    return None


def find_name_pattern(labels: Sequence[str]) -> re.Pattern[str] | None:
    """Return the pattern that most `labels` follow, or None. A label that does not follow it may be of another kind."""
    return find_serial_pattern(labels) or (BINOMIAL if are_binomials(labels) else None)


def find_irregular_blocks(labels: Sequence[str]) -> list[int]:
    """Return the indices of the leading and trailing `labels` that lack the form of the majority.

    A block is omitted if irregular labels are so common between the blocks that it may be there by chance.
    """
    pattern = find_serial_pattern(labels) or LATIN_NAME
    regular = [index for index, label in enumerate(labels) if pattern.fullmatch(label)]
    if len(regular) < MIN_REGULAR_NAME_COUNT or len(regular) <= len(labels) / 2:
        return []
    irregular_share = 1 - len(regular) / (regular[-1] - regular[0] + 1)
    blocks = range(regular[0]), range(regular[-1] + 1, len(labels))
    return [index for block in blocks if irregular_share ** len(block) < MAX_IRREGULAR_BLOCK_P for index in block]


def is_measurement_name(name: str) -> bool:
    """Return whether `name` is typical of a measurement or an id, such as "pH", "Höhe (m)" or "taxonomy_id"."""
    words = " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name).lower()))
    return bool(MEASUREMENT_NAME.search(words) or UNIT.search(name))
