"""How far a run goes and which generations it shows, as the user put it."""

from collections.abc import Iterable
from enum import Enum
from typing import NamedTuple

from lifebatch.core import Schedule
from lifebatch.errors import LifebatchError
from lifebatch.exporters.export import Export
from lifebatch.exporters.settings import parsed

DEFAULT_GENERATIONS = 100
DEFAULT_SEARCH = 1_000_000  # generations
DEFAULT_PAD = 3


class Until(Enum):
    """What a run looks for. Each is named by its flag."""

    STABLE = "--until-stable"
    CYCLE = "--cycle"
    SETTLED = "--until-settled"
    LOOP = "--loop"


class Duration(NamedTuple):
    """How long the exported generations may take to show, which decides the step between them."""

    seconds: float
    fps: float

    def step_across(self, span: int) -> int:
        """The least step with which the frames fit. It is odd, so that blinkers still blink."""
        if not span:
            return 1
        most_steps = self._most_frames(needed=2) - 1
        step, rest = divmod(span, most_steps)
        if rest:
            step += 1
        return step if step % 2 else step + 1

    def step_dividing(self, period: int) -> int:
        """The least step that fits and divides the period, so that the seam is like any other."""
        frames = min(self._most_frames(needed=1), period)
        while period % frames:
            frames -= 1
        return period // frames

    def _most_frames(self, needed: int) -> int:
        # Floats make 2.3 seconds at 50 a second a hair under 115 frames, so it is rounded first.
        frames = int(round(self.seconds * self.fps, 9))
        if frames < needed:
            what = "one frame" if needed == 1 else "the first frame and the last"
            raise LifebatchError(
                f"--seconds {self.seconds:g} is too short for {what} at --fps {self.fps:g}"
            )
        return frames


def slowest_fps(exports: Iterable[Export]) -> float | None:
    """The frame rate of the animation that lasts longest, if there is an animation."""
    rates = [export.settings.get("fps") for export in exports if not export.exporter.last_only]
    # A plug-in's option of that name may hold anything.
    return min((fps for fps in rates if isinstance(fps, int | float) and fps > 0), default=None)


def duration_for(seconds: float, exports: Iterable[Export], fps: object = None) -> Duration:
    """``fps`` is the value of --fps, which counts here only if no output is an animation."""
    if slowest := slowest_fps(exports):
        return Duration(seconds, slowest)
    from lifebatch.exporters.picture_options import FPS

    return Duration(seconds, FPS.default if fps is None else parsed(FPS, fps, "--fps"))


class Goal(NamedTuple):
    until: Until | None = None
    generations: int | None = None
    every: int = 1
    first: int | None = None  # the first generation to export, from --from
    pad: int | None = None
    duration: Duration | None = None  # which takes the place of `every`

    @property
    def needs_plane(self) -> bool:
        return self.until in (Until.SETTLED, Until.LOOP)

    @property
    def limit(self) -> int:
        """The generations to run, or the most to search."""
        if self.generations is not None:
            return self.generations
        return DEFAULT_SEARCH if self.until else DEFAULT_GENERATIONS

    @property
    def padding(self) -> int:
        if self.pad is not None:
            return self.pad
        return DEFAULT_PAD if self.needs_plane else 0

    def first_from(self, earliest: int) -> int:
        """The first generation to export, of a run that cannot show any before ``earliest``."""
        if self.first is None:
            return earliest
        if self.first < earliest:
            raise LifebatchError(
                f"--from {self.first} is before {earliest}, the earliest that it can be"
            )
        return self.first

    def schedule(self, seed_generation: int, last: int, first: int | None = None) -> Schedule:
        if first is None:
            first = self.first_from(seed_generation)
        if first > last:
            raise LifebatchError(f"--from {first} is after the run's last generation, {last}")
        every = self.duration.step_across(last - first) if self.duration else self.every
        return self._schedule(seed_generation, first, last, every)

    def plain_schedule(self, seed_generation: int) -> Schedule:
        """Of a run that looks for nothing."""
        return self.schedule(seed_generation, seed_generation + self.limit)

    def lap(self, seed_generation: int, first: int, period: int) -> Schedule:
        """One period. It ends on a whole step, since a shorter one would jolt at the seam."""
        every = self.duration.step_dividing(period) if self.duration else self.every
        steps = (period - 1) // every
        return self._schedule(seed_generation, first, first + steps * every, every)

    def _schedule(self, seed_generation: int, first: int, last: int, every: int) -> Schedule:
        digits = len(str(seed_generation + self.limit))
        return Schedule(first, last, every, digits, is_timed=self.duration is not None)
