"""Cells to pixels, once for every picture."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifebatch.grids.box import Box
from lifebatch.model.pattern import Pattern

Pixels = NDArray[np.uint8]
Colour = tuple[int, int, int]

DEAD, ALIVE, LINE, UNCHANGED = range(4)  # a pixel is one of these
FITTED_SIDE, MOST_FITTED_SCALE, SHRUNK_SIDE = 640, 16, 2048
LEAST_LINED_SCALE = 3


@dataclass(frozen=True)
class Style:
    dead: Colour
    alive: Colour
    scale: int | None = None
    grid_lines: bool = False


def _fitted(box: Box, style: Style) -> tuple[int, int]:
    """Pixels to a cell, and cells to a pixel."""
    longer = max(box.width, box.height, 1)
    if style.scale:
        return style.scale, 1
    return max(1, min(MOST_FITTED_SCALE, FITTED_SIDE // longer)), -(-longer // SHRUNK_SIDE)


def least_size(least: Box, most: Box, style: Style) -> tuple[int, int]:
    """The least width and height of the picture of any box between two."""
    scale, shrink = _fitted(most, style)
    return -(-least.width // shrink) * scale, -(-least.height // shrink) * scale


class Raster:
    def __init__(self, box: Box, style: Style) -> None:
        self._box = box
        self.scale, self._shrink = _fitted(box, style)
        self.width, self.height = least_size(box, box, style)
        self.has_lines = style.grid_lines and self.scale >= LEAST_LINED_SCALE
        dead, alive = np.array([style.dead, style.alive])
        self.palette: Pixels = np.array([dead, alive, (5 * dead + alive) // 6, dead], np.uint8)

    def cells(self, pattern: Pattern) -> Pixels:
        """The picture before it is enlarged."""
        return pattern.grid.to_numpy(self._box, shrink=self._shrink).view(np.uint8)

    def enlarged(self, cells: Pixels, left: int = 0, top: int = 0) -> Pixels:
        """The pixels of some cells, which are so far from the picture's corner."""
        scale = self.scale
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
