"""Tells a pattern that was typed with no room round it from a board that is full to its edges."""

from dataclasses import replace
from functools import cache

from lifebatch import formats
from lifebatch.analysis.repeats.orbits import motion_of
from lifebatch.analysis.side_runs import Plane
from lifebatch.core.cells.grid import Grid
from lifebatch.core.rules.symmetries import symmetries_of
from lifebatch.engines import Resources
from lifebatch.engines.base import MemoryLimitError
from lifebatch.errors import Warn
from lifebatch.formats.named_patterns import CLASSICS, rle_of
from lifebatch.formats.source import ReadOptions
from lifebatch.patterns.pattern import Form, Pattern
from lifebatch.patterns.placement import Layout
from lifebatch.patterns.rule import Rule

LONGEST_PERIOD = 64
MOST_SWELLING = 1000  # times its first population, past which a pattern will not come again
LONGEST_NAMED_SIDE = 64
ORIENTATIONS = symmetries_of(b"").orientations  # all eight
LEAST_PLAIN_SIDE = 6  # A tight board with a shorter side may well be meant as a pattern.


def as_meant(seed: Pattern, layout: Layout, warn: Warn) -> Pattern:
    """The seed, with a warning if it stays a board that could have been meant as a pattern."""
    if layout.edges or layout.chooses_grid or not _is_tight_board(seed):
        return seed
    meant = as_pattern_if_known(seed, layout.rule)
    if meant is seed and min(seed.box.width, seed.box.height) < LEAST_PLAIN_SIDE:
        warn(
            f"this runs as a {seed.box.size_text} board whose live cells meet across its wrapped "
            "edges; if it is a pattern, --margin gives it room, and if a board, --edges says which"
        )
    return meant


def as_pattern_if_known(seed: Pattern, rule: Rule | None = None) -> Pattern:
    if not _is_tight_board(seed):
        return seed
    if _has_a_name(seed.grid) or _comes_again(seed.grid, rule or seed.rule):
        return replace(seed, hint=replace(seed.hint_or_default, form=Form.SHAPE))
    return seed


def _is_tight_board(seed: Pattern) -> bool:
    hint = seed.hint_or_default
    states_nothing = not (seed.topology or hint.has_size or hint.has_edges)
    return hint.form is Form.BOARD and states_nothing and seed.grid.bounds == seed.box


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
        pattern, _ = formats.read(classic.name, lambda _: None, ReadOptions(), fetch=rle_of)
        if not pattern.topology:
            cells = pattern.grid.to_numpy()
            shapes.add((cells.shape, cells.tobytes()))
    return shapes
