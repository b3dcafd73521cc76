"""Compares a final state with a golden file, and explains a difference for a CI log."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from lifebatch.core import Box, Topology
from lifebatch.core.cells import NO_CELLS, Grid, Ints
from lifebatch.core.cells.bit_store import bands, unpack
from lifebatch.core.cells.run_store import cells_of
from lifebatch.core.cells.states import changed
from lifebatch.patterns import Form, Pattern
from lifebatch.patterns.placement import folded

LISTED = 5  # cells of each kind of difference
MOST_WALKED = 1 << 24  # cells, past which only the start of the top row is listed
STRETCH = 1024  # cells of that row
PICTURE_WIDTH = 32
PICTURE_HEIGHT = 12


class Sides(NamedTuple):
    """Where the cells of each pattern live, as in "only in the run"."""

    ours: str
    theirs: str


def difference(
    actual: Pattern,
    golden: Pattern,
    *,
    in_place: bool = False,
    ours: str = "in the run",
    theirs: str = "in the board",
) -> str | None:
    """None if they match. The first line of a description stands alone.

    Either may be the one that is wrong, so cells are said to live only ``ours`` or only ``theirs``.
    """
    in_place = in_place or golden.hint_or_default.has_coordinates
    if not (found := _of_cells(actual, golden, in_place, Sides(ours, theirs))):
        return None
    headline, *rest = found
    return "\n".join([headline + _other_statements(actual, golden), *rest])


def first_cell(grid: Grid) -> tuple[int, int]:
    """In reading order."""
    return next(_cells(grid))


def in_the_seeds_frame(golden: Pattern, origin: tuple[int, int], actual: Pattern) -> Pattern | None:
    """A file that gives a position but no grid is moved as the seed was. None for any other."""
    hint = golden.hint_or_default
    if golden.topology or hint.has_coordinates or not hint.has_position:
        return None
    grid = golden.grid.moved(*origin)
    if actual.topology and actual.topology.is_torus:
        grid = folded(grid, actual.box)
    return replace(golden, grid=grid)


def _of_cells(actual: Pattern, golden: Pattern, in_place: bool, sides: Sides) -> list[str]:
    topology = actual.topology
    stated = golden.stated_topology
    assert topology is not None
    board_on_plane = golden.hint_or_default.form is Form.BOARD and not (
        topology.box or golden.topology
    )
    if stated and stated.box != topology.box and not board_on_plane:
        return [f"it holds {_grid_name(stated)}, but the run is on {_grid_name(topology)}"]
    if actual.grid == golden.grid:
        return []
    move = _move_between(golden.grid, actual.grid, topology)
    if stated or in_place:
        return _describe(actual.grid, golden.grid, move, topology.box if stated else None, sides)
    if not move:
        return _describe(actual.grid, _laid_over(golden.grid, actual.grid), None, None, sides)
    return []


def _other_statements(actual: Pattern, golden: Pattern) -> str:
    hint = golden.hint_or_default
    said = []
    if hint.has_generation and golden.generation != actual.generation:
        said.append(f"generation {golden.generation}")
    if hint.has_rule and golden.rule != actual.rule:
        said.append(f"the rule {golden.rule}")
    theirs = golden.topology
    ours = actual.topology
    if theirs and ours and theirs.box == ours.box and theirs != ours:
        said.append(f"{theirs.edges} edges" if theirs.is_plain else f"the grid {theirs.suffix}")
    if len(said) > 1:
        return f"; it states {', '.join(said[:-1])} and {said[-1]}"
    return f"; it states {said[0]}" if said else ""


def _grid_name(topology: Topology) -> str:
    return f"a {topology.box.size_text} grid" if topology.box else "the unbounded plane"


def _laid_over(shape: Grid, grid: Grid) -> Grid:
    return shape.moved(grid.bounds.x - shape.bounds.x, grid.bounds.y - shape.bounds.y)


def _move_between(shape: Grid, grid: Grid, topology: Topology) -> tuple[int, int] | None:
    """The move that turns a shape into the grid, if there is one."""
    if shape.population != grid.population:
        return None
    if _laid_over(shape, grid) == grid:
        return grid.bounds.x - shape.bounds.x, grid.bounds.y - shape.bounds.y
    torus = topology.box
    if not (torus and topology.is_torus):
        return None
    if shape.bounds.width > torus.width or shape.bounds.height > torus.height:
        return None
    return _move_round_a_torus(folded(shape, torus), grid, torus)


def _move_round_a_torus(start: Grid, grid: Grid, torus: Box) -> tuple[int, int] | None:
    """Only a move that lines up the counts in each column and each row can be right.

    Each of those is tried on a sample of the cells, and then, if it passes, on them all.
    """
    across, down = map(_rotations, _counts(start, torus), _counts(grid, torus))
    words = grid.packed(torus)
    xs, ys = next(cells_of(start.runs()))
    sample = slice(None, None, max(1, len(xs) // 64))
    columns = (xs[sample] + across[:, None]) % torus.width
    for dy in down.tolist():
        rows = (ys[sample] + dy) % torus.height
        is_live = words[rows, columns >> 6] >> (columns & 63).astype(np.uint64) & 1
        for dx in across[is_live.all(axis=1)].tolist():
            if folded(start.moved(dx, dy), torus) == grid:
                return _shortest(dx, torus.width), _shortest(dy, torus.height)
    return None


def _shortest(step: int, side: int) -> int:
    return step - side if 2 * step > side else step


def _counts(grid: Grid, box: Box) -> tuple[Ints, Ints]:
    words = grid.packed(box)
    columns = np.zeros(box.width, np.int64)
    for band in bands(words):
        columns += unpack(words[band], box.width).sum(axis=0, dtype=np.int64)
    return columns, np.bitwise_count(words).sum(axis=1, dtype=np.int64)


def _rotations(before: Ints, after: Ints) -> Ints:
    """Every k for which ``np.roll(before, k)`` is ``after``."""
    # A top byte that no count has keeps a match from starting in the middle of a number.
    marker = -1 << 56
    needle = (before | marker).tobytes()
    haystack = (np.tile(after, 2) | marker).tobytes()
    first = haystack.find(needle)
    if first < 0:
        return np.empty(0, np.int64)
    period = (needle * 2).find(needle, 8) // 8
    return np.arange(first // 8, len(before), period)


def _describe(
    actual: Grid, wanted: Grid, move: tuple[int, int] | None, whole: Box | None, sides: Sides
) -> list[str]:
    ours = actual - wanted
    theirs = wanted - actual
    altered = NO_CELLS
    cells_live = "cell lives" if ours.population == 1 else "cells live"
    headline = (
        f"{ours.population} {cells_live} only {sides.ours}, {theirs.population} only {sides.theirs}"
    )
    if actual.ages or wanted.ages:
        altered = changed(actual, wanted) - ours - theirs
        headline += f", {altered.population} in another state"
    if move:
        headline += f"; the shape is right, but moved by {move[0]},{move[1]}"

    lines = [headline]
    first_cells = []
    labels = f"only {sides.ours}", f"only {sides.theirs}", "in another state"
    for label, grid in zip(labels, (ours, theirs, altered), strict=True):
        if cells := list(islice(_cells(grid), LISTED)):
            more = " ..." if grid.population > len(cells) else ""
            lines.append(f"  {label}: {' '.join(f'{x},{y}' for x, y in cells)}{more}")
            first_cells.append(cells[0])

    x, y = min(first_cells, key=_in_reading_order)
    near = Box(x - PICTURE_WIDTH // 2, y - 2, PICTURE_WIDTH, PICTURE_HEIGHT)
    box = near & (actual.bounds | wanted.bounds).grown(1) & (whole or near)
    return lines + _drawing(actual, wanted, altered, box, sides)


def _in_reading_order(cell: tuple[int, int]) -> tuple[int, int]:
    x, y = cell
    return y, x


def _drawing(actual: Grid, wanted: Grid, altered: Grid, box: Box, sides: Sides) -> list[str]:
    is_actual = actual.to_numpy(box)
    is_wanted = wanted.to_numpy(box)
    cases = [altered.to_numpy(box), is_actual & is_wanted, is_wanted, is_actual]
    marks = np.select(cases, ["~", "O", "-", "+"], default=".")
    key = f"O in both, + only {sides.ours}, - only {sides.theirs}"
    if altered.population:
        key += ", ~ in another state"
    return [f"  from {box.x},{box.y} ({key}):", *(f"    {''.join(row)}" for row in marks)]


def _cells(grid: Grid) -> Iterator[tuple[int, int]]:
    """The first few cells of each batch of runs, in reading order."""
    if grid.population > MOST_WALKED:
        grid = _start_of_top_row(grid)
    for xs, ys in cells_of(grid.runs()):
        yield from zip(xs[:LISTED].tolist(), ys[:LISTED].tolist(), strict=True)


def _start_of_top_row(grid: Grid) -> Grid:
    """A vast grid's row may be too long to list, so this closes in on its first cell."""
    row = Box(grid.bounds.x, grid.bounds.y, grid.bounds.width, 1)
    while row.width > STRETCH:
        part_width = -(-row.width // STRETCH)
        first_busy_part = int(grid.to_numpy(row, shrink=part_width).argmax())
        row = Box(row.x + part_width * first_busy_part, row.y, part_width, 1)
    return Grid.from_numpy(grid.to_numpy(Box(row.x, row.y, STRETCH, 1))).moved(row.x, row.y)
