"""Video: lossless WebP and APNG through imageio, and MP4 and WebM through imageio's ffmpeg."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from lifebatch import LifebatchError, LimitError, Pattern, Topology
from lifebatch.exporters.ffmpeg import CODECS, Encoder
from lifebatch.exporters.raster import (
    DEAD,
    PictureExporter,
    Pixels,
    frame_start,
)
from lifebatch.exporters.support import extension, require_extra

MAX_SIDES = {".mp4": 16_384, ".webm": 16_384, ".webp": 16_383, ".apng": 65_535}
MAX_BUFFERED_PIXELS = 1 << 28


class VideoExporter(PictureExporter):
    """An animation as .mp4 or .webm, or as lossless .webp or .apng."""

    _encoder: Encoder | None = None

    @classmethod
    def _max_side(cls, path: str) -> int:
        return MAX_SIDES[extension(path)]

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        if extension(path) not in MAX_SIDES:
            raise LifebatchError(f"a video's extension is one of {', '.join(MAX_SIDES)}")
        if extension(path) in CODECS:
            require_extra("imageio_ffmpeg", "video")
        super().check(path, settings, topology)

    def start(self) -> None:
        super().start()
        raster, self._kind = self._raster, extension(self.plan.path)
        self._frames: list[Pixels] = []
        if self._kind in CODECS:
            self._encoder = Encoder(self._kind)
            # Browsers want chroma at half resolution, and that wants even sides.
            size = raster.width + raster.width % 2, raster.height + raster.height % 2
            self._encoder.start(*size, self.settings["fps"])
        elif self.plan.count * raster.width * raster.height > MAX_BUFFERED_PIXELS:
            raise LimitError(
                f"{self.plan.count:,} frames of {raster.width}x{raster.height} are past the "
                f"limit of 2^28 pixels, since {self._kind} is built in memory; raise --every, "
                "lower --scale, or use --gif or .mp4"
            )

    def add(self, pattern: Pattern) -> None:
        raster = self._raster
        if self._encoder:
            padding = ((0, raster.height % 2), (0, raster.width % 2))
            pixels = np.pad(raster.pixels(pattern), padding, constant_values=DEAD)
            self._encoder.add(raster.palette.take(pixels, axis=0).tobytes())
        else:
            self._frames.append(raster.cells(pattern))

    def finish(self) -> None:
        if self._encoder:
            self._encoder.finish(self.stream)
        else:
            self.stream.write(self._lossless())

    def close(self) -> None:
        if self._encoder:
            self._encoder.close()

    def _lossless(self) -> bytes:
        import imageio.v3 as imageio

        raster, fps = self._raster, self.settings["fps"]
        starts = [frame_start(index, fps, 1000) for index in range(len(self._frames) + 1)]
        return imageio.imwrite(
            "<bytes>",
            [raster.palette.take(raster.enlarged(cells), axis=0) for cells in self._frames],
            plugin="pillow",
            extension=self._kind,
            is_batch=True,
            duration=np.diff(starts).tolist(),
            loop=0,
            lossless=True,
        )
