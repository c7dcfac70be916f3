"""Hypothesis strategies for tokens."""

from hypothesis import strategies as st

TOKEN_LISTS = st.lists(st.integers(0, 12), max_size=60)
"""Short lists over few types, so that most types are repeated."""
