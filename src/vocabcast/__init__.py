"""Vocabulary growth: given part of a text, how many distinct words will the whole have?

The public names are listed in `__init__.pyi`. Each loads on first use, so importing is instant.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
