"""A small subword tokenizer file."""

from tokenizers import Padding, Tokenizer, Truncation, models, pre_tokenizers

SUBWORDS = ["[UNK]", *"abcdefghij", *(f"##{letter}" for letter in "abcdefghij"), "ab", "##ab", "z"]


def write_wordpiece_tokenizer(directory):
    """Write a WordPiece `tokenizer.json` with the 24 `SUBWORDS` to `directory`, and return its path.

    The file enables padding and truncation, as many published tokenizer files do.
    """
    vocabulary = {subword: index for index, subword in enumerate(SUBWORDS)}
    tokenizer = Tokenizer(models.WordPiece(vocabulary, unk_token="[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.truncation = Truncation(max_length=4)
    tokenizer.padding = Padding(length=9)
    path = directory / "tokenizer.json"
    tokenizer.save(str(path))
    return path
