"""More than two states, over any bounded two-state engine: a cell that would die ages instead."""

import zlib
from functools import reduce
from operator import and_, or_

from lifebatch.core import Box
from lifebatch.core.cells import BitStore, Grid, Words
from lifebatch.core.cells.bit_store import blank
from lifebatch.engines.base import Engine
from lifebatch.patterns import Rule


class GenerationsEngine(Engine):
    natural_stride = 4

    def __init__(self, rule: Rule, two_state: Engine, box: Box) -> None:
        self._two_state = two_state
        self._box = box
        self._planes = rule.family.age_planes
        # No age is greater than the last, so it is the only one with all of its bits.
        last_age = rule.states - 2
        self._last_age = [bit for bit in range(self._planes) if last_age & (1 << bit)]
        # The ticks, the cells in state 1 and the planes of ages are one value, so that an
        # interruption cannot part them.
        self._now: tuple[int, Words, list[Words]] = (0, blank(box), [])

    @property
    def ticks(self) -> int:
        ticks, _, _ = self._now
        return ticks

    def load(self, grid: Grid) -> None:
        ages = [plane.packed(self._box) for plane in grid.ages[: self._planes]]
        ages += [blank(self._box)] * (self._planes - len(ages))
        self._now = self.ticks, grid.packed(self._box) & ~reduce(or_, ages), ages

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
        following = self._two_state.snapshot().packed(self._box) & ~dying
        lasting = ~reduce(and_, (ages[bit] for bit in self._last_age))
        # Adds 1, a bit at a time, to the age of each cell that is dying or begins to.
        carry = (live & ~following) | dying
        older = []
        for plane in ages:
            older.append((plane ^ carry) & lasting)
            carry &= plane
        self._now = ticks + 1, following, older
        return 1
