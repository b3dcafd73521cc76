"""A colour for each state and each age of a trail, and the cells as numbers of those colours."""

from collections import deque
from collections.abc import Iterable
from itertools import chain
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from lifebatch.core.box import Box
from lifebatch.core.grid import Grid, ages_of
from lifebatch.core.states import in_state_one

Pixels = NDArray[np.uint8]
Colour = tuple[int, int, int]

DEAD, ALIVE, LINE, UNCHANGED, FIRST_SHADE = range(5)
MOST_SHADES = 256 - FIRST_SHADE
TRAIL_BRIGHTNESS = 0.6  # at its start, so that live cells stand out from it


class Palette:
    def __init__(self, dead: Colour, alive: Colour, trail: int = 0, states: int = 2) -> None:
        """A cell's age is 0 while it lives, and then counts its dying states and its trail."""
        self.trail, self.dying = trail, states - 2
        ages = self.dying + trail
        count = min(ages, MOST_SHADES)  # past that, neighbours share a shade
        brightest = max(TRAIL_BRIGHTNESS, self.dying / (self.dying + 1))
        brightness = brightest * np.arange(count, 0, -1) / max(1, count)
        off, on = np.array([dead, alive])
        # Rounding towards the live colour keeps the faintest shade from vanishing.
        shades = on + np.trunc((1 - brightness[:, None]) * (off - on))
        self.colours: Pixels = np.vstack((off, on, (5 * off + on) // 6, off, shades)).astype(
            np.uint8
        )
        self.of_age = np.array(
            [ALIVE, *(FIRST_SHADE + age * count // ages for age in range(ages)), DEAD], np.uint8
        )


class Painter:
    """Is shown one frame after another, and remembers as many as the trail needs."""

    def __init__(self, palette: Palette, earlier: Iterable[Grid], *, box_moves: bool) -> None:
        self._palette, self._box_moves = palette, box_moves
        self._earlier = iter(earlier)  # not read until the first frame
        # Frames that `_ages` has not taken in, which it can do only for a fixed box.
        self._unseen: deque[Grid] = deque(maxlen=palette.trail)
        self._ages: NDArray[np.uint16] | None = None

    def cells(self, grid: Grid, box: Box, shrink: int = 1) -> Pixels:
        palette, now = self._palette, _states(grid, box, shrink)
        if not palette.trail:
            return np.roll(palette.of_age, 1).take(now) if palette.dying else now
        self._unseen += self._earlier
        faded = palette.dying + palette.trail
        ages = np.full(now.shape, faded + 1, np.uint16) if self._ages is None else self._ages
        for states in chain((_states(each, box, shrink) for each in self._unseen), [now]):
            ages = (np.clip(ages, palette.dying, faded) + 1) * (states == 0)
            if palette.dying:
                ages += states - (states > 0)
        if self._box_moves:
            self._unseen.append(grid)
        else:
            self._ages = ages
            self._unseen.clear()
        return palette.of_age.take(ages)


def _states(grid: Grid, box: Box, shrink: int) -> Pixels:
    """Where cells share a pixel, it is live if any is, or else in the first dying state."""
    if shrink == 1:
        return grid.to_states(box)
    lit = grid.to_numpy(box, shrink=shrink).view(np.uint8)
    return 2 * lit - in_state_one(grid).to_numpy(box, shrink=shrink) if ages_of(grid) else lit


def save_png(pixels: Pixels, palette: Palette, stream: BinaryIO) -> None:
    from PIL import Image

    image = Image.fromarray(pixels)
    image.putpalette(palette.colours.tobytes())
    image.save(stream, "PNG")
