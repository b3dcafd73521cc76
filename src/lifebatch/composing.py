"""Patterns turned and placed side by side.

A union of grids that lie far apart rebuilds a quadtree, at a cost that follows the whole and not
the part. So small parts are joined in batches, as lists of cells, and the whole grows once a batch.
Where parts overlap, the earliest keeps the cell and its state.
"""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import zip_longest
from typing import NamedTuple

import numpy as np

from lifebatch import option_values
from lifebatch.core import PLANE
from lifebatch.core.cells import NO_CELLS, Grid
from lifebatch.engines import Resources, usable_cores
from lifebatch.engines.run import Run
from lifebatch.errors import LifebatchError, Warn, naming
from lifebatch.limits import check_generation
from lifebatch.patterns import Pattern

MOST_LISTED_CELLS = 1 << 16  # in a batch


class _Piece(NamedTuple):
    """A part's cells, in their place."""

    label: str
    grid: Grid


@dataclass(frozen=True)
class Part:
    label: str
    path: str
    x: int = 0
    y: int = 0
    turn: str | None = None
    phase: int = 0  # generations that it is run before it is turned

    def placed(self, grid: Grid) -> Grid:
        grid = grid if self.turn is None else grid.turned(self.turn.strip().lower())
        return grid.moved(self.x - grid.bounds.x, self.y - grid.bounds.y)


def part_from(text: str) -> Part:
    if "@" not in text or os.path.lexists(text):
        return Part(text, text)
    if found := re.fullmatch(r"(?s)(.+)@([^,]*),([^,]*)(?:,(.*))?", text):
        path, x, y, rest = found.groups()
        with naming(text):
            turn, phase = _turn_and_phase(rest)
        with suppress(ValueError):
            return Part(text, path, _coordinate(x), _coordinate(y), turn, phase)
    seed = text.rpartition("@")[0]
    forms = "SEED@X,Y or SEED@X,Y,rot90"
    if seed == "-" or seed.startswith(":") or os.path.lexists(seed):
        raise LifebatchError(f"{text}: a place is two whole numbers, as in {forms}")
    raise LifebatchError(f"{text}: no such file, nor a part like {forms}")


def _turn_and_phase(text: str | None) -> tuple[str | None, int]:
    """From what follows a part's place."""
    if text is None or not re.search(r"[+,]", text):
        return text, 0
    if found := re.fullmatch(r"(?:([^+,]*),)? *\+([^,]*)", text):
        turn, phase = found.groups()
        with suppress(ValueError):
            return turn, option_values.generations(phase.strip(" "))
    raise LifebatchError(
        "a phase is + and a number of generations, and comes last, as in SEED@X,Y,+2 or "
        "SEED@X,Y,rot90,+2"
    )


def _coordinate(text: str) -> int:
    number = text.strip(" ")
    distance = option_values.natural(number.removeprefix("-"))
    return -distance if number.startswith("-") else distance


def composed(parts: Sequence[Part], read: Callable[[str], Pattern], warn: Warn) -> Pattern:
    """``read`` gives the pattern at a path. It is asked once for each."""
    read = cache(read)
    rule = read(parts[0].path).rule
    in_phase = cache(lambda path, phase: _evolved(read(path), phase))

    def placed(part: Part) -> _Piece:
        pattern = read(part.path)
        with naming(part.label):
            if pattern.rule != rule:
                raise LifebatchError(f"its rule is {pattern.rule}, but {parts[0].label} has {rule}")
            grid = part.placed(in_phase(part.path, part.phase))
            grid.bounds.check_reach()
        if part.phase and not grid.population:
            warn(f"{part.label}: no cell is left in that phase")
        return _Piece(part.label, grid)

    whole = NO_CELLS
    for batch in _batches(map(placed, parts)):
        outside = [grid - whole if grid.bounds & whole.bounds else grid for _, grid in batch]
        new_cells = _without_repeats(outside)
        for piece, new in zip(batch, new_cells, strict=True):
            if shared := piece.grid.population - new.population:
                warn(f"{piece.label}: {shared} of its cells overlap an earlier part")
        whole |= _joined(new_cells)
    return Pattern(grid=whole, rule=rule)


def _evolved(pattern: Pattern, generations: int) -> Grid:
    """On the plane, whatever grid its file states."""
    if not generations:
        return pattern.grid
    start = Pattern(grid=pattern.grid, rule=pattern.rule, topology=PLANE)
    return Run(start, Resources(usable_cores())).grid_at(check_generation(generations))


def _batches(pieces: Iterable[_Piece]) -> Iterator[list[_Piece]]:
    """In order. A piece whose cells are too many to list has a batch to itself."""
    batch: list[_Piece] = []
    population = 0
    for piece in pieces:
        if batch and population + piece.grid.population > MOST_LISTED_CELLS:
            yield batch
            batch = []
            population = 0
        batch.append(piece)
        population += piece.grid.population
    yield batch


def _without_repeats(grids: list[Grid]) -> list[Grid]:
    """Each grid, less the cells that an earlier one has."""
    if len(grids) == 1:
        return grids
    lists = [grid.cell_array() for grid in grids]
    cells = np.concatenate(lists)
    order = np.lexsort(cells.T)  # It is stable, so the first of equal cells is the earliest.
    in_order = cells[order]
    is_repeat = np.zeros(len(cells), np.bool_)
    is_repeat[order[1:]] = (in_order[1:] == in_order[:-1]).all(axis=1)
    ends = np.cumsum([len(listed) for listed in lists])
    return [
        grid - Grid.from_cells(listed[repeats]) if repeats.any() else grid
        for grid, listed, repeats in zip(grids, lists, np.split(is_repeat, ends[:-1]), strict=True)
    ]


def _joined(grids: list[Grid]) -> Grid:
    """The union of grids that share no cell, so that each plane can be joined by itself."""
    if len(grids) == 1:
        return grids[0]
    planes_of_each = [(grid.store, *grid.ages) for grid in grids]
    joined = []
    for stores in zip_longest(*planes_of_each, fillvalue=NO_CELLS.store):
        cells = np.concatenate([Grid(store).cell_array() for store in stores])
        joined.append(Grid.from_cells(cells).store)
    return Grid(joined[0], joined[1:])
