"""WebP and APNG through imageio, whose Pillow plug-in keeps every frame until it is closed."""

import io
from typing import Any, BinaryIO

import numpy as np

from lifebatch.drawing.raster import Pixels, Raster, frame_start
from lifebatch.errors import LimitError

MAX_PIXELS = 1 << 28
APNG_MAX_COUNT = 65_535


class LosslessEncoder:
    def __init__(self, kind: str, raster: Raster, fps: float) -> None:
        self._kind, self._raster, self._fps = kind, raster, fps
        self._writer: Any = None

    def start(self, frames: int) -> None:
        import imageio.v3 as imageio

        raster = self._raster
        if frames * raster.width * raster.height > MAX_PIXELS:
            raise LimitError(
                f"{frames:,} frames of {raster.width}x{raster.height} are past the limit of 2^28 "
                f"pixels, since {self._kind} is built in memory; raise --every, lower --scale, "
                "or use --gif or .mp4"
            )
        self._file = io.BytesIO()
        self._writer = imageio.imopen(self._file, "w", plugin="pillow", extension=self._kind)
        self._shown: Pixels | None = None
        self._frames = 0
        self._starts: list[int] = []
        self._durations: list[int] = []  # imageio keeps this list, which finish then fills in

    def add(self, cells: Pixels) -> None:
        if self._shown is None or not np.array_equal(cells, self._shown):
            rgb = self._raster.palette.take(self._raster.enlarged(cells), axis=0)
            self._writer.write(rgb, is_batch=False, duration=self._durations, loop=0, lossless=True)
            self._starts.append(frame_start(self._frames, self._fps, 1000))
        self._shown = cells
        self._frames += 1

    def finish(self, stream: BinaryIO) -> None:
        end = frame_start(self._frames, self._fps, 1000)
        self._durations += map(self._storable, np.diff([*self._starts, end]).tolist())
        self._writer.close()
        stream.write(self._file.getvalue())

    def close(self) -> None:
        if self._writer:  # or else it would encode them all, even after Ctrl-C
            self._writer.images_to_write.clear()

    def _storable(self, milliseconds: int) -> int:
        """APNG holds a delay as a 16-bit count of some unit, so a long one needs a coarser unit."""
        if self._kind != ".apng":
            return milliseconds
        unit = next((unit for unit in (1, 10, 100) if milliseconds <= unit * APNG_MAX_COUNT), 1000)
        return min(round(milliseconds / unit), APNG_MAX_COUNT) * unit
