"""A rule table, stepped only near what changed: in NumPy here, and in C by ``rule_table``.

A cell whose neighbourhood is as it was a generation ago will do as it did then, which was to stay.
So each generation looks only at the cells that are *due*: those that can see a cell that changed.
"""

from abc import abstractmethod

import numpy as np

from lifebatch.core import Topology
from lifebatch.core.cells import Grid, Ints
from lifebatch.core.rules.table import RuleTable
from lifebatch.engines.base import Engine
from lifebatch.engines.states.tiles import AREA, SPAN, Tiles
from lifebatch.patterns import Rule

LEAST_TIDIED = 1 << 10  # tiles


class TiledEngine(Engine):
    """What the two engines share: the tiles, and when to drop those that have been left empty."""

    natural_stride = 32

    def __init__(self, rule: Rule, topology: Topology, max_memory: int) -> None:
        family = rule.family
        assert isinstance(family, RuleTable)
        self.diagram = family.diagram
        # How far each place that the diagram reads is from the address of the cell.
        self.distances = [dy * SPAN + dx for dx, dy in self.diagram.places]
        self._fills_empty_space = family.fills_empty_space
        self._topology = topology
        self._max_memory = max_memory
        self._next_tidying = LEAST_TIDIED
        self.start(Tiles(topology, max_memory), ticks=0)

    tiles: Tiles

    @abstractmethod
    def start(self, tiles: Tiles, ticks: int) -> None:
        """Takes new tiles, with all of their cells due."""

    def load(self, grid: Grid) -> None:
        tiles = Tiles(self._topology, self._max_memory)
        if self._fills_empty_space:
            tiles.cover_the_grid()
        tiles.add(grid)
        self.start(tiles, self.ticks)
        self._next_tidying = 2 * tiles.count + LEAST_TIDIED

    def snapshot(self) -> Grid:
        return self.tiles.grid()

    def tidy(self) -> None:
        """Without this, a spaceship would fill the memory with the tiles that it has left."""
        count = self.tiles.count
        if count < self._next_tidying:
            return
        self._next_tidying = 2 * count
        if len(self.tiles.in_use()) < count // 2:
            self.load(self.snapshot())


class NumpyRuleTableEngine(TiledEngine):
    _due: Ints

    def start(self, tiles: Tiles, ticks: int) -> None:
        everywhere = np.arange(tiles.count * AREA)
        due = everywhere[tiles.are_owned(everywhere)]
        # This is one assignment so that an interruption cannot part the cells from their count.
        self.tiles, self._due, self._ticks = tiles, due, ticks

    def fingerprint(self) -> int:
        return self.tiles.fingerprint()

    def step(self, most: int) -> int:
        self.tidy()
        due = self._due
        if not due.size:
            self._ticks += most
            return most
        cells = self.tiles.cells.reshape(-1)
        neighbourhoods = np.array([cells.take(due + distance) for distance in self.distances])
        outcomes = self.diagram.outcomes(neighbourhoods)
        differs = outcomes != cells.take(due)
        changed, states = self.tiles.with_rims(due[differs], outcomes[differs])
        near = _distinct(np.subtract.outer(changed, self.distances))
        due = near[self.tiles.are_owned(near)]
        cells = self.tiles.cells.reshape(-1)  # New tiles may have moved them.
        # This is one assignment too, for the same reason.
        cells[changed], self._due, self._ticks = states, due, self._ticks + 1
        return 1


def _distinct(addresses: Ints) -> Ints:
    """Several times faster than ``np.unique``."""
    in_order = np.sort(addresses, axis=None)
    return in_order[np.diff(in_order, prepend=-1) > 0]
