"""The one interface behind which every engine works."""

import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator

from lifebatch.core.grid import Grid
from lifebatch.engines.islands import Island, islands_of
from lifebatch.engines.tally import Tally, tally_of

TALLY_SECONDS = 0.05
LAP = 12  # a multiple of the period of nearly all that a soup leaves


def _ignore(generations: int) -> None:
    pass


class Engine(ABC):
    """Owns the cells between calls, in whatever layout is fastest."""

    # A number of generations that the engine covers at its best speed.
    natural_stride = 30
    # Told of generations as they are run.
    progress: Callable[[int], None] = staticmethod(_ignore)

    @property
    @abstractmethod
    def ticks(self) -> int:
        """How many generations it has run, modulo 2^64. It changes in one stroke with the cells."""

    @abstractmethod
    def load(self, grid: Grid) -> None: ...

    @abstractmethod
    def snapshot(self) -> Grid: ...

    @abstractmethod
    def step(self, most: int) -> int:
        """Runs from 1 to ``most`` generations, few enough to stay responsive; says how many."""

    @abstractmethod
    def fingerprint(self) -> int:
        """Equal for equal cells. Unequal cells may collide, so it proves nothing."""

    def advance(self, generations: int) -> None:
        while generations:
            done = self.step(generations)
            assert done <= generations
            self.progress(done)
            generations -= done

    def trace(self, stride: int, count: int) -> list[int]:
        """The fingerprint after each of ``count`` strides."""
        fingerprints = []
        for _ in range(count):
            self.advance(stride)
            fingerprints.append(self.fingerprint())
        return fingerprints

    def tally(self, stride: int, most: int) -> Tally:
        """A row after each stride: from 1 to ``most`` rows, few enough to stay responsive."""
        before, deadline = self.snapshot(), time.monotonic() + TALLY_SECONDS

        def grids() -> Iterator[Grid]:
            for _ in range(most):
                self.advance(stride)
                yield self.snapshot()
                if time.monotonic() > deadline:
                    break

        return tally_of(before, grids())

    def find_cycle(self, limit: int) -> tuple[int, int] | None:
        """A short cut, where there is one: the start and the period, with the cells at that start.

        None leaves the cells as they were, and does not mean that there is no cycle.
        """
        return None

    @property
    def population(self) -> int:
        return self.snapshot().population

    def settle(self, most: int) -> tuple[int, list[Island] | None]:
        """A short cut, where there is one. Runs up to ``most`` generations, and says how many.

        If it has settled with periods that divide ``LAP``, gives its islands of a lap ago too.
        """
        return 0, None

    def islands(self, window: int) -> list[Island]:
        """Runs at least ``window`` generations, a multiple of 4, and gives the islands of the last
        ``window`` as they were at their start.
        """
        start = swept = self.snapshot()
        for _ in range(window):
            self.advance(1)
            swept |= self.snapshot()
        return islands_of(start, swept)
