"""The plane as a dead-edged grid that grows, for where there is no native engine."""

import zlib
from collections.abc import Callable

from lifebatch.engines.base import Engine
from lifebatch.errors import LimitError
from lifebatch.grids.box import NOWHERE, check_reach, grown, size_of
from lifebatch.grids.grid import NO_CELLS, Grid, packed
from lifebatch.limits import fits_in_memory, in_bytes
from lifebatch.model.topology import Topology

LEAST_MARGIN = 60


class GrowingEngine(Engine):
    natural_stride = 32

    def __init__(self, bounded: Callable[[Topology], Engine], max_memory: int) -> None:
        self._new_bounded, self._max_memory = bounded, max_memory
        self._cells: Grid | Engine = NO_CELLS  # a grid until it is stepped
        self._frame = NOWHERE
        self._ticks_before = self._safe_ticks = 0  # before a cell could reach the frame's edge

    @property
    def ticks(self) -> int:
        return self._ticks_before + (0 if isinstance(self._cells, Grid) else self._cells.ticks)

    def load(self, grid: Grid) -> None:
        self._cells, self._ticks_before = grid, self.ticks

    def snapshot(self) -> Grid:
        if isinstance(self._cells, Grid):
            return self._cells
        grid = self._cells.snapshot().moved(self._frame.x, self._frame.y)
        check_reach(grid.bounds)
        return grid

    def step(self, most: int) -> int:
        if isinstance(self._cells, Grid) or self._cells.ticks == self._safe_ticks:
            self.load(grid := self.snapshot())
            if not grid.population:
                self._ticks_before += most
                return most
            self._cells = self._framed(grid)
        return self._cells.step(min(most, self._safe_ticks - self._cells.ticks))

    def fingerprint(self) -> int:
        grid = self.snapshot()
        return hash((grid.bounds, zlib.crc32(packed(grid, grid.bounds).tobytes())))

    def _framed(self, grid: Grid) -> Engine:
        side = max(grid.bounds.width, grid.bounds.height)
        self._safe_ticks = LEAST_MARGIN * min(8, 1 + side // (16 * LEAST_MARGIN))
        frame = self._frame = grown(grid.bounds, self._safe_ticks)
        # Two buffers and two snapshots make half a byte a cell.
        if (
            not fits_in_memory(frame.width, frame.height)
            or frame.width * frame.height // 2 > self._max_memory
        ):
            raise LimitError(
                f"the pattern needs a {size_of(frame)} grid, past the limit of 2^32 "
                f"cells or of --max-memory ({in_bytes(self._max_memory)}); to go further with "
                "HashLife, install lifebatch with a C compiler, for its native engine"
            )
        engine = self._new_bounded(Topology("dead", frame.width, frame.height))
        engine.load(grid.moved(-frame.x, -frame.y))
        return engine
