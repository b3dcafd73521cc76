"""Runs a pattern on the plane until it can be shown what it has become.

A pattern has settled when each of its islands comes again on its own, and their paths never meet.
Islands are looked for when the population is calm, which serves for the common periods, and at
checkpoints that double, with a window that grows. Neither the calm nor a checkpoint is a proof.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf, lcm

from lifebatch.analysis.ash import Ash, Piece
from lifebatch.analysis.growth import Growth, growth_of
from lifebatch.analysis.orbits import Orbits
from lifebatch.analysis.paths import Velocity, encounters
from lifebatch.engines.base import CALM_PERIOD
from lifebatch.engines.islands import Island
from lifebatch.errors import LimitError
from lifebatch.grids.grid import Grid
from lifebatch.limits import in_bytes
from lifebatch.running.run import Run

FIRST_CHECKPOINT = 128
SOUP_LOOK = 1 << 14  # a soup that is not calm before this is nearly always still burning
GRACE = 256  # generations past the limit, in which what had settled by then may be shown to have
LONGEST_CALM = 1 << 16  # generations watched for calm; after that the run may leap
MOST_GROWTH, MOST_LISTED = 1 << 18, 1 << 21  # cells
MOST_SWEPT = 1 << 27  # cell-generations in a checkpoint's window


@dataclass(frozen=True)
class Unsettled:
    generation: int  # at which the search ended
    why: str = ""  # if that was before the limit
    growth: Growth | None = None


class Settler:
    """Settles one pattern after another by one rule, and learns their islands as it goes."""

    def __init__(
        self, like: Run, *, first_look: int = FIRST_CHECKPOINT, most_work: float = inf
    ) -> None:
        """Checkpoints before ``first_look`` only count the cells, which suits a soup. The search
        ends at a checkpoint past 1,000 whose population times its generation passes ``most_work``.
        """
        self.orbits, self._first_look, self._most_work = Orbits(like), first_look, most_work

    def settle(self, run: Run, start: Grid, limit: int) -> Ash | Unsettled:
        """Uses the run up. The ash may be from past the limit, and so may its lifespan."""
        try:
            return self._search(run, start, limit)
        except MemoryError:
            size = in_bytes(run.resources.max_memory)
            raise LimitError(
                f"the pattern does not fit in the memory limit of {size}; raise --max-memory"
            ) from None

    def _search(self, run: Run, start: Grid, limit: int) -> Ash | Unsettled:
        first, population = run.generation, start.population
        crowd, age = MOST_GROWTH + 4 * population, 0
        if population > MOST_LISTED and (ash := self._as_a_whole(start, first, CALM_PERIOD)):
            return ash
        for age in self._checkpoints(limit):
            is_watched = age <= LONGEST_CALM and population <= MOST_LISTED
            if is_watched and (ash := self._when_calm(run, first + age)):
                return ash
            grid = run.grid_at(first + age)
            population, is_last = grid.population, age >= limit
            if population > crowd:
                return Unsettled(first + min(age, limit), f"it has grown past {crowd:,} cells")
            is_spent = age > 1000 and population * age > self._most_work
            if (age >= self._first_look or is_last) and (
                found := self._looked_at(grid, first + age, age)
            ):
                return (
                    found
                    if isinstance(found, Ash)
                    else Unsettled(first + min(age, limit), f"it is a {found.kind}", found)
                )
            if is_spent:
                break
        return Unsettled(first + min(age, limit))

    def _checkpoints(self, limit: int) -> Iterator[int]:
        age = min(self._first_look, 8 * FIRST_CHECKPOINT)
        while age < limit:
            yield age
            age *= 2
        yield limit + GRACE

    def _when_calm(self, run: Run, last: int) -> Ash | None:
        while (left := last - run.generation - 2 * CALM_PERIOD) > 3 * CALM_PERIOD:
            before = run.generation
            if not run.calm(left):
                if run.generation == before:
                    break
                continue
            islands = run.islands(CALM_PERIOD, must_repeat=True)
            ash = self._ash_of(islands, run.generation - CALM_PERIOD, CALM_PERIOD)
            if ash and not (span := next(encounters(ash.paths(), 0), None)):
                return ash
            wait = int(span[1]) if ash and span else (last - run.generation) // 64
            run.advance(min(wait, last - run.generation))
        return None

    def _looked_at(self, grid: Grid, generation: int, age: int) -> Ash | Growth | None:
        window = max(CALM_PERIOD, min(age // 2, MOST_SWEPT // max(1, grid.population))) // 4 * 4
        if grid.population > MOST_LISTED:
            return self._as_a_whole(grid, generation, window)
        if growth := growth_of(self.orbits, grid, generation, window):
            return growth
        run = self.orbits.run.branch(grid, generation)
        ash = self._ash_of(run.islands(window), generation, window)
        return ash if ash and not any(encounters(ash.paths(), 0)) else None

    def _as_a_whole(self, grid: Grid, generation: int, window: int) -> Ash | None:
        orbit = self.orbits.of_grid(grid, window)
        return Ash(generation, [(orbit, 0, 0)]) if orbit else None

    def _ash_of(self, islands: list[Island] | None, generation: int, window: int) -> Ash | None:
        """If each island comes again, and none can ever meet another of its own velocity."""
        if islands is None:
            return None
        pieces: list[Piece] = []
        periods: dict[Velocity, int] = {}
        for shape, x, y in islands:
            if not (orbit := self.orbits.of_shape(shape, window)):
                return None
            pieces.append((orbit, x, y))
            if orbit.dx or orbit.dy:
                periods[orbit.velocity] = lcm(periods.get(orbit.velocity, 1), orbit.period)
        # The window has shown that spaceships keep apart only if it saw every mix of their phases.
        return Ash(generation, pieces) if max(periods.values(), default=0) <= window else None
