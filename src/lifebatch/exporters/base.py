"""The class that every exporter extends, and what it is handed."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, BinaryIO, ClassVar

if TYPE_CHECKING:
    from lifebatch.core.box import Box
    from lifebatch.core.pattern import Pattern
    from lifebatch.core.topology import Topology
    from lifebatch.job.framing import Framing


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
    _framing: Framing = field(repr=False)

    @property
    def area(self) -> Box:
        """The whole grid; or, on the plane, the box round the view of every exported generation.

        On the plane that takes a run of its own, so ask only if it is needed.
        """
        schedule = self._framing.course.schedule
        return self.view(schedule.first) | self.view(schedule.last)

    def view(self, generation: int) -> Box:
        """The cells that a picture shows by default. In a loop it may move, but keeps its size."""
        return self._framing.camera().view(generation)


def framing_of(plan: Plan) -> Framing:
    return plan._framing


class Exporter(ABC):
    """Writes generations to ``self.stream``. lifebatch opens, closes and commits the file.

    The first line of a subclass's docstring is shown by ``lifebatch exporters``.
    """

    options: ClassVar[Sequence[Option]] = ()
    # Whether ``add`` is given the last generation alone.
    last_only: ClassVar[bool] = False
    # Whether ``{gen}`` in the path is allowed. Each generation then gets a new exporter.
    splittable: ClassVar[bool] = False

    def __init__(self, stream: BinaryIO, plan: Plan, settings: Mapping[str, Any]) -> None:
        self.stream, self.plan, self.settings = stream, plan, settings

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
