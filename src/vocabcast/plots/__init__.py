"""Plots. A result's `plot` method calls a function here, which draws on the given Matplotlib axes or on new ones."""

from vocabcast.plots.saving import save
from vocabcast.plots.style import new_axes

__all__ = ["new_axes", "save"]
