"""A colour for each state and each age of a trail, and the cells as numbers of those colours."""

from collections import deque
from collections.abc import Iterable
from itertools import chain
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from lifebatch.grids.box import Box
from lifebatch.grids.grid import Grid

Pixels = NDArray[np.uint8]
Colour = tuple[int, int, int]

DEAD, ALIVE, LINE, UNCHANGED, FIRST_SHADE = range(5)
MOST_SHADES = 256 - FIRST_SHADE
TRAIL_BRIGHTNESS = 0.6  # at its start, so that live cells stand out from it


class Palette:
    def __init__(self, dead: Colour, alive: Colour, trail: int = 0) -> None:
        self.trail = trail
        brightness = TRAIL_BRIGHTNESS * np.arange(trail, 0, -1) / max(1, trail)
        off, on = np.array([dead, alive])
        # Rounding towards the live colour keeps the faintest shade from vanishing.
        shades = on + np.trunc((1 - brightness[:, None]) * (off - on))
        self.colours: Pixels = np.vstack((off, on, (5 * off + on) // 6, off, shades)).astype(
            np.uint8
        )
        self.of_age = np.array([ALIVE, *range(FIRST_SHADE, FIRST_SHADE + trail), DEAD], np.uint8)


class Painter:
    """Is shown one frame after another, and remembers as many as the trail needs."""

    def __init__(self, palette: Palette, earlier: Iterable[Grid], *, box_moves: bool) -> None:
        self._palette, self._box_moves = palette, box_moves
        self._earlier = iter(earlier)  # not read until the first frame
        self._unseen: deque[Grid] = deque(
            maxlen=palette.trail
        )  # by `_ages`, which needs a fixed box
        self._ages: Pixels | None = None

    def cells(self, grid: Grid, box: Box, shrink: int = 1) -> Pixels:
        live = grid.to_numpy(box, shrink=shrink)
        if not (trail := self._palette.trail):
            return live.view(np.uint8)
        self._unseen += self._earlier
        ages = np.full(live.shape, trail + 1, np.uint8) if self._ages is None else self._ages
        for lit in chain((each.to_numpy(box, shrink=shrink) for each in self._unseen), [live]):
            ages = (np.minimum(ages, trail) + 1) * ~lit
        if self._box_moves:
            self._unseen.append(grid)
        else:
            self._ages = ages
            self._unseen.clear()
        return self._palette.of_age.take(ages)


def save_png(pixels: Pixels, palette: Palette, stream: BinaryIO) -> None:
    from PIL import Image

    image = Image.fromarray(pixels)
    image.putpalette(palette.colours.tobytes())
    image.save(stream, "PNG")
