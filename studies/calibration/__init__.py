"""Rebuild and score the coefficients of the default forecaster, from public corpora."""
