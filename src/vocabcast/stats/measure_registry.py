"""The registry of measures. To add a measure, write its function in `vocabcast.measures` and one entry in `MEASURES`.

`describe`, `compare` and `trend` read the fields of a `MeasureSpec`, and never test the name of a measure.
"""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from enum import IntEnum
from functools import partial
from string.templatelib import Template

from vocabcast.core.data import Data
from vocabcast.core.estimate import Estimate
from vocabcast.forecasting.options import ForecastOptions
from vocabcast.forecasting.projection import build_projection
from vocabcast.measures import clustering, power_laws, richness, species, windowed
from vocabcast.notes import Citation


class Count(IntEnum):
    """A count that the compiled accumulation kernel keeps. The value is its column in the kernel's result."""

    TOKENS = 0
    TYPES = 1
    HAPAXES = 2
    DOCUMENTS = 3
    VARIANT_TYPES = 4
    VARIANT_HAPAXES = 5


@dataclass(frozen=True)
class MeasureSpec:
    """How a measure is computed and cited, and what it requires of the data."""

    function: Callable[..., float] | None
    """Computes the measure of one text. None if the measure is defined only for a group or a set of texts."""
    citation: Citation | None = None
    label: str = ""
    """The measure's name in a methods paragraph, if that is not its key in `MEASURES`."""
    _: KW_ONLY
    title: str = ""
    """The measure's name at the start of a heading, if that is not its key."""
    parameters: tuple[str, ...] = ()
    """The keywords of `function` that a user can set. Each is declared in `MeasureKeywords`."""
    depends_on_length: bool = True
    """Its expected value changes with the number of tokens, so texts are measured at a common size."""
    is_per_document: bool = False
    """It is meant for one document, so a group's value is the mean of its documents' scores."""
    is_across_texts: bool = False
    """It relates each text to all the others, so `describe` computes it from its finished table."""
    is_pooled_count: bool = False
    """`compare` counts it over a whole group, and does not score each document."""
    estimates_population: bool = False
    """It estimates the number of types in the population, so `compare` rejects it."""
    interval: Callable[..., Estimate[float]] | None = None
    """Computes a confidence interval. It takes the data, `level=` and `parameters`."""
    numerator: Count | None = None
    denominator: Count | None = None
    """If the measure is a kernel count or a ratio of two, `trend` computes it without calling `function`."""
    requires_tokens: bool = False
    """`function` uses the order or the documents of the tokens, so their spectrum is not enough."""
    requires_running_words: bool = False
    """It is constant at an equal number of hits, so the common size must count running words."""

    @property
    def requires_unmatched_tokens(self) -> bool:
        """Whether the measure relates a variant to the whole text, so that `match` must be applied as a variant."""
        return self.numerator is Count.VARIANT_HAPAXES

    @property
    def is_variant_share(self) -> bool:
        """Whether the measure is a variant's share of the types, which is compared at an equal number of types."""
        return self.numerator is Count.VARIANT_TYPES

    @property
    def depends_on_types(self) -> bool:
        """Whether the value depends on which tokens are of the same type, as a count of hits or documents does not."""
        return self.numerator not in (Count.TOKENS, Count.DOCUMENTS)


def estimate_coverage(data: Data) -> float:
    """Return the probability that the next token after `data` is of a known type.

    The Good-Turing estimate is too high for running text, which gets the forecaster's estimate, as in `plan`.
    """
    if not data.has_positions:
        return richness.coverage(data)
    return 1 - float(build_projection(data, ForecastOptions()).counts["unknown"].estimate[0]) / data.n_tokens


def _estimate_alpha_from_beta(data: Data) -> float:
    """Return the Zipf exponent that the slope of the spectrum of `data` implies."""
    return power_laws.alpha_from_beta(power_laws.beta(data))


_TWEEDIE_BAAYEN = Citation("Tweedie & Baayen", 1998)
_TUNNICLIFFE_HUNTER = Citation("Tunnicliffe & Hunter", 2021)
_BURNHAM_OVERTON = Citation("Burnham & Overton", 1978)
_MCCARTHY_JARVIS = Citation("McCarthy & Jarvis", 2007)
_BAAYEN_1992, _BAAYEN_2001 = Citation("Baayen", 1992), Citation("Baayen", 2001)
_HILL, _CHAO = Citation("Hill", 1973), Citation("Chao", 1984)

TOKENS, TYPES, HAPAXES, DOCUMENTS, VARIANT_TYPES, VARIANT_HAPAXES = Count

_LengthInvariantSpec = partial(MeasureSpec, depends_on_length=False)
_DocumentSpec = partial(_LengthInvariantSpec, is_per_document=True)
# An estimate of the population would only be worse from a subsample, so it uses all the tokens.
_EstimatorSpec = partial(_LengthInvariantSpec, estimates_population=True)
_IncidenceSpec = partial(_EstimatorSpec, requires_tokens=True)
_SequenceSpec = partial(_DocumentSpec, requires_tokens=True)


def _bind_interval(estimator: str) -> Callable[..., Estimate[float]]:
    """Return `species.interval` for `estimator`."""
    return partial(species.interval, estimator=estimator)


MEASURES = {
    "types": MeasureSpec(None, title="Types", numerator=TYPES, is_pooled_count=True),
    "hapaxes": MeasureSpec(None, title="Hapaxes", numerator=HAPAXES, is_pooled_count=True),
    "hits": MeasureSpec(None, title="Hits", numerator=TOKENS, requires_running_words=True),
    "documents": MeasureSpec(None, title="Documents", numerator=DOCUMENTS),
    "share": MeasureSpec(
        None, label="a variant's share of the types", title="Share of types", numerator=VARIANT_TYPES, denominator=TYPES
    ),
    "V": MeasureSpec(richness.types, label="the number of types", numerator=TYPES),
    "V1": MeasureSpec(richness.hapaxes, label="the number of hapaxes", numerator=HAPAXES),
    "ttr": MeasureSpec(richness.type_token_ratio, label="the type-token ratio", numerator=TYPES, denominator=TOKENS),
    "guiraud": MeasureSpec(richness.guiraud, _TWEEDIE_BAAYEN),
    "carroll": MeasureSpec(richness.carroll),
    "herdan": MeasureSpec(richness.herdan, _TWEEDIE_BAAYEN),
    "dugast_k": MeasureSpec(richness.dugast_k, _TWEEDIE_BAAYEN),
    "dugast_u": MeasureSpec(richness.dugast_u, _TWEEDIE_BAAYEN),
    "maas": MeasureSpec(richness.maas, _TWEEDIE_BAAYEN),
    "brunet": MeasureSpec(richness.brunet, _TWEEDIE_BAAYEN),
    "P": MeasureSpec(
        richness.productivity, _BAAYEN_1992, "Baayen's productivity P", numerator=HAPAXES, denominator=TOKENS
    ),
    "P*": MeasureSpec(
        richness.hapax_conditioned_productivity, _BAAYEN_2001, numerator=VARIANT_HAPAXES, denominator=HAPAXES
    ),
    "hapax_share": MeasureSpec(richness.hapax_share, numerator=HAPAXES, denominator=TYPES),
    "honore": MeasureSpec(richness.honore, _TWEEDIE_BAAYEN),
    "sichel": MeasureSpec(richness.sichel, _TWEEDIE_BAAYEN),
    "alpha2": MeasureSpec(richness.alpha2, Citation("Evert", 2004)),
    "entropy": MeasureSpec(richness.entropy, Citation("Shannon", 1948)),
    "evenness": MeasureSpec(richness.evenness),
    "hill_1": MeasureSpec(partial(richness.hill_number, q=1), _HILL),
    "hill_2": MeasureSpec(partial(richness.hill_number, q=2), _HILL),
    "hill": MeasureSpec(richness.hill, _HILL, parameters=("order",)),
    "coverage": MeasureSpec(estimate_coverage, Citation("Good", 1953), requires_tokens=True),
    "chao1": _EstimatorSpec(
        partial(richness.chao1, variant="small-sample"), _CHAO, "Chao1", interval=_bind_interval("chao1")
    ),
    "chao1_classic": _EstimatorSpec(richness.chao1, _CHAO),
    "ace": _EstimatorSpec(richness.ace, Citation("Chao & Lee", 1992), "ACE", parameters=("rare",)),
    "chao2": _IncidenceSpec(species.chao2, Citation("Chao", 1987), "Chao2", interval=_bind_interval("chao2")),
    "ice": _IncidenceSpec(
        species.ice, Citation("Lee & Chao", 1994), "ICE", parameters=("rare",), interval=_bind_interval("ice")
    ),
    "jackknife1": _IncidenceSpec(species.jackknife1, _BURNHAM_OVERTON, interval=_bind_interval("jackknife1")),
    "jackknife2": _IncidenceSpec(species.jackknife2, _BURNHAM_OVERTON, interval=_bind_interval("jackknife2")),
    "fisher_alpha": MeasureSpec(richness.fisher_alpha, Citation("Fisher, Corbet & Williams", 1943)),
    "yule_k": _DocumentSpec(richness.yule_k, Citation("Yule", 1944), "Yule's K"),
    "simpson": _DocumentSpec(richness.simpson, Citation("Simpson", 1949)),
    "hdd": _DocumentSpec(richness.hdd, _MCCARTHY_JARVIS, "HD-D", parameters=("draws",)),
    "vocd": _DocumentSpec(richness.vocd, _MCCARTHY_JARVIS, parameters=("shortest", "longest")),
    "mtld": _SequenceSpec(windowed.mtld, Citation("McCarthy & Jarvis", 2010), "MTLD", parameters=("threshold",)),
    "mattr": _SequenceSpec(windowed.mattr, Citation("Covington & McFall", 2010), "MATTR", parameters=("window",)),
    "msttr": _SequenceSpec(windowed.msttr, Citation("Johnson", 1944), "MSTTR", parameters=("window",)),
    "zipf_1_10": MeasureSpec(partial(power_laws.zipf_index, first=1, last=10), _TUNNICLIFFE_HUNTER),
    "zipf_1_20": MeasureSpec(partial(power_laws.zipf_index, first=1, last=20), _TUNNICLIFFE_HUNTER),
    "zipf_101_400": MeasureSpec(partial(power_laws.zipf_index, first=101, last=400), _TUNNICLIFFE_HUNTER),
    "beta": MeasureSpec(power_laws.beta, _TUNNICLIFFE_HUNTER, "the spectrum's slope beta"),
    "beta_ml": MeasureSpec(power_laws.beta_by_likelihood),
    "alpha_from_beta": MeasureSpec(_estimate_alpha_from_beta, _TUNNICLIFFE_HUNTER),
    "clustering": MeasureSpec(clustering.clustering, label="the clustering of types", requires_tokens=True),
    "burstiness": MeasureSpec(clustering.burstiness, _TUNNICLIFFE_HUNTER, requires_tokens=True),
    "rho": _LengthInvariantSpec(None, _TUNNICLIFFE_HUNTER, is_across_texts=True),
}
TEXT_MEASURES = tuple(name for name, spec in MEASURES.items() if spec.function or spec.is_across_texts)
"""The names of the measures that have a value for each text, which `describe` accepts."""


def cite_measure(name: str) -> Template:
    """Return the label of the measure `name` with its citation, for a methods paragraph."""
    label, citation = MEASURES[name].label or name, MEASURES[name].citation
    return t"{label} ({citation:bare})" if citation else t"{label}"
