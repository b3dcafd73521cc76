"""Counts of many generations, which an engine can give without a snapshot of each."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from lifebatch.core.box import NOWHERE, Box
from lifebatch.core.grid import Grid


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


def unpacked(counts: bytes, bounds: Box) -> Tally:
    """From the C's pairs of population and births."""
    numbers = memoryview(counts).cast("q").tolist()
    return Tally(numbers[::2], numbers[1::2], bounds)


def joined_tally(parts: Iterable[Tally]) -> Tally:
    populations: list[int] = []
    births: list[int] = []
    bounds = NOWHERE
    for part in parts:
        populations += part.populations
        births += part.births
        bounds |= part.bounds
    return Tally(populations, births, bounds)
