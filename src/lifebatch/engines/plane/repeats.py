"""Leaps ahead on the plane without HashLife, once the pattern is made of things that repeat.

The cells are cut into *pieces* along empty rows and columns. Each piece is run alone until its
cells come again, in place or moved. If all do, every generation is known until two could meet.

A look is paid for with a small share of the run's time. So the clock decides when a repeat is
found, but never what the cells are.
"""

from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, zip_longest
from math import floor, inf, isqrt
from time import monotonic
from typing import NamedTuple

import numpy as np

from lifebatch.core import Box
from lifebatch.core.cells import NO_CELLS, Grid, Ints
from lifebatch.engines.base import Engine, MemoryLimitError
from lifebatch.engines.plane.blocks import UNIT, Blocks, blocks_of

STRIDE = 256  # generations between the chances of a look
FIRST_LOOK_SECONDS = 0.004
RUN_PER_LOOK = 64  # the time of a whole run, over that of its looks
LOADING_COST = 32  # Loading a piece takes about as long as so many generations.


class Piece(NamedTuple):
    """Cells that come again ``period`` generations later, moved by ``dx`` and ``dy``."""

    grid: Grid
    period: int
    dx: int
    dy: int
    hull: Box  # If it moves smoothly at the piece's speed, it always holds the cells.

    def after(self, generations: int, engine: Engine) -> Grid:
        laps, phase = divmod(generations, self.period)
        corner = self.grid.bounds
        engine.load(self.grid.moved(-corner.x, -corner.y))
        engine.advance(phase)
        grid = engine.snapshot().moved(corner.x + laps * self.dx, corner.y + laps * self.dy)
        grid.bounds.check_reach()
        return grid


class Future(NamedTuple):
    """The pieces of generation ``first``, which leave each other alone up to ``last``."""

    pieces: list[Piece]
    first: int
    last: float

    @property
    def cost(self) -> int:
        """Of a leap, in generations."""
        return sum(piece.period + LOADING_COST for piece in self.pieces)


class Leaper:
    """Is told of a run's strides, and looks for its future when that can be afforded."""

    def __init__(self, reach: int, new_engine: Callable[[], Engine]) -> None:
        self._reach = reach
        self._new_engine = new_engine
        self._future: Future | None = None
        self._stepped = 0  # generations
        self._stepping_time = 0.0
        self._looking_time = 0.0
        self._allowance = FIRST_LOOK_SECONDS

    def leap(self, now: int, target: int) -> tuple[int, Grid] | None:
        """The furthest known generation up to the target, if a leap is the quicker way there."""
        future = self._future
        if not future or (goal := int(min(target, future.last))) - now <= future.cost:
            return None
        engine = self._new_engine()
        grids = [piece.after(goal - future.first, engine) for piece in future.pieces]
        return goal, _joined(grids)

    def note_stride(self, generations: int, seconds: float) -> None:
        self._stepped += generations
        self._stepping_time += seconds

    def look_if_due(self, engine: Engine, now: int, target: int) -> None:
        if self._stepped < STRIDE or (self._future and now < self._future.last):
            return
        foreseen = self._stepping_time * (1 + (target - now) / self._stepped)
        affordable = min(self._stepping_time, foreseen / RUN_PER_LOOK)
        if self._looking_time + self._allowance > affordable:
            return
        start = monotonic()
        try:
            self._future = self._future_of(engine.snapshot(), now, start + self._allowance)
        except MemoryLimitError:  # A piece may explode without the others.
            self._future = None
        self._looking_time += monotonic() - start
        self._allowance = FIRST_LOOK_SECONDS if self._future else 2 * self._allowance

    def _future_of(self, grid: Grid, now: int, deadline: float) -> Future | None:
        # The gap widens without end, so that the parts of one oscillator come to be one piece.
        # It does so ever more slowly, so that ships which part come to be two.
        gap = 2 * self._reach + 2 * isqrt(self._stepped)
        engine = self._new_engine()
        pieces = []
        for part in _parts(grid, gap):
            piece = _repeating(part, engine, deadline)
            if not piece:
                return None
            pieces.append(piece)
        alone = inf
        for one, other in combinations(pieces, 2):
            alone = min(alone, _time_apart(one, other, self._reach))
            if alone < STRIDE or monotonic() > deadline:
                return None
        return Future(pieces, now, now + alone)


def _parts(grid: Grid, gap: int) -> Iterator[Grid]:
    """Cuts wherever ``gap`` rows or columns are empty, and cuts each part again."""
    if not grid.population:
        return
    places, bits = blocks_of(grid, UNIT)
    pending = [np.arange(len(places))]
    while pending:
        chosen = pending.pop()
        for axis in (0, 1):
            parts = _cut(chosen, places[chosen, axis], gap // UNIT + 1)
            if len(parts) > 1:
                pending += parts
                break
        else:
            yield Blocks(places[chosen], bits[chosen]).grid()


def _cut(chosen: Ints, positions: Ints, longest_step: int) -> list[Ints]:
    order = np.argsort(positions)
    return np.split(chosen[order], 1 + np.flatnonzero(np.diff(positions[order]) > longest_step))


def _repeating(grid: Grid, engine: Engine, deadline: float) -> Piece | None:
    # It is run at the origin, so that it cannot pass the limit on coordinates before the run does.
    corner = grid.bounds
    start = grid.moved(-corner.x, -corner.y)
    engine.load(start)
    swept = start.bounds
    period = 0
    while monotonic() < deadline:
        engine.advance(1)
        period += 1
        later = engine.snapshot()
        if not later.population:
            break
        dx = later.bounds.x
        dy = later.bounds.y
        if later.bounds == start.bounds.moved(dx, dy) and later == start.moved(dx, dy):
            hull = swept | swept.moved(-dx, -dy)
            return Piece(grid, period, dx, dy, hull.moved(corner.x, corner.y))
        swept |= later.bounds
    return None


def _time_apart(one: Piece, other: Piece, reach: int) -> float:
    """The generations for which no cell can have both pieces in its neighbourhood."""
    near = one.hull.grown(2 * reach)
    hull = other.hull
    axes = (
        (near.x - hull.right, near.right - hull.x, one.dx, other.dx),
        (near.y - hull.bottom, near.bottom - hull.y, one.dy, other.dy),
    )
    # They overlap along an axis while the other's move, as one sees it, is between two limits.
    entries = [Fraction(0)]
    exits = []
    for least, most, own_move, other_move in axes:
        speed = Fraction(other_move, other.period) - Fraction(own_move, one.period)
        if speed:
            entries.append(min(least / speed, most / speed))
            exits.append(max(least / speed, most / speed))
        elif not least < 0 < most:
            return inf
    return floor(max(entries)) if max(entries) < min(exits, default=inf) else inf


def _joined(grids: list[Grid]) -> Grid:
    """As ``|``, which is slow for many grids that lie far apart."""
    if len(grids) <= 1:
        return grids[0] if grids else NO_CELLS
    layers = zip_longest(*((grid.store, *grid.ages) for grid in grids), fillvalue=NO_CELLS.store)
    cells, *ages = (
        Grid.from_cells(np.concatenate([Grid(store).cell_array() for store in layer])).store
        for layer in layers
    )
    return Grid(cells, ages)
