"""A placed pattern and the engine that ticks it."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from functools import partial
from time import monotonic
from typing import TYPE_CHECKING

from lifebatch.core import PLANE, Schedule
from lifebatch.core.cells import Grid
from lifebatch.engines import Resources, new_engine
from lifebatch.engines.base import Tally, joined_tally, tally_of
from lifebatch.engines.cycles import Cycle, advance_skipping, advance_to_cycle
from lifebatch.engines.islands import Island
from lifebatch.limits import check_generation
from lifebatch.patterns import Pattern

if TYPE_CHECKING:
    from lifebatch.engines.plane.repeats import Leaper

WORTH_A_SEARCH = 1 << 13  # generations; a shorter leap is simply run
WORTH_A_LOOK = 64  # the same on the plane, where a look is paid for by earlier leaps too
ROWS_AT_A_TIME = 1 << 12


class Run:
    def __init__(self, start: Pattern, resources: Resources, *, stays_clear: bool = False) -> None:
        """If no cell will reach an edge, the plane's engine runs it and the grid is only stated."""
        assert start.topology, "a seed is placed before it is run"
        self.rule = start.rule
        self.topology = start.topology
        self.resources = resources
        stepped = PLANE if stays_clear else self.topology
        self.engine = new_engine(self.rule, stepped, resources)
        self._skips_cycles = stepped != PLANE
        self._needs_a_leaper = stepped == PLANE and not self.engine.can_leap
        self.restart(start.grid, start.generation)

    def restart(self, grid: Grid, generation: int) -> None:
        self.engine.load(grid)
        self.generation = generation
        self._lap: int | None = None  # a multiple of the period, once the grid is in a cycle
        self._leaper: Leaper | None = None  # once there is a call for one

    def snapshot(self) -> Pattern:
        grid = self.engine.snapshot()
        return Pattern(
            grid=grid, rule=self.rule, generation=self.generation, topology=self.topology
        )

    def snapshots(self, generations: Iterable[int]) -> Iterator[Pattern]:
        for generation in generations:
            self.advance(generation - self.generation)
            yield self.snapshot()

    def advance(self, generations: int) -> None:
        target = check_generation(self.generation + generations)
        if self._lap or not self._may_skip(generations):
            with self._keeping_count():
                self.engine.advance(generations % self._lap if self._lap else generations)
                self.generation = target
        elif self._skips_cycles:
            with self._undoing():
                self._lap = advance_skipping(self.engine, generations)
                self.generation = target
        else:
            self._advance_leaping(target)

    def _may_skip(self, generations: int) -> bool:
        if self._skips_cycles:
            return generations >= WORTH_A_SEARCH
        return self._needs_a_leaper and generations >= WORTH_A_LOOK

    def _advance_leaping(self, target: int) -> None:
        from lifebatch.engines.plane.repeats import STRIDE, Leaper

        side_engine = partial(new_engine, self.rule, PLANE, self.resources.quiet)
        leaper = self._leaper = self._leaper or Leaper(self.rule.range, side_engine)
        while (before := self.generation) < target:
            leaper.look_if_due(self.engine, before, target)
            if leap := leaper.leap(before, target):
                with self._undoing():
                    self.generation, grid = leap
                    self.engine.load(grid)
                self.engine.progress(self.generation - before)
            else:
                stride = min(STRIDE, target - before)
                start = monotonic()
                with self._keeping_count():
                    self.engine.advance(stride)
                    self.generation += stride
                leaper.note_stride(stride, monotonic() - start)

    def tallies(self, stride: int, count: int) -> Iterator[Tally]:
        """A row after each of ``count`` strides, some at a time."""
        check_generation(self.generation + stride * count)
        while count:
            if self._may_skip(stride):
                before = self.engine.snapshot()
                self.advance(stride)
                tally = tally_of(before, [self.engine.snapshot()])
            else:
                with self._keeping_count():
                    tally = self.engine.tally(stride, min(count, ROWS_AT_A_TIME))
                    self.generation += stride * len(tally.populations)
            count -= len(tally.populations)
            yield tally

    def counts(self, schedule: Schedule, *, singly: bool = False) -> Iterator[tuple[range, Tally]]:
        """Goes through a schedule, and gives some of its generations at a time with their rows."""
        grid = self.grid_at(schedule.first)
        first = Tally([grid.population], [0], self.topology.box or grid.bounds)
        del grid  # It may be vast, and would be held for the whole run.
        yield range(self.generation, self.generation + 1), first
        while (before := self.generation) < schedule.last:
            stride = min(schedule.every, schedule.last - before)
            most_rows = 1 if singly else (schedule.last - before) // stride
            tally = next(self.tallies(stride, most_rows))
            yield range(before + stride, self.generation + 1, stride), tally

    def tally(self, generations: int) -> Tally:
        """A row for each of the next generations."""
        return joined_tally(self.tallies(1, generations))

    def advance_until_stable(self, limit: int, *, may_resume: bool = True) -> Cycle | None:
        """``may_resume`` is whether it could be used again after an interruption."""
        last = check_generation(self.generation + limit)
        with self._undoing() if may_resume else nullcontext():
            cycle = advance_to_cycle(self.engine, limit)
            if not cycle:
                self.generation = last
                return None
            # The engine counted from where it stood.
            cycle = Cycle(self.generation + cycle.start, cycle.period)
            self.generation = cycle.start + cycle.period
            self._lap = cycle.period
            return cycle

    def settle(self, most: int) -> tuple[int, list[Island] | None]:
        done, islands = self.engine.settle(most)
        self.generation += done
        return done, islands

    def islands(self, window: int) -> list[Island]:
        """As they were ``window`` generations before the one that this runs on to."""
        ticks = self.engine.ticks
        islands = self.engine.islands(window)
        self.generation += self.engine.ticks - ticks
        return islands

    def grid_at(self, generation: int) -> Grid:
        self.advance(generation - self.generation)
        return self.engine.snapshot()

    @contextmanager
    def _keeping_count(self) -> Iterator[None]:
        """After an interruption, the generation is the one that the cells had reached."""
        generation = self.generation
        ticks = self.engine.ticks
        try:
            yield
        except BaseException:
            self.generation = generation + (self.engine.ticks - ticks) % 2**64
            raise

    @contextmanager
    def _undoing(self) -> Iterator[None]:
        """A search goes back and forth, so after an interruption only its start is known."""
        generation = self.generation
        lap = self._lap
        grid = self.engine.snapshot()
        try:
            yield
        except BaseException:
            self.generation = generation
            self._lap = lap
            self.engine.load(grid)
            raise
