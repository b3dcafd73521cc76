"""Cells to the cell data of RLE. Each run takes three tokens: rows skipped, a gap, and itself."""

import re
from collections.abc import Iterator
from itertools import repeat

import numpy as np

from lifebatch.core.box import Box
from lifebatch.core.grid import Grid
from lifebatch.core.states import state_runs
from lifebatch.core.store import Bytes, Ints
from lifebatch.formats import numerals
from lifebatch.formats.rle.states import TAGS

# Up to 70 characters that end with a whole tag, so that no token is split.
_LINE = re.compile(rb".{0,69}[^\dp-y]")


def cell_data(grid: Grid, box: Box, *, has_states: bool) -> Iterator[bytes]:
    x = box.x
    y = box.y
    unfinished = b""
    for runs, states in state_runs(grid) if has_states else zip(grid.runs(), repeat(None)):
        skips = np.diff(runs.y, prepend=y)
        ends = runs.x + runs.length
        gaps = runs.x - np.where(skips, box.x, np.append(x, ends[:-1]))
        x = int(ends[-1])
        y = int(runs.y[-1])
        if states is None:
            cells = [_tokens(gaps, "b"), _tokens(runs.length, "o")]
        else:
            cells = [_tokens(gaps, "."), _tokens(runs.length, "\0"), TAGS.take(states, 0)]
        tokens = numerals.records(_tokens(skips, "$"), *cells)
        *lines, unfinished = _LINE.findall(unfinished + tokens)
        yield b"\n".join([*lines, b""])
    yield b"\n".join([*_LINE.findall(unfinished + b"!"), b""])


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
