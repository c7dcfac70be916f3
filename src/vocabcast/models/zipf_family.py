"""The generalised Zipf's law of Orlov and Chitashvili, after Baayen (2001), and its special cases.

With t = N/Z and w(x) = x^(alpha-1) (1+x)^-beta, E[V] = C ∫ w(x) t / (t+x) dx, where C makes E[V] equal VZ at
N = Z. The closed form needs a hypergeometric function that SciPy gets wrong near beta = 1, so every
quantity is one trapezoid rule in ln y, y = x/t, with its own kernel.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.special import betaln

from vocabcast._utils.arrays import Floats, Numbers
from vocabcast.core.data import Spectrum
from vocabcast.exceptions import FitError, InputError
from vocabcast.models.base import Coordinate, declare_parameter
from vocabcast.models.lnre import LnreModel
from vocabcast.notes import Citation

STEP, MARGIN = 0.3, 27
"""The spacing of the trapezoid rule in ln y, and how far it extends beyond the points where the integrand bends."""

SIZE = Coordinate(
    -25,
    25,
    "the Zipf size is far above the sample, so only a power law is determined",
    "the Zipf size is far below the sample, so only a power law is determined",
)
LEVEL = Coordinate(-35, 3, "there are almost no types", "there are more types than tokens")
# Each shape's coordinate is 1 / (1 + shape), in which the spectrum is about linear as the shape grows large.
TAIL = Coordinate(0.05, 0.9999, "the rare types run out abruptly", "there are more hapaxes than this family can give")
HEAD = Coordinate(
    0.1, 0.9999, "there are hardly any frequent types", "the frequent types dominate", lambda alpha: 1 / (1 + alpha)
)


def _integrate_kernel(
    t: Numbers, alpha: Numbers, beta: Numbers, kernel: Callable[[Floats], Floats], low_power: int, high_power: Numbers
) -> Floats:
    """Return ∫ x w(x) kernel(ln y) d ln y, divided by ∫ w(x) / (1+x) dx, by the trapezoid rule.

    The module docstring defines w and y. `kernel` must behave like y^low_power at 0, and y^-high_power at infinity.
    The result is NaN unless `alpha` is below `beta` + 1.
    """
    log_t = np.log(t)
    finite_log_t = np.nan_to_num(log_t)
    max_log_t, min_log_t = finite_log_t.max(), finite_log_t.min()
    log_y = STEP * np.arange((-MARGIN - max(max_log_t, 0)) // STEP, (MARGIN - min(min_log_t, 0)) // STEP)
    log_x, a, b = np.asarray(log_t)[..., None] + log_y, np.asarray(alpha)[..., None], np.asarray(beta)[..., None]
    weights = np.exp(np.minimum(a * log_x - b * np.log1p(np.exp(np.minimum(log_x, 700))) - betaln(a, b + 1 - a), 700))
    values = kernel(log_y)
    # Beyond the grid the terms fall geometrically, however slowly, so their sum is known.
    tails = weights[..., 0] * values[..., 0] / np.expm1(STEP * (alpha + low_power))
    tails = tails + weights[..., -1] * values[..., -1] / np.expm1(np.minimum(STEP * (beta - alpha + high_power), 700))
    return np.where(beta + 1 > alpha, STEP * (np.einsum("...j,...j->...", weights, values) + tails), np.nan)


def _evaluate_types(n: Numbers, Z: Numbers, VZ: Numbers, alpha: Numbers, beta: Numbers) -> Floats:
    """Return Waring-Herdan's E[V] in `n` tokens for arrays of parameters."""
    return VZ * _integrate_kernel(n / Z, alpha, beta, lambda log_y: 1 / (1 + np.exp(log_y)), 0, 1)


def _compute_zipf_point(
    n: float, log_t: Numbers, log_ratio: Numbers, alpha: Numbers, beta: Numbers
) -> tuple[Numbers, Numbers]:
    """Return the Zipf size Z and its number of types VZ, from the search coordinates for a sample of `n` tokens.

    `log_t` is ln(n / Z), measured from the point where w(x) bends. `log_ratio` is ln(E[V] / n).
    """
    Z = n * np.exp(-log_t) * (2 + beta - alpha) / (1 + alpha)
    return Z, n * np.exp(log_ratio) / _evaluate_types(n, Z, 1.0, alpha, beta)


def _invert_hapax_share(hapax_share: Floats) -> Floats:
    """Return the ln(N / Z) at which V1 / V equals `hapax_share` in Davis' model."""
    log_t = np.linspace(12, -12, 100)
    return np.interp(hapax_share, 1 / log_t - 1 / np.expm1(log_t), log_t)


@dataclass(frozen=True, kw_only=True)
class _GeneralisedZipf(LnreModel):
    """Waring-Herdan or a special case of it. At the Zipf size `Z`, the spectrum has its simplest form."""

    Z: float = declare_parameter()

    log_support = (-100.0, 60.0)  # wide, because the density has power-law tails at both ends

    @staticmethod
    def to_general_form(**parameters: Numbers) -> tuple[Numbers, Numbers, Numbers, Numbers]:
        """Return Waring-Herdan's (Z, VZ, alpha, beta) for the family's `parameters`. A shape that it lacks is 1."""
        return parameters["Z"], parameters["VZ"], parameters.get("alpha", 1.0), parameters.get("beta", 1.0)

    @classmethod
    def evaluate_types(cls, n: Floats, **parameters: Numbers) -> Floats:
        """Return E[V] in `n` tokens for arrays of `parameters`, by Waring-Herdan's formula."""
        return _evaluate_types(n, *cls.to_general_form(**parameters))

    @classmethod
    def evaluate_spectrum(cls, m: Numbers, n: Floats, **parameters: Numbers) -> Floats:
        """Return E[V_m] in `n` tokens for arrays of `parameters`, by Waring-Herdan's formula."""
        Z, VZ, alpha, beta = cls.to_general_form(**parameters)
        t, k = n / Z, np.asarray(m)[..., None] + 1
        return VZ * _integrate_kernel(t, alpha, beta, lambda log_y: np.exp(log_y - k * np.log1p(np.exp(log_y))), 1, m)

    @property
    def _general_parameters(self) -> tuple[float, float, float, float]:
        """This model's (Z, VZ, alpha, beta) in Waring-Herdan's form."""
        Z, VZ, alpha, beta = self.to_general_form(**self.parameters)
        return float(Z), float(VZ), float(alpha), float(beta)

    @property
    def valid_range(self) -> tuple[float, float]:
        """Sample sizes from the one above which V never exceeds N."""
        # The probabilities do not add up to 1, so in small samples the curve can run above N.
        sizes = np.geomspace(1, 1e15, 301)
        invalid_indices = np.flatnonzero(self._compute_types(sizes) > sizes)
        return (float(sizes[min(invalid_indices[-1] + 1, 300)]) if invalid_indices.size else 1.0), math.inf

    @property
    def population_size(self) -> float:
        """The limit of E[V], which is finite only if beta exceeds alpha."""
        _, VZ, alpha, beta = self._general_parameters
        return VZ * beta / (beta - alpha) if beta > alpha else math.inf

    def _compute_density(self, p: Floats) -> Floats:
        """Return the type density at the probabilities `p`, as a mixture of exponential densities."""
        return self._mix_exponentials(p, 1) / p

    def _compute_types_above(self, p: Floats) -> Floats:
        """Return the number of types whose probability exceeds `p`, as a mixture of exponential tails."""
        return self._mix_exponentials(p, 0)

    def _compute_mass_below(self, p: Floats) -> Floats:
        """Raise `FitError`, because the probabilities of this family's types do not sum to 1."""
        raise FitError("not_normalised", t"{self.name} has no token distribution: its probabilities do not sum to 1.")

    def _mix_exponentials(self, p: Floats, power: int) -> Floats:
        """Return the number of types above the probability `p` if `power` is 0, or p g(p) if `power` is 1.

        Given x, a type's probability is exponential with rate x Z, so both are mixtures over w(x).
        """
        Z, VZ, alpha, beta = self._general_parameters
        t = 1 / (p * Z)
        return VZ * _integrate_kernel(t, alpha, beta, lambda log_y: np.exp(power * log_y - np.exp(log_y)), power, 99)


@dataclass(frozen=True, kw_only=True)
class WaringHerdan(_GeneralisedZipf):
    """The generalised Zipf's law of Orlov and Chitashvili, after Baayen (2001).

    V = c t ∫ x^(alpha-1) (1 + x)^-beta / (t + x) dx, where t = N/Z, and c makes V equal VZ at N = Z.

    Attributes:
        Z: The Zipf size, at which the spectrum has its simplest form.
        VZ: The number of types at the Zipf size.
        alpha: The shape of the distribution among frequent types.
        beta: The shape among rare types. The population is finite if `beta` exceeds `alpha`.

    Examples:
        >>> round(vc.models.WaringHerdan(Z=5000, VZ=1200, alpha=0.8, beta=0.6).expected_types(10_000))
        1674
    """

    VZ: float = declare_parameter()
    alpha: float = declare_parameter(0, 12)
    beta: float = declare_parameter(-1, 35)

    name = "waring-herdan"
    citations = (Citation("Baayen", 2001),)
    title = "Waring-Herdan"
    coordinates: ClassVar = {"Z": SIZE, "VZ": LEVEL, "alpha": HEAD, "beta": TAIL}

    def __post_init__(self) -> None:
        """Validate the parameters, and raise `InputError` unless `alpha` is below `beta` + 1."""
        super().__post_init__()
        if self.alpha >= self.beta + 1:
            message = t"In waring-herdan, alpha ({self.alpha:g}) must be below beta + 1 ({self.beta + 1:g})."
            raise InputError("inconsistent_parameters", message)

    @staticmethod
    def compute_parameters(
        n: float, log_t: Numbers, log_ratio: Numbers, head: Numbers, tail: Numbers
    ) -> tuple[Numbers, ...]:
        """Return (Z, VZ, alpha, beta), where `head` is 1 / (1 + alpha) and `tail` is 1 / (2 + beta - alpha)."""
        alpha, beta = 1 / head - 1, 1 / head + 1 / tail - 3
        return *_compute_zipf_point(n, log_t, log_ratio, alpha, beta), alpha, beta

    @classmethod
    def compute_starts(cls, n: float, V: Floats, V1: Floats, V2: Floats) -> list[tuple[Numbers, ...]]:
        """Return Yule-Simon's two starting points for the search, each with a coordinate for alpha added."""
        first, second = YuleSimon.compute_starts(n, V, V1, V2)
        return [(log_t, log_ratio, head, tail) for (log_t, log_ratio, tail), head in ((first, 0.5), (second, 0.4))]


@dataclass(frozen=True, kw_only=True)
class YuleSimon(_GeneralisedZipf):
    """Waring-Herdan with alpha = 1, after Baayen (2001).

    V = c t ∫ (1 + x)^-beta / (t + x) dx, where t = N/Z. At the Zipf size, V_m / V = beta / ((m + beta - 1)(m + beta)).

    Attributes:
        Z: The Zipf size, at which the spectrum has its simplest form.
        VZ: The number of types at the Zipf size.
        beta: The lower, the more rare types.

    Examples:
        >>> round(vc.models.YuleSimon(Z=5000, VZ=1200, beta=0.8).expected_types(10_000))
        1734
    """

    VZ: float = declare_parameter()
    beta: float = declare_parameter(0, 35)

    name = "yule-simon"
    citations = (Citation("Baayen", 2001),)
    title = "Yule-Simon"
    coordinates: ClassVar = {"Z": SIZE, "VZ": LEVEL, "beta": TAIL}

    @staticmethod
    def compute_parameters(n: float, log_t: Numbers, log_ratio: Numbers, tail: Numbers) -> tuple[Numbers, ...]:
        """Return (Z, VZ, beta) for a sample of `n` tokens, where `tail` is 1 / (1 + beta)."""
        return *_compute_zipf_point(n, log_t, log_ratio, 1.0, 1 / tail - 1), 1 / tail - 1

    @classmethod
    def compute_starts(cls, n: float, V: Floats, V1: Floats, V2: Floats) -> list[tuple[Numbers, ...]]:
        """Return two starting points that match the hapax share `V1` / `V`: one through Z, and one through beta."""
        hapax_share, log_ratio = V1 / V, np.log(V / n)
        return [(_invert_hapax_share(hapax_share), log_ratio, 0.5), (3.0, log_ratio, 1 / (2.05 - hapax_share))]


@dataclass(frozen=True, kw_only=True)
class Davis(_GeneralisedZipf):
    """Waring-Herdan with alpha = beta = 1 (Davis 2019): V = VZ t ln t / (t - 1), where t = N/Z.

    Attributes:
        Z: The Zipf size, at which half of the types are hapaxes.
        VZ: The number of types at the Zipf size.

    Examples:
        >>> round(vc.models.Davis(Z=5000, VZ=1200).expected_types(10_000))
        1664
    """

    VZ: float = declare_parameter()

    name = "davis"
    citations = (Citation("Davis", 2019),)
    title = "Davis"
    coordinates: ClassVar = {"Z": SIZE, "VZ": LEVEL}

    @staticmethod
    def compute_parameters(n: float, log_t: Numbers, log_ratio: Numbers) -> tuple[Numbers, ...]:
        """Return (Z, VZ) for a sample of `n` tokens, where `log_t` is ln(n / Z) and `log_ratio` is ln(E[V] / n)."""
        return _compute_zipf_point(n, log_t, log_ratio, 1.0, 1.0)

    @classmethod
    def compute_starts(cls, n: float, V: Floats, V1: Floats, V2: Floats) -> list[tuple[Numbers, ...]]:
        """Return one starting point for the search, which matches `V` types and `V1` hapaxes in `n` tokens."""
        return [(_invert_hapax_share(V1 / V), np.log(V / n))]


@dataclass(frozen=True, kw_only=True)
class Zipf(_GeneralisedZipf):
    """Davis' curve with one parameter fixed by the commonest type, after Baayen (2001).

    V = Z / ln(p_max Z) · t ln t / (t - 1), where t = N/Z.

    Attributes:
        Z: The Zipf size, at which half of the types are hapaxes.
        p_max: The commonest type's relative frequency.

    Examples:
        >>> round(vc.models.Zipf(Z=5000, p_max=0.05).expected_types(10_000))
        1255
    """

    p_max: float = declare_parameter(0, 1, "(]")

    name = "zipf"
    citations = (Citation("Baayen", 2001),)
    title = "Zipf"
    coordinates: ClassVar = {"Z": SIZE}

    def __post_init__(self) -> None:
        """Validate the parameters, and raise `InputError` unless `Z` exceeds 1 / `p_max`."""
        super().__post_init__()
        if self.Z * self.p_max <= 1:
            message = t"In zipf, Z ({self.Z:g}) must exceed 1 / p_max ({1 / self.p_max:g})."
            raise InputError("inconsistent_parameters", message)

    @staticmethod
    def to_general_form(**parameters: Numbers) -> tuple[Numbers, Numbers, Numbers, Numbers]:
        """Return Waring-Herdan's (Z, VZ, alpha, beta) for `parameters`, with VZ = Z / ln(p_max Z)."""
        return parameters["Z"], parameters["Z"] / np.log(parameters["p_max"] * parameters["Z"]), 1.0, 1.0

    @staticmethod
    def compute_parameters(n: float, log_t: Numbers) -> tuple[Numbers, ...]:
        """Return (Z,) for a sample of `n` tokens, where `log_t` is ln(n / Z)."""
        return (n * np.exp(-log_t),)

    @classmethod
    def compute_constants(cls, spectrum: Spectrum) -> dict[str, float]:
        """Return `p_max` as observed in `spectrum`, or nothing if the spectrum is incomplete."""
        return {"p_max": spectrum.max_frequency / spectrum.n_tokens} if spectrum.is_complete else {}

    @classmethod
    def compute_starts(cls, n: float, V: Floats, V1: Floats, V2: Floats) -> list[tuple[Numbers, ...]]:
        """Return two starting points for the search, with Z at e² and e⁵ times the number of types `V`."""
        return [(np.log(n / V) - shift,) for shift in (2.0, 5.0)]
