"""The one loop over a timeline, which hands each exported generation to all that want it."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from functools import partial
from typing import BinaryIO

from lifebatch.core import Camera
from lifebatch.engines import Resources
from lifebatch.errors import Warn
from lifebatch.exporters.base import CountingExporter, Plan, Scene
from lifebatch.exporters.export import Export
from lifebatch.files import is_direct
from lifebatch.files.claims import check_writable
from lifebatch.files.staging import StagedFiles
from lifebatch.patterns import Pattern
from lifebatch.run.framing import default_camera, lead_in
from lifebatch.run.timeline import Timeline


class ExportLoop:
    """Making it frames the run and loads an engine, so the caller may then let go of the cells.

    A still is framed by the last generation alone, and its trail is the frames just before that.
    So stills are framed and written after the loop.
    """

    def __init__(
        self,
        timeline: Timeline,
        exports: Sequence[Export],
        resources: Resources,
        staged: StagedFiles,
        warn: Warn,
        seed_name: str,
    ) -> None:
        wants_only_the_last = not any(export.wants_every_generation for export in exports)
        if wants_only_the_last:
            timeline = timeline.last_alone()
        for export in exports:
            export.check_states(timeline.start.rule.states)
            _check_can_write(export, timeline, staged)
        longest_trail = max((export.trail for export in exports), default=0)
        only_trails = all(each.is_still or not each.wants_every_generation for each in exports)
        if longest_trail and only_trails and not timeline.repeats:
            timeline = timeline._replace(schedule=timeline.schedule.last_few(longest_trail + 1))
        self._resources = resources
        self._staged = staged
        self._warn = warn
        self._rule = timeline.start.rule
        self._seed_name = seed_name
        self._topology = timeline.topology
        self._schedule = timeline.schedule
        self._stills = [export for export in exports if export.is_still]
        self._streamed = [export for export in exports if not export.is_still]

        self._camera = default_camera(timeline, self._streamed, resources)
        self._recent = deque(lead_in(timeline, longest_trail, resources), longest_trail)
        self._timeline_ending_in = partial(
            Timeline,
            schedule=timeline.schedule.last_alone(),
            pad=timeline.pad,
            findings=timeline.findings,
            camera=timeline.camera,
        )
        self._source = (wants_only_the_last and timeline.end) or timeline.run(resources)

    def run(self) -> Pattern:
        """Returns the last generation."""
        numbered = [export for export in self._streamed if export.path.is_numbered]
        with ExitStack() as stack:
            feeds = [
                stack.enter_context(self._open(export, self._camera))
                for export in self._streamed
                if export not in numbered
            ]
            last = self._go_through(feeds, numbered)
            if self._stills:
                the_end = self._timeline_ending_in(last)
                camera = default_camera(the_end, self._stills, self._resources)
                feeds += [stack.enter_context(self._open(still, camera)) for still in self._stills]
            for feed in feeds:
                if feed.exporter.last_only:
                    feed.add(last)
        return last

    def _go_through(self, feeds: Sequence["_Feed"], numbered: Sequence[Export]) -> Pattern:
        counters = [feed for feed in feeds if isinstance(feed.exporter, CountingExporter)]
        watchers = [feed for feed in feeds if not (feed in counters or feed.exporter.last_only)]
        keeps_trail = any(export.trail for export in [*numbered, *self._stills])
        wants_cells = bool(watchers or numbered or keeps_trail)
        for snapshot in self._snapshots(counters, wants_cells=wants_cells):
            for watcher in watchers:
                watcher.add(snapshot)
            for export in numbered:
                with self._open(export, self._camera, snapshot.generation) as feed:
                    feed.add(snapshot)
            if keeps_trail and snapshot.generation < self._schedule.last:
                self._recent.append(snapshot.grid)
        return snapshot

    def _snapshots(self, counters: Sequence["_Feed"], *, wants_cells: bool) -> Iterator[Pattern]:
        """Feeds the counters on the way. If nothing wants cells, only the last snapshot comes."""
        source = self._source
        if isinstance(source, Pattern):
            yield source
        elif not counters:
            yield from source.snapshots(self._schedule)
        else:
            for generations, tally in source.counts(self._schedule, singly=wants_cells):
                for counter in counters:
                    counter.count(generations, tally.populations, tally.births)
                if wants_cells or source.generation == self._schedule.last:
                    yield source.snapshot()

    def _open(
        self, export: Export, camera: Camera, generation: int = 0
    ) -> AbstractContextManager["_Feed"]:
        path = export.path.numbered(generation, self._schedule.digits)
        gets_one = export.exporter.last_only or export.path.is_numbered
        count = 1 if gets_one else self._schedule.count
        schedule = self._schedule.last_alone() if export.is_still else self._schedule
        scene = Scene(self._rule, schedule, camera, tuple(self._recent), self._seed_name)
        return _feeding(export, self._staged, Plan(path, self._topology, count, self._warn, scene))


def _check_can_write(export: Export, timeline: Timeline, staged: StagedFiles) -> None:
    export.check_length(timeline.schedule)
    # A worker that keeps its outputs in memory cannot see the disk that they are for.
    if not staged.in_memory:
        for path in export.numbered_paths(timeline.schedule):
            check_writable(path, creates_folders=True)


class _Feed:
    """An exporter, whose failures are named, and whose stream is flushed if someone is waiting."""

    def __init__(self, export: Export, stream: BinaryIO, plan: Plan) -> None:
        self._blaming = export.blaming(plan.path)
        self._stream = stream
        self._is_live = is_direct(plan.path)
        with self._blaming:
            self.exporter = export.exporter(stream, plan, dict(export.settings))

    def call(self, method: Callable[[], None]) -> None:
        with self._blaming:
            method()

    def add(self, snapshot: Pattern) -> None:
        with self._blaming:
            self.exporter.add(snapshot)
            self._flush()

    def count(self, generations: range, populations: Sequence[int], births: Sequence[int]) -> None:
        assert isinstance(self.exporter, CountingExporter)
        with self._blaming:
            self.exporter.count(generations, populations, births)
            self._flush()

    def _flush(self) -> None:
        if self._is_live:
            self._stream.flush()


@contextmanager
def _feeding(export: Export, staged: StagedFiles, plan: Plan) -> Iterator[_Feed]:
    with staged.open(plan.path) as stream:
        feed = _Feed(export, stream, plan)
        try:
            feed.call(feed.exporter.start)
            yield feed
            feed.call(feed.exporter.finish)
        finally:
            feed.call(feed.exporter.close)
