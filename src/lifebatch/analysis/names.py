"""Which of the named patterns some cells are, in any orientation.

Anything that repeats has its name in every phase, and a gun or a puffer also with all that it has
made. A methuselah has it only as it starts, since its later generations are other patterns'.
"""

from functools import cache, partial

import numpy as np

from lifebatch import formats
from lifebatch.analysis.side_runs import Plane
from lifebatch.core.cells import Grid
from lifebatch.core.cells.turns import TURNS
from lifebatch.formats.named_patterns import CLASSICS, NAME_OF, Classic, rle_of
from lifebatch.formats.source import ReadOptions
from lifebatch.patterns import LIFE, Pattern, Rule

LATEST_GENERATION = 2000  # of a gun or a puffer, past which it is not looked for
GENERATIONS_PER_CELL = 4  # in which a named gun or puffer grows by at least a cell's length


def name_of(grid: Grid, plane: Plane, code: str | None, period: int | None) -> str | None:
    """``code`` is the apgcode of these very cells, and ``period`` that of what they become."""
    if plane.rule == LIFE and code in NAME_OF:
        return NAME_OF[code]
    for classic in _uncoded_classics(plane.rule):
        if is_shaped_like(grid, classic):
            return classic.name
        if classic.period == period and _is_another_phase(grid, classic, plane):
            return classic.name
    return None


def is_shaped_like(grid: Grid, classic: Classic) -> bool:
    """A test card is its grid as much as its cells, so no shape alone is one."""
    named = _pattern_of(classic)
    return not named.topology and _are_alike(grid, named.grid)


@cache
def _pattern_of(classic: Classic) -> Pattern:
    fetch = partial(rle_of, classic.name)
    pattern, _ = formats.decode(classic.name, fetch, lambda _: None, ReadOptions())
    return pattern


def _uncoded_classics(rule: Rule) -> list[Classic]:
    """The states are compared first, so that a run of Life never looks for a rule table."""
    alike = (each for each in CLASSICS if not each.apgcode and each.states == rule.states)
    return [classic for classic in alike if _pattern_of(classic).rule == rule]


def _are_alike(grid: Grid, other: Grid) -> bool:
    if grid.population != other.population or _sides(grid) != _sides(other):
        return False
    states = grid.to_states()[np.newaxis]
    orientations = [states, *(turn.of_arrays(states) for turn in TURNS.values())]
    wanted = other.to_states()
    return any(np.array_equal(turned[0], wanted) for turned in orientations)


def _sides(grid: Grid) -> list[int]:
    return sorted((grid.bounds.width, grid.bounds.height))


def _is_another_phase(grid: Grid, classic: Classic, plane: Plane) -> bool:
    named = _pattern_of(classic).grid
    latest = 2 * classic.period + GENERATIONS_PER_CELL * max(_sides(grid))
    if _comes_to(named, grid, min(latest, LATEST_GENERATION), plane):
        return True
    # A gun whose gliders have been rubbed out is no generation of the named one, but leads to it.
    # All its cells come again, which a spark or any other forerunner's would not.
    if classic.kind != "gun" or not _comes_to(grid, named, classic.period, plane):
        return False
    return not (grid - plane.run(grid).grid_at(classic.period)).population


def _comes_to(start: Grid, goal: Grid, generations: int, plane: Plane) -> bool:
    populations = plane.run(start).tally(generations).populations
    chances = (at for at, count in enumerate(populations, 1) if count == goal.population)
    run = plane.run(start)
    return any(_are_alike(run.grid_at(generation), goal) for generation in chances)
