"""When a pattern on a torus first meets itself across the edges."""

from dataclasses import replace

from lifebatch.core.box import Box
from lifebatch.core.grid import Grid, each_plane, store_of
from lifebatch.core.pattern import Pattern
from lifebatch.core.rules import family_of
from lifebatch.core.store import Store
from lifebatch.core.topology import PLANE
from lifebatch.engines import Resources
from lifebatch.engines.islands import cell_array
from lifebatch.engines.run import Run

MOST_GENERATIONS = 2000
MOST_CELL_TICKS = 1 << 32


def first_meeting(start: Pattern, generations: int, resources: Resources) -> int | None:
    """The first generation that differs from the plane's run folded onto the grid.

    Counts show a difference cheaply, and cells then show exactly where it began.
    """
    torus, resources = start.box, resources._replace(progress=None)
    most, gap = (
        MOST_CELL_TICKS // (1 if family_of(start.rule).has_objects else 32),
        2 * start.rule.range,
    )
    generations = min(generations, MOST_GENERATIONS, most // (torus.width * torus.height))
    starts = start, replace(start, topology=PLANE)

    def differs(elapsed: int) -> bool:
        bounded, free = (
            next(Run(each, resources).snapshots([start.generation + elapsed])).grid
            for each in starts
        )
        return bounded != _folded(free, torus)

    plane, bounded, elapsed = Run(starts[1], resources), None, 0
    while elapsed < generations:
        count = min(100 + elapsed // 2, generations - elapsed)
        if not family_of(start.rule).has_objects:  # its plane is one dense box, which may grow fast
            count, box = min(count, 1 + 16 // gap), plane.engine.snapshot().bounds
            if (most := most - count * box.width * box.height) < 0:
                break
        free, elapsed = plane.tally(count), elapsed + count
        if not bounded:
            span = free.bounds | start.grid.bounds
            if span.width + gap <= torus.width and span.height + gap <= torus.height:
                continue
            bounded = Run(start, resources)
            bounded.advance(elapsed - count)
        counts = (zip(t.populations, t.births, strict=True) for t in (free, bounded.tally(count)))
        unlike = (
            row for row, pair in enumerate(zip(*counts, strict=True), 1) if pair[0] != pair[1]
        )
        if row := next(unlike, None):
            elapsed += row - count
            break
    if not (bounded and differs(elapsed)):
        return None
    while differs(elapsed - 1):
        elapsed -= 1
    return start.generation + elapsed


def _folded(grid: Grid, torus: Box) -> Grid:
    def folded(plane: Store) -> Store:
        return store_of(Grid.from_cells(cell_array(Grid(plane)) % (torus.width, torus.height)))

    return each_plane(grid, folded)
