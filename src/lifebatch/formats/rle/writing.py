"""Cells to the cell data of RLE. Each run takes three tokens: rows skipped, a gap, and itself."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import repeat

import numpy as np

from lifebatch.core.box import Box
from lifebatch.core.grid import Grid
from lifebatch.core.states import state_runs
from lifebatch.core.store import Bytes, Ints, Words
from lifebatch.formats import numerals
from lifebatch.formats.rle.states import TAGS

# Up to 70 characters that end with a whole tag, so that no token is split.
_LINE = re.compile(rb"(?s).{0,69}[^\dp-y]")

SHORT = 64  # After at most one end of row, a gap and a run below this take under eight characters.
MANY_RUNS = 1 << 12  # So many repay the making of a table.


def cell_data(grid: Grid, box: Box, *, has_states: bool) -> Iterator[bytes]:
    x = box.x
    y = box.y
    unfinished = b""
    for runs, states in state_runs(grid) if has_states else zip(grid.runs(), repeat(None)):
        skips = _differences(runs.y, runs.y, y)
        ends = runs.x + runs.length
        gaps = _differences(runs.x, ends, x)
        new_rows = np.flatnonzero(skips > 0)
        gaps[new_rows] = runs.x[new_rows] - box.x
        x = int(ends[-1])
        y = int(runs.y[-1])
        if states is None:
            tokens = _two_state_tokens(skips, gaps, runs.length)
        else:
            cells = [_tokens(gaps, "."), _tokens(runs.length, "\0"), TAGS.take(states, 0)]
            tokens = numerals.records(_tokens(skips, "$"), *cells)
        *lines, unfinished = _LINE.findall(unfinished + tokens)
        yield b"\n".join([*lines, b""])
    yield b"\n".join([*_LINE.findall(unfinished + b"!"), b""])


def _differences(starts: Ints, ends: Ints, earlier_end: int) -> Ints:
    """How far each start is from the end before it."""
    differences = np.empty_like(starts)
    differences[:1] = starts[:1] - earlier_end
    np.subtract(starts[1:], ends[:-1], out=differences[1:])
    return differences


def _two_state_tokens(skips: Ints, gaps: Ints, lengths: Ints) -> bytes:
    if len(gaps) < MANY_RUNS or skips.max() > 1 or max(gaps.max(), lengths.max()) >= SHORT:
        return numerals.records(_tokens(skips, "$"), _tokens(gaps, "b"), _tokens(lengths, "o"))
    spellings, widths = _short_runs()
    kinds = skips * SHORT
    kinds += gaps
    kinds *= SHORT
    kinds += lengths
    return _end_to_end(spellings.take(kinds), widths.take(kinds))


def _end_to_end(pieces: Words, widths: Words) -> bytes:
    """Joins pieces of text, each held in a word and so many bits wide.

    A piece lands in one word of the result, and what does not fit there goes into the next.
    """
    starts = np.cumsum(widths)
    bits = int(starts[-1])
    starts -= widths
    holders = (starts >> 6).view(np.int64)
    starts &= 63
    words = np.zeros(bits // 64 + 2, np.uint64)
    np.add.at(words, holders, pieces << starts)
    pieces >>= 64 - starts
    np.add.at(words[1:], holders, pieces)
    return words.view(np.uint8)[: bits // 8].tobytes()


@cache
def _short_runs() -> tuple[Words, Words]:
    """The tokens of each skip, gap and length, in a word, and how many of its bits they take."""
    counts = np.arange(SHORT)
    gaps, lengths = ([numerals.records(row[None]) for row in _tokens(counts, tag)] for tag in "bo")
    texts = [skip + gap + length for skip in (b"", b"$") for gap in gaps for length in lengths]
    spellings = np.array(texts, "S8")
    return spellings.view(np.uint64), 8 * np.array([*map(len, texts)], np.uint64)


def _tokens(counts: Ints, tag: str) -> Bytes:
    """A row of characters for each count, padded with zero bytes.

    A count of 1 is the tag alone, and a count of 0 is nothing but padding.
    """
    most = int(counts.max())
    if most < len(counts) // 2:
        # Counts repeat, so it is quicker to spell each value once and look them up.
        return np.take(_tokens(np.arange(most + 1), tag), counts, axis=0)
    number = numerals.digits(counts) * (counts > 1)[:, None]
    return np.column_stack((number, (counts > 0) * np.uint8(ord(tag))))
