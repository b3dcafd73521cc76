"""Advances a run to each wanted generation, and hands the snapshot to the exporters."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from typing import Any

from lifebatch.errors import LifebatchError, LimitError, Warn
from lifebatch.exporters.base import AreaFinder, Exporter, Plan
from lifebatch.exporters.registry import blaming_exporter, settings_for
from lifebatch.files.staging import Outputs, is_direct
from lifebatch.files.templates import OutputPath
from lifebatch.grids.box import NOWHERE, Box, grown
from lifebatch.limits import MAX_NUMBERED_FILES
from lifebatch.model.pattern import Pattern
from lifebatch.model.topology import Topology
from lifebatch.running.run import Run
from lifebatch.running.schedule import Schedule

_Add = Callable[[Pattern], None]
_Feed = AbstractContextManager[_Add]


@dataclass(frozen=True)
class Export:
    """An exporter, ready to run."""

    name: str
    exporter: type[Exporter]
    settings: Mapping[str, Any]
    path: OutputPath

    @property
    def wants_every_generation(self) -> bool:
        return self.path.is_numbered or not self.exporter.last_only

    def numbered_paths(self, schedule: Schedule) -> list[str]:
        """The files that ``{gen}`` stands for, if it is in the path."""
        if not self.path.is_numbered:
            return []
        _check_numbered(schedule)
        return [self.path.numbered(generation, schedule.digits) for generation in schedule]

    def check(self, topology: Topology | None) -> None:
        """With no topology, refuses all that can be refused without a seed."""
        path = self.path.filled() if topology else self.path.template
        with blaming_exporter(self.name, path):
            if self.path.is_numbered and not self.exporter.splittable:
                raise LifebatchError(
                    "{gen} is for --final, --text and --png, not for one file of them all"
                )
            self.exporter.check(path, self.settings, topology)


def _check_numbered(schedule: Schedule) -> None:
    if schedule.count > MAX_NUMBERED_FILES:
        raise LimitError(
            f"{schedule.count:,} files are past the limit of {MAX_NUMBERED_FILES:,} for {{gen}}; "
            "raise --every"
        )


def prepared(name: str, exporter: type[Exporter], path: str, given: Mapping[str, object]) -> Export:
    return Export(name, exporter, settings_for(name, exporter, given), OutputPath(path))


def run_exports(
    run: Run,
    schedule: Schedule,
    exports: Sequence[Export],
    outputs: Outputs,
    warn: Warn,
) -> Pattern:
    """Feeds every exporter from one pass, and returns the last generation."""
    if not any(export.wants_every_generation for export in exports):
        schedule = replace(schedule, first=schedule.last)
    if any(export.path.is_numbered for export in exports):
        _check_numbered(schedule)
    topology = run.topology
    whole_run = _area_finder(run, schedule)

    def feed(export: Export, count: int, area: AreaFinder, gen: int = 0) -> _Feed:
        path = export.path.numbered(gen, schedule.digits)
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
        for snapshot in run.snapshots(schedule):
            for add in want_all:
                add(snapshot)
            for export in numbered:
                with feed(export, 1, whole_run, snapshot.generation) as add:
                    add(snapshot)
        for export in late:
            want_last.append(stack.enter_context(feed(export, 1, lambda _: snapshot.grid.bounds)))
        for add in want_last:
            add(snapshot)
    return snapshot


def _area_finder(run: Run, schedule: Schedule) -> AreaFinder:
    """On the plane, finding the box round a whole run takes a run; so it waits to be asked."""
    if box := run.topology.box:
        return lambda _: box
    start = run.snapshot()

    found: list[Box] = []

    def find(check: Callable[[Box, Box], None] | None) -> Box:
        if not found:
            area, most = NOWHERE, grown(start.grid.bounds, schedule.last - start.generation)
            for each in Run(start, run.resources).snapshots(schedule):
                area |= each.grid.bounds
                if check:
                    check(area, most)
            found.append(area)
        return found[0]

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
            exporter = export.exporter(stream, plan, dict(export.settings))
        try:
            with blaming_exporter(export.name, plan.path):
                exporter.start()
            yield add
            with blaming_exporter(export.name, plan.path):
                exporter.finish()
        finally:
            with blaming_exporter(export.name, plan.path):
                exporter.close()
