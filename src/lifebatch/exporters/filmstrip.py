from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any, ClassVar

import numpy as np

from lifebatch.core.box import Box
from lifebatch.core.pattern import Pattern
from lifebatch.errors import LimitError
from lifebatch.exporters.base import scene_of
from lifebatch.exporters.palette import LINE, save_png
from lifebatch.exporters.pictures import MAX_PIXELS, PictureExporter, style_of
from lifebatch.exporters.raster import Style

MAX_STRIP_FRAMES = 400
LEAST_COLUMNS = 4
# These are in pixels.
FRAME_SIDE = 256
ROW_WIDTH = 2048
GAP = 4


class FilmstripExporter(PictureExporter):
    """The exported generations side by side in one PNG, each labelled."""

    max_sides: ClassVar = {".png": 65_535}

    @classmethod
    def style(cls, settings: Mapping[str, Any]) -> Style:
        return style_of(settings)._replace(fitted_side=FRAME_SIDE)

    def caption_digits(self, box: Box) -> Sequence[int]:
        """A frame is labelled with its generation, even with no counter."""
        return super().caption_digits(box) or [len(str(scene_of(self.plan).last))]

    def start(self) -> None:
        if (count := self.plan.count) > MAX_STRIP_FRAMES:
            raise LimitError(
                f"{count:,} frames are past a filmstrip's limit of {MAX_STRIP_FRAMES}; raise "
                "--every, or lower -n"
            )
        super().start()
        across = self.raster.width + GAP
        down = self.raster.height + GAP
        rows = -(-count // max(LEAST_COLUMNS, ROW_WIDTH // across))
        columns = -(-count // rows)
        width = columns * across + GAP
        height = rows * down + GAP
        if max(width, height) > self.max_side(self.plan.path) or width * height > MAX_PIXELS:
            raise LimitError(
                f"a {width}x{height} filmstrip is past the limit of 65,535 pixels a side, or "
                "2^28 in all; raise --every, or lower --scale"
            )
        self._sheet = np.full((height, width), LINE, np.uint8)
        self._places = product(range(GAP, height, down), range(GAP, width, across))

    def add(self, pattern: Pattern) -> None:
        top, left = next(self._places)
        frame = self.raster.frame(pattern.grid, pattern.generation)
        self._sheet[top : top + self.raster.height, left : left + self.raster.width] = frame

    def finish(self) -> None:
        save_png(self._sheet, self.raster.palette, self.stream)
