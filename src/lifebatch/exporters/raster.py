"""Cells to pixels, once for every picture."""

from __future__ import annotations

import io
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from lifebatch.core.box import Box
from lifebatch.core.camera import Camera
from lifebatch.core.grid import Grid
from lifebatch.exporters.palette import LINE, UNCHANGED, Colour, Painter, Palette, Pixels, save_png

FITTED_SIDE, MOST_FITTED_SCALE, SHRUNK_SIDE = 640, 16, 2048
LEAST_LINED_SCALE = 3
AMBER, SLATE = (255, 209, 102), (31, 42, 68)  # slate stands out from a white page and a black one
ONE_CELL = Box(0, 0, 1, 1)


@dataclass(frozen=True)
class Style:
    dead: Colour = SLATE
    alive: Colour = AMBER
    scale: int | None = None
    grid_lines: bool = False
    trail: int = 0
    fitted_side: int = FITTED_SIDE


def _fitted(box: Box, style: Style) -> tuple[int, int]:
    """Pixels to a cell, and cells to a pixel."""
    longer = max(box.width, box.height, 1)
    if style.scale:
        return style.scale, 1
    return max(1, min(MOST_FITTED_SCALE, style.fitted_side // longer)), -(-longer // SHRUNK_SIDE)


def least_size(least: Box, most: Box, style: Style) -> tuple[int, int]:
    """The least width and height of the picture of any box between two."""
    scale, shrink = _fitted(most, style)
    return -(-least.width // shrink) * scale, -(-least.height // shrink) * scale


class Raster:
    """A frame is small, an element to a cell, until it is enlarged: only what changes need be.

    Where a camera moves by parts of a cell, or there is a caption, a frame is pixels already.
    """

    def __init__(
        self,
        camera: Camera,
        style: Style,
        states: int,
        earlier: Iterable[Grid],
        digits: Sequence[int] = (),
    ) -> None:
        """``earlier`` is the frames before the first. ``digits`` asks for a caption."""
        self._camera, self.palette = camera, Palette(style.dead, style.alive, style.trail, states)
        self._painter = Painter(self.palette, earlier, box_moves=camera.moves)
        self._scale, self._shrink = _fitted(camera.box, style)
        self.width, self.height = self._cells_size = least_size(camera.box, camera.box, style)
        self.has_lines = style.grid_lines and self._scale >= LEAST_LINED_SCALE
        self._caption = None
        if digits:
            from lifebatch.exporters.caption import Caption

            self._caption = Caption(self.width, digits)
            self.width, self.height = self._caption.width, self.height + self._caption.height
        self._is_pixels = camera.moves or bool(digits)
        self.unit = 1 if self._is_pixels else self._scale  # pixels to a frame's element

    def frame(self, grid: Grid, generation: int) -> Pixels:
        camera, scale = self._camera, self._scale
        if not camera.moves:
            frame = self._painter.cells(grid, camera.box, self._shrink)
            frame = self._zoomed(frame, 0, 0) if self._is_pixels else frame
        else:
            (x, left), (y, top) = (divmod(n, scale) for n in camera.offset(generation, scale))
            box = Box(
                camera.box.x + x, camera.box.y + y, camera.box.width + 1, camera.box.height + 1
            )
            pixels = self._zoomed(self._painter.cells(grid, box, self._shrink), 1, 1)
            frame = pixels[top : top + self._cells_size[1], left : left + self._cells_size[0]]
        if self._caption:
            return self._caption.under(frame, (generation, grid.population))
        return frame

    def enlarged(self, frame: Pixels, left: int = 0, top: int = 0) -> Pixels:
        """The pixels of a frame, or of a part that is so far from its corner."""
        return np.ascontiguousarray(frame) if self._is_pixels else self._zoomed(frame, left, top)

    def _zoomed(self, cells: Pixels, left: int, top: int) -> Pixels:
        scale = self._scale
        if scale in (2, 4, 8):  # the same as repeating, and several times faster
            rows = (cells * np.dtype(f"u{scale}").type(int("01" * scale, 16))).view(np.uint8)
        else:
            rows = cells.repeat(scale, axis=1) if scale > 1 else cells
        pixels: Pixels = rows.repeat(scale, axis=0)
        if self.has_lines:
            # Lines go between cells, so none is drawn along the picture's own top or left.
            for lines in (
                pixels[0 if top else scale :: scale],
                pixels[:, 0 if left else scale :: scale],
            ):
                lines[lines != UNCHANGED] = LINE
        return pixels


def png_of(grid: Grid, box: Box, states: int) -> bytes:
    raster, file = Raster(Camera(box or ONE_CELL), Style(), states, ()), io.BytesIO()
    save_png(raster.enlarged(raster.frame(grid, 0)), raster.palette, file)
    return file.getvalue()
