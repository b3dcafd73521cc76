"""The plane as a dead-edged grid that is laid out anew now and then. It has no need of the C.

That grid is a box round all the cells, or a ``mosaic`` where most of the box would be empty.
"""

import zlib
from collections.abc import Callable
from typing import NamedTuple

from lifebatch.core import Box, Topology
from lifebatch.core.cells import NO_CELLS, Grid
from lifebatch.core.cells.tree_store import TreeStore
from lifebatch.engines.base import (
    PATCH_SIDE,
    Activity,
    DirectEngine,
    Engine,
    MemoryLimitError,
    Tally,
)
from lifebatch.engines.native import chosen_vectors
from lifebatch.engines.plane.blocks import SMALL_AREA, TILE, UNIT, Blocks, blocks_of, is_compact
from lifebatch.engines.plane.mosaic import Mosaic, box_of_slots
from lifebatch.limits import fits_in_memory, in_bytes
from lifebatch.patterns import Rule

LEAST_MARGIN = 60
PATCHES_PER_CALL = 200  # Any generation costs as much as this many, in calls to NumPy.
MOSAIC_COST = 2  # of a cell, beside one in a box, since a mosaic is laid out more often
CROWDED = 64  # A box with a live cell in so many is stepped whole, with no look at its tiles.


class _Stage(NamedTuple):
    """A bounded engine, and how its grid lies on the plane."""

    engine: Engine
    layout: Box | Mosaic
    safe_ticks: int  # after which it needs a new layout

    @property
    def ticks_left(self) -> int:
        return self.safe_ticks - self.engine.ticks


class GrowingGridEngine(DirectEngine):
    natural_stride = 32

    def __init__(self, rule: Rule, bounded: Callable[[Topology], Engine], max_memory: int) -> None:
        self._rule = rule
        self._new_bounded = bounded
        self._max_memory = max_memory
        self._block_side = UNIT if rule.range <= 2 else UNIT * max(2, -(-rule.range // UNIT))
        self._cells: Grid | _Stage = NO_CELLS  # a grid until it is stepped
        self._ticks_before = 0  # run on earlier stages

    @property
    def ticks(self) -> int:
        cells = self._cells
        return self._ticks_before + (0 if isinstance(cells, Grid) else cells.engine.ticks)

    @property
    def stepped_area(self) -> int:
        """The cells that it steps in a generation. It is a guess for a grid that is just loaded."""
        cells = self._cells
        if isinstance(cells, Grid):
            a_slot_each = box_of_slots(cells.population, self._block_side)
            return min(self._frame_round(cells.bounds).area, a_slot_each.area)
        return (cells.layout.box if isinstance(cells.layout, Mosaic) else cells.layout).area

    @property
    def activity(self) -> Activity:
        patches = self.stepped_area / PATCH_SIDE**2
        return Activity(patches, patches + PATCHES_PER_CALL)

    def load(self, grid: Grid) -> None:
        self._hold(grid)

    def _hold(self, cells: Grid | _Stage) -> None:
        # This is one assignment so that an interruption cannot part the cells from their count.
        self._cells, self._ticks_before = cells, self.ticks

    def snapshot(self) -> Grid:
        if isinstance(self._cells, Grid):
            return self._cells
        engine, layout, _ = self._cells
        if isinstance(layout, Mosaic):
            grid = layout.blocks(engine.snapshot()).grid()
        else:
            grid = engine.snapshot().moved(layout.x, layout.y)
        grid.bounds.check_reach()
        return grid

    def step(self, most: int) -> int:
        if stage := self._ready_stage():
            return stage.engine.step(min(most, stage.ticks_left))
        self._ticks_before += most
        return most

    def can_tally(self, stride: int) -> bool:
        """Only a new layout needs memory, so one that is due is made now."""
        try:
            stage = self._ready_stage()
        except (MemoryError, MemoryLimitError):
            return False
        return stage is not None and stride <= stage.ticks_left

    def tally(self, stride: int, most: int) -> Tally:
        """The cells are counted in the bounded grid, for as long as its layout is safe."""
        stage = self._ready_stage()
        if not stage or stride > stage.ticks_left:
            return super().tally(stride, 1 if stage else most)
        engine, layout, _ = stage
        rows = min(most, stage.ticks_left // stride)
        if isinstance(layout, Mosaic):
            tally = layout.tally(engine, stride, rows)
        else:
            tally = engine.tally(stride, rows)
            tally = tally._replace(bounds=tally.bounds and tally.bounds.moved(layout.x, layout.y))
        self.progress(stride * len(tally.populations))
        tally.bounds.check_reach()
        return tally

    def fingerprint(self) -> int:
        grid = self.snapshot()
        stores = [store for store in (grid.store, *grid.ages) if store.population]
        if is_compact(grid.bounds, grid.population):
            arrays = [store.packed(grid.bounds) for store in stores]
        else:
            arrays = [Grid(store).cell_array() for store in stores]
        return hash((grid.bounds, *(zlib.crc32(array.tobytes()) for array in arrays)))

    def _ready_stage(self) -> _Stage | None:
        """One with a generation or more left to run, or None if no cell lives."""
        cells = self._cells
        if isinstance(cells, _Stage) and cells.ticks_left:
            return cells
        if isinstance(cells, _Stage) and isinstance(cells.layout, Mosaic):
            blocks = cells.layout.blocks(cells.engine.snapshot())
            stage = self._staged_blocks(blocks, blocks.box, blocks.grid) if blocks.box else None
        else:
            grid = self.snapshot()
            self._hold(grid)  # This frees the last engine before the next is made.
            stage = self._staged_grid(grid) if grid.population else None
        self._hold(stage or NO_CELLS)
        return stage

    def _staged_grid(self, grid: Grid) -> _Stage:
        frame = self._frame_round(grid.bounds)
        if frame.area <= max(SMALL_AREA, CROWDED * grid.population) and self._fits(frame):
            return self._in_a_box(grid)

        def check_tiles(count: int) -> None:
            if not self._fits(frame):
                self._check_fits(box_of_slots(count, self._block_side))

        check_tiles(_fewest_tiles(grid, TILE * self._block_side))
        blocks = blocks_of(grid, self._block_side, check_tiles)
        return self._staged_blocks(blocks, grid.bounds, lambda: grid)

    def _staged_blocks(self, blocks: Blocks, bounds: Box, as_grid: Callable[[], Grid]) -> _Stage:
        frame = self._frame_round(bounds)
        mosaic = Mosaic(blocks)
        is_box_cheaper = frame.area <= max(SMALL_AREA, MOSAIC_COST * mosaic.box.area)
        if is_box_cheaper and self._fits(frame):
            return self._in_a_box(as_grid())
        self._check_fits(mosaic.box)
        engine = mosaic.engine(blocks, self._new_bounded)
        return _Stage(engine, mosaic, safe_ticks=blocks.side // self._rule.range)

    def _in_a_box(self, grid: Grid) -> _Stage:
        frame = self._frame_round(grid.bounds)
        engine = self._new_bounded(Topology("dead", frame.width, frame.height))
        engine.load(grid.moved(-frame.x, -frame.y))
        return _Stage(engine, frame, safe_ticks=(grid.bounds.x - frame.x) // self._rule.range)

    def _frame_round(self, bounds: Box) -> Box:
        # A large pattern is dear to move to a new frame, so it is given a wider margin.
        side = min(bounds.width, bounds.height)
        margin = LEAST_MARGIN * min(8, 1 + side // (16 * LEAST_MARGIN))
        reach = self._rule.range
        return bounds.grown(max(1, margin // reach) * reach)

    def _fits(self, box: Box) -> bool:
        family = self._rule.family
        rows = box.height * (1 + family.age_planes)
        # Two buffers and two snapshots make half a byte a cell, and decay needs as much again.
        size = box.width * rows // (1 if family.decays else 2)
        return fits_in_memory(box.width, rows) and size <= self._max_memory

    def _check_fits(self, box: Box) -> None:
        if self._fits(box):
            return
        message = (
            "the pattern and the space round it are past the limit of 2^32 cells or of "
            f"--max-memory ({in_bytes(self._max_memory)})"
        )
        if self._rule.family.table and not chosen_vectors():
            message += "; for HashLife, install lifebatch with a C compiler, for its native engine"
        raise MemoryLimitError(message)


def _fewest_tiles(grid: Grid, tile_side: int) -> int:
    """A quick lower bound, by which a vast tree is refused before any of it is listed."""
    if isinstance(grid.store, TreeStore):
        return grid.store.busy_leaves // (tile_side // 8 + 1) ** 2
    return grid.population // tile_side**2
