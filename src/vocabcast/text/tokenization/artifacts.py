"""Find the artifacts in a text that the tokenizer takes for words: markup, and the traces of a wrong encoding."""

import re

_NAME = rb"[A-Za-z][\w:-]*+"
TAG = re.compile(rb"<(?:/%s|%s(?:\s++%s=[^<>\n]{1,500}+)?+ ?/?)>" % (_NAME, _NAME, _NAME))
UNCLOSED_TAGS = {b"<p>", b"<br>", b"<P>", b"<BR>"}
PATTERNS_BY_MARKER = {
    b'":': re.compile(rb'"(?:(?<=[{,]")|(?<=[{,] "))[A-Za-z_]\w*+":'),  # a JSON key
    b"\\": re.compile(rb"\\[a-z]{2,20}+\{"),  # a LaTeX command
    b"__": re.compile(rb"__label__\S+"),  # fastText
}
"""Other markup. Each pattern is searched for only in a text that has its marker."""
WORD = re.compile(rb"[A-Za-z]+")

_CONTINUATION = b"|".join(bytes([byte]).decode("cp1252", "ignore").encode() or b"\xff" for byte in range(0x80, 0xA0))
MISDECODED = re.compile(
    rb"\xc3(?:\xa2\xe2\x82\xac|[\x83\x90\x91](?:\xc2[\x80-\x9f\xa1-\xaa\xac-\xba\xbc-\xbf]|(?<=\x83)(?:%s)(?=[a-z])))"
    % _CONTINUATION
)
"""UTF-8 that was decoded as cp1252 or Latin-1: a curly quotation mark, an accented letter or a Cyrillic one."""
REPLACEMENT = re.compile("(?:\N{REPLACEMENT CHARACTER})+".encode())
CONTEXT_BYTES = 6


def count_markup_words(text: bytes) -> tuple[int, bytes]:
    """Return the number of words in the tags, keys and commands of `text`, and an example, or b"" if there is none."""
    tags = TAG.findall(text) if b">" in text else []
    # A bare name in angle brackets that is never closed, such as <unk>, is a placeholder and not a tag.
    paired_tags = {b"<" + tag[2:] for tag in {*tags} if tag.startswith(b"</")} | UNCLOSED_TAGS
    matches = [tag for tag in tags if tag in paired_tags or b"/" in tag or b"=" in tag]
    for marker, pattern in PATTERNS_BY_MARKER.items():
        matches += pattern.findall(text) if marker in text else []
    return len(WORD.findall(b" ".join(matches))), matches[len(matches) // 2] if matches else b""


def count_damaged_characters(text: bytes) -> tuple[int, bytes]:
    """Return how often `text` shows a conversion from the wrong encoding, and an example, or b"" if it never does."""
    matches = [*MISDECODED.finditer(text), *REPLACEMENT.finditer(text)] if not text.isascii() else []
    if not matches:
        return 0, b""
    return len(matches), text[max(matches[0].start() - CONTEXT_BYTES, 0) : matches[0].end() + CONTEXT_BYTES]
