"""Whether some cells are a named pattern, or soon come again."""

from functools import cache, partial

from lifebatch import formats
from lifebatch.analysis.repeats.orbits import motion_of
from lifebatch.analysis.side_runs import Plane
from lifebatch.core.cells import Grid
from lifebatch.core.rules.symmetries import symmetries_of
from lifebatch.engines import Resources
from lifebatch.engines.base import MemoryLimitError
from lifebatch.formats.named_patterns import CLASSICS, rle_of
from lifebatch.formats.source import ReadOptions
from lifebatch.patterns import Rule

LONGEST_PERIOD = 64
MOST_SWELLING = 1000  # times its first population, past which a pattern will not come again
LONGEST_NAMED_SIDE = 64
ORIENTATIONS = symmetries_of(b"").orientations  # all eight


def is_known(grid: Grid, rule: Rule) -> bool:
    return _has_a_name(grid) or _comes_again(grid, rule)


def _comes_again(grid: Grid, rule: Rule) -> bool:
    if rule.family.fills_empty_space:
        return False
    most_cells = MOST_SWELLING * grid.population
    try:
        return bool(motion_of(grid, LONGEST_PERIOD, Plane(rule, Resources()), most_cells))
    except MemoryLimitError:
        return False


def _has_a_name(grid: Grid) -> bool:
    if max(grid.bounds.width, grid.bounds.height) > LONGEST_NAMED_SIDE:
        return False
    turned = (orientation.of_array(grid.to_numpy()) for orientation in ORIENTATIONS)
    return any((cells.shape, cells.tobytes()) in _named_shapes() for cells in turned)


@cache
def _named_shapes() -> set[tuple[tuple[int, ...], bytes]]:
    shapes = set()
    for classic in CLASSICS:
        fetch = partial(rle_of, classic.name)
        pattern, _ = formats.decode(classic.name, fetch, lambda _: None, ReadOptions())
        if not pattern.topology:
            cells = pattern.grid.to_numpy()
            shapes.add((cells.shape, cells.tobytes()))
    return shapes
