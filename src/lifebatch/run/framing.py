"""What pictures are to show. It is settled before any exporter is made."""

from collections import deque
from collections.abc import Sequence

from lifebatch.core import NOWHERE, Box, Camera
from lifebatch.core.cells import Grid
from lifebatch.engines import Resources
from lifebatch.exporters import is_built_in
from lifebatch.exporters.base import DrawingExporter, check_frame_count
from lifebatch.exporters.export import Export
from lifebatch.run.timeline import Timeline


def default_camera(timeline: Timeline, exports: Sequence[Export], resources: Resources) -> Camera:
    """On the plane this takes a run of its own, which is spared if no exporter will look."""
    if board := timeline.topology.box:
        return Camera(board)
    if timeline.camera:
        return timeline.camera
    viewers = [export for export in exports if _needs_default_view(export)]
    if not viewers:
        return Camera(NOWHERE)
    for export in viewers:
        if issubclass(export.exporter, DrawingExporter):
            with export.blaming(export.path.filled()):
                check_frame_count(timeline.schedule)
    area = _without_spaceships(timeline, resources) or _whole_area(timeline, viewers, resources)
    return Camera(area.grown(timeline.pad) if area else area)


def lead_in(timeline: Timeline, count: int, resources: Resources) -> list[Grid]:
    """For trails and ages: the frames before a loop's first. They are its last, a lap back."""
    period = timeline.findings.period
    if not (count and period and timeline.repeats):
        return []
    last_generations = deque(timeline.schedule, count)
    lap = [snapshot.grid for snapshot in timeline.run(resources).snapshots(last_generations)]
    camera = timeline.camera or Camera(NOWHERE)
    frames: list[Grid] = []
    generations_back = 0
    while len(frames) < count:
        generations_back += period
        dx, dy = camera.offset(camera.anchor - generations_back, 1)
        frames = [grid.moved(dx, dy) for grid in lap] + frames
    return frames[-count:]


def _needs_default_view(export: Export) -> bool:
    """Any plug-in may read ``Plan.area``."""
    return not is_built_in(export.exporter) or (export.may_draw and not export.view)


def _without_spaceships(timeline: Timeline, resources: Resources) -> Box:
    """Empty unless the pattern settles, and spaceships escape from it."""
    ending = timeline.findings.ending
    area = NOWHERE
    if ending and ending.ash and ending.ash.has_spaceships:
        for snapshot in timeline.run(resources).snapshots(timeline.schedule):
            area |= ending.ash.bounds_without_spaceships(snapshot.grid, snapshot.generation)
    return area


def _whole_area(timeline: Timeline, viewers: Sequence[Export], resources: Resources) -> Box:
    """A view that is growing too large is refused at once, which spares the rest of the run."""
    start = timeline.start
    furthest = (timeline.schedule.last - start.generation) * start.rule.range
    most = start.grid.bounds.grown(furthest + timeline.pad)
    area = NOWHERE
    for _, tally in timeline.run(resources).counts(timeline.schedule):
        area |= tally.bounds
        for export in viewers:
            if issubclass(export.exporter, DrawingExporter):
                path = export.path.filled()
                with export.blaming(path):
                    export.exporter.check_view(path, export.settings, timeline.schedule, area, most)
    return area
