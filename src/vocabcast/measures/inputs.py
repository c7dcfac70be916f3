"""The input of a measure: decorators that coerce it to the kind of data required, and checks on those data.

The message of an `UndefinedError` is a clause, which `describe` completes: "no mtld, as no token is repeated".
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import wraps
from string.templatelib import Template
from typing import Concatenate

from vocabcast.core.data import Data, Sample, Spectrum, Tally
from vocabcast.exceptions import UndefinedError
from vocabcast.io.reading.reader import Input, load_data

MIN_SCORED_TOKEN_COUNT = 50
"""A shorter text can have no repeated token by chance, which a measure of repetition would score as the extreme."""


@dataclass(frozen=True)
class _InputCoercion[T]:
    """A decorator that lets a measure of `T` take any input that `read` accepts."""

    extract: Callable[[Data], T]

    def __call__[**P](self, measure: Callable[Concatenate[T, P], float]) -> Callable[Concatenate[Input, P], float]:
        """Return `measure`, with its first argument loaded and passed through `extract`."""

        @wraps(measure)
        def apply_measure(data: Input, /, *args: P.args, **kwargs: P.kwargs) -> float:
            """Coerce `data`, and call `measure` with the result."""
            return measure(self.extract(load_data(data, {})), *args, **kwargs)

        return apply_measure


def require_defined(condition: bool, code: str, reason: Template) -> None:
    """Raise `UndefinedError` with `code` and `reason` unless `condition` is true."""
    if not condition:
        raise UndefinedError(code, reason)


def require_repeated_token(data: Data) -> None:
    """Raise `UndefinedError` if every token of `data` is of a different type."""
    require_defined(data.n_types < data.n_tokens, "no_repeated_token", t"no token is repeated")


def require_token_count(data: Data, min_count: int) -> None:
    """Raise `UndefinedError` if `data` has fewer than `min_count` tokens."""
    require_defined(data.n_tokens >= min_count, "too_few_tokens", t"there are fewer than {min_count} tokens")


def is_assemblage(data: Data) -> bool:
    """Return whether `data` is a matrix of sites by species, or counts of species, rather than text or its counts."""
    return data.origin.properties.is_unordered or data.origin.properties.is_species


def get_spectrum(data: Data) -> Spectrum:
    """Return the frequency spectrum of `data`. Raise `UndefinedError` for a growth curve."""
    if not data.has_spectrum:
        raise UndefinedError("spectrum_required", t"a growth curve has no spectrum")
    return data.spectrum


def _get_ordered_tally(data: Data) -> Tally:
    """Return the tally of `data`. Raise `UndefinedError` unless its positions follow the order of a text."""
    if not data.has_positions or data.origin.properties.is_unordered:
        raise UndefinedError("token_order_required", t"it needs the tokens in order")
    return data.tally


def get_running_text(data: Data) -> Sample:
    """Return `data` as a `Sample`. Raise `UndefinedError` unless it holds consecutive tokens of a text."""
    if not data.has_tokens or data.origin.properties.is_unordered or data.origin.properties.is_hits:
        raise UndefinedError("token_order_required", t"it needs the tokens in order")
    return data


coerce_to_spectrum = _InputCoercion(get_spectrum)
coerce_to_tally = _InputCoercion(_get_ordered_tally)
coerce_to_sample = _InputCoercion(get_running_text)
