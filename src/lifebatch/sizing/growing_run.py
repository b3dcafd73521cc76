"""A run whose length is not known beforehand, on the grid that holds it so far."""

from collections.abc import Iterable, Iterator

from lifebatch.core import Topology
from lifebatch.engines import Resources
from lifebatch.engines.cycles import Cycle
from lifebatch.engines.run import Run
from lifebatch.limits import check_generation
from lifebatch.patterns import Pattern
from lifebatch.sizing import Chosen, DefaultGrid


class GrowingRun:
    """As ``Run``, for a seed on the grid with the default margin."""

    def __init__(self, start: Pattern, resources: Resources) -> None:
        self.rule = start.rule
        self.resources = resources
        self.generation = start.generation
        self._first = start.generation
        self._default = DefaultGrid(start, resources)
        self._now = start

    @property
    def topology(self) -> Topology:
        topology = self.snapshot().topology
        assert topology
        return topology

    def snapshot(self) -> Pattern:
        if self._now.generation != self.generation:
            self._now = self._default.at(self.generation)
        return self._now

    def advance(self, generations: int) -> None:
        self._now = self._default.at(check_generation(self.generation + generations))
        self.generation = self._now.generation

    def advance_until_stable(self, limit: int) -> Cycle | None:
        age = self.generation - self._first
        chosen = self._default.holding_a_cycle(check_generation(age + limit))
        run = self._brought_to_now(chosen)
        cycle = run.advance_until_stable(limit, may_resume=False)
        self.generation = run.generation
        return cycle

    def holding(self, generations: int) -> Chosen:
        """The present generation, on the grid that holds so many more."""
        chosen = self._default.holding(check_generation(self.generation + generations))
        return chosen._replace(start=self._brought_to_now(chosen).snapshot())

    def snapshots(self, chosen: Chosen, generations: Iterable[int]) -> Iterator[Pattern]:
        """They are all on the chosen grid, and each becomes the present generation."""
        run = Run(chosen.start, self.resources.quiet, stays_clear=chosen.stays_clear)
        for snapshot in run.snapshots(generations):
            self.generation = snapshot.generation
            yield snapshot

    def _brought_to_now(self, chosen: Chosen) -> Run:
        is_on_that_grid = self._now.topology == chosen.start.topology
        start = self._now if is_on_that_grid else chosen.start
        run = Run(start, self.resources.quiet, stays_clear=chosen.stays_clear)
        run.advance(self.generation - start.generation)
        return run
