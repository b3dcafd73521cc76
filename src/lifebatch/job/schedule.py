"""Which generations of a run are exported."""

from collections.abc import Iterator
from dataclasses import dataclass

from lifebatch.engines.base import Tally
from lifebatch.engines.run import Run
from lifebatch.errors import LifebatchError
from lifebatch.limits import check_generation


@dataclass(frozen=True)
class Schedule:
    """The first, every so many after it, and the last."""

    first: int
    last: int
    every: int = 1
    digits: int = 0  # to which {gen} is padded

    def __post_init__(self) -> None:
        check_generation(self.last - self.first)
        check_generation(self.last)
        if self.every < 1:
            raise LifebatchError(f"every is at least 1, not {self.every}")

    @property
    def count(self) -> int:
        return -(-(self.last - self.first) // self.every) + 1

    def __iter__(self) -> Iterator[int]:
        yield from range(self.first, self.last, self.every)
        yield self.last


def tallied(run: Run, schedule: Schedule, *, singly: bool = False) -> Iterator[tuple[range, Tally]]:
    """Takes a run through a schedule. Gives some generations at a time, with their rows."""
    run.advance(schedule.first - run.generation)
    grid = run.engine.snapshot()
    first = Tally([grid.population], [0], run.topology.box or grid.bounds)
    del grid  # a large grid's memory
    yield range(run.generation, run.generation + 1), first
    while left := schedule.last - run.generation:
        stride, before = min(left, schedule.every), run.generation
        tally = next(run.tallies(stride, 1 if singly else left // stride))
        yield range(before + stride, run.generation + 1, stride), tally
