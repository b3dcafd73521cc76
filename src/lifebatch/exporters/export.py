"""One output of a run: what it needs, what it refuses, and whom its failures name."""

import os
from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any, NamedTuple

from lifebatch.core import Box, Schedule, Topology
from lifebatch.core.painting import frames_remembered
from lifebatch.errors import LifebatchError, LimitError, OutputError, StrictError, describe
from lifebatch.exporters import is_built_in
from lifebatch.exporters.base import DrawingExporter, Exporter
from lifebatch.files import OutputPath, in_messages, is_closed_pipe, is_direct
from lifebatch.limits import MAX_EXPORTED, MAX_NUMBERED_FILES


class Export(NamedTuple):
    """An exporter with its settings and its path, ready to run."""

    name: str
    exporter: type[Exporter]
    settings: Mapping[str, Any]
    path: OutputPath

    @property
    def wants_every_generation(self) -> bool:
        return self.path.is_numbered or not self.exporter.last_only or self.trail > 0

    @property
    def is_still(self) -> bool:
        """Whether it draws the last generation alone."""
        return self.may_draw and self.exporter.last_only and not self.path.is_numbered

    @property
    def trail(self) -> int:
        """How many earlier frames it needs, for a trail or for ages."""
        trail = self.settings.get("trail") if issubclass(self.exporter, DrawingExporter) else 0
        return frames_remembered(trail if isinstance(trail, int) else 0, by_streak=self._is_by_age)

    @property
    def _is_by_age(self) -> bool:
        return issubclass(self.exporter, DrawingExporter) and self.settings.get("color-by") == "age"

    @property
    def view(self) -> Box | None:
        """The cells that the user chose for it to show."""
        view = self.settings.get("view")
        return view if isinstance(view, Box) else None

    @property
    def may_draw(self) -> bool:
        """Whether it may show a view of the cells. Any plug-in can ask its plan for one."""
        return "view" in self.settings or not is_built_in(self.exporter)

    def check(self, topology: Topology | None) -> None:
        """With no topology, refuses all that can be refused without a seed."""
        path = self.path.filled() if topology else self.path.template
        with self.blaming(path):
            if self.path.is_numbered and not self.exporter.splittable:
                raise LifebatchError(
                    "{gen} is for a still, a pattern file or --text, not for one file of them all"
                )
            self.exporter.check(path, self.settings, topology)

    def check_states(self, states: int) -> None:
        if self._is_by_age and states > 2:
            raise LifebatchError(
                f"--color-by age is for two states, and this rule has {states}; leave it out"
            )

    def check_length(self, schedule: Schedule) -> None:
        self.numbered_paths(schedule)
        if issubclass(self.exporter, DrawingExporter) and not self.exporter.last_only:
            with self.blaming(self.path.filled()):
                self.exporter.check_frames(schedule)
        if schedule.count > MAX_EXPORTED and not (self.exporter.last_only or self._is_watched):
            with self.blaming(self.path.filled()):
                raise LimitError(
                    f"{schedule.count:,} generations are past the limit of 2^32 for one output; "
                    f"{schedule.way_to_fewer}"
                )

    @property
    def _is_watched(self) -> bool:
        """Whether a reader sees it as it comes, and so may stop it. A chart comes at the end."""
        return is_direct(self.path.filled()) and self.name != "plot"

    def numbered_paths(self, schedule: Schedule) -> list[str]:
        """The files that ``{gen}`` stands for, if it is in the path."""
        if not self.path.is_numbered:
            return []
        if schedule.count > MAX_NUMBERED_FILES:
            raise LimitError(
                f"{schedule.count:,} files are past the limit of {MAX_NUMBERED_FILES:,} for "
                f"{{gen}}; {schedule.way_to_fewer}"
            )
        return [self.path.numbered(generation, schedule.digits) for generation in schedule]

    def blaming(self, path: str) -> AbstractContextManager[None]:
        """Whatever the exporter raises becomes an error that names its output, and any plug-in."""
        return _Blaming(path, plug_in=None if is_built_in(self.exporter) else self.name)


class _Blaming(AbstractContextManager[None]):
    def __init__(self, path: str, plug_in: str | None) -> None:
        self._path = path
        self._plug_in = plug_in

    def __exit__(self, kind: object, error: BaseException | None, traceback: object) -> None:
        if not isinstance(error, Exception | SystemExit) or isinstance(error, StrictError):
            return
        if is_closed_pipe(error, self._path):
            raise BrokenPipeError(*error.args) from None
        cause = describe(error)
        if self._plug_in:
            cause = f"exporter {self._plug_in!r} failed: {cause}{_where(error)}"
        new_kind = LimitError if isinstance(error, LimitError) else OutputError
        raise new_kind(f"{in_messages(self._path)}: {cause}") from error


def _where(error: BaseException) -> str:
    """For a plug-in's author: the line of theirs that was running."""
    from traceback import extract_tb

    ours = os.path.dirname(os.path.dirname(__file__)) + os.sep
    frames = extract_tb(error.__traceback__)
    theirs = [frame for frame in frames if not frame.filename.startswith(ours)]
    if not theirs or isinstance(error, LifebatchError):
        return ""
    return f" (at {theirs[0].filename}:{theirs[0].lineno})"
