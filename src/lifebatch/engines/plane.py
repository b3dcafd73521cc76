"""The unbounded plane: a dense grid that grows, handing over to HashLife when that will be faster.

Dense stepping wins on a young chaotic pattern and when every generation is wanted. HashLife wins
on long leaps and on patterns spread far apart. Both give the same cells.
"""

import zlib
from collections.abc import Callable

from lifebatch.engines.base import Engine
from lifebatch.errors import LimitError
from lifebatch.grids.box import NOWHERE, Box, check_reach, grown, size_of
from lifebatch.grids.grid import NO_CELLS, Grid, packed
from lifebatch.limits import fits_in_memory, in_bytes
from lifebatch.model.topology import Topology

LEAST_MARGIN = 60
# Dense work, in cell-ticks, that is worth doing: for one step, rather than reading a tree out of
# HashLife; and in all, rather than have HashLife learn a pattern that is still chaotic.
WORK_PER_STEP, WORK_PER_STEP_AND_CELL = 1 << 25, 20_000
WORK_IN_ALL, WORK_IN_ALL_PER_CELL = 1 << 28, 100_000


class PlaneEngine(Engine):
    natural_stride = 32

    def __init__(
        self,
        dense: Callable[[Topology], Engine],
        hashlife: Callable[[], Engine] | None,
        max_memory: int,
    ) -> None:
        self._new_dense, self._new_hashlife, self._max_memory = dense, hashlife, max_memory
        self._hashlife: Engine | None = None
        self._cells: Grid | Engine = NO_CELLS  # a grid until it is first stepped
        self._frame = NOWHERE
        self._ticks_left = 0  # before a cell could reach the frame's edge
        self._population = 0  # when the frame was last chosen
        self._work = self._ticks_before = 0

    @property
    def ticks(self) -> int:
        stepping = self._hashlife or self._cells
        return self._ticks_before + (0 if isinstance(stepping, Grid) else stepping.ticks)

    def load(self, grid: Grid) -> None:
        if self._hashlife:
            self._hashlife.load(grid)
        else:
            self._cells, self._ticks_left, self._ticks_before = grid, 0, self.ticks

    def snapshot(self) -> Grid:
        if self._hashlife:
            return self._hashlife.snapshot()
        if isinstance(self._cells, Grid):
            return self._cells
        grid = self._cells.snapshot().moved(self._frame.x, self._frame.y)
        check_reach(grid.bounds)
        return grid

    def step(self, most: int) -> int:
        if not self._hashlife and not self._ticks_left:
            self._choose_frame()
            if not self._population:
                return most
        if self._hashlife or not self._dense_is_better(most):
            return self._leaper().step(most)
        if isinstance(self._cells, Grid):
            dense = self._new_dense(Topology("dead", self._frame.width, self._frame.height))
            dense.load(self._cells.moved(-self._frame.x, -self._frame.y))
            self._cells = dense
        allowed, self._ticks_left = self._ticks_left, 0  # so it stays if the step is interrupted
        done = self._cells.step(min(most, allowed))
        self._ticks_left = allowed - done
        self._work += done * self._frame.width * self._frame.height
        return done

    def fingerprint(self) -> int:
        # Fingerprints are compared across a whole run, so they must all come from one engine.
        if self._new_hashlife:
            return self._leaper().fingerprint()
        grid = self.snapshot()
        return hash((grid.bounds, zlib.crc32(packed(grid, grid.bounds).tobytes())))

    def _choose_frame(self) -> None:
        self.load(grid := self.snapshot())
        self._population = grid.population
        if self._population:
            side = max(grid.bounds.width, grid.bounds.height)
            self._ticks_left = LEAST_MARGIN * min(8, 1 + side // (16 * LEAST_MARGIN))
            self._frame = grown(grid.bounds, self._ticks_left)

    def _dense_is_better(self, generations: int) -> bool:
        if not self._fits(self._frame):
            return False
        area, cells = self._frame.width * self._frame.height, self._population
        return (
            self._new_hashlife is None
            or generations * area <= WORK_PER_STEP + WORK_PER_STEP_AND_CELL * cells
            or self._work + min(generations, self._ticks_left) * area
            <= WORK_IN_ALL + WORK_IN_ALL_PER_CELL * cells
        )

    def _fits(self, frame: Box) -> bool:
        # Two buffers and two snapshots make half a byte a cell.
        cells = frame.width * frame.height
        return fits_in_memory(frame.width, frame.height) and cells // 2 <= self._max_memory

    def _leaper(self) -> Engine:
        if not self._hashlife:
            if not self._new_hashlife:
                raise LimitError(
                    f"the pattern needs a {size_of(self._frame)} grid, past the limit of 2^32 "
                    f"cells or of --max-memory ({in_bytes(self._max_memory)}); to go further with "
                    "HashLife, install lifebatch with a C compiler, for its native engine"
                )
            hashlife = self._new_hashlife()
            hashlife.load(self.snapshot())
            self._hashlife, self._cells, self._ticks_before = hashlife, NO_CELLS, self.ticks
        return self._hashlife
