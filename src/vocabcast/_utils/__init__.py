"""General helpers that know nothing of vocabulary: arrays, formatting, parallelism and output files."""
