"""The rendering of users' text in plots: never as mathtext, and in a font that has its glyphs."""

from contextlib import suppress
from functools import cache, lru_cache
from os import PathLike

from matplotlib import font_manager
from matplotlib.text import Text

PLACEHOLDER_FONT_NAME = "Last Resort"
"""This font has a box as the glyph of every character."""
JOINERS = "\u200c\u200d"
"""The zero-width non-joiner and joiner are not printable, but are part of words in Persian and Indic scripts."""


def shorten_label(text: str, length: int) -> str:
    """Return `text` with only printable characters, cut to about `length` in the middle, as names differ at the end."""
    text = "".join(character if character.isprintable() or character in JOINERS else " " for character in text)
    return text if len(text) <= length else f"{text[: length // 3]}…{text[-2 * length // 3 :]}"


def configure_plain_text(text: Text) -> None:
    """Disable mathtext in `text`, and add fallback fonts for the glyphs that its font lacks."""
    text.set_parse_math(False)
    if text.get_text().isascii():
        return
    font_path, characters = font_manager.findfont(text.get_fontproperties()), filter(str.isprintable, text.get_text())
    missing = (character for character in characters if not has_glyph(font_path, character))
    if fallback_families := list(filter(None, map(_find_font_family, missing))):
        text.set_fontfamily(list(dict.fromkeys([*text.get_fontfamily(), *fallback_families])))


def has_glyph(font_path: str | PathLike[str], character: str) -> bool:
    """Return whether the font in `font_path` has a glyph for `character`."""
    return bool(font_manager.get_font(font_path).get_char_index(ord(character)))


@lru_cache(maxsize=4096)
def _find_font_family(character: str) -> str | None:
    """Return the name of the first installed font that has a glyph for `character`, if any."""
    return next((font.name for font in _list_regular_fonts() if has_glyph(font.fname, character)), None)


@cache
def _list_regular_fonts() -> list[font_manager.FontEntry]:
    """Return the installed upright fonts of regular weight, with proportional sans-serif fonts first."""
    manager = font_manager.fontManager
    # Matplotlib's cached list lacks the fonts that were installed after it was built.
    for path in sorted({*font_manager.findSystemFonts()} - {font.fname for font in manager.ttflist}):
        with suppress(OSError, RuntimeError, NotImplementedError):  # such as a bitmap font
            manager.addfont(path)
    fonts = (font for font in manager.ttflist if font.style == "normal" and font.weight in (400, "normal", "regular"))
    fonts = (font for font in fonts if PLACEHOLDER_FONT_NAME not in font.name)
    return sorted(fonts, key=lambda font: ("Sans" not in font.name, "Mono" in font.name, font.name))
