"""A rule table, stepped only near what changed, in C. rule_table.h explains how it works."""

import time

import numpy as np

from lifebatch.core.box import Box
from lifebatch.core.cells.grid import Grid
from lifebatch.core.topology import Topology
from lifebatch.engines import Resources, compiled
from lifebatch.engines.base import TALLY_SECONDS, Engine, Tally
from lifebatch.engines.states.rule_table_numpy import TiledEngine
from lifebatch.engines.states.tiles import Tiles
from lifebatch.patterns.rule import Rule

WORK_PER_CALL = 1 << 21  # cells looked at, so that a signal waits 20 ms or so


def build(rule: Rule, topology: Topology, resources: Resources, vectors: str | None) -> Engine:
    return ChangesEngine(rule, topology, resources.max_memory)


class ChangesEngine(TiledEngine):
    def start(self, tiles: Tiles, ticks: int) -> None:
        diagram = self.diagram
        distances = np.array(self.distances, np.int8).tobytes()
        changes = compiled.changes_new(tiles, distances, diagram.root, diagram.has_births, ticks)
        # This is one assignment so that an interruption cannot part the cells from their count.
        self.tiles, self._changes = tiles, changes

    @property
    def ticks(self) -> int:
        return compiled.changes_ticks(self._changes)

    def fingerprint(self) -> int:
        return compiled.changes_fingerprint(self._changes, self.tiles)

    def snapshot(self) -> Grid:
        compiled.changes_ticks(self._changes)  # It refuses while another thread is stepping.
        return super().snapshot()

    def step(self, most: int) -> int:
        self.tidy()
        return self._step(most)

    def _step(self, most: int) -> int:
        return compiled.changes_advance(
            self._changes, self.tiles, self.diagram, most, WORK_PER_CALL
        )

    def tally(self, stride: int, most: int) -> Tally:
        self.tidy()
        deadline = time.monotonic() + TALLY_SECONDS
        populations: list[int] = []
        births = []
        compiled.changes_look(self._changes, self.tiles, False)
        while len(populations) < most and not (populations and time.monotonic() > deadline):
            left = stride
            while left:
                done = self._step(left)
                self.progress(done)
                left -= done
            is_first = not populations
            population, born = compiled.changes_look(self._changes, self.tiles, is_first)
            populations.append(population)
            births.append(born)
        bounds = Box(*compiled.changes_bounds(self._changes))
        bounds.check_reach()
        return Tally(populations, births, bounds)
