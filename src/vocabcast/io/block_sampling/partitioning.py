"""Divide a corpus into parts, choose the sampling strategy for each, and select parts and blocks at random."""

import codecs
import re
from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np

from vocabcast._utils.arrays import Ints
from vocabcast._utils.paths import COMPRESSION_SUFFIXES
from vocabcast.core.options import ReadOptions
from vocabcast.core.read_notes import discard_note
from vocabcast.io.formats.registry import resolve_format
from vocabcast.io.sources import Source
from vocabcast.text.chunks import TextStream

MIN_WHOLE_PART_COUNT = 100
"""Files or row groups are sampled whole only if about this many will be selected. Fewer are not representative."""
MAX_RAISED_SHARE = 0.05
"""The share may be raised this far to select that many. Above it, streaming every part is as fast."""
TARGET_BLOCK_COUNT, MIN_BLOCK_BYTES, MAX_BLOCK_BYTES = 5000, 512, 16384
"""Many short passages are more informative than a few long ones, but each costs a seek."""
SELECTED_BLOCKS_PER_PART = 2000
MAY_MATCH_SPACE = re.compile(r" |\\[sWDP]|\[\^|(?<!\\)\.")
"""Finds the constructs with which a token pattern could match a space."""
BLOCK_INDEX_BITS = 36
"""A block's id has its index within its part in this many low bits, and the index of the part above them."""


@dataclass(frozen=True)
class BlockSelector:
    """Selects each block with probability `share`. For one `block_bytes`, a larger share selects a superset.

    The selection is the same in any process and in any order of evaluation.
    """

    seed: int
    share: float
    block_bytes: int

    def select_blocks(self, part_index: int, start: int, stop: int) -> list[int]:
        """Return the byte offsets of the selected blocks that overlap bytes `start` to `stop` of part `part_index`."""
        indices = np.arange(start // self.block_bytes, -(-stop // self.block_bytes))
        is_selected = self._hash_to_uniform((part_index << BLOCK_INDEX_BITS) + indices) < self.share
        offsets: list[int] = (indices[is_selected] * self.block_bytes).tolist()
        return offsets

    def _hash_to_uniform(self, block_ids: Ints) -> np.ndarray:
        """Return a reproducible uniform random number between 0 and 1 for each of `block_ids`.

        The generator is SplitMix64 (Steele, Lea & Flood 2014), whose n-th output does not depend on the earlier ones.
        """
        state = block_ids.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15) + np.uint64(self.seed)
        for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB)):
            state = (state ^ (state >> np.uint64(shift))) * np.uint64(factor)
        return np.asarray(state / 2**64)


class FilePart(NamedTuple):
    """A file or a row group of `size` bytes, or a byte range within one."""

    part_index: int
    """The position of the file or row group in the corpus."""
    source: Source
    size: int
    strategy: Literal["seek", "whole", "stream"]
    """Read only the selected blocks; count all of the part; or read all of it, and count the selected blocks."""


def partition_sources(sources: Sequence[Source], options: ReadOptions) -> list[FilePart]:
    """Return a part for each file, or for each row group of a file that has them, with strategy "seek" or "stream"."""
    parts: list[FilePart] = []
    is_utf8 = codecs.lookup(options.encoding).name == "utf-8"
    for source in sources:
        file_format = resolve_format(source.name, options)
        if source.size == 0:  # it has no block to draw, so only this call can raise the error that `count` does
            if isinstance(content := file_format.read(source, options, discard_note), TextStream):
                deque(content.chunks, maxlen=0)
            continue
        is_compressed = source.is_member or source.name.lower().endswith(COMPRESSION_SUFFIXES)
        is_seekable = file_format.split_bytes and is_utf8 and not is_compressed
        for group in file_format.list_row_groups(source):
            size = (source.size or 0) if group.stop is None else group.stop - group.start
            parts.append(FilePart(len(parts), group, size, "seek" if is_seekable else "stream"))
    return parts


def build_block_selector(parts: Sequence[FilePart], share: float, seed: int, options: ReadOptions) -> BlockSelector:
    """Return a selector with a block size that suits `parts`. It raises `share` if whole parts can then be sampled."""
    total_bytes = sum(part.size for part in parts)
    streamed_sizes = [part.size for part in parts if part.strategy == "stream"]
    if 2 * sum(streamed_sizes) > total_bytes:
        required_share = MIN_WHOLE_PART_COUNT * float(np.quantile(streamed_sizes, 0.9)) / total_bytes
        if required_share <= MAX_RAISED_SHARE:
            share = max(share, required_share)
    # A token that spans the end of a passage is lost, so a pattern that can match spaces needs long passages.
    min_bytes = MAX_BLOCK_BYTES // 2 if MAY_MATCH_SPACE.search(options.pattern or "") else MIN_BLOCK_BYTES
    block_bytes = int(np.clip(share * total_bytes / TARGET_BLOCK_COUNT, min_bytes, MAX_BLOCK_BYTES))
    return BlockSelector(seed, share, block_bytes)


def select_parts(parts: Sequence[FilePart], selector: BlockSelector) -> Iterator[FilePart]:
    """Yield the parts that must be opened. Large seekable files become byte ranges, and small streamed ones "whole"."""
    max_whole_bytes = selector.share * sum(part.size for part in parts) / MIN_WHOLE_PART_COUNT + 1
    range_bytes = round(SELECTED_BLOCKS_PER_PART / selector.share) * selector.block_bytes
    for part in parts:
        if part.strategy == "seek":
            for start in range(0, part.size, range_bytes):
                stop = min(start + range_bytes, part.size)
                if selector.select_blocks(part.part_index, start, stop):
                    yield part._replace(source=replace(part.source, start=start, stop=stop))
        elif part.size > max_whole_bytes:
            yield part
        elif selector.select_blocks(part.part_index, 0, 1):  # a whole part is selected if its first block is
            yield part._replace(strategy="whole")
