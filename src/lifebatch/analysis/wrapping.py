"""When a pattern on a torus first meets itself across the edges.

Until it does, its run on the torus is its run on the plane, folded onto the grid. Folding cells is
dear, so the search has three steps, each reached only if the one before finds cause:

1. Run it alone, on a grid of the torus's size. While it is narrower and shorter than that, it
   cannot meet itself. Cells spread by at most the rule's range in a generation, so a wide gap
   vouches for many generations. One that drifts is put back in the middle, which changes nothing,
   since a torus is the same everywhere.
2. From there run it on both the torus and the plane, until their populations or births differ.
3. Fold and compare the cells there, and step back to the first generation at which they differ.

This is only for a word of advice, so the work is bounded, and a late meeting may be missed.
"""

from functools import partial, reduce
from operator import or_

from lifebatch.core.bits import BitStore
from lifebatch.core.box import Box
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


def first_meeting(start: Pattern, generations: int, resources: Resources) -> int | None:
    """The first generation that differs from the plane's run folded onto the grid."""
    quiet = Resources(threads=resources.threads, max_memory=resources.max_memory)
    work = MOST_WORK if family_of(start.rule).has_objects else MOST_DENSE_WORK
    last = start.generation + min(generations, MOST_GENERATIONS, work // _area(start.box))
    crowded = _once_crowded(start, last, quiet)
    if crowded is None:
        return None
    return _Twins(crowded, quiet).meeting_by(last)


def _once_crowded(start: Pattern, last: int, resources: Resources) -> Pattern | None:
    """The first generation before ``last`` that leaves too narrow a gap; it may have been moved."""
    torus = start.box
    # No cell passes the edges here, and dead ones are the cheaper to run.
    engine = new_engine(start.rule, Topology("dead", torus.width, torus.height), resources)
    engine.load(start.grid)
    generation = start.generation
    while True:
        generation += engine.advance_inside(last - generation)
        if generation == last:
            return None
        grid = engine.snapshot()
        gap = min(torus.width - grid.bounds.width, torus.height - grid.bounds.height)
        safe_generations = gap // (2 * start.rule.range)  # The gap closes from both sides.
        if not safe_generations:
            return _with_cells(start, grid, generation, start.topology)
        generation += safe_generations
        if generation >= last:
            return None
        engine.load(_centred(grid, torus))
        engine.advance(safe_generations)


def _centred(grid: Grid, torus: Box) -> Grid:
    bounds = grid.bounds
    left = (torus.width - bounds.width) // 2
    top = (torus.height - bounds.height) // 2
    return grid.moved(left - bounds.x, top - bounds.y)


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
                work_left -= batch * _area(free.engine.snapshot().bounds)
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
        free = self._free.grid_at(generation)
        fold = partial(_folded, bounds=free.bounds | start.box, torus=start.box)
        return self._on_torus.grid_at(generation) != each_plane(free, fold)


def _first_unequal_row(one: Tally, other: Tally) -> int | None:
    for row, population in enumerate(one.populations):
        if population != other.populations[row] or one.births[row] != other.births[row]:
            return row
    return None


def _folded(store: Store, bounds: Box, torus: Box) -> Store:
    """Cuts the cells into bands as tall as the torus and overlays those, then likewise across."""
    tops = range(bounds.y - bounds.y % torus.height, bounds.bottom, torus.height)
    rows = reduce(or_, (store.packed(Box(bounds.x, y, bounds.width, torus.height)) for y in tops))
    band = BitStore(rows, Box(bounds.x, 0, bounds.width, torus.height))
    lefts = range(bounds.x - bounds.x % torus.width, bounds.right, torus.width)
    words = reduce(or_, (band.packed(Box(x, 0, torus.width, torus.height)) for x in lefts))
    return BitStore(words, torus)


def _with_cells(start: Pattern, grid: Grid, generation: int, topology: Topology | None) -> Pattern:
    return Pattern(grid=grid, rule=start.rule, generation=generation, topology=topology)


def _area(box: Box) -> int:
    return box.width * box.height
