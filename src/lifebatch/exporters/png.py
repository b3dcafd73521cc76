from PIL import Image

from lifebatch.drawing.raster import STILL_OPTIONS, PictureExporter
from lifebatch.model.pattern import Pattern


class PngExporter(PictureExporter):
    """A picture of the last generation."""

    options = STILL_OPTIONS
    last_only = True
    splittable = True
    _extensions = (".png",)

    def add(self, pattern: Pattern) -> None:
        image = Image.fromarray(self._raster.enlarged(self._raster.cells(pattern)))
        image.putpalette(self._raster.palette.tobytes())
        image.save(self.stream, "PNG")
