"""Whether a pattern comes again as a whole: all that is looked for under a rule with no census.

This is Brent's method. A generation is kept, and those after it are compared with it until the
pattern is twice as old; then that one is kept instead. Sooner or later the kept generation is in
the cycle and is kept for a whole period, and only two grids are ever held.
"""

from collections.abc import Iterator
from itertools import islice

from lifebatch.analysis.repeats.orbits import orbit_with
from lifebatch.analysis.repeats.recurrence import anywhere, first_return
from lifebatch.analysis.settling.ash import Ash, Piece
from lifebatch.analysis.settling.search import Unsettled
from lifebatch.analysis.side_runs import Plane
from lifebatch.core.cells import Grid
from lifebatch.engines import Resources
from lifebatch.engines.plane.growing_grid import LEAST_MARGIN
from lifebatch.engines.run import Run
from lifebatch.patterns import Pattern

MOST_AREA = 1 << 31  # of the box that is stepped, added up over the generations
LEAST_AREA = 1 << 16  # what a generation costs, however small
ONLY_WHOLES = "under this rule, only a pattern that comes again as a whole is known"


def settle_as_a_whole(start: Pattern, limit: int, resources: Resources) -> Ash | Unsettled:
    run = Run(start, resources)
    # A repeat by the limit is seen by three times the limit.
    generations = _next_generations(run, most=3 * limit)
    while True:
        kept = run.snapshot()
        turn = max(1, kept.generation - start.generation)
        motion = first_return(kept.grid, enumerate(islice(generations, turn), 1), anywhere)
        if motion:
            orbit = orbit_with(motion, kept.grid, Plane.of(start, resources))
            return Ash(kept.generation, [Piece(orbit)])
        if run.generation > start.generation and run.engine.population == 0:
            return Ash(run.generation, [])
        if run.generation < kept.generation + turn:
            return Unsettled(min(run.generation, start.generation + limit), ONLY_WHOLES)


def _next_generations(run: Run, most: int) -> Iterator[Grid]:
    """They end early if the pattern dies, or if the work passes its bound."""
    margin = max(LEAST_MARGIN, run.rule.range)
    cost_of_a_cell = run.rule.family.step_cost
    grid = run.engine.snapshot()
    work = 0
    for _ in range(most):
        stepped = grid.bounds.grown(margin)
        work += cost_of_a_cell * max(LEAST_AREA, stepped.area)
        if work > MOST_AREA:
            return
        grid = run.grid_at(run.generation + 1)
        if grid.population == 0:
            return
        yield grid
