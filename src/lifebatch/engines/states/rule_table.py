"""A rule table, stepped only near what changed, in C. rule_table.h explains how it works."""

import time

import numpy as np

from lifebatch.core import Box
from lifebatch.core.cells import Grid
from lifebatch.engines import compiled
from lifebatch.engines.base import PATCH_SIDE, TALLY_SECONDS, Activity, DirectEngine, Tally
from lifebatch.engines.states.rule_table_numpy import TiledEngine
from lifebatch.engines.states.tiles import OWN, SPAN, Tiles

WORK_PER_CALL = 1 << 21  # cells looked at, so that a signal waits 20 ms or so


class RuleTableEngine(TiledEngine, DirectEngine):
    def start(self, tiles: Tiles, ticks: int) -> None:
        diagram = self.diagram
        distances = np.array(self.distances, np.int8).tobytes()
        table = compiled.rule_table_new(tiles, distances, diagram.root, diagram.has_births, ticks)
        # This is one assignment so that an interruption cannot part the cells from their count.
        self.tiles, self._table = tiles, table

    @property
    def ticks(self) -> int:
        return compiled.rule_table_ticks(self._table)

    @property
    def activity(self) -> Activity:
        visited = compiled.rule_table_work(self._table)
        return Activity(self.tiles.count * OWN**2 / PATCH_SIDE**2, visited / PATCH_SIDE**2)

    def can_tally(self, stride: int) -> bool:
        work = compiled.rule_table_work(self._table)
        tiles_crossed = stride // OWN
        is_brief = work * tiles_crossed <= WORK_PER_CALL
        # Each tile that is awake counts for a row of work, and may spread every way.
        most_added = work // SPAN * (3 + 2 * tiles_crossed) ** 2
        return is_brief and self.tiles.count + most_added < self.tiles.room

    def fingerprint(self) -> int:
        return compiled.rule_table_fingerprint(self._table, self.tiles)

    def snapshot(self) -> Grid:
        compiled.rule_table_ticks(self._table)  # It refuses while another thread is stepping.
        return super().snapshot()

    def step(self, most: int) -> int:
        self.tidy()
        return self._step(most)

    def _step(self, most: int) -> int:
        return compiled.rule_table_advance(
            self._table, self.tiles, self.diagram, most, WORK_PER_CALL
        )

    def tally(self, stride: int, most: int) -> Tally:
        self.tidy()
        deadline = time.monotonic() + TALLY_SECONDS
        populations: list[int] = []
        births = []
        compiled.rule_table_look(self._table, self.tiles, False)
        while len(populations) < most:
            left = stride
            while left:
                done = self._step(left)
                self.progress(done)
                left -= done
            is_first = not populations
            population, born = compiled.rule_table_look(self._table, self.tiles, is_first)
            populations.append(population)
            births.append(born)
            if time.monotonic() > deadline or not self.can_tally(stride):
                break
        bounds = Box(*compiled.rule_table_bounds(self._table))
        bounds.check_reach()
        return Tally(populations, births, bounds)
