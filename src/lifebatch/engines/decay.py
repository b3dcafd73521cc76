"""More than two states, over any bounded two-state engine: a cell that would die ages instead."""

import zlib
from functools import reduce
from operator import and_, or_

from lifebatch.core.bits import BitStore, blank
from lifebatch.core.box import Box
from lifebatch.core.grid import Grid, ages_of, packed
from lifebatch.core.rules.rule import Rule, age_planes
from lifebatch.core.store import Words
from lifebatch.engines.base import Engine


class DecayEngine(Engine):
    natural_stride = 4

    def __init__(self, rule: Rule, two_state: Engine, box: Box) -> None:
        self._two_state, self._box, self._planes = two_state, box, age_planes(rule)
        # No age is greater than the last, so it is the only one with all of its bits.
        self._last_age = [bit for bit in range(self._planes) if rule.states - 2 >> bit & 1]
        self._now: tuple[int, Words, list[Words]] = (0, blank(box), [])  # ticks, state 1, ages

    @property
    def ticks(self) -> int:
        return self._now[0]

    def load(self, grid: Grid) -> None:
        ages = [plane.packed(self._box) for plane in ages_of(grid)]
        ages = [*ages, *[blank(self._box)] * self._planes][: self._planes]
        self._now = self.ticks, packed(grid, self._box) & ~reduce(or_, ages), ages

    def snapshot(self) -> Grid:
        _, live, ages = self._now
        stores = [BitStore(plane, self._box) for plane in ages]
        return Grid(BitStore(reduce(or_, ages, live), self._box), stores)

    def fingerprint(self) -> int:
        _, live, ages = self._now
        return hash(tuple(zlib.crc32(plane.data) for plane in (live, *ages)))

    def step(self, most: int) -> int:
        ticks, live, ages = self._now
        self._two_state.load(Grid(BitStore(live, self._box)))
        self._two_state.step(1)
        dying = reduce(or_, ages)
        following = packed(self._two_state.snapshot(), self._box) & ~dying
        lasting = ~reduce(and_, (ages[bit] for bit in self._last_age))
        carry, older = live & ~following | dying, []
        for plane in ages:
            older.append((plane ^ carry) & lasting)
            carry &= plane
        self._now = ticks + 1, following, older
        return 1
