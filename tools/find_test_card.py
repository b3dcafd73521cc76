"""Finds ``:test-card`` and ``:tall-test-card``: ``python tools/find_test_card.py [SEED]``.

The card is a torus on which all 512 neighbourhoods occur. The search flips one cell at a time,
keeps a flip that loses no neighbourhood, and keeps one that does with a chance that falls as it
cools. The torus is then cut open where a program that neglects a corner cannot pass.
"""

import math
import random
import sys
from itertools import product

import numpy as np

import lifebatch

WIDTH = 30
HEIGHT = 29
STEPS = 3_000_000
HOT = 0.25
COLD = 0.1
SEED = 8  # The first torus that it gives can be cut, so the search is short.


def neighbourhoods_with(cell):
    """The cells whose neighbourhoods hold this one, each with the bit that it has there."""
    y, x = divmod(cell, WIDTH)
    around = [(dx, dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
    return [
        ((y + dy) % HEIGHT * WIDTH + (x + dx) % WIDTH, 1 << place)
        for place, (dx, dy) in enumerate(around)
    ]


class Card:
    def __init__(self):
        size = WIDTH * HEIGHT
        self.cells = [0] * size
        self.missing = 511
        self._codes = [0] * size
        self._counts = [size] + [0] * 511
        self._touched = [neighbourhoods_with(cell) for cell in range(size)]

    def flip(self, cell):
        self.cells[cell] ^= 1
        for other, bit in self._touched[cell]:
            self._counts[self._codes[other]] -= 1
            if not self._counts[self._codes[other]]:
                self.missing += 1
            self._codes[other] ^= bit
            if not self._counts[self._codes[other]]:
                self.missing -= 1
            self._counts[self._codes[other]] += 1


def search(chance):
    card = Card()
    while card.missing:
        for step in range(STEPS):
            temperature = HOT + (COLD - HOT) * step / STEPS
            cell = chance.randrange(WIDTH * HEIGHT)
            before = card.missing
            card.flip(cell)
            loss = card.missing - before
            if loss > 0 and chance.random() > math.exp(-loss / temperature):
                card.flip(cell)
            if not card.missing:
                break
    return [card.cells[y * WIDTH : (y + 1) * WIDTH] for y in range(HEIGHT)]


def tries_every_corner(cells, edges):
    """Whether each is both alive and dead in generations 1 to 3."""
    world = lifebatch.World(lifebatch.Pattern.from_numpy(cells), edges=edges)
    corners = []
    for _ in range(3):
        world.advance()
        corners.append(world.snapshot().to_numpy()[[0, 0, -1, -1], [0, -1, 0, -1]])
    return np.any(corners, axis=0).all() and not np.all(corners, axis=0).any()


def find(chance):
    while True:
        torus = search(chance)
        for shift in product(range(HEIGHT), range(WIDTH)):
            cells = np.roll(torus, shift, axis=(0, 1))
            if tries_every_corner(cells, "dead") and tries_every_corner(cells, "wrap"):
                return cells


if __name__ == "__main__":
    card = find(random.Random(int(sys.argv[1]) if sys.argv[1:] else SEED))
    for cells in card, card.T:
        sys.stdout.buffer.writelines(lifebatch.encode(lifebatch.Pattern.from_numpy(cells), "rle"))
