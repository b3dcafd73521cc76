"""Whether a pattern comes again as a whole: all that is looked for under a rule with no census."""

from lifebatch.analysis.ash import Ash
from lifebatch.analysis.orbits import Orbit, Orbits
from lifebatch.analysis.unsettled import Unsettled
from lifebatch.core.box import grown
from lifebatch.core.rules import family_of
from lifebatch.engines.growing import LEAST_MARGIN
from lifebatch.engines.run import Run

MOST_AREA = 1 << 31  # of the box that is stepped, added up over the generations
LEAST_AREA = 1 << 16  # what a generation costs, however small
ONLY_WHOLES = "under this rule, only a pattern that comes again as a whole is known"


def recurrence(run: Run, limit: int) -> Ash | Unsettled:
    """Each generation is compared with the last whose age was a power of two."""
    first = kept_at = run.generation
    kept = grid = run.engine.snapshot()
    area = 0
    dearness = family_of(run.rule).step_cost
    # A repeat by the limit is seen by three times the limit.
    for age in range(1, 3 * limit + 1):
        reach = grown(grid.bounds, max(LEAST_MARGIN, run.rule.range))
        if (area := area + dearness * max(LEAST_AREA, reach.width * reach.height)) > MOST_AREA:
            break
        grid = run.grid_at(first + age)
        if not grid.population:
            return Ash(run.generation, [])
        dx, dy = grid.bounds.x - kept.bounds.x, grid.bounds.y - kept.bounds.y
        if grid.population == kept.population and grid == kept.moved(dx, dy):
            orbits, period = Orbits(run), run.generation - kept_at
            swept = orbits.run_of(kept).tally(period).bounds | kept.bounds
            return Ash(kept_at, [(Orbit(kept, period, dx, dy, swept, orbits), 0, 0)])
        if age & age - 1 == 0:
            kept, kept_at = grid, run.generation
    return Unsettled(min(run.generation, first + limit), ONLY_WHOLES)
