from typing import ClassVar

from lifebatch.drawing.palette import save_png
from lifebatch.exporters.pictures import PictureExporter
from lifebatch.model.pattern import Pattern


class PngExporter(PictureExporter):
    """A picture of the last generation."""

    last_only = True
    splittable = True
    max_sides: ClassVar = {".png": 65_535}

    def add(self, pattern: Pattern) -> None:
        save_png(
            self.raster.enlarged(self.raster.frame(pattern.grid, pattern.generation)),
            self.raster.palette,
            self.stream,
        )
