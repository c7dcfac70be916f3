"""Two published frequency spectra, both incomplete."""

from dataclasses import replace
from pathlib import Path

from vocabcast.core.data import Spectrum
from vocabcast.exceptions import require_choice
from vocabcast.io.reading.reader import read

TITLES = {
    "shakespeare": "Shakespeare's works (Efron & Thisted 1976)",
    "butterflies": "Corbet's Malayan butterflies (Fisher, Corbet & Williams 1943)",
}


def example(name: str) -> Spectrum:
    """Return a published frequency spectrum.

    Args:
        name: `shakespeare`, the words of the canon (Efron & Thisted 1976); or `butterflies`, specimens by species
            (Fisher, Corbet & Williams 1943).

    Returns:
        The spectrum. It is incomplete: only the low frequency classes are listed, with the totals.

    Raises:
        InputError: If there is no example called `name`.

    Examples:
        >>> vc.example("butterflies")
        Spectrum(N=9,031, V=620, V1=118, listed to m=24)
    """
    require_choice("example", name, TITLES)
    spectrum = read(Path(__file__).with_name(f"{name}.spc")).spectrum
    origin = spectrum.origin.replace_properties(is_species=name == "butterflies")
    return replace(spectrum, origin=replace(origin, name=TITLES[name], log=()))
