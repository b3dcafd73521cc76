"""Advances a run to each wanted generation, and hands the snapshot to the exporters."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, BinaryIO

from lifebatch.engines.tally import Tally
from lifebatch.errors import LifebatchError, LimitError, Warn
from lifebatch.exporters.base import AreaFinder, Exporter, Plan
from lifebatch.exporters.counting import CountingExporter
from lifebatch.exporters.registry import blaming_exporter, settings_for
from lifebatch.files.staging import Outputs, is_direct
from lifebatch.files.templates import OutputPath
from lifebatch.grids.box import NOWHERE, Box, grown
from lifebatch.limits import MAX_NUMBERED_FILES
from lifebatch.model.pattern import Pattern
from lifebatch.model.topology import Topology
from lifebatch.running.run import Run
from lifebatch.running.schedule import Schedule, tallied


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
    run: Run, schedule: Schedule, exports: Sequence[Export], outputs: Outputs, warn: Warn
) -> Pattern:
    """Feeds every exporter from one pass, and returns the last generation."""
    if not exports:
        if run.generation < schedule.last:
            run.advance(schedule.last - run.generation)
        return run.snapshot()
    if not any(export.wants_every_generation for export in exports):
        schedule = replace(schedule, first=schedule.last)
    numbered = [export for export in exports if export.path.is_numbered]
    if numbered:
        _check_numbered(schedule)
    whole_run = _area_finder(run, schedule)

    def feed(
        export: Export, count: int, area: AreaFinder = whole_run
    ) -> AbstractContextManager[_Feed]:
        path = export.path.numbered(run.generation, schedule.digits)
        return _feeding(export, outputs, Plan(path, run.topology, count, warn, area))

    # A still of the plane has no size until its generation is at hand. All else starts at once,
    # so that whatever it refuses is refused before the first tick.
    late = [e for e in exports if not e.wants_every_generation and not run.topology.box]
    with ExitStack() as stack:
        feeds = [
            stack.enter_context(feed(export, 1 if export.exporter.last_only else schedule.count))
            for export in exports
            if export not in late + numbered
        ]
        counters = [each for each in feeds if isinstance(each.exporter, CountingExporter)]
        stills = [each for each in feeds if each.exporter.last_only]
        watchers = [each for each in feeds if each not in counters + stills]
        for snapshot in _counted(run, schedule, counters, wants_cells=bool(watchers or numbered)):
            for each in watchers:
                each.add(snapshot)
            for export in numbered:
                with feed(export, 1) as each:
                    each.add(snapshot)
        stills += [stack.enter_context(feed(e, 1, lambda _: snapshot.grid.bounds)) for e in late]
        for each in stills:
            each.add(snapshot)
    return snapshot


def _counted(
    run: Run, schedule: Schedule, counters: Sequence["_Feed"], *, wants_cells: bool
) -> Iterator[Pattern]:
    """Feeds the counters, and gives each generation's cells or else only the last's."""
    if not counters:
        yield from run.snapshots(schedule)
        return
    for generations, tally in tallied(run, schedule, singly=wants_cells):
        for counter in counters:
            counter.count(generations, tally)
        if wants_cells or run.generation == schedule.last:
            yield run.snapshot()


def _area_finder(run: Run, schedule: Schedule) -> AreaFinder:
    """On the plane, finding the box round a whole run takes a run; so it waits to be asked."""
    if box := run.topology.box:
        return lambda _: box
    start = run.snapshot()
    found: list[Box] = []

    def find(check: Callable[[Box, Box], None] | None) -> Box:
        if not found:
            area, most = NOWHERE, grown(start.grid.bounds, schedule.last - start.generation)
            for _, tally in tallied(Run(start, run.resources), schedule):
                area |= tally.bounds
                if check:
                    check(area, most)
            found.append(area)
        return found[0]

    return find


class _Feed:
    """An exporter, whose failures are named, and whose stream is flushed if someone is waiting."""

    def __init__(self, export: Export, stream: BinaryIO, plan: Plan) -> None:
        self._blaming = partial(blaming_exporter, export.name, plan.path)
        self._stream, self._is_live = stream, is_direct(plan.path)
        with self._blaming():
            self.exporter = export.exporter(stream, plan, dict(export.settings))

    def call(self, method: Callable[..., None], *arguments: object) -> None:
        with self._blaming():
            method(*arguments)
            if self._is_live and arguments:
                self._stream.flush()

    def add(self, snapshot: Pattern) -> None:
        self.call(self.exporter.add, snapshot)

    def count(self, generations: range, tally: Tally) -> None:
        assert isinstance(self.exporter, CountingExporter)
        self.call(self.exporter.count, generations, tally)


@contextmanager
def _feeding(export: Export, outputs: Outputs, plan: Plan) -> Iterator[_Feed]:
    with outputs.open(plan.path) as stream:
        feed = _Feed(export, stream, plan)
        try:
            feed.call(feed.exporter.start)
            yield feed
            feed.call(feed.exporter.finish)
        finally:
            feed.call(feed.exporter.close)
