"""The plane as a dead-edged grid that grows, for any rule, and with no need of the C."""

import zlib
from collections.abc import Callable

from lifebatch.core import NOWHERE, Box, Topology
from lifebatch.core.cells import NO_CELLS, Grid
from lifebatch.engines.base import (
    PATCH_SIDE,
    Activity,
    DirectEngine,
    Engine,
    MemoryLimitError,
    Tally,
)
from lifebatch.engines.plane.cell_list import CellListEngine
from lifebatch.limits import fits_in_memory, in_bytes
from lifebatch.patterns import Rule

LEAST_MARGIN = 60
PATCHES_PER_CALL = 200  # Any generation costs as much as this many, in calls to NumPy.
AREA_PER_LISTED_CELL = 1024  # A live cell in a list costs about as much as this many in a grid.
LEAST_LISTED_AREA = 1 << 18  # A smaller grid is stepped as quickly as any list.


class GrowingGridEngine(DirectEngine):
    natural_stride = 32

    def __init__(self, rule: Rule, bounded: Callable[[Topology], Engine], max_memory: int) -> None:
        self._rule = rule
        self._new_bounded = bounded
        self._max_memory = max_memory
        self._cells: Grid | Engine = NO_CELLS  # a grid until it is stepped
        self._frame = NOWHERE
        self._ticks_before = 0  # run in earlier frames
        self._safe_ticks = 0  # before a cell could reach the frame's edge

    @property
    def ticks(self) -> int:
        return self._ticks_before + (0 if isinstance(self._cells, Grid) else self._cells.ticks)

    @property
    def activity(self) -> Activity:
        patches = self._frame.area / PATCH_SIDE**2
        return Activity(patches, patches + PATCHES_PER_CALL)

    def load(self, grid: Grid) -> None:
        # This is one assignment so that an interruption cannot part the cells from their count.
        self._cells, self._ticks_before = grid, self.ticks

    def snapshot(self) -> Grid:
        if isinstance(self._cells, Grid):
            return self._cells
        grid = self._cells.snapshot().moved(self._frame.x, self._frame.y)
        grid.bounds.check_reach()
        return grid

    def step(self, most: int) -> int:
        if isinstance(self._cells, Grid) or self._cells.ticks == self._safe_ticks:
            grid = self.snapshot()
            self.load(grid)
            if not grid.population:
                self._ticks_before += most
                return most
            self._cells = self._framed(grid)
        return self._cells.step(min(most, self._safe_ticks - self._cells.ticks))

    def tally(self, stride: int, most: int) -> Tally:
        """The engine within counts for itself, for as long as its frame is safe."""
        engine = self._cells
        if isinstance(engine, Grid) and not engine.population:
            return super().tally(stride, most)
        if isinstance(engine, Grid) or engine.ticks + stride > self._safe_ticks:
            return super().tally(stride, 1)
        tally = engine.tally(stride, min(most, (self._safe_ticks - engine.ticks) // stride))
        self.progress(stride * len(tally.populations))
        if not tally.bounds:
            return tally
        bounds = tally.bounds.moved(self._frame.x, self._frame.y)
        bounds.check_reach()
        return tally._replace(bounds=bounds)

    def fingerprint(self) -> int:
        grid = self.snapshot()
        planes = (plane for plane in (grid.store, *grid.ages) if plane.population)
        checksums = (zlib.crc32(plane.packed(grid.bounds).tobytes()) for plane in planes)
        return hash((grid.bounds, *checksums))

    def _framed(self, grid: Grid) -> Engine:
        # A large pattern is dear to move to a new frame, so it is given a wider margin.
        side = min(grid.bounds.width, grid.bounds.height)
        margin = LEAST_MARGIN * min(8, 1 + side // (16 * LEAST_MARGIN))
        reach = self._rule.range
        family = self._rule.family
        self._safe_ticks = max(1, margin // reach)
        frame = grid.bounds.grown(self._safe_ticks * reach)
        self._frame = frame
        rows = frame.height * (1 + family.age_planes)
        # Two buffers and two snapshots make half a byte a cell, and decay needs as much again.
        size = frame.width * rows // (1 if family.decays else 2)
        if not fits_in_memory(frame.width, rows) or size > self._max_memory:
            advice = "for HashLife, install lifebatch with a C compiler, for its native engine"
            raise MemoryLimitError(
                f"the pattern needs a {frame.size_text} grid, past the limit of 2^32 cells or of "
                f"--max-memory ({in_bytes(self._max_memory)}); "
                + (advice if family.has_objects else "HashLife does not run this rule")
            )
        engine = self._engine_for(grid, frame)
        engine.load(grid.moved(-frame.x, -frame.y))
        return engine

    def _engine_for(self, grid: Grid, frame: Box) -> Engine:
        is_scattered = frame.area > max(LEAST_LISTED_AREA, AREA_PER_LISTED_CELL * grid.population)
        if is_scattered and self._rule.family.has_objects:
            return CellListEngine(self._rule, frame.width)
        return self._new_bounded(Topology("dead", frame.width, frame.height))
