"""The two watches for a pattern that meets itself on the grid with the default margin."""

from dataclasses import replace

from lifebatch.core.pattern import Pattern
from lifebatch.core.placement import folded
from lifebatch.core.topology import PLANE, Topology
from lifebatch.engines import Resources, new_engine
from lifebatch.engines.run import Run
from lifebatch.sizing.budget import Budget, batch_after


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

    def horizon(self, window: int) -> int | None:
        """A pattern that stays narrow for a whole lap of the torus's cycle does so for ever."""
        cycle = Run(self.snapshot(), self._resources.quiet).advance_until_stable(window)
        return cycle.start + cycle.period if cycle else None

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

    def horizon(self, window: int) -> int | None:
        """Once the torus repeats, the plane can differ only in which copy of it holds each cell.

        A cell is in the copy of a parent, or the next one. Followed back a lap at a time, its
        parents repeat within as many laps as there are cells, and so does all that can follow.
        """
        run = Run(self.snapshot(), self._resources.quiet)
        cycle = run.advance_until_stable(window)
        return cycle.start + cycle.period * (run.engine.population + 1) if cycle else None

    def snapshot(self) -> Pattern:
        return self._on_torus.snapshot()
