"""`estimate`: the vocabulary of a corpus, from a random sample of its bytes."""
