"""Holds an apgcode to the kind and period that it states.

Any cells can follow any prefix, and a code does not say its rule. So the cells are run until they
come again. A period of up to nine digits may be stated, so they are looked at only after each of
the first few generations, each divisor of that period, and each power of two. Every divisor of
such a number is one too, so the first return that is seen gives the least period.
"""

from collections.abc import Iterator

from lifebatch.analysis.repeats.paths import Velocity
from lifebatch.analysis.repeats.recurrence import anywhere, first_return
from lifebatch.analysis.side_runs import Plane
from lifebatch.core.cells import Grid
from lifebatch.engines import Resources
from lifebatch.engines.run import Run
from lifebatch.formats.apgcode import Behaviour
from lifebatch.patterns import Rule

FIRST_FEW = 32  # generations
MOST_GENERATIONS = 1 << 17
MOST_WORK = 1 << 24  # the population times the generation


def doubt_about(stated: Behaviour, grid: Grid, rule: Rule) -> str | None:
    """What to warn of, unless the cells are what their code says."""
    if rule.family.fills_empty_space:
        return None  # Such a rule does not run on the plane, where codes have their meaning.
    run = Plane(rule, Resources()).run(grid)
    motion: Velocity | None = Velocity(0, 0, 1)
    if grid.population:
        motion = first_return(grid, _looks(run, stated.period), anywhere)
    if motion:
        found = Behaviour.of(motion.period, moves=motion.moves)
        if found == stated:
            return None
        truth = f"it is {found}"
    elif not run.grid_at(run.generation).population:
        truth = "it dies"
    elif run.generation >= stated.period:
        truth = "it does not come again in that time"
    else:
        truth = f"that was not borne out by generation {run.generation}, where the check stops"
    return f"the code is that of {stated}, but under {rule} {truth}"


def _looks(run: Run, period: int) -> Iterator[tuple[int, Grid]]:
    last = min(max(period, FIRST_FEW), MOST_GENERATIONS)
    for age in range(1, last + 1):
        if age <= FIRST_FEW or period % age == 0 or age.bit_count() == 1:
            grid = run.grid_at(age)
            yield age, grid
            if not 0 < grid.population * age <= MOST_WORK:
                return
