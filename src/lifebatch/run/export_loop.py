"""The one pass over a timeline, which hands each exported generation to all that want it.

An exporter runs nothing itself. What it may ask about the whole run, ``Framing`` finds for it.
"""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager
from typing import BinaryIO

from lifebatch.core.box import NOWHERE, Box
from lifebatch.core.camera import Camera
from lifebatch.core.cells.grid import Grid
from lifebatch.engines import Resources
from lifebatch.engines.base import Tally
from lifebatch.engines.run import Run
from lifebatch.errors import Warn
from lifebatch.exporters import Export
from lifebatch.exporters.base import CountingExporter, Plan, SizeCheck
from lifebatch.files import is_direct
from lifebatch.files.claims import check_writable
from lifebatch.files.staging import Outputs
from lifebatch.patterns.pattern import Pattern
from lifebatch.run.recipe import Schedule
from lifebatch.run.timeline import Timeline


class Framing:
    """What exporters are told of a timeline. ``exporters.base.Scene`` says what each part means.

    ``recent`` holds the frames that the pass has just been through.
    """

    def __init__(self, timeline: Timeline, resources: Resources, recent: Sequence[Grid]) -> None:
        self.rule = timeline.start.rule
        self.first = timeline.schedule.first
        self.last = timeline.schedule.last
        self.way_to_fewer = timeline.schedule.way_to_fewer
        self._resources = resources
        self._recent = recent
        self._loop_camera = timeline.camera
        self._camera = Camera(timeline.board) if timeline.board else timeline.camera
        # The timeline holds the first cells, so it is kept only if they may be run again.
        self._timeline = timeline if timeline.repeats or not self._camera else None

    def camera(self, check: SizeCheck | None = None) -> Camera:
        if not self._camera:
            assert self._timeline
            area = self._area_without_spaceships(self._timeline)
            if not area:
                area = self._whole_area(self._timeline, check)
            self._camera = Camera(area.grown(self._timeline.pad) if area else area)
        return self._camera

    def following(self, view: Box) -> Camera:
        if not self._loop_camera:
            return Camera(view)
        return self._loop_camera._replace(box=view)

    def earlier(self, count: int) -> list[Grid]:
        frames = list(self._recent)
        if self._timeline and self._timeline.repeats and len(frames) < count:
            frames = self._lead_in(self._timeline, count - len(frames)) + frames
        return frames[-count:] if count else []

    def _lead_in(self, timeline: Timeline, count: int) -> list[Grid]:
        """At least so many frames before a loop's first: its last ones, moved back by laps."""
        assert timeline.findings.period
        last_generations = deque(timeline.schedule, count)
        run = Run(timeline.start, self._resources)
        lap = [snapshot.grid for snapshot in run.snapshots(last_generations)]
        camera = timeline.camera or Camera(NOWHERE)
        frames: list[Grid] = []
        generations_back = 0
        while len(frames) < count:
            generations_back += timeline.findings.period
            dx, dy = camera.offset(camera.anchor - generations_back, 1)
            frames = [grid.moved(dx, dy) for grid in lap] + frames
        return frames

    def _whole_area(self, timeline: Timeline, check: SizeCheck | None) -> Box:
        start = timeline.start
        furthest = (self.last - start.generation) * start.rule.range
        most = start.grid.bounds.grown(furthest + timeline.pad)
        area = NOWHERE
        for _, tally in _tallied(Run(start, self._resources), timeline.schedule):
            area |= tally.bounds
            if check:
                check(area, most)
        return area

    def _area_without_spaceships(self, timeline: Timeline) -> Box:
        """Empty unless the pattern settles, and spaceships escape from it."""
        ending = timeline.findings.ending
        area = NOWHERE
        if ending and ending.ash and ending.ash.has_spaceships:
            for snapshot in Run(timeline.start, self._resources).snapshots(timeline.schedule):
                area |= ending.ash.bounds_without_spaceships(snapshot.grid, snapshot.generation)
        return area


class Pass:
    """Runs once through a timeline, for all the exporters.

    Making it loads the first cells into an engine. That is apart from ``run`` so that the caller
    can let go of its own copy of them in between.
    """

    def __init__(self, timeline: Timeline, exports: Sequence[Export], resources: Resources) -> None:
        # If a search reached the last generation and nothing else is wanted, nothing need run.
        self._known_last = None if exports else timeline.end
        if self._known_last:
            return
        if not any(export.wants_every_generation for export in exports):
            timeline = timeline.last_alone()
        self._exports = exports
        self._schedule = timeline.schedule
        self._run = timeline.run(resources)
        longest_trail = max((export.frames_back for export in exports), default=0)
        self._recent: deque[Grid] = deque(maxlen=longest_trail)
        self._framing = Framing(timeline, resources, self._recent)
        # With no fixed view, a still is framed by the last generation alone. Its exporter then
        # starts late, once that is known, and the timeline is kept to frame it.
        has_view = timeline.board or timeline.camera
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
        """Feeds the counters on the way. If nothing wants cells, only the last snapshot comes."""
        run = self._run
        if not counters:
            yield from run.snapshots(self._schedule)
            return
        for generations, tally in _tallied(run, self._schedule, singly=wants_cells):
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


def _tallied(
    run: Run, schedule: Schedule, *, singly: bool = False
) -> Iterator[tuple[range, Tally]]:
    """Takes a run through a schedule. Gives some generations at a time, with their counts."""
    run.advance(schedule.first - run.generation)
    yield range(run.generation, run.generation + 1), _tally_of_now(run)
    while run.generation < schedule.last:
        before = run.generation
        stride = min(schedule.every, schedule.last - before)
        most_rows = 1 if singly else (schedule.last - before) // stride
        tally = next(run.tallies(stride, most_rows))
        yield range(before + stride, run.generation + 1, stride), tally


def _tally_of_now(run: Run) -> Tally:
    grid = run.engine.snapshot()
    return Tally([grid.population], [0], run.topology.box or grid.bounds)
