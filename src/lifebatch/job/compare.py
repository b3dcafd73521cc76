"""Compares a final state with a golden file, and explains a difference for a CI log."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from lifebatch.core.bits import bands, unpack
from lifebatch.core.box import Box, grown, size_of
from lifebatch.core.grid import NO_CELLS, Grid, ages_of, packed
from lifebatch.core.pattern import Form, Pattern, hint_of, stated_topology
from lifebatch.core.placement import wrapped
from lifebatch.core.runs import cells_of
from lifebatch.core.states import changed
from lifebatch.core.store import Ints
from lifebatch.core.topology import Topology, is_plain, is_torus, suffix_of
from lifebatch.errors import Warn

LISTED, MOST_WALKED, STRETCH = 5, 1 << 24, 1024
PICTURE_WIDTH, PICTURE_HEIGHT = 32, 12


def difference(
    actual: Pattern, golden: Pattern, *, in_place: bool = False, warn: Warn = lambda _: None
) -> str | None:
    """None if they match. The first line of a description stands alone."""
    if not (found := _of_cells(actual, golden, in_place, warn)):
        return None
    headline, *rest = found
    return "\n".join([headline + _other_statements(actual, golden), *rest])


def _of_cells(actual: Pattern, golden: Pattern, in_place: bool, warn: Warn) -> list[str]:
    topology, stated = actual.topology, stated_topology(golden)
    assert topology is not None
    board_on_plane = hint_of(golden).form is Form.BOARD and not (topology.box or golden.topology)
    if stated and stated.box != topology.box and not board_on_plane:
        return [f"it holds {_grid_name(stated)}, but the run is on {_grid_name(topology)}"]
    if actual.grid == golden.grid:
        return []
    move = _move_between(golden.grid, actual.grid, topology)
    if stated or in_place:
        return _describe(actual.grid, golden.grid, move, topology.box if stated else None)
    if not move:
        return _describe(actual.grid, _laid_over(golden.grid, actual.grid), None, None)
    if hint_of(golden).has_coordinates:
        warn(f"its cells match only when moved by {move[0]},{move[1]}")
    return []


def _other_statements(actual: Pattern, golden: Pattern) -> str:
    hint, said = hint_of(golden), []
    if hint.has_generation and golden.generation != actual.generation:
        said.append(f"generation {golden.generation}")
    if hint.has_rule and golden.rule != actual.rule:
        said.append(f"the rule {golden.rule}")
    theirs, ours = golden.topology, actual.topology
    if theirs and ours and theirs.box == ours.box and theirs != ours:
        said.append(
            f"{theirs.edges} edges" if is_plain(theirs) else f"the grid {suffix_of(theirs)}"
        )
    listed = " and ".join(filter(None, (", ".join(said[:-1]), *said[-1:])))
    return f"; it states {listed}" if said else ""


def _grid_name(topology: Topology) -> str:
    return f"a {size_of(topology.box)} grid" if topology.box else "the unbounded plane"


def _laid_over(shape: Grid, grid: Grid) -> Grid:
    return shape.moved(grid.bounds.x - shape.bounds.x, grid.bounds.y - shape.bounds.y)


def _move_between(shape: Grid, grid: Grid, topology: Topology) -> tuple[int, int] | None:
    """The move that turns a shape into the grid, if there is one."""
    if shape.population != grid.population:
        return None
    if _laid_over(shape, grid) == grid:
        return grid.bounds.x - shape.bounds.x, grid.bounds.y - shape.bounds.y
    torus = topology.box
    if not (torus and is_torus(topology)):
        return None
    if shape.bounds.width > torus.width or shape.bounds.height > torus.height:
        return None
    # Only a move that lines up the counts in each column and each row can be right.
    start = wrapped(shape, 0, 0, torus)
    across, down = map(_rotations, _counts(start, torus), _counts(grid, torus))
    words = packed(grid, torus)
    xs, ys = (axis[:: max(1, len(axis) // 64)] for axis in next(cells_of(start.runs())))
    for dy in down.tolist():
        columns, rows = (xs + across[:, None]) % torus.width, (ys + dy) % torus.height
        sampled = words[rows, columns >> 6] >> (columns & 63).astype(np.uint64) & 1
        for dx in across[sampled.all(axis=1)].tolist():
            if wrapped(start, dx, dy, torus) == grid:
                return _shortest(dx, torus.width), _shortest(dy, torus.height)
    return None


def _shortest(step: int, side: int) -> int:
    return step - side if 2 * step > side else step


def _counts(grid: Grid, box: Box) -> tuple[Ints, Ints]:
    words = packed(grid, box)
    columns = np.zeros(box.width, np.int64)
    for band in bands(words):
        columns += unpack(words[band], box.width).sum(axis=0, dtype=np.int64)
    return columns, np.bitwise_count(words).sum(axis=1, dtype=np.int64)


def _rotations(before: Ints, after: Ints) -> Ints:
    """Every k for which ``np.roll(before, k)`` is ``after``."""
    # The marker keeps a match from starting in the middle of a number.
    needle, haystack = ((counts | -1 << 56).tobytes() for counts in (before, np.tile(after, 2)))
    first = haystack.find(needle)
    if first < 0:
        return np.empty(0, np.int64)
    period = (needle * 2).find(needle, 8) // 8
    return np.arange(first // 8, len(before), period)


def _describe(
    actual: Grid, wanted: Grid, move: tuple[int, int] | None, whole: Box | None
) -> list[str]:
    kinds = {"missing": wanted - actual, "extra": actual - wanted}
    headline = f"{kinds['missing'].population} cells missing, {kinds['extra'].population} extra"
    other = NO_CELLS
    if ages_of(actual) or ages_of(wanted):
        other = kinds["in another state"] = (
            changed(actual, wanted) - kinds["missing"] - kinds["extra"]
        )
        headline += f", {other.population} in another state"
    if move:
        headline += f"; the shape is right, but moved by {move[0]},{move[1]}"
    lines, firsts = [headline], []
    for label, grid in kinds.items():
        if cells := list(islice(_cells(grid), LISTED)):
            more = " ..." if grid.population > len(cells) else ""
            lines.append(f"  {label}: {' '.join(f'{x},{y}' for x, y in cells)}{more}")
            firsts.append(cells[0])
    x, y = min(firsts, key=lambda cell: cell[::-1])
    near = Box(x - PICTURE_WIDTH // 2, y - 2, PICTURE_WIDTH, PICTURE_HEIGHT)
    box = near & grown(actual.bounds | wanted.bounds, 1) & (whole or near)
    marks = np.array(list(".+-O~"))[
        actual.to_numpy(box) + 2 * wanted.to_numpy(box) + other.to_numpy(box)
    ]
    key = "O as expected, - missing, + extra" + ", ~ in another state" * bool(other.population)
    lines.append(f"  from {box.x},{box.y} ({key}):")
    return [*lines, *(f"    {''.join(row)}" for row in marks)]


def _cells(grid: Grid) -> Iterator[tuple[int, int]]:
    """In reading order. Of a vast grid, whose every row may be too long to list, only a few."""
    if grid.population > MOST_WALKED:
        x, y, width = grid.bounds.x, grid.bounds.y, grid.bounds.width
        while width > STRETCH:
            side = -(-width // STRETCH)
            x, width = (
                x + side * int(grid.to_numpy(Box(x, y, width, 1), shrink=side).argmax()),
                side,
            )
        grid = Grid.from_numpy(grid.to_numpy(Box(x, y, STRETCH, 1))).moved(x, y)
    for xs, ys in cells_of(grid.runs()):
        yield from zip(xs[:LISTED].tolist(), ys[:LISTED].tolist(), strict=True)
