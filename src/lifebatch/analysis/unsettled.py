"""Why a pattern was not shown to settle."""

from collections.abc import Sequence
from dataclasses import dataclass

from lifebatch.analysis.paths import Sides, Velocity
from lifebatch.core.box import Box
from lifebatch.core.grid import Grid

Mover = tuple[Sides, Velocity]


@dataclass(frozen=True)
class Growth:
    period: int
    dx: int
    dy: int
    generation: int  # at which the rest was seen
    grid: Grid
    engine: Box
    passing: Sequence[Mover]  # the ends of its streams and trails, and anything else that is loose

    @property
    def kind(self) -> str:
        return "puffer" if self.dx or self.dy else "gun"


@dataclass(frozen=True)
class Unsettled:
    generation: int  # at which the search ended
    why: str = ""  # if that was before the limit
    growth: Growth | None = None
