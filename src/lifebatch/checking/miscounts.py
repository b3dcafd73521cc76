"""The ways to miscount a cell's neighbours, each as the neighbourhood that a program then sees.

A neighbourhood is nine bits in reading order, as ``Rule.table`` takes them.
"""

from collections.abc import Iterator
from itertools import permutations, product

import numpy as np
from numpy.typing import NDArray

NEIGHBOURHOODS = np.arange(512)
NEIGHBOURS = {
    "upper left": 0o400, "upper": 0o200, "upper right": 0o100, "left": 0o040, "right": 0o010,
    "lower left": 0o004, "lower": 0o002, "lower right": 0o001,
}  # fmt: skip
ROWS = {"lower row": 0o007, "upper row": 0o700}
COLUMNS = {"right column": 0o111, "left column": 0o444}
_SHORT_RANGES = {
    "lower row": ", as range(y - 1, y + 1) does",
    "right column": ", as range(x - 1, x + 1) does",
    "lower row and the right column": ", as range(-1, 1) does",
}


def _miscounts() -> Iterator[tuple[str, NDArray[np.int_]]]:
    for name, bit in NEIGHBOURS.items():
        yield f"it leaves out the {name} neighbour", NEIGHBOURHOODS & ~bit
    both = {
        f"{row} and the {column}": ROWS[row] | COLUMNS[column]
        for row, column in product(ROWS, COLUMNS)
    }
    for name, bits in (ROWS | COLUMNS | both).items():
        words = f"it leaves out the {name} of neighbours{_SHORT_RANGES.get(name, '')}"
        yield words, NEIGHBOURHOODS & ~bits
    for twice, lost in permutations(NEIGHBOURS, 2):
        copied = np.where(NEIGHBOURHOODS & NEIGHBOURS[twice], NEIGHBOURS[lost], 0)
        words = f"it counts the {twice} neighbour twice, and leaves out the {lost} one"
        yield words, NEIGHBOURHOODS & ~NEIGHBOURS[lost] | copied


_MISCOUNTS = dict(_miscounts())
WORDS = list(_MISCOUNTS)
SEEN = np.stack(list(_MISCOUNTS.values()))  # a row for each, by the true neighbourhood
