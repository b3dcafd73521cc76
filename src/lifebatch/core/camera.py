"""Which cells a picture shows, at any generation."""

from typing import NamedTuple

from lifebatch.core.box import Box

FITTED_SIDE = 640  # pixels, within which the default scale keeps a picture
MOST_FITTED_SCALE = 16
SHRUNK_SIDE = 2048  # cells, past which several share a pixel
ONE_CELL = Box(0, 0, 1, 1)


class Camera(NamedTuple):
    """``box`` is the view at the generation ``anchor``. ``velocity`` is dx, dy and generations."""

    box: Box
    anchor: int = 0
    velocity: tuple[int, int, int] = (0, 0, 1)

    @property
    def moves(self) -> bool:
        dx, dy, _ = self.velocity
        return bool(dx or dy)

    def offset(self, generation: int, scale: int) -> tuple[int, int]:
        """How far it has gone, to the nearest pixel."""
        dx, dy, period = self.velocity
        stretch = scale * (generation - self.anchor)
        return _nearest(dx * stretch, period), _nearest(dy * stretch, period)

    def view(self, generation: int) -> Box:
        """To the nearest cell."""
        return self.box.moved(*self.offset(generation, 1)) if self.moves else self.box

    def cells_touched(self, generation: int, scale: int) -> tuple[Box, int, int]:
        """The view with a cell more each way, and the pixel of that at which the view starts."""
        across, down = self.offset(generation, scale)
        dx, left = divmod(across, scale)
        dy, top = divmod(down, scale)
        view = self.box
        return Box(view.x + dx, view.y + dy, view.width + 1, view.height + 1), left, top

    def held(self, box: Box, generation: int) -> Box:
        """The least box at the anchor that, moving with this camera, holds another later on."""
        dx, dy, period = self.velocity
        x = dx * (self.anchor - generation)
        y = dy * (self.anchor - generation)
        rounded_down = box.moved(x // period, y // period)
        rounded_up = box.moved(-(-x // period), -(-y // period))
        return rounded_down | rounded_up


def _nearest(numerator: int, denominator: int) -> int:
    """A quotient with halves rounded up, in integers, since a float would lose large ones."""
    return (2 * numerator + denominator) // (2 * denominator)


class Zoom(NamedTuple):
    """So many pixels to so many cells."""

    scale: int
    shrink: int

    @property
    def is_whole(self) -> bool:
        """Whether each cell has whole pixels to itself."""
        return self.shrink == 1

    def pixels(self, cells: int) -> int:
        return -(-cells * self.scale // self.shrink)


class CellMap(NamedTuple):
    """Where the cells lie in a picture, if each has whole pixels."""

    x: int  # the bottom right pixel of the first cell, which no grid line covers
    y: int
    scale: int
    columns: int
    rows: int


def default_zoom(box: Box, fitted_side: int = FITTED_SIDE) -> Zoom:
    longer = max(box.width, box.height, 1)
    scale = max(1, min(MOST_FITTED_SCALE, fitted_side // longer))
    return Zoom(scale, -(-longer // SHRUNK_SIDE))
