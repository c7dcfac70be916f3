"""Folding of characters that differ only in how they are encoded or displayed. It precedes tokenization."""

import unicodedata
from functools import cache

import numpy as np
import regex

MAX_SHORT_TEXT_LENGTH = 500
"""Up to this length, a set finds the distinct characters of a text faster than NumPy does."""

# These have a meaning: U+200B separates words, ZWNJ and ZWJ distinguish spellings, Mongolian's selectors distinguish
# letters, and the two fillers are parts of Hangul syllables.
INVISIBLE = regex.compile(
    r"(?![\u200b-\u200d\u115f\u1160\p{Mongolian}])[\p{Default_Ignorable_Code_Point}\p{Word_Break=Format}]"
)
VARIANT_TAGS = ("<compat>", "<font>", "<wide>", "<narrow>", "<isolated>", "<initial>", "<medial>", "<final>")
"""The compatibility decompositions that leave a letter's meaning unchanged. Superscripts, as in IPA, change it."""
# Thai, Lao and Armenian have decomposable letters in standard spelling, and Hangul jamo would fuse into syllables.
FOLDABLE = regex.compile(r"(?![\p{Thai}\p{Lao}\p{Hangul}և])[\p{L}\p{Radical}]")

FIRST_RADICAL = 0x2E80
RADICAL_IDEOGRAPHS = (
    "⺀厂乛乚乙亻冂𠘨刀刂卜㔾小小兀尣尢𡯂巳幺彑彐忄心扌攵⺚旡日月歺母民氵氺灬爫爫丬牛"
    "犭王𤴔目示礻𥫗糹纟罓罒㓁冗𦉫羊𦍌𦍋耂肀聿肉𦥑艹艹艹虎衤覀西见角𧢲讠贝𧾷车辶辶辶邑"
    "钅長镸长门𨸏阝雨青韦页风飞食𩙿飠饣𩠐马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙龜亀龟"
)
"""The property Equivalent_Unified_Ideograph of each character from `FIRST_RADICAL`. No normalization form uses it."""

SPLIT_VOWELS = {
    "\u0e4d": (regex.compile("\u0e4d([\u0e48-\u0e4b]?)\u0e32"), "\\1\u0e33"),
    "\u0ecd": (regex.compile("\u0ecd([\u0ec8-\u0ecb]?)\u0eb2"), "\\1\u0eb3"),
}
"""The pattern and the replacement of the Thai or Lao vowel am when it is typed in two parts, by its first part."""


def fold_characters(text: str) -> str:
    """Return `text` without invisible format characters, and with plain letters for their compatibility variants."""
    if text.isascii():
        return text
    characters = _find_distinct_characters(text)
    for character in characters:
        if (plain := _fold_character(character)) != character:
            text = text.replace(character, plain)
    for pattern, replacement in (SPLIT_VOWELS[mark] for mark in SPLIT_VOWELS.keys() & characters):
        text = pattern.sub(replacement, text)
    return text


def to_code_points(text: str) -> np.typing.NDArray[np.uint32]:
    """Return the code point of each character of `text`."""
    return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)


def _find_distinct_characters(text: str) -> set[str]:
    """Return the distinct characters of `text`. Those in ASCII may be omitted."""
    if len(text) <= MAX_SHORT_TEXT_LENGTH:
        return set(text)
    code_points = to_code_points(text)
    return set(map(chr, np.flatnonzero(np.bincount(code_points[code_points > 127])).tolist()))


@cache
def _fold_character(character: str) -> str:
    """Return the plain form of `character`, which is empty if it is invisible."""
    if INVISIBLE.match(character):
        return ""
    if 0 <= (index := ord(character) - FIRST_RADICAL) < len(RADICAL_IDEOGRAPHS):
        return RADICAL_IDEOGRAPHS[index]
    if not unicodedata.decomposition(character).startswith(VARIANT_TAGS) or not FOLDABLE.match(character):
        return character
    plain = unicodedata.normalize("NFKC", character).lstrip()  # the isolated form of a mark begins with a space
    return character if " " in plain else plain  # a ligature of a whole phrase stays one token
