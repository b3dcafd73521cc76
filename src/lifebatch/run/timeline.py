"""The pattern that a run starts from, and the generations that it exports."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple

from lifebatch.core import Camera, Schedule, Topology
from lifebatch.engines import Resources
from lifebatch.engines.cycles import Cycle
from lifebatch.engines.run import Run
from lifebatch.patterns import Pattern

if TYPE_CHECKING:
    from lifebatch.analysis.settling.until_settled import Ending


class Findings(NamedTuple):
    """What a search found. A plain run has none, and so finds nothing."""

    cycle: Cycle | None = None
    ending: Ending | None = None

    @property
    def period(self) -> int | None:
        return self.cycle.period if self.cycle else None


class Timeline(NamedTuple):
    """All that the export loop needs: the cells to start from, and the generations to stop at."""

    start: Pattern  # at or before the schedule's first generation
    schedule: Schedule
    pad: int  # dead cells round the view of the plane
    findings: Findings = Findings()
    end: Pattern | None = None  # the schedule's last generation, if a search already has it
    repeats: bool = False  # The last frame leads into the first.
    camera: Camera | None = None  # if a search chose it
    stays_clear: bool = False  # No cell reaches an edge of the grid.

    def run(self, resources: Resources) -> Run:
        return Run(self.start, resources, stays_clear=self.stays_clear)

    @property
    def topology(self) -> Topology:
        assert self.start.topology
        return self.start.topology

    def last_alone(self) -> Timeline:
        """For when nothing wants the generations before the last."""
        return self._replace(start=self.end or self.start, schedule=self.schedule.last_alone())
