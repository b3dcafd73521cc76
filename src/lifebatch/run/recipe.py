"""What is to be done to each seed: plain values, which can travel to another process."""

from collections.abc import Iterable, Iterator, Mapping
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from lifebatch import exporters
from lifebatch.engines import Resources
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.exporters import Export
from lifebatch.exporters.base import Exporter
from lifebatch.files import OutputPath, fields_of
from lifebatch.formats.source import ReadOptions
from lifebatch.limits import MAX_NUMBERED_FILES, check_generation
from lifebatch.patterns.placement import Layout

DEFAULT_GENERATIONS = 100
DEFAULT_SEARCH = 1_000_000  # generations
DEFAULT_PAD = 3
DEFAULT_DENSITY = 0.5


class Schedule:
    """The generations that are exported: the first, every so many after it, and the last."""

    def __init__(
        self, first: int, last: int, every: int = 1, digits: int = 0, *, is_timed: bool = False
    ) -> None:
        check_generation(last - first)
        check_generation(last)
        if every < 1:
            raise LifebatchError(f"every is at least 1, not {every}")
        self.first = first
        self.last = last
        self.every = every
        self.digits = digits  # to which {gen} is padded
        # This is the advice for too many frames. If --seconds chose the step, --every is refused.
        self.way_to_fewer = "lower --seconds" if is_timed else "raise --every"

    @property
    def count(self) -> int:
        steps, rest = divmod(self.last - self.first, self.every)
        return steps + 2 if rest else steps + 1

    def __iter__(self) -> Iterator[int]:
        yield from range(self.first, self.last, self.every)
        yield self.last

    def last_alone(self) -> "Schedule":
        return Schedule(self.last, self.last, self.every, self.digits)

    def numbered_paths(self, path: OutputPath) -> list[str]:
        """The files that ``{gen}`` stands for, if it is in the path."""
        if not path.is_numbered:
            return []
        if self.count > MAX_NUMBERED_FILES:
            raise LimitError(
                f"{self.count:,} files are past the limit of {MAX_NUMBERED_FILES:,} for {{gen}}; "
                f"{self.way_to_fewer}"
            )
        return [path.numbered(generation, self.digits) for generation in self]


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

    def step_round(self, period: int) -> int:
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


def duration_for(seconds: float, requests: Iterable["Request"], fps: object = None) -> Duration:
    """``fps`` is the value of --fps, which counts here only if no output is an animation."""
    if slowest := slowest_fps(request.export for request in requests):
        return Duration(seconds, slowest)
    from lifebatch.exporters.pictures import FPS

    return Duration(seconds, FPS.default if fps is None else exporters.parsed(FPS, fps, "--fps"))


class Goal(NamedTuple):
    """How far a run goes and which generations it shows, as the user put it."""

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

    def lap(self, seed_generation: int, first: int, period: int) -> Schedule:
        """One period. It ends on a whole step, since a shorter one would jolt at the seam."""
        every = self.duration.step_round(period) if self.duration else self.every
        steps = (period - 1) // every
        return self._schedule(seed_generation, first, first + steps * every, every)

    def _schedule(self, seed_generation: int, first: int, last: int, every: int) -> Schedule:
        digits = len(str(seed_generation + self.limit))
        return Schedule(first, last, every, digits, is_timed=self.duration is not None)


class Request:
    """An exporter by name, with its path and its options as they were given."""

    def __init__(
        self,
        name: str,
        path: str,
        given: Mapping[str, object] | None = None,
        is_flag: bool = False,
        exporter: type[Exporter] | None = None,
    ) -> None:
        self.name = name
        self.path = path
        self.given = given or {}
        self.is_flag = is_flag  # A flag always means the built-in exporter, and never a plug-in.
        self._exporter = exporter  # if it is given as a class, and not found by its name

    def with_options(self, given: Mapping[str, object]) -> "Request":
        return Request(self.name, self.path, given, self.is_flag, self._exporter)

    @property
    def exporter(self) -> type[Exporter]:
        return self._exporter or exporters.load(self.name, built_in=self.is_flag)

    @property
    def is_built_in(self) -> bool:
        return exporters.is_built_in(self.exporter)

    @cached_property
    def export(self) -> Export:
        settings = exporters.settings_for(self.name, self.exporter, self.given)
        return Export(self.name, self.exporter, settings, OutputPath(self.path))

    def __reduce__(self) -> tuple[object, ...]:
        # A plug-in, or what it parsed, may not survive pickling: each process prepares its own.
        return Request, (self.name, self.path, self.given, self.is_flag, self._exporter)


class Golden(NamedTuple):
    """A file of expected cells."""

    path: str
    is_trace: bool = False  # It holds every exported generation, and not only the last.
    is_read: bool = True
    update_as: str | None = None  # the format in which the last generation is written to it


class Recipe(NamedTuple):
    goal: Goal = Goal()
    layout: Layout = Layout()
    # A name from --rule that may mean a table. It is looked up for each seed, and what is found
    # takes the place of the layout's rule.
    rule_name: str = ""
    live_mark: str | None = None
    is_row_first: bool = False
    density: float = DEFAULT_DENSITY  # of soups
    symmetry: str | None = None  # of soups
    resources: Resources = Resources()

    requests: tuple[Request, ...] = ()
    censuses: tuple[str, ...] = ()  # paths

    goldens: tuple[Golden, ...] = ()
    runs_to_goldens: bool = False  # Each seed runs to the generation that its golden files state.
    expected_populations: tuple[int, ...] = ()
    expected_periods: tuple[int, ...] = ()

    wants_last: bool = True  # If not, a census is all that is asked for.
    wants_rows: bool = False  # for a report
    is_strict: bool = False  # A warning is an error.
    advises: bool = False  # Someone will hear a warning, so it is worth the time to look for one.

    @property
    def checks_each_generation(self) -> bool:
        return any(golden.is_trace for golden in self.goldens)

    @property
    def has_checks(self) -> bool:
        return bool(self.goldens or self.expected_populations or self.expected_periods)

    @property
    def is_numbered(self) -> bool:
        """Whether any output has a file for each generation."""
        return any(OutputPath(request.path).is_numbered for request in self.requests)

    @property
    def own_censuses(self) -> list[str]:
        """Those that have a file for each seed."""
        return [path for path in self.censuses if fields_of(path)]

    @property
    def shared_censuses(self) -> list[str]:
        return [path for path in self.censuses if not fields_of(path)]

    def templates(self) -> list[str]:
        """The paths of all that a seed's run writes, with their fields not yet filled in."""
        exported = [request.path for request in self.requests]
        updated = [golden.path for golden in self.goldens if golden.update_as]
        return [*exported, *updated, *self.own_censuses]

    @property
    def purpose(self) -> ReadOptions:
        """What the reader of a seed needs to know of the run."""
        return ReadOptions(
            replaces_grid=self.layout.chooses_grid,
            size=self.layout.chosen_size,
            live_mark=self.live_mark,
            is_row_first=self.is_row_first,
            is_checked=self.has_checks,
            rule=self.layout.rule,
        )
