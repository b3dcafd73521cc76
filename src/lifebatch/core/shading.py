"""Pictures in which a pixel covers several cells, or parts of cells.

Such a pixel has the *ink* that covers most of it, at a strength that follows the share of it that
is alive. Most pictures have one ink, the live colour. A rule's own colours are more, and so are
those of ``--color-by age``.
"""

from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterable, Iterator
from math import ceil

import numpy as np

from lifebatch.core.box import Box
from lifebatch.core.camera import Camera, Zoom
from lifebatch.core.cells import Grid, Ints
from lifebatch.core.cells.density import Shares, live_shares
from lifebatch.core.cells.states import each_state, in_state_one
from lifebatch.core.painting import (
    ALIVE,
    ALPHA,
    DEAD,
    FIRST_SHADE,
    LONGEST_STREAK,
    MOST_SHADES,
    OPAQUE,
    ColourTable,
    Painter,
    Palette,
    Pixels,
    faded,
)

# The strength of a pixel with one live cell among very many, in a picture that is full or empty.
LONE_WHEN_FULL = 0.3
LONE_WHEN_EMPTY = 0.6
MOST_LEVELS = 28  # With one ink, the colours then take five bits.
MOST_INKS = 42  # Each then has six levels.
LEAST_COUNTED = 2  # cells along a pixel, from which no cell is split between pixels
CELL_PARTS = 256  # to which a moving camera's place is rounded


class Shades(ColourTable):
    """A palette's first colours, and then each of its inks from faint to full."""

    def __init__(self, palette: Palette) -> None:
        inks = palette.inks[:: ceil(len(palette.inks) / MOST_INKS)]
        self.ink_of = np.zeros(len(palette.colours), np.uint8)  # by a colour's number in `palette`
        for number in palette.inks:
            self.ink_of[number] = inks.index(palette.nearest(palette.colours[number], inks))
        self._levels = min(MOST_LEVELS, MOST_SHADES // len(inks))
        strengths = np.tile(np.arange(1, self._levels + 1) / self._levels, len(inks))
        on = palette.colours[inks].repeat(self._levels, axis=0).astype(int)
        shades = faded(on, palette.colours[DEAD], strengths)
        self.colours = np.vstack((palette.colours[:FIRST_SHADE], shades)).astype(np.uint8)
        self.is_transparent = palette.is_transparent
        self.rgba = np.insert(self.colours, ALPHA, OPAQUE, axis=1)
        if self.is_transparent:
            self.rgba[DEAD, ALPHA] = 0
            self.rgba[FIRST_SHADE:] = np.column_stack((on, np.ceil(strengths * OPAQUE)))

    def numbers(self, inks: Pixels, strengths: Shares) -> Pixels:
        levels = (np.minimum(strengths, 1) * self._levels + 0.5).astype(np.uint8)
        numbers: Pixels = (inks * self._levels + levels + (FIRST_SHADE - 1)) * (levels > 0)
        return numbers


class Shader(ABC):
    """Is shown one frame after another, and draws each in the colours of ``shades``."""

    def __init__(self, palette: Palette, camera: Camera, zoom: Zoom) -> None:
        self.shades = Shades(palette)
        self._palette = palette
        self._camera = camera
        self._shape = zoom.pixels(camera.box.height), zoom.pixels(camera.box.width)

    @abstractmethod
    def pixels(self, grid: Grid, generation: int) -> Pixels: ...

    def _mixed(self, layers: Iterable[tuple[int, Shares]]) -> tuple[Pixels, Shares]:
        """Each pixel's ink and its whole share. Of equal inks, the first is taken."""
        inks = np.zeros(self._shape, np.uint8)
        total = np.zeros(self._shape, np.float32)
        largest = np.zeros(self._shape, np.float32)
        for ink, shares in layers:
            total += shares
            if len(self._palette.inks) > 1:
                inks[shares > largest] = ink
                np.maximum(largest, shares, out=largest)
        return inks, total


def shader_for(palette: Palette, earlier: Iterable[Grid], camera: Camera, zoom: Zoom) -> Shader:
    kind = _Counter if zoom.shrink >= LEAST_COUNTED * zoom.scale else _Resampler
    return kind(palette, earlier, camera, zoom)


class _Resampler(Shader):
    """Where cells are about a pixel's size, each is painted, and shared out by area."""

    def __init__(
        self, palette: Palette, earlier: Iterable[Grid], camera: Camera, zoom: Zoom
    ) -> None:
        super().__init__(palette, camera, zoom)
        self._painter = Painter(palette, earlier, box_moves=camera.moves)
        # A cell that is smaller than a pixel may be split four ways, and must still show.
        self._boost = max(1, zoom.shrink / zoom.scale) ** 3

    def pixels(self, grid: Grid, generation: int) -> Pixels:
        box, left, top = self._camera.cells_touched(generation, CELL_PARTS)
        cells = self._painter.cells(grid, box)
        rows, columns = self._shape
        ink_of = self.shades.ink_of

        def layer(ink: int) -> tuple[int, Shares]:
            strengths = (self._palette.strength * (ink_of == ink)).take(cells)
            in_rows = _resampled(strengths, top / CELL_PARTS, rows, axis=0)
            return ink, _resampled(in_rows, left / CELL_PARTS, columns, axis=1)

        is_used = np.zeros(len(ink_of), np.bool_)
        is_used[cells] = True
        inks, shares = self._mixed(map(layer, np.unique(ink_of[is_used]).tolist()))
        return self.shades.numbers(inks, _lifted(shares, np.minimum(self._boost * shares, 1)))


class _Counter(Shader):
    """Where many cells share a pixel, they are counted in their store and never painted.

    A trail is then of pixels: one that has emptied fades from the shade that it last had.
    """

    def __init__(
        self, palette: Palette, earlier: Iterable[Grid], camera: Camera, zoom: Zoom
    ) -> None:
        super().__init__(palette, camera, zoom)
        self._kept = deque(earlier, palette.frames_remembered)
        self._trail: tuple[Shares, Pixels] | None = None
        self._fading = palette.strength[palette.of_age[palette.dying + 1 :]]

    def pixels(self, grid: Grid, generation: int) -> Pixels:
        box = self._camera.view(generation)
        layers = self._by_streak(grid) if self._palette.by_streak else self._by_state(grid)
        inks, strengths = self._shaded(layers, box)
        if self._palette.trail:
            strengths = np.where(strengths > 0, strengths, self._faded(box))
        self._kept.append(grid)
        return self.shades.numbers(inks, strengths)

    def _shaded(self, layers: Iterable[tuple[int, Grid]], box: Box) -> tuple[Pixels, Shares]:
        def layer(number: int, cells: Grid) -> tuple[int, Shares]:
            shares = live_shares(cells.store, box, *self._shape)
            shares *= self._palette.strength[number]
            return self.shades.ink_of[number], shares

        inks, shares = self._mixed(layer(number, cells) for number, cells in layers)
        return inks, _lifted(shares, (shares > 0).astype(np.float32))

    def _by_state(self, grid: Grid) -> Iterator[tuple[int, Grid]]:
        """Sets of cells, each with its colour's number. The middle dying state stands for all."""
        palette = self._palette
        if palette.has_own_colours:
            for state, cells in reversed(list(each_state(grid))):
                yield palette.of_state[state], cells
        elif grid.ages:
            live = in_state_one(grid)
            yield ALIVE, live
            yield palette.of_state[2 + palette.dying // 2], Grid(grid.store) - live
        else:
            yield ALIVE, grid

    def _by_streak(self, grid: Grid) -> Iterator[tuple[int, Grid]]:
        streak = 1
        for earlier in reversed(self._kept):
            if streak == LONGEST_STREAK or not grid.population:
                break
            born_then = grid - earlier
            yield self._palette.of_streak[streak], born_then
            grid -= born_then
            streak += 1
        yield self._palette.of_streak[streak], grid

    def _faded(self, box: Box) -> Shares:
        """What earlier frames leave. For a fixed box, only the latest of them is new."""
        length = self._palette.trail
        if self._trail and not self._camera.moves:
            last, since = self._trail
            length_to_add = 1
        else:
            last = np.zeros(self._shape, np.float32)
            since = np.full(self._shape, length, np.uint8)
            length_to_add = length
        for earlier in list(self._kept)[-length_to_add:]:
            _, strengths = self._shaded(self._by_state(earlier), box)
            is_empty = strengths == 0
            last = np.where(is_empty, last, strengths)
            since = np.minimum(since + 1, length) * is_empty
        self._trail = last, since
        return last * self._fading.take(since)


def _lifted(shares: Shares, presence: Shares) -> Shares:
    """Strengths that follow the shares, but start high enough for a lone cell to show.

    A speck in an empty picture must be brighter to be found, and a full one needs the shades.
    """
    lone = LONE_WHEN_EMPTY + (LONE_WHEN_FULL - LONE_WHEN_EMPTY) * float(presence.mean())
    return (1 - lone) * shares + lone * presence


def _resampled(values: Shares, start: float, pixels: int, axis: int) -> Shares:
    """Means over equal parts of a span, which starts in the first value and is one value short."""
    span = values.shape[axis] - 1
    edges = start + np.arange(pixels + 1) * span / pixels
    first = edges[:-1].astype(np.int64)

    def weighted(cell: Ints) -> Shares:
        overlap = np.clip(edges[1:] - cell, 0, 1) - np.clip(edges[:-1] - cell, 0, 1)
        weights = np.expand_dims(overlap * pixels / span, 1 - axis).astype(np.float32)
        part: Shares = values.take(cell, axis, mode="clip") * weights
        return part

    means = weighted(first)
    for step in range(1, ceil(span / pixels) + 1):
        means += weighted(first + step)
    return means
