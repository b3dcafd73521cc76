"""When a pattern on a torus first meets itself across the edges.

Until it does, its run on the torus is its run on the plane, folded onto the grid. Folding cells is
dear, so the search has three steps, each reached only if the one before finds cause:

1. Run it alone, on a grid of the torus's size. While it is narrower and shorter than that, it
   cannot meet itself. Cells spread by at most the rule's range in a generation, so a wide gap
   vouches for many generations. One that drifts is put back in the middle, which changes nothing,
   since a torus is the same everywhere.
2. From there run it on both the torus and the plane, until their populations or births differ.
3. Fold and compare the cells there, and step back to the first generation at which they differ.

This is only for a word of advice, so the work is bounded, and a late meeting may be missed. If step
1 reaches the end of the run, it gives the last generation, so that the run need not be made twice.
"""

from functools import partial, reduce
from operator import or_
from typing import NamedTuple

from lifebatch.core.bits import BitStore
from lifebatch.core.box import Box, area_of
from lifebatch.core.grid import Grid, each_plane
from lifebatch.core.pattern import Pattern
from lifebatch.core.rules import family_of
from lifebatch.core.store import Store
from lifebatch.core.topology import PLANE, Topology
from lifebatch.engines import Resources, new_engine
from lifebatch.engines.base import Tally
from lifebatch.engines.run import Run

MOST_GENERATIONS = 2000
MOST_WORK = 1 << 32  # cell-generations
MOST_DENSE_WORK = 1 << 27  # the same, under a rule whose plane is stepped as one dense box
FIRST_BATCH = 16  # generations; most patterns meet themselves soon after they fill the grid


class Wrapping(NamedTuple):
    meeting: int | None = None  # the first generation that differs from the folded plane's
    end: Pattern | None = None  # the torus after all the generations, if step 1 went so far


def wrapping_of(start: Pattern, generations: int, resources: Resources) -> Wrapping:
    quiet = resources.quiet
    work = MOST_WORK if family_of(start.rule).has_objects else MOST_DENSE_WORK
    last = start.generation + min(generations, MOST_GENERATIONS, work // area_of(start.box))
    reached, drift = _until_crowded(start, last, quiet)
    if reached.generation < last:
        return Wrapping(meeting=_Twins(reached, quiet).meeting_by(last))
    if last < start.generation + generations:
        return Wrapping()
    if drift == (0, 0):
        return Wrapping(end=reached)
    grid = _folded(reached.grid.moved(*drift), start.box)
    return Wrapping(end=_with_cells(start, grid, last, start.topology))


def _until_crowded(
    start: Pattern, last: int, resources: Resources
) -> tuple[Pattern, tuple[int, int]]:
    """The first generation that leaves too narrow a gap, or else ``last``.

    Its cells have been kept in the middle, so the move that puts them back is given too.
    """
    torus = start.box
    # No cell passes the edges here, and dead ones are the cheaper to run.
    engine = new_engine(start.rule, Topology("dead", torus.width, torus.height), resources)
    engine.load(start.grid)
    generation = start.generation
    drift_x = 0
    drift_y = 0
    while True:
        generation += engine.advance_inside(last - generation)
        grid = engine.snapshot()
        if generation == last:
            break
        spare_width = torus.width - grid.bounds.width
        spare_height = torus.height - grid.bounds.height
        # The gap closes from both sides.
        stride = min(min(spare_width, spare_height) // (2 * start.rule.range), last - generation)
        if not stride:
            break
        dx = grid.bounds.x - spare_width // 2
        dy = grid.bounds.y - spare_height // 2
        engine.load(grid.moved(-dx, -dy))
        engine.advance(stride)
        generation += stride
        drift_x += dx
        drift_y += dy
    return _with_cells(start, grid, generation, start.topology), (drift_x, drift_y)


class _Twins:
    """The same cells, run on their torus and on the plane."""

    def __init__(self, start: Pattern, resources: Resources) -> None:
        self._start = start
        self._on_torus = Run(start, resources)
        self._free = Run(_with_cells(start, start.grid, start.generation, PLANE), resources)

    def meeting_by(self, last: int) -> int | None:
        suspect = self._first_unequal_counts(last)
        # The earlier generation is looked at first, so that one run serves for both.
        differed_before = self._differ_at(suspect - 1)
        if not self._differ_at(suspect):
            return None
        while differed_before:
            suspect -= 1
            differed_before = self._differ_at(suspect - 1)
        return suspect

    def _first_unequal_counts(self, last: int) -> int:
        """The generation at which the counts first differ, or else at which the search ends."""
        free = self._free
        is_dense = not family_of(free.rule).has_objects
        work_left = MOST_DENSE_WORK
        while free.generation < last:
            before = free.generation
            batch = min(FIRST_BATCH + before - self._start.generation, last - before)
            if is_dense:
                # The box may grow by the rule's range each generation, so it is measured often.
                batch = min(batch, 1 + 8 // free.rule.range)
                work_left -= batch * area_of(free.engine.snapshot().bounds)
                if work_left < 0:
                    break
            row = _first_unequal_row(free.tally(batch), self._on_torus.tally(batch))
            if row is not None:
                return before + row + 1
        return free.generation

    def _differ_at(self, generation: int) -> bool:
        """Whether the torus differs from the folded plane."""
        start = self._start
        if generation <= start.generation:
            return False
        if generation < self._free.generation:
            self._free.restart(start.grid, start.generation)
            self._on_torus.restart(start.grid, start.generation)
        folded = _folded(self._free.grid_at(generation), start.box)
        return self._on_torus.grid_at(generation) != folded


def _first_unequal_row(one: Tally, other: Tally) -> int | None:
    for row, population in enumerate(one.populations):
        if population != other.populations[row] or one.births[row] != other.births[row]:
            return row
    return None


def _folded(grid: Grid, torus: Box) -> Grid:
    return each_plane(grid, partial(_folded_store, bounds=grid.bounds | torus, torus=torus))


def _folded_store(store: Store, bounds: Box, torus: Box) -> Store:
    """Cuts the cells into bands as tall as the torus and overlays those, then likewise across."""
    tops = range(bounds.y - bounds.y % torus.height, bounds.bottom, torus.height)
    rows = reduce(or_, (store.packed(Box(bounds.x, y, bounds.width, torus.height)) for y in tops))
    band = BitStore(rows, Box(bounds.x, 0, bounds.width, torus.height))
    lefts = range(bounds.x - bounds.x % torus.width, bounds.right, torus.width)
    words = reduce(or_, (band.packed(Box(x, 0, torus.width, torus.height)) for x in lefts))
    return BitStore(words, torus)


def _with_cells(start: Pattern, grid: Grid, generation: int, topology: Topology | None) -> Pattern:
    return Pattern(grid=grid, rule=start.rule, generation=generation, topology=topology)
