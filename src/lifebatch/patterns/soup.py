"""Random grids that are the same on every machine and in every release.

docs/batches.md gives the method in full. Changing it would change every user's results.
"""

import re
from collections.abc import Sequence
from functools import cache

import numpy as np

from lifebatch.core import Box
from lifebatch.core.cells import BitStore, Grid, Words
from lifebatch.core.cells.bit_store import clear_spare_bits, pack, unpack, words_for
from lifebatch.core.cells.turns import TURNS
from lifebatch.errors import LifebatchError, brief

DIGITS = 16  # binary digits in each cell's random number
BLOCK_WORDS = 1 << 17

# Every turn that leaves a soup of each symmetry as it is.
SYMMETRIES = {
    "C2": ("rot180",),
    "C4": ("rot90", "rot180", "rot270"),
    "D2": ("flip-x",),
    "D2x": ("transpose",),
    "D4": ("flip-x", "flip-y", "rot180"),
    "D4x": ("transpose", "antitranspose", "rot180"),
    "D8": ("rot90", "rot180", "rot270", "flip-x", "flip-y", "transpose", "antitranspose"),
}


def symmetry_named(text: str, size: tuple[int, int]) -> str:
    """Its key in ``SYMMETRIES``, whatever the case. A soup of that size must be able to have it."""
    name = text.capitalize()
    if name not in SYMMETRIES:
        raise LifebatchError(
            f"unknown symmetry {brief(text)!r}; choose from {', '.join(SYMMETRIES)}"
        )
    width, height = size
    if width != height and any(TURNS[turn].swaps for turn in SYMMETRIES[name]):
        raise LifebatchError(f"the symmetry {name} needs a square soup, not {width}x{height}")
    return name


def key_in_label(word: str) -> str | None:
    """The key of the soup that reports call by this word, if there is one."""
    found = re.fullmatch(r"soup-(.+)", word)
    return found[1] if found else None


@cache
def _digits(threshold: int) -> list[int]:
    """From the threshold's lowest 1 up: the digits below that cannot change the comparison."""
    return [digit for digit in range(DIGITS) if threshold % (2 << digit)]


def soup(key: object, box: Box, density: float, symmetry: str | None = None) -> Grid:
    return soups([key], box, density, symmetry)[0]


def soups(
    keys: Sequence[object], box: Box, density: float, symmetry: str | None = None
) -> list[Grid]:
    stack = _random_words(keys, box, density)
    if symmetry:
        stack = _symmetric(stack, box, symmetry)
    return [Grid(BitStore(rows, box)) for rows in stack]


def _random_words(keys: Sequence[object], box: Box, density: float) -> Words:
    """A cell lives if its random number is below the density, compared a digit at a time."""
    from hashlib import shake_128  # It loads OpenSSL, which is heavy.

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
    return words.reshape(-1, box.height, across)


def _symmetric(stack: Words, box: Box, symmetry: str) -> Words:
    """Keeps the cells that no turn takes to an earlier one, and copies them by every turn."""
    turns = [TURNS[name] for name in SYMMETRIES[symmetry]]
    _, ys, xs = np.broadcast_arrays(*np.indices((1, box.height, box.width), sparse=True))
    rows = unpack(stack.reshape(-1, stack.shape[2]), box.width)
    firsts = rows.reshape(-1, box.height, box.width)
    for turn in turns:
        other_ys = turn.of_arrays(ys)
        other_xs = turn.of_arrays(xs)
        firsts &= (ys < other_ys) | ((ys == other_ys) & (xs <= other_xs))
    cells = firsts.copy()
    for turn in turns:
        cells |= turn.of_arrays(firsts)
    return pack(cells.reshape(-1, box.width)).reshape(stack.shape)
