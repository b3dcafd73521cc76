"""Advances a world to each wanted generation, and hands the snapshot to the exporters."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, reduce
from operator import or_
from typing import Any

from lifebatch.box import NOWHERE, Box
from lifebatch.errors import LifebatchError, LimitError, Warn
from lifebatch.exporters.base import Exporter, Plan
from lifebatch.exporters.registry import blaming_exporter
from lifebatch.limits import MAX_NUMBERED_FILES, check_generation
from lifebatch.outputs import Outputs, is_direct
from lifebatch.paths import SeedPath
from lifebatch.pattern import Pattern
from lifebatch.topology import Topology
from lifebatch.world import World, twin


@dataclass(frozen=True)
class Schedule:
    """The exported generations: the first, every so many after it, and the last."""

    first: int
    last: int
    every: int = 1

    def __post_init__(self) -> None:
        check_generation(self.last - self.first)
        check_generation(self.last)
        if self.every < 1:
            raise LifebatchError(f"every is at least 1, not {self.every}")

    @property
    def count(self) -> int:
        return -(-(self.last - self.first) // self.every) + 1

    def __contains__(self, generation: object) -> bool:
        return generation == self.last or generation in range(self.first, self.last, self.every)

    def __iter__(self) -> Iterator[int]:
        yield from range(self.first, self.last, self.every)
        yield self.last


def snapshots(world: World, schedule: Schedule) -> Iterator[Pattern]:
    for generation in schedule:
        world.advance(generation - world.generation)
        yield world.snapshot()


@dataclass(frozen=True)
class Export:
    """An exporter, ready to run."""

    name: str
    exporter: type[Exporter]
    settings: Mapping[str, Any]
    path: SeedPath

    @property
    def wants_every_generation(self) -> bool:
        return self.path.is_numbered or not self.exporter.last_only

    def check(self, topology: Topology) -> None:
        with blaming_exporter(self.name, self.path.filled()):
            self.exporter.check(self.path.filled(), self.settings, topology)


def run_exports(
    world: World,
    schedule: Schedule,
    exports: Sequence[Export],
    outputs: Outputs,
    warn: Warn,
    *,
    digits: int,
) -> Pattern:
    """Feeds every exporter from one pass, and returns the last generation."""
    if not any(export.wants_every_generation for export in exports):
        schedule = Schedule(schedule.last, schedule.last)
    if schedule.count > MAX_NUMBERED_FILES and any(export.path.is_numbered for export in exports):
        raise LimitError(
            f"{schedule.count:,} files are past the limit of {MAX_NUMBERED_FILES:,} for {{gen}}; "
            "raise --every"
        )
    topology = world.topology

    @cache
    def whole_run() -> Box:
        bounds = (snapshot.grid.bounds for snapshot in snapshots(twin(world), schedule))
        return reduce(or_, bounds, NOWHERE)

    def opened(
        export: Export, count: int, area: Callable[[], Box], gen: int = 0
    ) -> AbstractContextManager[Callable[[Pattern], None]]:
        path = export.path.filled(f"{gen:0{digits}}")
        return _feed(export, outputs, Plan(path, topology, count, warn, area))

    # A still of the plane has no size until its generation is at hand. All else starts at once,
    # so that whatever it refuses is refused before the first tick.
    late = [e for e in exports if not e.wants_every_generation and not topology.box]
    numbered = [export for export in exports if export.path.is_numbered]
    with ExitStack() as stack:
        steady = [
            (
                export,
                stack.enter_context(
                    opened(export, 1 if export.exporter.last_only else schedule.count, whole_run)
                ),
            )
            for export in exports
            if export not in late + numbered
        ]
        for snapshot in snapshots(world, schedule):
            is_last = snapshot.generation == schedule.last
            for export, add in steady:
                if is_last or export.wants_every_generation:
                    add(snapshot)
            for export in numbered:
                with opened(export, 1, whole_run, snapshot.generation) as add:
                    add(snapshot)
        for export in late:
            with opened(export, 1, lambda: snapshot.grid.bounds) as add:
                add(snapshot)
    return snapshot


@contextmanager
def _feed(export: Export, outputs: Outputs, plan: Plan) -> Iterator[Callable[[Pattern], None]]:
    """An exporter from start to finish. Gives the function that hands it a generation."""
    is_live = is_direct(plan.path)

    def add(snapshot: Pattern) -> None:
        with blaming_exporter(export.name, plan.path):
            exporter.add(snapshot)
            if is_live:
                stream.flush()

    with outputs.open(plan.path) as stream:
        with blaming_exporter(export.name, plan.path):
            exporter = export.exporter(stream, plan, export.settings)
        try:
            with blaming_exporter(export.name, plan.path):
                exporter.start()
            yield add
            with blaming_exporter(export.name, plan.path):
                exporter.finish()
        finally:
            with blaming_exporter(export.name, plan.path):
                exporter.close()
