"""Random grids that are the same on every machine and in every release.

docs/batches.md gives the method in full. Changing it would change every user's results.
"""

from functools import cache
from hashlib import shake_128

import numpy as np

from lifebatch.grids.bits import BitStore, blank, clear_spare_bits
from lifebatch.grids.box import Box
from lifebatch.grids.grid import Grid

DIGITS = 16  # binary digits in each cell's random number
BLOCK_WORDS = 1 << 17


@cache
def _digits(threshold: int) -> list[int]:
    """From the threshold's lowest 1 up: the digits below that cannot change the comparison."""
    return [digit for digit in range(DIGITS) if threshold % (2 << digit)]


def soup(key: str, box: Box, density: float) -> Grid:
    """A cell lives if its random number is below the density, compared a digit at a time."""
    words = blank(box)
    threshold = round(density * (1 << DIGITS))
    for number, start in enumerate(range(0, words.size, BLOCK_WORDS)):
        below = words.reshape(-1)[start : start + BLOCK_WORDS]
        for digit in _digits(threshold):
            stream = shake_128(f"{key}/{digit}/{number}".encode()).digest(below.nbytes)
            zeros = ~np.frombuffer(stream, np.uint64)
            if threshold >> digit & 1:
                below |= zeros
            else:
                below &= zeros
    if threshold >> DIGITS:
        words = ~words
    clear_spare_bits(words, box.width)
    return Grid(BitStore(words, box))
