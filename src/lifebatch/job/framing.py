"""What the pictures of a run show by default, and what came before their first frame."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial

from lifebatch.core.box import NOWHERE, Box, grown
from lifebatch.core.camera import Camera
from lifebatch.core.grid import Grid
from lifebatch.engines.run import Run
from lifebatch.job.course import Course
from lifebatch.job.schedule import tallied

# As the area grows, a check is shown the least and the most that it can come to, and may refuse.
Check = Callable[[Box, Box], None]


class Framing:
    """Made with the run at its start, or anywhere up to the schedule's first generation."""

    def __init__(self, run: Run, course: Course, recent: Sequence[Grid] = ()) -> None:
        self.course, self.rule, self._recent = course, run.rule, recent
        self._camera = course.camera or (Camera(box) if (box := run.topology.box) else None)
        if not self._camera or course.period:  # or else a large grid's memory is spared
            self._rerun = partial(Run, run.snapshot(), run.resources)

    def camera(self, check: Check | None = None) -> Camera:
        """On the plane, finding the box round a whole run takes a run; so it waits to be asked."""
        if not self._camera:
            area = self._without_spaceships() or self._whole(check)
            self._camera = Camera(area and grown(area, self.course.pad))
        return self._camera

    def following(self, view: Box) -> Camera:
        """A view that the user chose moves as the default would."""
        return self.course.camera._replace(box=view) if self.course.camera else Camera(view)

    def earlier(self, count: int) -> list[Grid]:
        """The frames before the present one. Before a loop's first come its last."""
        course, frames = self.course, list(self._recent)
        if course.period and (wanted := count - len(frames)) > 0:
            last = list(self._rerun().snapshots(deque(course.schedule, wanted)))
            dx, dy, period = course.camera.velocity if course.camera else (0, 0, 1)
            for laps in range(1, 1 - (-wanted // len(last))):
                back = -laps * course.period // period
                frames = [each.grid.moved(back * dx, back * dy) for each in last] + frames
        return frames[-count:] if count else []

    def _whole(self, check: Check | None) -> Box:
        run, schedule, area = self._rerun(), self.course.schedule, NOWHERE
        most = grown(
            run.engine.snapshot().bounds,
            (schedule.last - run.generation) * run.rule.range + self.course.pad,
        )
        for _, tally in tallied(run, schedule):
            area |= tally.bounds
            if check:
                check(area, most)
        return area

    def _without_spaceships(self) -> Box:
        if not self.course.fate:
            return NOWHERE
        ash, area = self.course.fate.ash, NOWHERE
        if ash and ash.has_spaceships:
            for each in self._rerun().snapshots(self.course.schedule):
                area |= ash.bounds_without_spaceships(each.grid, each.generation)
        return area
