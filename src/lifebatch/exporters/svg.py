from typing import ClassVar

from lifebatch.exporters.drawing.vectors import save_svg
from lifebatch.exporters.pictures import MAX_SIDE, PictureExporter
from lifebatch.patterns import Pattern


class SvgExporter(PictureExporter):
    """A picture of the last generation, as vectors."""

    last_only = True
    splittable = True
    max_sides: ClassVar = {".svg": MAX_SIDE}

    def add(self, pattern: Pattern) -> None:
        frame = self.raster.frame(pattern.grid, pattern.generation)
        save_svg(self.raster.enlarged(frame), self.raster.palette, self.stream)
