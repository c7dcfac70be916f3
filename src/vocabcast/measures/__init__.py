"""Functions that compute one number from data. Each raises `UndefinedError` if the data do not define its measure.

The first argument of each is any input that `read` accepts. N is its number of tokens, V its number of types, V_m the
number of types that occur m times, and Q_m the number of types that occur in m documents.
"""

from vocabcast.measures import clustering, power_laws, richness, species, windowed

__all__ = ["clustering", "power_laws", "richness", "species", "windowed"]
