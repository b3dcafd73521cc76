"""Random grids that are the same on every machine and in every release.

docs/batches.md gives the method in full. Changing it would change every user's results.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np

from lifebatch.core.bits import BitStore, clear_spare_bits, words_for
from lifebatch.core.box import Box
from lifebatch.core.grid import Grid

DIGITS = 16  # binary digits in each cell's random number
BLOCK_WORDS = 1 << 17


@cache
def _digits(threshold: int) -> list[int]:
    """From the threshold's lowest 1 up: the digits below that cannot change the comparison."""
    return [digit for digit in range(DIGITS) if threshold % (2 << digit)]


def soup(key: str, box: Box, density: float) -> Grid:
    return soups([key], box, density)[0]


def soups(keys: Sequence[object], box: Box, density: float) -> list[Grid]:
    """A cell lives if its random number is below the density, compared a digit at a time."""
    from hashlib import shake_128

    threshold = round(density * (1 << DIGITS))
    across = words_for(box.width)
    words = np.zeros((len(keys), box.height * across), np.uint64)
    for number, start in enumerate(range(0, words.shape[1], BLOCK_WORDS)):
        below = words[:, start : start + BLOCK_WORDS]
        size = 8 * below.shape[1]
        for digit in _digits(threshold):
            streams = [shake_128(f"{key}/{digit}/{number}".encode()).digest(size) for key in keys]
            zeros = ~np.ndarray(below.shape, np.uint64, b"".join(streams))
            if threshold >> digit & 1:
                below |= zeros
            else:
                below &= zeros
    if threshold >> DIGITS:
        words = ~words
    clear_spare_bits(words.reshape(-1, across), box.width)
    return [Grid(BitStore(rows, box)) for rows in words.reshape(-1, box.height, across)]
