"""Resolve input paths to sources, and read their bytes."""

from vocabcast.io.sources.source import Source

__all__ = ["Source"]
