"""Input and output: finding files, reading every format, sampling blocks of a corpus, and writing data."""
