"""WebP and APNG through imageio, whose Pillow plug-in needs every frame at once."""

import io
from collections.abc import Mapping
from typing import Any, BinaryIO

from PIL import Image

from lifebatch.core import Schedule
from lifebatch.core.painting import Pixels
from lifebatch.errors import LimitError
from lifebatch.exporters.drawing.raster import Raster
from lifebatch.exporters.pictures import FEWEST_FRAMES, way_to_smaller
from lifebatch.files import extension_of

MAX_BUFFERED_PIXELS = 1 << 28
APNG_MAX_COUNT = 65_535
WEBP_MAX_MILLISECONDS = 2**24 - 1


def check_fits_memory(
    path: str, settings: Mapping[str, Any], schedule: Schedule, width: int, height: int
) -> None:
    pixels = schedule.count * width * height
    if pixels <= MAX_BUFFERED_PIXELS:
        return
    ways = [way_to_smaller(settings, lambda by: pixels <= MAX_BUFFERED_PIXELS * by**2)]
    if FEWEST_FRAMES * width * height <= MAX_BUFFERED_PIXELS:
        ways.append(schedule.way_to_fewer)
    raise LimitError(
        f"{schedule.count:,} frames of {width}x{height} or more are past the limit of 2^28 pixels, "
        f"since {extension_of(path)} is built in memory; {', '.join(ways)}, or write a .gif"
    )


class LosslessEncoder:
    def __init__(self, extension: str, raster: Raster) -> None:
        self._extension = extension
        self._raster = raster
        self._frames: list[Pixels] = []
        self._durations: list[int] = []

    def show(self, cells: Pixels, milliseconds: int) -> None:
        while self._extension == ".webp" and milliseconds > WEBP_MAX_MILLISECONDS:
            self.show(cells, WEBP_MAX_MILLISECONDS)
            milliseconds -= WEBP_MAX_MILLISECONDS
        self._frames.append(cells)
        self._durations.append(milliseconds)

    def finish(self, stream: BinaryIO) -> None:
        import imageio.v3 as imageio

        durations = list(map(self._storable, self._durations))
        # Frames given to imageio itself would all be encoded as it closes, even after Ctrl-C.
        rest = [Image.fromarray(self._coloured(cells)) for cells in self._frames[1:]]
        options: dict[str, Any] = {"duration": durations, "loop": 0, "lossless": True}
        if rest:
            options |= {"save_all": True, "append_images": rest}
        file = io.BytesIO()
        with imageio.imopen(file, "w", plugin="pillow", extension=self._extension) as writer:
            writer.write(self._coloured(self._frames[0]), **options)
        stream.write(file.getvalue())

    def _coloured(self, cells: Pixels) -> Pixels:
        palette = self._raster.palette
        colours = palette.rgba if palette.is_transparent else palette.colours
        return colours.take(self._raster.enlarged(cells), axis=0)

    def _storable(self, milliseconds: int) -> int:
        """APNG holds a delay as a 16-bit count of some unit, so a long one needs a coarser unit."""
        if self._extension != ".apng" or len(self._frames) == 1:
            return milliseconds
        if milliseconds > 1000 * APNG_MAX_COUNT:
            raise LimitError("a frame is past APNG's limit of 65,535 seconds; use .gif or .webp")
        unit = next((unit for unit in (1, 10, 100) if milliseconds <= unit * APNG_MAX_COUNT), 1000)
        return round(milliseconds / unit) * unit
