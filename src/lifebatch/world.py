"""The public face of a run."""

from collections.abc import Callable, Iterable
from operator import index

from lifebatch.core import Topology
from lifebatch.core.topology import parse_suffix
from lifebatch.engines import Resources, usable_cores
from lifebatch.engines.cycles import Cycle
from lifebatch.engines.run import Run
from lifebatch.errors import LifebatchError, public_errors, python_warning
from lifebatch.limits import DEFAULT_MAX_MEMORY, check_generation
from lifebatch.patterns import Pattern, Rule, RuleLike
from lifebatch.patterns.pattern import check_is_pattern
from lifebatch.patterns.placement import (
    PlacementOptions,
    may_enlarge,
    place,
    rule_and_suffix,
    split_rule,
    topology_for,
)
from lifebatch.sizing.growing_run import GrowingRun
from lifebatch.sizing.typed_patterns import as_meant


class World:
    """A seed on its grid. The keywords are the command line's options of the same names.

    ``max_memory`` is in bytes. ``progress`` is called with each number of generations run.
    """

    @public_errors()
    def __init__(
        self,
        seed: Pattern,
        *,
        size: tuple[int, int] | int | None = None,
        margin: int | None = None,
        at: tuple[int, int] | None = None,
        edges: str | None = None,
        rule: RuleLike | None = None,
        threads: int | None = None,
        max_memory: int = DEFAULT_MAX_MEMORY,
        progress: Callable[[int], None] | None = None,
    ) -> None:
        check_is_pattern(seed)
        if threads is not None and threads < 1:
            raise LifebatchError(f"threads is at least 1, not {threads}")
        layout = PlacementOptions(
            _pair(size), margin, _pair(at), edges, *_rule_and_grid(seed, rule)
        )
        seed = as_meant(seed, layout, python_warning)
        start = place(seed, topology_for(seed, layout), layout, python_warning)
        resources = Resources(threads or usable_cores(), index(max_memory), progress)
        kind = GrowingRun if may_enlarge(seed, layout) else Run
        self._run = kind(start, resources)

    def __repr__(self) -> str:
        setting = f"{self.topology.in_words}, rule {self._run.rule}"
        return f"<World at generation {self.generation}: {setting}>"

    @property
    def generation(self) -> int:
        return self._run.generation

    @property
    def topology(self) -> Topology:
        """The grid. One that the world chose for itself grows when the pattern needs it to."""
        return self._run.topology

    def snapshot(self) -> Pattern:
        """The present generation, which later ticks do not change."""
        return self._run.snapshot()

    @public_errors()
    def advance(self, generations: int = 1) -> None:
        """Runs on. A bounded grid that has begun to repeat is skipped ahead."""
        self._run.advance(check_generation(generations))

    @public_errors()
    def advance_until_stable(self, limit: int = 1_000_000) -> Cycle | None:
        """Runs to the first generation that equals an earlier one, or else ``limit`` on."""
        return self._run.advance_until_stable(check_generation(limit))


def run_of(start: Pattern | World) -> Run | GrowingRun:
    return (start if isinstance(start, World) else World(start))._run


def _rule_and_grid(seed: Pattern, rule: RuleLike | None) -> tuple[Rule | None, Topology | None]:
    """The name of the seed's table means that table, wherever it was found."""
    if isinstance(rule, str):
        name, suffix = rule_and_suffix(rule)
        if seed.rule.family.is_table_named(name.strip()):
            return seed.rule, parse_suffix(suffix)
    return split_rule(rule)


def _pair(numbers: tuple[int, int] | int | None) -> tuple[int, int] | None:
    if numbers is None:
        return None
    if not isinstance(numbers, Iterable):
        return index(numbers), index(numbers)
    first, second = numbers
    return index(first), index(second)
