"""Conversion of a stream of text to ids, selection among them, and collection into a sample or a tally."""
