"""Immutable data types and the options of reading. `data` lists the data types."""
