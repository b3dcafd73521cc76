"""Counts of many generations, which an engine can give without a snapshot of each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lifebatch.grids.box import NOWHERE, Box
from lifebatch.grids.grid import Grid


@dataclass(frozen=True)
class Tally:
    """Births are the cells that the row before lacked. ``bounds`` holds the cells of every row."""

    populations: Sequence[int]
    births: Sequence[int]
    bounds: Box


def tally_of(before: Grid, grids: Iterable[Grid]) -> Tally:
    populations, births, bounds = [], [], NOWHERE
    for grid in grids:
        populations.append(grid.population)
        births.append((grid - before).population)
        before, bounds = grid, bounds | grid.bounds
    return Tally(populations, births, bounds)
