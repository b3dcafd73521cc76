"""Advances a run to each wanted generation, and hands the snapshot to the exporters."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import replace
from functools import partial
from typing import BinaryIO

from lifebatch.core.grid import Grid
from lifebatch.core.pattern import Pattern
from lifebatch.engines.base import Tally
from lifebatch.engines.run import Run
from lifebatch.errors import Warn
from lifebatch.exporters.base import Plan
from lifebatch.exporters.counting import CountingExporter
from lifebatch.exporters.registry import blaming_exporter
from lifebatch.job.course import Course
from lifebatch.job.export import Export, check_numbered
from lifebatch.job.framing import Framing
from lifebatch.job.schedule import Schedule, tallied
from lifebatch.job.staging import Outputs, is_direct


def run_exports(
    run: Run,
    course: Course,
    exports: Sequence[Export],
    outputs: Outputs,
    warn: Warn,
    judges: Sequence[Callable[[Pattern], None]] = (),
) -> Pattern:
    """Feeds every exporter and judge from one pass, and returns the last generation."""
    if not (exports or judges):
        if run.generation < course.schedule.last:
            run.advance(course.schedule.last - run.generation)
        return run.snapshot()
    last_alone = replace(course.schedule, first=course.schedule.last)
    if not (judges or any(export.wants_every_generation for export in exports)):
        course = replace(course, schedule=last_alone)
    schedule, numbered = course.schedule, [each for each in exports if each.path.is_numbered]
    if numbered:
        check_numbered(schedule)
    recent: deque[Grid] = deque(maxlen=max((export.frames_back for export in exports), default=0))
    framing = Framing(run, course, recent)

    def feed(export: Export, framing: Framing = framing) -> AbstractContextManager[_Feed]:
        path = export.path.numbered(run.generation, schedule.digits)
        count = 1 if export.exporter.last_only or export.path.is_numbered else schedule.count
        return _feeding(export, outputs, Plan(path, run.topology, count, warn, framing))

    # A still of the plane has no size until its generation is at hand. All else starts at once,
    # so that whatever it refuses is refused before the first tick.
    stills = [each for each in exports if each.exporter.last_only and each not in numbered]
    late = [] if run.topology.box or course.camera else stills
    with ExitStack() as stack:
        feeds = [stack.enter_context(feed(each)) for each in exports if each not in late + numbered]
        counters = [each for each in feeds if isinstance(each.exporter, CountingExporter)]
        watchers: list[Callable[[Pattern], None]] = [
            each.add for each in feeds if not (each in counters or each.exporter.last_only)
        ]
        watchers += judges
        wants_cells = bool(watchers or numbered or recent.maxlen)
        for snapshot in _counted(run, schedule, counters, wants_cells=wants_cells):
            for watch in watchers:
                watch(snapshot)
            for export in numbered:
                with feed(export) as each:
                    each.add(snapshot)
            if snapshot.generation < schedule.last:
                recent.append(snapshot.grid)
        if late:
            ending = Framing(
                run,
                replace(course, schedule=last_alone, period=None),
                framing.earlier(recent.maxlen or 0),
            )
            feeds += [stack.enter_context(feed(export, ending)) for export in late]
        for each in feeds:
            if each.exporter.last_only:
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


class _Feed:
    """An exporter, whose failures are named, and whose stream is flushed if someone is waiting."""

    def __init__(self, export: Export, stream: BinaryIO, plan: Plan) -> None:
        self._blaming = partial(blaming_exporter, export.name, export.exporter, plan.path)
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
