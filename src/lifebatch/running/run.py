"""A placed pattern and the engine that ticks it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from lifebatch.engines.selection import Resources, new_engine
from lifebatch.limits import check_generation
from lifebatch.model.pattern import Pattern
from lifebatch.running import cycles
from lifebatch.running.cycles import Cycle

WORTH_A_SEARCH = 1 << 13  # generations; a shorter leap is simply run


class Run:
    def __init__(self, start: Pattern, resources: Resources) -> None:
        assert start.topology, "a seed is placed before it is run"
        self.rule, self.topology, self.generation = start.rule, start.topology, start.generation
        self.resources = resources
        self.engine = new_engine(self.rule, self.topology, resources)
        self.engine.load(start.grid)
        self._lap: int | None = None  # a multiple of the period, once the grid is in a cycle

    def snapshot(self) -> Pattern:
        grid = self.engine.snapshot()
        return Pattern(
            grid=grid, rule=self.rule, generation=self.generation, topology=self.topology
        )

    def snapshots(self, generations: Iterable[int]) -> Iterator[Pattern]:
        for generation in generations:
            self.advance(generation - self.generation)
            yield self.snapshot()

    def advance(self, generations: int) -> None:
        target = check_generation(self.generation + generations)
        if self._lap:
            self.engine.advance(generations % self._lap)
        elif generations >= WORTH_A_SEARCH and self.topology.box:
            self._lap = cycles.advance_skipping(self.engine, generations)
        else:
            self.engine.advance(generations)
        self.generation = target

    def advance_until_stable(self, limit: int) -> Cycle | None:
        last = check_generation(self.generation + limit)
        if not (found := cycles.advance_to_cycle(self.engine, limit)):
            self.generation = last
            return None
        cycle = Cycle(self.generation + found.start, found.period)
        self.generation, self._lap = cycle.start + cycle.period, cycle.period
        return cycle
