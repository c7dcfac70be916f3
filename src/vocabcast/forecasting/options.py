"""The options of a forecast, their validation against the sample, and the sampling scenarios that they select."""

import math
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self, get_args

import numpy as np

from vocabcast._utils.paths import PathLike
from vocabcast.core.data import Data
from vocabcast.core.estimate import require_level
from vocabcast.core.sizes import Size, parse_size
from vocabcast.exceptions import InputError, require_choice
from vocabcast.forecasting.calibration import DEFAULT_CALIBRATION_PATH, Coefficients, load_calibration
from vocabcast.forecasting.recurrence import MAX_MIN_COUNT
from vocabcast.forecasting.scenarios import DOCUMENT_SAMPLING, TEXT_SAMPLING, ScenarioKind
from vocabcast.notes import Message, Option

Sampling = Literal["text", "documents", "random"]
MIN_DOCUMENT_COUNT = 4
"""The minimum for the `documents` scenario. Fewer documents do not show how documents vary."""
MIN_IMPLICIT_DOCUMENT_COUNT = 8
"""With this many documents, the band includes the `documents` scenario even if `sampling` is None."""
MIN_CURVE_POINT_COUNT = 4
"""The minimum for the `curve` scenario, whose features are the slopes between points."""


@dataclass(frozen=True)
class ForecastOptions:
    """The options that `forecast`, `plan`, `estimate`, `compare` and `backtest` share. `forecast` documents them."""

    level: float = 0.9
    sampling: Sampling | None = None
    min_count: int = 1
    max_types: Size | None = None
    calibration: PathLike = DEFAULT_CALIBRATION_PATH

    def __post_init__(self) -> None:
        """Raise `InputError` if `level`, `sampling` or `min_count` is invalid."""
        require_level(self.level)
        if self.sampling is not None:
            require_choice(Option("sampling"), self.sampling, get_args(Sampling))
        is_integer = isinstance(self.min_count, int | np.integer) and not isinstance(self.min_count, bool)
        if not is_integer or not 1 <= self.min_count <= MAX_MIN_COUNT:
            message = t"{Option('min_count')} must be an integer from 1 to {MAX_MIN_COUNT}, not {self.min_count!r}."
            raise InputError("invalid_min_count", message)

    @property
    def coefficients(self) -> dict[str, Coefficients]:
        """The coefficients in the file `calibration`, by scenario kind."""
        return load_calibration(Path(self.calibration))

    def resolve_sampling(self, data: Data) -> Self:
        """Return the options with `sampling` set to "documents" if it is None and `data` are the rows of a matrix."""
        is_matrix = data.origin.properties.is_unordered and count_nonempty_documents(data) >= MIN_DOCUMENT_COUNT
        return replace(self, sampling="documents") if self.sampling is None and is_matrix else self

    def get_type_ceiling(self, data: Data) -> float:
        """Return the largest possible type count: the lower of `max_types` and the tokenizer's limit, or infinity.

        Raise `InputError` if `data` already have more than `max_types` types.
        """
        vocabulary_size = data.origin.properties.vocabulary_size
        tokenizer_limit: float = math.inf if vocabulary_size is None else float(vocabulary_size)
        max_types = math.inf if self.max_types is None else parse_size(self.max_types, data.n_types)
        if max_types < data.n_types:
            message = t"{Option('max_types')} is {max_types:,}, but the sample already has {data.n_types:,} types."
            raise InputError("max_types_below_observed", message)
        return min(max_types, tokenizer_limit**data.origin.options.ngram)

    def select_scenario_kinds(self, data: Data) -> list[ScenarioKind]:
        """Return the scenarios that are consistent with `data` and `sampling`, or raise `InputError` if none is."""
        if not data.has_spectrum:
            if self.sampling is not None:
                raise InputError("sampling_with_curve", t"{Option('sampling')} does not apply to a growth curve.")
            if len(data.tokens) < MIN_CURVE_POINT_COUNT or data.tokens[0] > data.n_tokens / 2:
                message = t"A growth curve needs at least {MIN_CURVE_POINT_COUNT} points, with one in its first half."
                raise InputError("too_few_curve_points", message)
            return ["curve"]
        if self.sampling == "documents":
            _require_documents(data)
            self._require_calibration("documents" in self.coefficients, DOCUMENT_SAMPLING)
            return ["documents"]
        if self.sampling == "random" or not data.has_positions or data.origin.properties.is_unordered:
            return [self.sampling] if self.sampling else ["text", "random"]
        may_be_documents = self.sampling is None and count_nonempty_documents(data) >= MIN_IMPLICIT_DOCUMENT_COUNT
        return ["ordered", "documents"] if may_be_documents and "documents" in self.coefficients else ["ordered"]

    def require_min_count_support(self, data: Data) -> None:
        """Raise `InputError` if `min_count` is above 1, and `data` or the calibration cannot support it."""
        if self.min_count > 1:
            self.require_frequencies(data, self.min_count, Option("min_count", self.min_count))

    def require_frequencies(self, data: Data, count: int, purpose: Message) -> None:
        """Raise `InputError`, naming `purpose`, unless the types with at least `count` tokens can be forecast."""
        if not data.has_spectrum:
            raise InputError("frequencies_required", t"{purpose} needs type frequencies, which a growth curve lacks.")
        if not data.spectrum.is_complete and count > data.spectrum.max_frequency + 1:
            message = t"{purpose} needs more of the spectrum, which stops at frequency {data.spectrum.max_frequency}."
            raise InputError("spectrum_too_short", message)
        self._require_calibration(self.coefficients["ordered"].supports_min_count, purpose)

    def _require_calibration(self, is_supported: bool, purpose: Message) -> None:
        """Raise `InputError`, saying that the calibration was not trained for `purpose`, unless `is_supported`."""
        if not is_supported:
            message = t"{purpose} needs a newer calibration than {self.calibration}. Rebuild it."
            raise InputError("calibration_too_old", message)


def count_nonempty_documents(data: Data) -> int:
    """Return the number of documents with at least one token, or 0 if `data` have no token positions."""
    return int(np.count_nonzero(data.tally.document_lengths)) if data.has_positions else 0


def _require_documents(data: Data) -> None:
    """Raise `InputError` unless `data` have at least `MIN_DOCUMENT_COUNT` non-empty documents."""
    if not data.has_positions:
        raise InputError(
            "documents_required",
            t"{DOCUMENT_SAMPLING} needs documents, but the data are only counts, or sorted tokens. "
            t"If each token was drawn independently, use {Option('sampling', 'random')}.",
        )
    if (document_count := count_nonempty_documents(data)) < MIN_DOCUMENT_COUNT:
        code, advice = "too_few_documents", ""
        if data.tally.document_spectrum.n_documents == 1:
            code, advice = "single_document", "A text file is one document: pass a directory, JSON Lines or a table. "
        raise InputError(
            code,
            t"{DOCUMENT_SAMPLING} needs {MIN_DOCUMENT_COUNT} documents with tokens, but the data have "
            t"{document_count}. {advice}For the beginning of a text, use {TEXT_SAMPLING}.",
        )
