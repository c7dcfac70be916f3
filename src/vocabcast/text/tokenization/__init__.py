"""The definition of a word: a tokenizer splits the text, and a normalizer maps each token to its type."""
