"""Cells to pixels, once for every picture, with the options that the pictures share."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from lifebatch.errors import LimitError
from lifebatch.exporters.base import Exporter, Option, Plan
from lifebatch.exporters.support import check_extension
from lifebatch.grids.box import Box
from lifebatch.model.pattern import Pattern
from lifebatch.model.topology import Topology

Pixels = NDArray[np.uint8]
Colour = tuple[int, int, int]

DEAD, ALIVE, LINE, UNCHANGED = range(4)  # a pixel is one of these
FITTED_SIDE, MOST_FITTED_SCALE, SHRUNK_SIDE = 640, 16, 2048
LEAST_LINED_SCALE = 3
ONE_CELL = Box(0, 0, 1, 1)
MAX_FRAMES, MAX_PIXELS, MAX_FPS = 100_000, 1 << 28, 50


def _colour(text: str) -> Colour:
    from PIL import ImageColor

    # A shell takes an unquoted # for a comment, so it may be left out.
    text = f"#{text}" if re.fullmatch(r"([0-9a-fA-F]{3}){1,2}", text) else text
    text = f"rgb({text})" if re.fullmatch(r"[0-9]+,[0-9]+,[0-9]+", text) else text
    try:
        red, green, blue, *alpha = ImageColor.getrgb(text)
    except ValueError:
        raise ValueError("a colour is a name like 'navy', or hex like '#1f2a44'") from None
    if alpha not in ([], [255]) or max(red, green, blue) > 255:
        raise ValueError("a colour is opaque, with parts from 0 to 255")
    return red, green, blue


def _scale(text: str) -> int:
    if not re.fullmatch(r"0*[1-9][0-9]{0,8}", text):
        raise ValueError("it is a whole number of pixels, from 1 up")
    return int(text)


def _fps(text: str) -> float:
    if not re.fullmatch(r"[0-9]*\.?[0-9]+", text) or not 0.1 <= float(text) <= MAX_FPS:
        raise ValueError(f"it is from 0.1 to the limit of {MAX_FPS}; browsers slow anything faster")
    return float(text)


def _view(text: str) -> Box:
    place, side = r" *(-?[0-9]{1,19}) *", r" *(0*[1-9][0-9]{0,18}) *"
    if not (parts := re.fullmatch(f"{place},{place},{side},{side}", text)):
        raise ValueError("a view is X,Y,W,H, like 0,0,80,60")
    return Box(*map(int, parts.groups()))


def _switch(text: str) -> bool:
    if text.lower() not in ("true", "false", "yes", "no", "on", "off", "1", "0"):
        raise ValueError("it is true or false")
    return text.lower() in ("true", "yes", "on", "1")


FPS = Option("fps", f"frames a second, at most {MAX_FPS}", 10, _fps)
VIEW = Option("view", "the cells shown, as X,Y,W,H", None, _view)
# Amber on slate: the slate stands out from both a white page and a black one.
COLOURS = (
    Option("alive-color", "the colour of live cells", "#ffd166", _colour),
    Option("dead-color", "the colour of dead cells", "#1f2a44", _colour),
)
STILL_OPTIONS = (
    Option("scale", f"pixels a cell; by default, what fits {FITTED_SIDE}", None, _scale),
    *COLOURS,
    Option("grid-lines", "draw lines between the cells", False, _switch),
    VIEW,
)


def colours(settings: Mapping[str, Any]) -> tuple[Colour, Colour]:
    """Dead, then alive."""
    dead, alive = (settings[key] for key in ("dead-color", "alive-color"))
    return _parsed(dead), _parsed(alive)


def _parsed(colour: Colour | str) -> Colour:
    return _colour(colour) if isinstance(colour, str) else colour


def check_frames(plan: Plan) -> None:
    if plan.count > MAX_FRAMES:
        raise LimitError(
            f"{plan.count:,} frames are past the limit of {MAX_FRAMES:,}; "
            "raise --every, or lower -n"
        )


def shown_box(plan: Plan, settings: Mapping[str, Any]) -> Box:
    return settings["view"] or plan.area or ONE_CELL


def frame_start(index: int, fps: float, ticks_per_second: int) -> int:
    """Rounding each start, not each length, keeps a long animation on time."""
    return int(index * ticks_per_second / fps + 0.5)


def _fitted(box: Box, settings: Mapping[str, Any], max_side: int) -> tuple[int, int, int, int]:
    """Pixels to a cell, cells to a pixel, and the width and height that they give."""
    longer = max(box.width, box.height)
    scale = settings["scale"] or max(1, min(MOST_FITTED_SCALE, FITTED_SIDE // longer))
    shrink = 1 if settings["scale"] else -(-longer // SHRUNK_SIDE)
    width, height = (-(-side // shrink) * scale for side in (box.width, box.height))
    if max(width, height) > max_side or width * height > MAX_PIXELS:
        raise LimitError(
            f"a {width}x{height} picture is past the limit of {max_side:,} pixels a side, or 2^28 "
            "in all; lower --scale, or choose a --view"
        )
    return scale, shrink, width, height


class PictureExporter(Exporter):
    """An exporter that draws with a ``Raster``."""

    options: ClassVar[Sequence[Option]] = (*STILL_OPTIONS, FPS)
    _extensions: ClassVar[Sequence[str]]

    @classmethod
    def _max_side(cls, path: str) -> int:
        return 65_535

    @classmethod
    def check(cls, path: str, settings: Mapping[str, Any], topology: Topology | None) -> None:
        check_extension(path, *cls._extensions)
        if topology:
            _fitted(settings["view"] or topology.box or ONE_CELL, settings, cls._max_side(path))

    def start(self) -> None:
        self._raster = Raster(self.plan, self.settings, self._max_side(self.plan.path))


class Raster:
    def __init__(self, plan: Plan, settings: Mapping[str, Any], max_side: int) -> None:
        check_frames(plan)
        self._box = shown_box(plan, settings)
        self.scale, self._shrink, self.width, self.height = _fitted(self._box, settings, max_side)
        self.has_lines = settings["grid-lines"] and self.scale >= LEAST_LINED_SCALE
        if settings["grid-lines"] and not self.has_lines:
            plan.warn(f"grid lines are left out, since they need a --scale of {LEAST_LINED_SCALE}")
        dead, alive = np.array(colours(settings))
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
