"""A seed on its grid, ticking."""

from collections.abc import Callable, Iterable
from operator import index

from lifebatch.engines.selection import new_engine, usable_cores
from lifebatch.errors import LifebatchError, python_warning
from lifebatch.limits import DEFAULT_MAX_MEMORY, check_generation
from lifebatch.model.pattern import Pattern, check_is_pattern
from lifebatch.model.placement import Layout, place, split_rule
from lifebatch.model.topology import Topology
from lifebatch.rules.rule import Rule
from lifebatch.running import cycles
from lifebatch.running.cycles import Cycle

WORTH_A_SEARCH = 1 << 13  # generations; a shorter leap is simply run


class World:
    """A seed on its grid. The keywords are the command line's options of the same names.

    ``max_memory`` is in bytes. ``progress`` is called with each number of generations run.
    """

    def __init__(
        self,
        seed: Pattern,
        *,
        size: tuple[int, int] | int | None = None,
        margin: int | None = None,
        at: tuple[int, int] | None = None,
        edges: str | None = None,
        rule: Rule | str | None = None,
        threads: int | None = None,
        max_memory: int = DEFAULT_MAX_MEMORY,
        progress: Callable[[int], None] | None = None,
    ) -> None:
        check_is_pattern(seed)
        if threads is not None and threads < 1:
            raise LifebatchError(f"threads is at least 1, not {threads}")
        layout = Layout(_pair(size), margin, _pair(at), edges, *split_rule(rule))
        start = place(seed, layout, python_warning)
        assert start.topology is not None
        self._rule, self._topology, self._generation = start.rule, start.topology, start.generation
        self._threads, self._max_memory = threads or usable_cores(), index(max_memory)
        self._engine = new_engine(
            self._rule, self._topology, threads=self._threads, max_memory=max_memory
        )
        if progress:
            self._engine.progress = progress
        self._engine.load(start.grid)
        self._lap: int | None = None  # a multiple of the period, once the grid is in a cycle

    @property
    def generation(self) -> int:
        return self._generation

    @property
    def topology(self) -> Topology:
        return self._topology

    def snapshot(self) -> Pattern:
        """The present generation, which later ticks do not change."""
        grid = self._engine.snapshot()
        return Pattern(
            grid=grid, rule=self._rule, generation=self._generation, topology=self._topology
        )

    def advance(self, generations: int = 1) -> None:
        """Runs on. A bounded grid that has begun to repeat is skipped ahead."""
        generations = check_generation(generations)
        target = check_generation(self._generation + generations)
        if self._lap:
            self._engine.advance(generations % self._lap)
        elif generations >= WORTH_A_SEARCH and self._topology.box:
            self._lap = cycles.advance_skipping(self._engine, generations)
        else:
            self._engine.advance(generations)
        self._generation = target

    def advance_until_stable(self, limit: int = 1_000_000) -> Cycle | None:
        """Runs to the first generation that equals an earlier one, or else ``limit`` on."""
        limit = check_generation(limit)
        last = check_generation(self._generation + limit)
        found = cycles.advance_to_cycle(self._engine, limit)
        if not found:
            self._generation = last
            return None
        cycle = Cycle(self._generation + found.start, found.period)
        self._generation, self._lap = cycle.start + cycle.period, cycle.period
        return cycle


def _pair(numbers: tuple[int, int] | int | None) -> tuple[int, int] | None:
    if numbers is None:
        return None
    first, second = map(index, numbers if isinstance(numbers, Iterable) else (numbers, numbers))
    return first, second


def twin(world: World, state: Pattern) -> World:
    """A second world with the same resources, to look ahead or back with."""
    return World(
        state,
        threads=world._threads,
        max_memory=world._max_memory,
        progress=world._engine.progress,
    )
