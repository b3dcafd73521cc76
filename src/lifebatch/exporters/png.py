from typing import ClassVar

from lifebatch.core.png import save_png
from lifebatch.exporters.pictures import MAX_SIDE, PictureExporter
from lifebatch.patterns import Pattern


class PngExporter(PictureExporter):
    """A picture of the last generation."""

    last_only = True
    splittable = True
    max_sides: ClassVar = {".png": MAX_SIDE}

    def add(self, pattern: Pattern) -> None:
        frame = self.raster.frame(pattern.grid, pattern.generation)
        cells = self.raster.cell_map(pattern.generation)
        save_png(self.raster.enlarged(frame), self.raster.palette, self.stream, cells)
