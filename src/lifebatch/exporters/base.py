"""The class that every exporter extends, and what it is handed."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, BinaryIO, ClassVar, NamedTuple

from lifebatch.core import Box, Camera, Schedule, Topology
from lifebatch.core.cells import Grid
from lifebatch.errors import LimitError
from lifebatch.patterns import Pattern, Rule

MAX_FRAMES = 100_000


class Scene(NamedTuple):
    """What the built-in exporters know of a run, beyond what ``Plan`` publishes."""

    rule: Rule
    schedule: Schedule
    camera: Camera  # what pictures show by default; it is empty if no exporter needs it
    earlier: Sequence[Grid]  # frames before the first, for a trail. A loop's are its last.
    name: str  # the seed's own, which may be empty


@dataclass(frozen=True)
class Option:
    """A setting, given as ``--set EXPORTER.NAME=TEXT``.

    ``parse`` turns the text into the value, or raises ``ValueError`` saying what was expected.
    ``default`` is the value itself.
    """

    name: str
    help: str
    default: Any = None
    parse: Callable[[str], Any] = str


@dataclass(frozen=True)
class Plan:
    """What an exporter may know before its first generation. lifebatch makes it."""

    path: str
    topology: Topology
    count: int  # of the generations that ``add`` will be given
    warn: Callable[[str], None]
    _scene: Scene = field(repr=False)

    @property
    def area(self) -> Box:
        """The whole grid; or, on the plane, the box round the view of every exported generation."""
        schedule = self.scene.schedule
        return self.view(schedule.first) | self.view(schedule.last)

    def view(self, generation: int) -> Box:
        """The cells that a picture shows by default. In a loop it may move, but keeps its size."""
        return self.scene.camera.view(generation)

    @property
    def scene(self) -> Scene:
        return self._scene


class Exporter(ABC):
    """Writes generations to ``self.stream``. lifebatch opens, closes and commits the file.

    The first line of a subclass's docstring is shown by ``lifebatch exporters``.
    """

    options: ClassVar[Sequence[Option]] = ()
    # Those for which ``-o`` chooses a plug-in, such as ".tex". The built-in ones have a table.
    extensions: ClassVar[Sequence[str]] = ()
    # Whether ``add`` is given the last generation alone.
    last_only: ClassVar[bool] = False
    # Whether ``{gen}`` in the path is allowed. Each generation then gets a new exporter.
    splittable: ClassVar[bool] = False

    def __init__(self, stream: BinaryIO, plan: Plan, settings: Mapping[str, Any]) -> None:
        self.stream = stream
        self.plan = plan
        self.settings = settings

    @classmethod  # noqa: B027
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        """Raises ``LifebatchError`` for what could never work, before any time is spent on it.

        Called with no topology before any seed is read, and again with each seed's.
        """

    def start(self) -> None:  # noqa: B027
        """Called before the first generation."""

    @abstractmethod
    def add(self, pattern: Pattern) -> None:
        """Called with each exported generation, in order."""

    def finish(self) -> None:  # noqa: B027
        """Called after the last generation, unless the run failed."""

    def close(self) -> None:  # noqa: B027
        """Called last of all, however the run ended."""


class DrawingExporter(Exporter):
    """Draws a view of the cells. It is asked about its limits before any time is spent."""

    @classmethod
    def check_frames(cls, schedule: Schedule) -> None:
        check_frame_count(schedule)

    @classmethod
    def check_view(
        cls, path: str, settings: Mapping[str, Any], schedule: Schedule, least: Box, most: Box
    ) -> None:
        """While a view of the plane is being found, this is shown what it may come to."""


def check_frame_count(schedule: Schedule) -> None:
    if schedule.count > MAX_FRAMES:
        raise LimitError(
            f"{schedule.count:,} frames are past the limit of {MAX_FRAMES:,}; "
            f"{schedule.way_to_fewer}"
        )


class CountingExporter(Exporter):
    """Wants only counts, which a run can give many times faster than it can give cells."""

    @abstractmethod
    def count(self, generations: range, populations: Sequence[int], births: Sequence[int]) -> None:
        """Called with some of the exported generations at a time.

        A birth is a cell that the exported generation before lacked.
        """

    def add(self, pattern: Pattern) -> None:
        """It has no use for cells."""
