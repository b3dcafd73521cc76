"""The watches for a pattern that meets itself on the grid with the default margin."""

from __future__ import annotations

from dataclasses import replace

from lifebatch.core import PLANE, Box, Topology
from lifebatch.engines import Resources, new_engine
from lifebatch.engines.run import Run
from lifebatch.patterns import Pattern
from lifebatch.patterns.placement import folded
from lifebatch.sizing.work_limit import Budget, batch_after

LEAST_SPARSE_AREA = 1 << 22
AREA_PER_SPARSE_CELL = 64


def first_watch(start: Pattern, resources: Resources) -> Narrow | Sparse:
    area = start.box.area
    is_sparse = area > max(LEAST_SPARSE_AREA, AREA_PER_SPARSE_CELL * start.grid.population)
    if is_sparse and start.rule.family.has_objects:
        return Sparse(start, resources)
    return Narrow(start, resources)


class Narrow:
    """The pattern alone, for as long as a gap lies between it and its own other side.

    Cells spread by at most the rule's range in a generation, so a wide gap vouches for many. A
    pattern that drifts is put back in the middle, since a torus is the same everywhere.
    """

    def __init__(self, start: Pattern, resources: Resources) -> None:
        self.generation = start.generation
        self._start = start
        self._resources = resources
        self._torus = start.box
        # No cell passes the edges here, and dead ones are the cheaper to run.
        dead_edged = Topology("dead", self._torus.width, self._torus.height)
        self._engine = new_engine(start.rule, dead_edged, resources)
        self._engine.load(start.grid)
        self._drift = (0, 0)  # the move that puts the cells back in their places
        self._safe_until = start.generation

    def advance_to(self, last: int, budget: Budget) -> bool:
        """False if the gap closes first. This is the run's own work, so it is not charged."""
        while self.generation < last:
            if self.generation >= self._safe_until:
                self.generation += self._engine.advance_inside(last - self.generation)
                if self.generation < last and not self._recentre():
                    return False
            stride = max(0, min(last, self._safe_until) - self.generation)
            self._engine.advance(stride)
            self.generation += stride
        return True

    def successor(self) -> Twins:
        return Twins(self, self._resources)

    def horizon(self, window: int) -> int | None:
        return _horizon(self.snapshot(), window, self._resources, is_narrow=True)

    def snapshot(self) -> Pattern:
        grid = self._engine.snapshot()
        if self._drift != (0, 0):
            grid = folded(grid.moved(*self._drift), self._torus)
        return replace(self._start, grid=grid, generation=self.generation)

    def _recentre(self) -> bool:
        grid = self._engine.snapshot()
        spare_width = self._torus.width - grid.bounds.width
        spare_height = self._torus.height - grid.bounds.height
        # The gap closes from both sides.
        stride = min(spare_width, spare_height) // (2 * self._start.rule.range)
        if not stride:
            return False
        self._safe_until = self.generation + stride
        dx = grid.bounds.x - spare_width // 2
        dy = grid.bounds.y - spare_height // 2
        if grid.bounds and (dx or dy):
            self._engine.load(grid.moved(-dx, -dy))
            drift_x, drift_y = self._drift
            self._drift = ((drift_x + dx) % self._torus.width, (drift_y + dy) % self._torus.height)
        return True

    def on_the_plane(self) -> Pattern:
        """In one piece, where ``snapshot`` may be cut by the edges."""
        grid = self._engine.snapshot().moved(*self._drift)
        return replace(self._start, grid=grid, generation=self.generation, topology=PLANE)


class Twins:
    """The same cells, run on their torus and on the plane.

    Their populations and births are compared in every generation. Folding is dear, so their cells
    are compared only where the watch stops.
    """

    def __init__(self, narrow: Narrow, resources: Resources) -> None:
        self._first = narrow.generation
        self._resources = resources
        self._on_torus = Run(narrow.snapshot(), resources)
        self._on_plane = Run(narrow.on_the_plane(), resources.quiet)

    @property
    def generation(self) -> int:
        return self._on_torus.generation

    def advance_to(self, last: int, budget: Budget) -> bool:
        """False if they come to differ."""
        while self.generation < last:
            batch = min(batch_after(self.generation - self._first), last - self.generation)
            on_plane = self._on_plane.tally(batch)
            on_torus = self._on_torus.tally(batch)
            if on_plane.populations != on_torus.populations or on_plane.births != on_torus.births:
                return False
            budget.charge(on_plane, self.generation)
        now = self.snapshot()
        return now.grid == folded(self._on_plane.snapshot().grid, now.box)

    def successor(self) -> None:
        """There is none, since the pattern has met itself."""

    def horizon(self, window: int) -> int | None:
        return _horizon(self.snapshot(), window, self._resources, is_narrow=False)

    def snapshot(self) -> Pattern:
        return self._on_torus.snapshot()


class Sparse:
    """A few cells on a vast grid, which is never stepped, since the plane is so much quicker.

    Once the pattern spans the grid, four copies of it are run beside it, a grid apart in a square.
    Until it spans two grids, those meet each other if and only if it meets itself on the torus.
    """

    def __init__(self, start: Pattern, resources: Resources) -> None:
        self._start = start
        self._resources = resources
        self._one = Run(replace(start, topology=PLANE), resources)
        self._four: Run | None = None
        self._has_met = False

    @property
    def generation(self) -> int:
        return self._one.generation

    def advance_to(self, last: int, budget: Budget) -> bool:
        """False if it meets itself, or comes to span two grids."""
        while (before := self.generation) < last:
            batch = min(batch_after(before - self._start.generation), last - before)
            one = self._one.tally(batch)
            if self._spans(one.bounds, grids=2):
                return False
            if not self._four and self._spans(one.bounds, grids=1):
                self._four = self._four_copies_at(before)
            if self._four:
                four = self._four.tally(batch)
                expected = [4 * count for count in (*one.populations, *one.births)]
                self._has_met = [*four.populations, *four.births] != expected
                if self._has_met:
                    return False
                budget.charge(four, self.generation)
        return True

    def successor(self) -> Narrow | None:
        return None if self._has_met else Narrow(self._start, self._resources)

    def horizon(self, window: int) -> int | None:
        return _horizon(self.snapshot(), window, self._resources, is_narrow=not self._four)

    def snapshot(self) -> Pattern:
        grid = folded(self._one.snapshot().grid, self._start.box)
        return replace(self._start, grid=grid, generation=self.generation)

    def _spans(self, bounds: Box, grids: int) -> bool:
        torus = self._start.box
        gap = min(grids * torus.width - bounds.width, grids * torus.height - bounds.height)
        return gap < 2 * self._start.rule.range

    def _four_copies_at(self, generation: int) -> Run:
        torus = self._start.box
        pair = self._start.grid | self._start.grid.moved(torus.width, 0)
        square = pair | pair.moved(0, torus.height)
        run = Run(replace(self._start, grid=square, topology=PLANE), self._resources.quiet)
        run.advance(generation - run.generation)
        return run


def _horizon(now: Pattern, window: int, resources: Resources, *, is_narrow: bool) -> int | None:
    """A pattern that stays narrow for a whole lap of the torus's cycle does so for ever.

    A wider one can differ from lap to lap in which copy of the torus holds each cell. A cell is in
    the copy of a parent, or the next. Followed back a lap at a time, its parents repeat within as
    many laps as there are cells, and so does all that can follow from them.
    """
    run = Run(now, resources.quiet)
    cycle = run.advance_until_stable(window, may_resume=False)
    if not cycle:
        return None
    laps = 1 if is_narrow else run.engine.population + 1
    return cycle.start + laps * cycle.period
