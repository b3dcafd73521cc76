"""Advances a world to each wanted generation, and hands the snapshot to the exporters."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, reduce
from operator import or_
from typing import Any

from lifebatch.errors import LifebatchError, LimitError, Warn
from lifebatch.exporters.base import Exporter, Plan
from lifebatch.exporters.registry import blaming_exporter
from lifebatch.files.claims import SeedPath
from lifebatch.files.staging import Outputs, is_direct
from lifebatch.grids.box import Box
from lifebatch.limits import MAX_NUMBERED_FILES, check_generation
from lifebatch.model.pattern import Pattern
from lifebatch.model.topology import Topology
from lifebatch.running.world import World, twin

_Add = Callable[[Pattern], None]
_Feed = AbstractContextManager[_Add]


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
    whole_run = _area_finder(world, schedule)

    def feed(export: Export, count: int, area: Callable[[], Box], gen: int = 0) -> _Feed:
        path = export.path.filled(f"{gen:0{digits}}")
        return _feed(export, outputs, Plan(path, topology, count, warn, area))

    # A still of the plane has no size until its generation is at hand. All else starts at once,
    # so that whatever it refuses is refused before the first tick.
    late = [e for e in exports if not e.wants_every_generation and not topology.box]
    numbered = [export for export in exports if export.path.is_numbered]
    with ExitStack() as stack:
        want_all: list[_Add] = []
        want_last: list[_Add] = []
        for export in (export for export in exports if export not in late + numbered):
            group, count = (
                (want_last, 1) if export.exporter.last_only else (want_all, schedule.count)
            )
            group.append(stack.enter_context(feed(export, count, whole_run)))
        for snapshot in snapshots(world, schedule):
            for add in want_all:
                add(snapshot)
            for export in numbered:
                with feed(export, 1, whole_run, snapshot.generation) as add:
                    add(snapshot)
        for export in late:
            want_last.append(stack.enter_context(feed(export, 1, lambda: snapshot.grid.bounds)))
        for add in want_last:
            add(snapshot)
    return snapshot


def _area_finder(world: World, schedule: Schedule) -> Callable[[], Box]:
    """On the plane, finding the box round a whole run takes a run; so it waits to be asked."""
    if box := world.topology.box:
        return lambda: box
    start = world.snapshot()

    @cache
    def find() -> Box:
        return reduce(or_, (each.grid.bounds for each in snapshots(twin(world, start), schedule)))

    return find


@contextmanager
def _feed(export: Export, outputs: Outputs, plan: Plan) -> Iterator[_Add]:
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
