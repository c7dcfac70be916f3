"""Tokenization of text, and counting of its tokens."""
