"""WebP and APNG through imageio, whose Pillow plug-in needs every frame at once."""

import io
from typing import Any, BinaryIO

from PIL import Image

from lifebatch.drawing.raster import Pixels, Raster
from lifebatch.errors import LimitError

MAX_BUFFERED_PIXELS = 1 << 28
APNG_MAX_COUNT = 65_535


class LosslessEncoder:
    def __init__(self, extension: str, raster: Raster, frames: int) -> None:
        if frames * raster.width * raster.height > MAX_BUFFERED_PIXELS:
            raise LimitError(
                f"{frames:,} frames of {raster.width}x{raster.height} are past the limit of 2^28 "
                f"pixels, since {extension} is built in memory; raise --every, lower --scale, "
                "or use --gif or .mp4"
            )
        self._extension, self._raster = extension, raster
        self._frames: list[Pixels] = []
        self._durations: list[int] = []

    def show(self, cells: Pixels, milliseconds: int) -> None:
        self._frames.append(cells)
        self._durations.append(self._storable(milliseconds))

    def finish(self, stream: BinaryIO) -> None:
        import imageio.v3 as imageio

        # Frames given to imageio itself would all be encoded as it closes, even after Ctrl-C.
        rest = [Image.fromarray(self._rgb(cells)) for cells in self._frames[1:]]
        options: dict[str, Any] = {"duration": self._durations, "loop": 0, "lossless": True}
        options |= {"save_all": True, "append_images": rest} if rest else {}
        file = io.BytesIO()
        with imageio.imopen(file, "w", plugin="pillow", extension=self._extension) as writer:
            writer.write(self._rgb(self._frames[0]), **options)
        stream.write(file.getvalue())

    def _rgb(self, cells: Pixels) -> Pixels:
        return self._raster.palette.take(self._raster.enlarged(cells), axis=0)

    def _storable(self, milliseconds: int) -> int:
        """APNG holds a delay as a 16-bit count of some unit, so a long one needs a coarser unit."""
        if self._extension != ".apng":
            return milliseconds
        unit = next((unit for unit in (1, 10, 100) if milliseconds <= unit * APNG_MAX_COUNT), 1000)
        return min(round(milliseconds / unit), APNG_MAX_COUNT) * unit
