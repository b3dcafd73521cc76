from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import product
from typing import Any, ClassVar

import numpy as np

from lifebatch.core.box import Box
from lifebatch.core.pattern import Pattern
from lifebatch.errors import LimitError
from lifebatch.exporters.base import framing_of
from lifebatch.exporters.palette import LINE, save_png
from lifebatch.exporters.pictures import MAX_PIXELS, PictureExporter, style_of
from lifebatch.exporters.raster import Style

MAX_STRIP_FRAMES = 400
FRAME_SIDE, ROW_WIDTH, LEAST_COLUMNS, GAP = 256, 2048, 4, 4


class FilmstripExporter(PictureExporter):
    """The exported generations side by side in one PNG, each labelled."""

    max_sides: ClassVar = {".png": 65_535}

    @classmethod
    def style(cls, settings: Mapping[str, Any]) -> Style:
        return replace(style_of(settings), fitted_side=FRAME_SIDE)

    def caption_digits(self, box: Box) -> Sequence[int]:
        return super().caption_digits(box) or [len(str(framing_of(self.plan).course.schedule.last))]

    def start(self) -> None:
        if (count := self.plan.count) > MAX_STRIP_FRAMES:
            raise LimitError(
                f"{count:,} frames are past a filmstrip's limit of {MAX_STRIP_FRAMES}; raise "
                "--every, or lower -n"
            )
        super().start()
        across, down = self.raster.width + GAP, self.raster.height + GAP
        rows = -(-count // max(LEAST_COLUMNS, ROW_WIDTH // across))
        columns = -(-count // rows)
        width, height = columns * across + GAP, rows * down + GAP
        if max(width, height) > self.max_side(self.plan.path) or width * height > MAX_PIXELS:
            raise LimitError(
                f"a {width}x{height} filmstrip is past the limit of 65,535 pixels a side, or "
                "2^28 in all; raise --every, or lower --scale"
            )
        self._sheet = np.full((height, width), LINE, np.uint8)
        self._places = product(range(GAP, height, down), range(GAP, width, across))

    def add(self, pattern: Pattern) -> None:
        (top, left), raster = next(self._places), self.raster
        self._sheet[top : top + raster.height, left : left + raster.width] = raster.frame(
            pattern.grid, pattern.generation
        )

    def finish(self) -> None:
        save_png(self._sheet, self.raster.palette, self.stream)
