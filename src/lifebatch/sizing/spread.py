"""The watch that measures the box round a pattern's whole run on the plane."""

from dataclasses import replace

from lifebatch.core import PLANE, Box, Topology
from lifebatch.engines import Resources
from lifebatch.engines.run import Run
from lifebatch.errors import LimitError
from lifebatch.limits import fits_in_memory
from lifebatch.patterns import Pattern
from lifebatch.patterns.placement import default_margin
from lifebatch.sizing.work_limit import OTHER_GRIDS, Budget, batch_after, work_of_a_generation

FIRST_LEAP = 256  # generations
MOST_SCOUTED_WORK = 1 << 17  # of one generation; the budget soon stops any heavier pattern


class Spread:
    def __init__(self, start: Pattern, resources: Resources) -> None:
        """``start`` is on the grid with the default margin, which the box therefore holds too."""
        self._start = start
        self._resources = resources
        self._margin = default_margin(start.rule)
        self._box = start.box.grown(-self._margin)
        self._box_at_last_look = self._box
        self._run = Run(replace(start, topology=PLANE), resources)

    @property
    def generation(self) -> int:
        return self._run.generation

    def scout(self, last: int) -> None:
        """Leaps ahead, so that a pattern that will pass the largest grid is refused at once."""
        rule = self._start.rule
        if self._fits(self._box.grown(rule.range * (last - self.generation))):
            return
        run = Run(self._run.snapshot(), self._resources.quiet)
        box = self._box
        leap = max(FIRST_LEAP // rule.range, 1)
        while run.generation < last:
            grid = run.grid_at(min(run.generation + leap, last))
            if box == box | grid.bounds:
                return
            box |= grid.bounds
            self._check_fits(box, run.generation)
            if work_of_a_generation(rule, grid.population, grid.bounds) > MOST_SCOUTED_WORK:
                return
            leap = run.generation - self.generation

    def advance_to(self, last: int, budget: Budget) -> bool:
        while self.generation < last:
            batch = batch_after(self.generation - self._start.generation)
            tally = self._run.tally(min(batch, last - self.generation))
            self._box |= tally.bounds
            self._check_fits(self._box, self.generation)
            budget.charge(tally, self.generation)
        return True

    def horizon(self, window: int) -> int | None:
        """The end of the plane's own cycle. It is looked for once the box has stopped growing."""
        has_grown = self._box != self._box_at_last_look
        self._box_at_last_look = self._box
        if has_grown:
            return None
        cycle = Run(self._run.snapshot(), self._resources.quiet).advance_until_stable(window)
        return cycle.start + cycle.period if cycle else None

    def first(self) -> Pattern:
        return self._on_the_grid(self._start)

    def snapshot(self) -> Pattern:
        return self._on_the_grid(self._run.snapshot())

    def _on_the_grid(self, pattern: Pattern) -> Pattern:
        frame = self._box.grown(self._margin)
        torus = Topology("wrap", frame.width, frame.height)
        return replace(pattern, grid=pattern.grid.moved(-frame.x, -frame.y), topology=torus)

    def _fits(self, box: Box) -> bool:
        frame = box.grown(self._margin)
        planes = 1 + self._start.rule.family.age_planes
        return fits_in_memory(frame.width, frame.height * planes)

    def _check_fits(self, box: Box, generation: int) -> None:
        if not self._fits(box):
            raise LimitError(
                f"by generation {generation} the pattern needs a grid past the limit of 2^32 "
                f"cells; {OTHER_GRIDS}"
            )
