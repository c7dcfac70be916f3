"""Fitting a family of models to data. `fit.py` is the entry point, and `dispatch.py` selects the method."""
