"""The one pass over a timeline, which hands each exported generation to all that want it."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import BinaryIO

from lifebatch.core.grid import Grid
from lifebatch.core.pattern import Pattern
from lifebatch.engines import Resources
from lifebatch.engines.run import Run
from lifebatch.errors import Warn
from lifebatch.exporters import Export
from lifebatch.exporters.base import CountingExporter, Plan
from lifebatch.files import is_direct
from lifebatch.files.claims import check_writable
from lifebatch.files.staging import Outputs
from lifebatch.job.timeline import Framing, Timeline, tallied


class Pass:
    """Runs once through a timeline, for all the exporters.

    Making it loads the first cells into an engine. That is apart from ``run`` so that the caller
    can let go of its own copy of them in between.
    """

    def __init__(
        self,
        timeline: Timeline,
        exports: Sequence[Export],
        resources: Resources,
    ) -> None:
        # If a search reached the last generation and nothing else is wanted, nothing need run.
        self._known_last = None if exports else timeline.end
        if self._known_last:
            return
        if not any(export.wants_every_generation for export in exports):
            timeline = timeline.last_alone()
        self._exports = exports
        self._schedule = timeline.schedule
        self._run = Run(timeline.start, resources)
        longest_trail = max((export.frames_back for export in exports), default=0)
        self._recent: deque[Grid] = deque(maxlen=longest_trail)
        self._framing = Framing(timeline, resources, self._recent)
        # With no fixed view, a still is framed by the last generation alone. Its exporter then
        # starts late, once that is known, and the timeline is kept to frame it.
        has_view = self._run.topology.box or timeline.camera
        self._timeline_for_stills = None if has_view else timeline

    def run(self, outputs: Outputs, warn: Warn) -> Pattern:
        """Returns the last generation."""
        if self._known_last:
            return self._known_last
        self._outputs = outputs
        self._warn = warn
        numbered = [export for export in self._exports if export.path.is_numbered]
        self._check_paths(numbered)
        single = [export for export in self._exports if not export.path.is_numbered]
        stills = [export for export in single if export.exporter.last_only]
        late = stills if self._timeline_for_stills else []
        with ExitStack() as stack:
            # Every exporter that can start now does, so that any refusal comes before the run.
            early = [export for export in single if export not in late]
            feeds = [stack.enter_context(self._open(export, self._framing)) for export in early]
            last = self._go_through(feeds, numbered)
            if late:
                framing = self._framing_of_the_end(last)
                feeds += [stack.enter_context(self._open(export, framing)) for export in late]
            for feed in feeds:
                if feed.exporter.last_only:
                    feed.add(last)
        return last

    def _check_paths(self, numbered: Sequence[Export]) -> None:
        for export in numbered:
            paths = self._schedule.numbered_paths(export.path)
            # A worker that keeps its outputs in memory cannot see the disk that they are for.
            if not self._outputs.in_memory:
                for path in paths:
                    check_writable(path, creates_folders=True)

    def _go_through(self, feeds: Sequence["_Feed"], numbered: Sequence[Export]) -> Pattern:
        counters = [feed for feed in feeds if isinstance(feed.exporter, CountingExporter)]
        watching = [feed for feed in feeds if not (feed in counters or feed.exporter.last_only)]
        watchers = [feed.add for feed in watching]
        wants_cells = bool(watchers or numbered or self._recent.maxlen)
        for snapshot in self._snapshots(counters, wants_cells=wants_cells):
            for watch in watchers:
                watch(snapshot)
            for export in numbered:
                with self._open(export, self._framing) as feed:
                    feed.add(snapshot)
            if snapshot.generation < self._schedule.last:
                self._recent.append(snapshot.grid)
        return snapshot

    def _snapshots(self, counters: Sequence["_Feed"], *, wants_cells: bool) -> Iterator[Pattern]:
        """Feeds the counters on the way. If nothing wants cells, only the last's are given."""
        run = self._run
        if not counters:
            yield from run.snapshots(self._schedule)
            return
        for generations, tally in tallied(run, self._schedule, singly=wants_cells):
            for counter in counters:
                counter.count(generations, tally.populations, tally.births)
            if wants_cells or run.generation == self._schedule.last:
                yield run.snapshot()

    def _framing_of_the_end(self, last: Pattern) -> Framing:
        assert self._timeline_for_stills
        the_end = self._timeline_for_stills._replace(end=last, repeats=False).last_alone()
        earlier = self._framing.earlier(self._recent.maxlen or 0)
        return Framing(the_end, self._run.resources, earlier)

    def _open(self, export: Export, framing: Framing) -> AbstractContextManager["_Feed"]:
        path = export.path.numbered(self._run.generation, self._schedule.digits)
        gets_one = export.exporter.last_only or export.path.is_numbered
        count = 1 if gets_one else self._schedule.count
        plan = Plan(path, self._run.topology, count, self._warn, framing)
        return _feeding(export, self._outputs, plan)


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
def _feeding(export: Export, outputs: Outputs, plan: Plan) -> Iterator[_Feed]:
    with outputs.open(plan.path) as stream:
        feed = _Feed(export, stream, plan)
        try:
            feed.call(feed.exporter.start)
            yield feed
            feed.call(feed.exporter.finish)
        finally:
            feed.call(feed.exporter.close)
