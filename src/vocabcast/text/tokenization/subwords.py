"""A language model's tokenizer, from Hugging Face or from a `tokenizer.json`."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from vocabcast.exceptions import InputError, import_extra
from vocabcast.notes import Option


@dataclass(frozen=True, eq=False)
class SubwordTokenizer:
    """Tokenizes whole documents without special tokens, padding or truncation. `pieces` maps ids to subwords."""

    name: str
    compiled: Any
    pieces: dict[int, str]
    separators: bytes = b""

    def __call__(self, text: str) -> Iterable[str]:
        """Return the subwords of `text`."""
        encoding = self.compiled.encode(text, add_special_tokens=False, padding=None, truncation=None)
        return map(self.pieces.__getitem__, encoding.ids)


def find_tokenizer_file(name: object) -> Path | None:
    """Return the path of the JSON file that `name` is, or that the model directory `name` contains; or else None."""
    if not isinstance(name, str):
        return None
    path = Path(name).expanduser().absolute()
    if name.lower().endswith(".json"):
        return path
    return path / "tokenizer.json" if (path / "tokenizer.json").is_file() else None


def load_subword_tokenizer(name: str) -> SubwordTokenizer:
    """Load the tokenizer `name`: a JSON file, a model directory, or a model at Hugging Face."""
    path = find_tokenizer_file(name)
    if path is not None and not path.is_file():
        raise InputError("tokenizer_file_not_found", t"There is no tokenizer file {name}.")
    return _load_cached_tokenizer(name, path, path and path.stat().st_mtime_ns)


@lru_cache(maxsize=4)
def _load_cached_tokenizer(name: str, path: Path | None, modification_time: int | None) -> SubwordTokenizer:
    """Load a tokenizer from `path`, or by `name` if `path` is None. `modification_time` only invalidates the cache."""
    tokenizer_class = import_extra("tokenizers", "subwords").Tokenizer
    try:
        compiled = (tokenizer_class.from_file(path) if path else tokenizer_class.from_pretrained(name)).compile()
    except Exception as error:  # the library and the hub's client raise unrelated classes
        reason = str(error).strip().partition("\n")[0]
        hint = t"{Option('tokenizer')} takes words, ascii, whitespace, lines, a Hugging Face name or a tokenizer.json."
        raise InputError("tokenizer_load_failed", t"Cannot load the tokenizer {name!r}: {reason} {hint}") from error
    return SubwordTokenizer(name, compiled, {token_id: piece for piece, token_id in compiled.get_vocab().items()})
