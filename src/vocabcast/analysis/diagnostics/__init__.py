"""Diagnostics of a text: Zipf exponents, burstiness, randomness and more. Each has a table and a plot."""
