"""Count a random share of the bytes of a corpus, in blocks, without reading the rest."""
