"""Every exported generation, as one of NumPy's arrays."""

from collections.abc import Mapping
from typing import Any

from lifebatch.core import NOWHERE, Topology
from lifebatch.core.cells import Grid
from lifebatch.core.cells.states import packed_within
from lifebatch.errors import LimitError
from lifebatch.exporters.base import Exporter
from lifebatch.exporters.spool import Spool
from lifebatch.files import check_extension
from lifebatch.formats import npy
from lifebatch.limits import MAX_FILE_BYTES, MIB, in_bytes
from lifebatch.patterns import Pattern

MAX_ARRAY_BYTES = 16 * 1024 * MIB


class NpyExporter(Exporter):
    """Each exported generation, in one uint8 array of shape (generations, height, width).

    The header holds that shape. On the plane it is known only at the end, so the cells wait.
    """

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        check_extension(path, ".npy")

    def start(self) -> None:
        self._box = self.plan.topology.box or NOWHERE
        self._waiting: Spool[Grid] | None = None
        if self._box:
            self._check_size()
            self._write_header()
        else:
            self._waiting = Spool()

    def add(self, pattern: Pattern) -> None:
        grid = pattern.grid
        if self._waiting is None:
            self.stream.writelines(npy.rows_of(grid, self._box))
            return
        self._box |= grid.bounds
        self._check_size()
        self._waiting.append(packed_within(grid, grid.bounds))

    def finish(self) -> None:
        if self._waiting is not None:
            self._write_header()
            for grid in self._waiting:
                self.stream.writelines(npy.rows_of(grid, self._box))

    def _write_header(self) -> None:
        self.stream.write(npy.header_of(self.plan.count, self._box.height, self._box.width))

    def _check_size(self) -> None:
        box = self._box
        if box.area > MAX_FILE_BYTES:
            raise LimitError(
                f"a generation of {box.size_text} cells is past the limit of "
                f"{in_bytes(MAX_FILE_BYTES)}; write '{{gen}}.rle' instead"
            )
        if self.plan.count * box.area > MAX_ARRAY_BYTES:
            raise LimitError(
                f"{self.plan.count:,} generations of {box.size_text} cells or more are past an "
                f"array's limit of {in_bytes(MAX_ARRAY_BYTES)}; "
                f"{self.plan.scene.schedule.way_to_fewer}"
            )
