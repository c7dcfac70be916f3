"""Decide whether a hyphen at the end of a line divides one word, or belongs to a compound."""

from collections import Counter

import regex

WORD = regex.compile(r"\p{L}[\p{L}\p{M}]*")
INLINE_HYPHEN = regex.compile(r"-(?<=(\p{L}+).)(?=(\p{L}+))")
LINE_END_HYPHEN = regex.compile(r"[-‐\u00ad](?<=(\p{L}[\p{L}\p{M}]*).) *\n\s*(?=(\p{L}[\p{L}\p{M}]*))")
SOFT_HYPHEN = "\u00ad"
CONJUNCTIONS = ("und", "oder", "sowie", "bzw", "och", "eller")  # as in "Ein- und Ausgang"
MAX_COMPOUND_LINE_SHARE = 0.03
"""Even without hyphenation, up to this share of the lines end in the hyphen of a compound."""
MIN_COMPONENT_LENGTH = 3
"""A shorter word, such as `in` or `a`, is as likely to be a syllable."""


def is_joinable(left: str, right: str) -> bool:
    """Return whether `left` and `right` could form one word: `right` is neither capitalized nor a conjunction."""
    return (right[0].islower() or (left + right).isupper()) and right not in CONJUNCTIONS


def dehyphenate_text(text: str) -> str:
    """Return `text` with the words that are divided at line ends joined. The rest of `text` is the dictionary."""
    pairs = [(left.lower(), right.lower()) for left, right in LINE_END_HYPHEN.findall(text)]
    if not pairs:
        return text
    lowercase_text, word_counts = text.lower(), Counter[str]()
    for form, count in Counter(lowercase_text.split()).items():
        for word in [form] if form.isalpha() else WORD.findall(form):
            word_counts[word] += count
    word_counts.subtract(part for pair in pairs for part in pair)
    compound_counts = Counter(INLINE_HYPHEN.findall(lowercase_text))
    # A score is positive for one word, and negative for a compound. Their signs show whether the text is hyphenated.
    scores = {pair: word_counts[pair[0] + pair[1]] - compound_counts[pair] for pair in pairs}
    sign_sum = sum((score > 0) - (score < 0) for score in scores.values())
    is_hyphenated = sign_sum > 0 if sign_sum else len(pairs) > MAX_COMPOUND_LINE_SHARE * text.count("\n")

    def resolve_hyphen(match: regex.Match[str]) -> str:
        """Return an empty string if the hyphen and line break in `match` divide one word, and else their text."""
        pair = match[1].lower(), match[2].lower()
        are_words = all(word_counts[part] > 0 and len(part) >= MIN_COMPONENT_LENGTH for part in pair)
        is_divided = scores[pair] > 0 if scores[pair] else is_hyphenated and not are_words
        return "" if match[0][0] == SOFT_HYPHEN or (is_divided and is_joinable(match[1], match[2])) else match[0]

    return LINE_END_HYPHEN.sub(resolve_hyphen, text)
