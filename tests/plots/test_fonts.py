"""Font fallback."""

import warnings

from matplotlib import font_manager

import vocabcast as vc
from vocabcast.plots.fonts import has_glyph


def test_missing_glyph_uses_fallback_font(sample, tmp_path):
    character = "ⓐ"  # The STIX fonts bundled with Matplotlib have this glyph.
    assert not has_glyph(font_manager.findfont("DejaVu Sans"), character)
    with warnings.catch_warnings(action="error", category=UserWarning):
        ax = vc.describe({character: sample}, "V").plot()
        vc.plots.save(ax, tmp_path / "a.png", title=character)
