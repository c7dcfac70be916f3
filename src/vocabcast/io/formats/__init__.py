"""One module for each file format, listed in `registry`. A reader returns a stream of text, or counts."""
