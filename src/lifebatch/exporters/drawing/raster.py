"""Cells to pixels, once for every picture.

A *frame* holds numbers of the palette's colours. Where it can, it has one element for each cell,
and is enlarged to pixels later: an animation then compares small arrays, and enlarges only what
changed. If the camera moves by parts of a cell, or cells are shaded, or there is a caption or a
margin, it is pixels from the start.
"""

from collections.abc import Sequence
from math import gcd
from typing import NamedTuple

import numpy as np

from lifebatch.core import Box, Camera
from lifebatch.core.camera import FITTED_SIDE, CellMap, Zoom, default_zoom
from lifebatch.core.cells import Grid
from lifebatch.core.painting import (
    AMBER,
    DEAD,
    INK,
    LINE,
    SLATE,
    UNCHANGED,
    ColourTable,
    Painter,
    Palette,
    Pixels,
    frames_remembered,
    state_colours,
)
from lifebatch.core.rules.family import Colour
from lifebatch.errors import LifebatchError
from lifebatch.patterns import Rule

LEAST_LINED_SCALE = 3
LEAST_FILLED = 0.75  # of a fitted picture's width or height, by cells of whole pixels


class Theme(NamedTuple):
    """Lines, shades and lettering are all mixed from these two."""

    dead: Colour
    alive: Colour


THEMES = {"dark": Theme(SLATE, AMBER), "light": Theme((255, 255, 255), INK)}


class Fit(NamedTuple):
    """A size in pixels. With no height, a picture is as high as its cells need."""

    width: int
    height: int | None = None


class Style(NamedTuple):
    dead: Colour = SLATE
    alive: Colour = AMBER
    scale: int | None = None
    grid_lines: bool = False
    trail: int = 0
    fitted_side: int = FITTED_SIDE
    fit: Fit | None = None
    is_transparent: bool = False  # Then `dead` only tints lines, the counter and a GIF's shades.
    is_chosen: bool = False  # A colour or a theme was given, which wins over a rule's colours.
    own: Sequence[Colour] = ()  # the rule's colour for each state but 0
    by_streak: bool = False

    @property
    def frames_remembered(self) -> int:
        return frames_remembered(self.trail, by_streak=self.by_streak)

    def for_rule(self, rule: Rule) -> "Style":
        colours = {} if self.is_chosen else rule.family.colours
        dead, alive, own = state_colours(rule.family, colours, self.dead, self.alive)
        return self._replace(dead=dead, alive=alive, own=own)

    def palette(self, states: int) -> Palette:
        return Palette(
            self.dead,
            self.alive,
            self.trail,
            states,
            own=self.own,
            is_transparent=self.is_transparent,
            by_streak=self.by_streak,
        )


def zoom_for(box: Box, style: Style) -> Zoom:
    if style.scale:
        return Zoom(style.scale, 1)
    return default_zoom(box, style.fitted_side)


def zoom_to_fit(box: Box, fit: Fit, digits: Sequence[int]) -> Zoom | None:
    """In whole pixels if they fill enough of the room. None if the caption leaves no room."""
    height = fit.height
    if digits:
        from lifebatch.exporters.drawing.caption import Caption

        caption = Caption(fit.width, digits, fit.height)
        if caption.width > fit.width or (height and caption.height >= height):
            return None
        if height:
            height -= caption.height
    sides = [(box.width, fit.width)]
    if height:
        sides.append((box.height, height))
    scale = min(pixels // cells for cells, pixels in sides)
    if any(cells * scale >= LEAST_FILLED * pixels for cells, pixels in sides):
        return Zoom(scale, 1)
    is_limited_by_height = height and height * box.width < fit.width * box.height
    cells, pixels = sides[-1 if is_limited_by_height else 0]
    common = gcd(pixels, cells)
    return Zoom(pixels // common, cells // common)


def least_size(least: Box, most: Box, style: Style) -> tuple[int, int]:
    """The least width and height of the picture of any box between two."""
    if style.fit:
        return style.fit.width, style.fit.height or 1
    zoom = zoom_for(most, style)
    return zoom.pixels(least.width), zoom.pixels(least.height)


class Raster:
    def __init__(
        self,
        camera: Camera,
        style: Style,
        states: int,
        earlier: Sequence[Grid],
        digits: Sequence[int] = (),
    ) -> None:
        """``earlier`` is the frames before the first. ``digits`` asks for a caption."""
        self._camera = camera
        fit = style.fit
        zoom = zoom_to_fit(camera.box, fit, digits) if fit else zoom_for(camera.box, style)
        if not zoom:
            raise LifebatchError("the counter does not fit; raise --fit, or leave out --counter")
        self._zoom = zoom
        palette = style.palette(states)
        self._painter = Painter(palette, earlier, box_moves=camera.moves)
        self._shader = None
        if not zoom.is_whole:
            from lifebatch.core.shading import shader_for

            self._shader = shader_for(palette, earlier, camera, zoom)
        self.palette: ColourTable = self._shader.shades if self._shader else palette
        self.has_lines = style.grid_lines and zoom.is_whole and zoom.scale >= LEAST_LINED_SCALE
        self.width = fit.width if fit else self._zoom.pixels(camera.box.width)
        self.height = self._zoom.pixels(camera.box.height)
        exact_height = fit.height if fit else None
        self._caption = None
        if digits:
            from lifebatch.exporters.drawing.caption import Caption

            self._caption = Caption(self.width, digits, exact_height)
            self.width = self._caption.width
            self.height += self._caption.height
        self.height = exact_height or self.height
        self._height_for_cells = self.height - (self._caption.height if self._caption else 0)
        self.is_fitted = fit is not None
        self._frames_are_pixels = camera.moves or bool(digits or fit or self._shader)
        self.unit = 1 if self._frames_are_pixels else self._zoom.scale  # pixels to an element

    def frame(self, grid: Grid, generation: int) -> Pixels:
        if self._shader:
            frame = self._shader.pixels(grid, generation)
        elif self._camera.moves:
            frame = self._moving_view(grid, generation)
        else:
            frame = self._painter.cells(grid, self._camera.box)
            if self._frames_are_pixels:
                frame = self._zoomed(frame, 0, 0)
        if self.is_fitted:
            frame = _centred(frame, self.width, self._height_for_cells)
        if self._caption:
            return self._caption.under(frame, (generation, grid.population))
        return frame

    def enlarged(self, frame: Pixels, left: int = 0, top: int = 0) -> Pixels:
        """The pixels of a frame, or of a part that is so far from its corner."""
        if self._frames_are_pixels:
            return np.ascontiguousarray(frame)
        return self._zoomed(frame, left, top)

    def cell_map(self, generation: int) -> CellMap | None:
        if not self._zoom.is_whole:
            return None
        scale = self._zoom.scale
        box = self._camera.box
        left = (self.width - box.width * scale) // 2
        top = (self._height_for_cells - box.height * scale) // 2
        across, down = self._camera.offset(generation, scale)
        x = left + scale - 1 - across % scale
        y = top + scale - 1 - down % scale
        return CellMap(x, y, scale, box.width, box.height)

    def _moving_view(self, grid: Grid, generation: int) -> Pixels:
        """Draws a cell more each way, and cuts off the part of one that the camera has passed."""
        view = self._camera.box
        zoom = self._zoom
        box, left, top = self._camera.cells_touched(generation, zoom.scale)
        pixels = self._zoomed(self._painter.cells(grid, box), 1, 1)
        return pixels[top : top + zoom.pixels(view.height), left : left + zoom.pixels(view.width)]

    def _zoomed(self, cells: Pixels, left: int, top: int) -> Pixels:
        scale = self._zoom.scale
        pixels: Pixels = _widened(cells, scale).repeat(scale, axis=0)
        if self.has_lines:
            # Lines go between cells, so none is drawn along the picture's own top or left.
            rows = pixels[0 if top else scale :: scale]
            columns = pixels[:, 0 if left else scale :: scale]
            for lines in (rows, columns):
                lines[lines != UNCHANGED] = LINE
        return pixels


def _centred(pixels: Pixels, width: int, height: int) -> Pixels:
    rows, columns = pixels.shape
    top = (height - rows) // 2
    left = (width - columns) // 2
    whole = np.full((height, width), DEAD, np.uint8)
    whole[top : top + rows, left : left + columns] = pixels
    return whole


def _widened(cells: Pixels, scale: int) -> Pixels:
    if scale == 1:
        return cells
    if scale not in (2, 4, 8):
        return cells.repeat(scale, axis=1)
    # Multiplying by 0x0101 repeats each byte, several times faster than `repeat` does.
    each_byte = np.dtype(f"u{scale}").type(int("01" * scale, 16))
    wide: Pixels = (cells * each_byte).view(np.uint8)
    return wide
