from collections.abc import Mapping, Sequence
from itertools import product
from math import ceil
from typing import Any, ClassVar

import numpy as np

from lifebatch.core import Box, Schedule
from lifebatch.core.painting import LINE
from lifebatch.core.png import save_png
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.exporters.drawing.raster import Fit, Style, zoom_for, zoom_to_fit
from lifebatch.exporters.drawing.vectors import save_svg
from lifebatch.exporters.picture_options import style_of
from lifebatch.exporters.pictures import (
    FEWEST_FRAMES,
    MAX_SIDE,
    PictureExporter,
    is_within,
    way_to_smaller,
)
from lifebatch.files import extension_of
from lifebatch.patterns import Pattern

MAX_STRIP_FRAMES = 400
LEAST_COLUMNS = 4
# These are in pixels.
FRAME_SIDE = 256
ROW_WIDTH = 2048
GAP = 4


class FilmstripExporter(PictureExporter):
    """The exported generations side by side in one PNG or SVG, each labelled."""

    max_sides: ClassVar = {".png": MAX_SIDE, ".svg": MAX_SIDE}

    @classmethod
    def style(cls, settings: Mapping[str, Any]) -> Style:
        return style_of(settings)._replace(fitted_side=FRAME_SIDE)

    def caption_digits(self, box: Box) -> Sequence[int]:
        """A frame is labelled with its generation, even with no counter."""
        return super().caption_digits(box) or [len(str(self.plan.scene.schedule.last))]

    def frame_style(self, style: Style, box: Box) -> Style:
        """``--fit`` is the size of the whole sheet, so each frame is fitted to a share of it."""
        sheet = style.fit
        if not sheet:
            return style
        count = self.plan.count
        digits = self.caption_digits(box)
        most_columns = count
        if not sheet.height:
            # With no height to fill, one column would always give the largest cells.
            usual_width = zoom_for(box, style).pixels(box.width)
            most_columns = _columns(count, sheet.width // (usual_width + GAP))
        cell_sizes = {}  # in pixels, by the number of columns
        for columns in range(most_columns, 0, -1):
            share = _share(sheet, columns, count)
            zoom = zoom_to_fit(box, share, digits) if share else None
            if zoom:
                cell_sizes[columns] = zoom.scale / zoom.shrink
        if not cell_sizes:
            raise LifebatchError(
                f"{count:,} labelled frames do not fit; raise --fit{self._or_fewer()}"
            )
        best = max(cell_sizes, key=cell_sizes.__getitem__) if sheet.height else max(cell_sizes)
        self._fitted_columns = _evened(count, best)
        return style._replace(fit=_share(sheet, self._fitted_columns, count))

    @classmethod
    def check_frames(cls, schedule: Schedule) -> None:
        if schedule.count > MAX_STRIP_FRAMES:
            raise LimitError(
                f"{schedule.count:,} frames are past a filmstrip's limit of {MAX_STRIP_FRAMES}; "
                f"{schedule.way_to_fewer}"
            )

    def start(self) -> None:
        super().start()
        count = self.plan.count
        across = self.raster.width + GAP
        down = self.raster.height + GAP
        fit = self.settings["fit"]
        columns = self._fitted_columns if fit else _columns(count, ROW_WIDTH // across)
        rows = ceil(count / columns)
        width = fit.width if fit else columns * across + GAP
        height = fit.height if fit and fit.height else rows * down + GAP
        if not is_within(width, height, MAX_SIDE):
            advice = way_to_smaller(
                self.settings, lambda by: is_within(width // by, height // by, MAX_SIDE)
            )
            # Each frame is within the limit, but two of them need not be.
            if is_within(FEWEST_FRAMES * across + GAP, down + GAP, MAX_SIDE):
                advice += self._or_fewer()
            raise LimitError(
                f"a {width}x{height} filmstrip is past the limit of {MAX_SIDE:,} pixels a side, or "
                f"2^28 in all; {advice}"
            )
        self._sheet = np.full((height, width), LINE, np.uint8)
        self._places = product(_starts(rows, down, height), _starts(columns, across, width))

    def _or_fewer(self) -> str:
        can_be_fewer = self.plan.count > FEWEST_FRAMES
        return f", or {self.plan.scene.schedule.way_to_fewer}" if can_be_fewer else ""

    def add(self, pattern: Pattern) -> None:
        top, left = next(self._places)
        frame = self.raster.frame(pattern.grid, pattern.generation)
        self._sheet[top : top + self.raster.height, left : left + self.raster.width] = frame

    def finish(self) -> None:
        save = save_svg if extension_of(self.plan.path) == ".svg" else save_png
        save(self._sheet, self.raster.palette, self.stream)


def _columns(count: int, room: int) -> int:
    """The columns for ``count`` frames, where a row has room for ``room`` of them."""
    return _evened(count, max(LEAST_COLUMNS, room))


def _evened(count: int, columns: int) -> int:
    """The fewest columns that need no more rows, so that the last row is nearly full."""
    rows = ceil(count / columns)
    return ceil(count / rows)


def _share(sheet: Fit, columns: int, count: int) -> Fit | None:
    """The size of each frame, or None if the gaps leave nothing."""
    rows = ceil(count / columns)
    width = (sheet.width - GAP) // columns - GAP
    height = (sheet.height - GAP) // rows - GAP if sheet.height else None
    if width < 1 or (height is not None and height < 1):
        return None
    return Fit(width, height)


def _starts(count: int, step: int, length: int) -> range:
    """Where frames start along one side of the sheet, so that they are centred on it."""
    first = (length - count * step + GAP) // 2
    return range(first, first + count * step, step)
