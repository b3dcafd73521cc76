from typing import ClassVar

from PIL import Image

from lifebatch.exporters.pictures import PictureExporter
from lifebatch.model.pattern import Pattern


class PngExporter(PictureExporter):
    """A picture of the last generation."""

    last_only = True
    splittable = True
    max_sides: ClassVar = {".png": 65_535}

    def add(self, pattern: Pattern) -> None:
        image = Image.fromarray(self.raster.enlarged(self.raster.cells(pattern)))
        image.putpalette(self.raster.palette.tobytes())
        image.save(self.stream, "PNG")
