from PIL import Image

from lifebatch import Exporter, Pattern
from lifebatch.exporters.raster import STILL_OPTIONS, Raster


class PngExporter(Exporter):
    """A picture of the last generation."""

    options = STILL_OPTIONS
    last_only = True
    splittable = True

    def start(self) -> None:
        self._raster = Raster(self.plan, self.settings, max_side=65_535)

    def add(self, pattern: Pattern) -> None:
        image = Image.fromarray(self._raster.pixels(pattern))
        image.putpalette(self._raster.palette.tobytes())
        image.save(self.stream, "PNG")
