"""Whether some cells are a named pattern, or soon come again."""

from lifebatch.analysis.names import is_shaped_like
from lifebatch.analysis.repeats.orbits import motion_of
from lifebatch.analysis.side_runs import Plane
from lifebatch.core.cells import Grid
from lifebatch.engines import Resources
from lifebatch.engines.base import MemoryLimitError
from lifebatch.formats.named_patterns import CLASSICS
from lifebatch.patterns import Rule

LONGEST_PERIOD = 64
MOST_SWELLING = 1000  # times its first population, past which a pattern will not come again
LONGEST_NAMED_SIDE = 64


def is_known(grid: Grid, rule: Rule) -> bool:
    return _has_a_name(grid) or _comes_again(grid, rule)


def _has_a_name(grid: Grid) -> bool:
    if max(grid.bounds.width, grid.bounds.height) > LONGEST_NAMED_SIDE:
        return False
    return any(is_shaped_like(grid, classic) for classic in CLASSICS)


def _comes_again(grid: Grid, rule: Rule) -> bool:
    if rule.family.fills_empty_space:
        return False
    most_cells = MOST_SWELLING * grid.population
    try:
        return bool(motion_of(grid, LONGEST_PERIOD, Plane(rule, Resources()), most_cells))
    except MemoryLimitError:
        return False
