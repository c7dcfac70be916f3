"""The observed growth curve, which most plots start from."""

from pathlib import Path
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from vocabcast.core.data import Data
from vocabcast.plots.style import OBSERVED_STYLE

CURVE_POINT_COUNT = 300


def get_short_name(data: Data) -> str:
    """Return the name of `data` without its directories, for a title or legend."""
    name = data.origin.name
    return Path(name).name or name or "Sample"


def draw_observed(data: Data, ax: Axes, *, hapaxes: bool = False, **style: Any) -> None:
    """Draw the growth curve of the types in `data`, or of its `hapaxes`. Unordered data are interpolated."""
    step, label = max(1, data.n_tokens // CURVE_POINT_COUNT), "observed"
    if not data.has_spectrum:
        curve = data
    elif data.has_positions:
        curve = data.growth_curve(step)
    else:
        curve, label = data.spectrum.interpolated_curve(step), "observed (interpolated)"
    values = curve.hapaxes if hapaxes else curve.types
    if values is not None:
        ax.plot(np.append(0, curve.tokens), np.append(0, values), **{**OBSERVED_STYLE, "label": label, **style})
