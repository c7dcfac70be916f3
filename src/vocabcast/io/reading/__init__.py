"""The entry point for all input: it turns paths, tables and Python objects into data."""
