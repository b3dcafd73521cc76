"""GIF, a frame at a time.

Pillow's own writer keeps every frame until the end, and always spends 8 bits on a colour. So this
module writes the blocks itself, and needs only a compressor.
"""

import struct
from collections.abc import Callable
from typing import ClassVar, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifebatch.core.painting import DEAD, UNCHANGED, Pixels
from lifebatch.exporters.pictures import MAX_SIDE, AnimationExporter

LEAST_BITS = 2  # of a colour
MAX_DELAY = 65_535
LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
HAS_COLOURS = 0b1_001_0_000
HAS_SEE_THROUGH = 0b000_0_1
# These say what becomes of an image's rectangle when its time is up.
KEEP = 0b001_0_0
CLEAR = 0b010_0_0


def compress_with_pillow(pixels: Pixels, /, bits: int = LEAST_BITS) -> bytes:
    from lifebatch.exporters import pillow_lzw  # Pillow is slow to import.

    return pillow_lzw.compress(pixels, bits)


try:
    from lifebatch.exporters import lzw

    compress: Callable[[Pixels], bytes] = lzw.compress
except ImportError:
    compress = compress_with_pillow


class _Patch(NamedTuple):
    pixels: Pixels
    left: int
    top: int
    ticks: int
    is_cleared: bool


class _Canvas:
    """What a player has on its screen. Dead pixels are the transparent ones.

    A GIF's transparent pixel shows whatever was there before, so no image can take a cell away. All
    that can is the *disposal* of the image before, which clears that image's whole rectangle.

    So a frame waits until the next is known. Its rectangle holds what has to be drawn, and also
    every pixel that is about to vanish; if there are any such, it is cleared after its time. Then
    nothing is left on the canvas that the next frame lacks, and that frame draws whatever the
    canvas lacks. Still lifes outside the rectangle cost nothing.

    The first frame follows the last in just that way, since not every player starts a loop afresh.
    """

    def __init__(self, first: Pixels, ticks: int) -> None:
        self._first = first
        self._waiting = first
        self._ticks = ticks
        self._screen: Pixels | None = None

    def patch_before(self, following: Pixels, ticks: int) -> _Patch:
        """Draws the frame that was waiting. The following one waits in its place."""
        frame = self._waiting
        vanishing = (frame != DEAD) & (following == DEAD)
        # Some players take the size of the picture from its first image, so that one is whole.
        changed = np.ones_like(vanishing) if self._screen is None else frame != self._screen
        rows, columns = _rectangle_round(changed | vanishing)
        whole = frame[rows, columns]
        changes_only = whole * changed[rows, columns]
        pixels = np.ascontiguousarray(min(whole, changes_only, key=_roughness))
        patch = _Patch(pixels, columns.start, rows.start, self._ticks, bool(vanishing.any()))

        self._screen = frame.copy()
        if patch.is_cleared:
            self._screen[rows, columns] = DEAD
        self._waiting = following
        self._ticks = ticks
        return patch

    def last_patch(self) -> _Patch:
        return self.patch_before(self._first, 0)


class GifExporter(AnimationExporter):
    """An animation that loops for ever."""

    max_sides: ClassVar = {".gif": MAX_SIDE}
    ticks_per_second = 100
    _shown: Pixels | None = None  # if it is opaque
    _canvas: _Canvas | None = None  # if it is transparent

    def start(self) -> None:
        super().start()
        colours = self.raster.palette.colours
        self._bits = (len(colours) - 1).bit_length()
        table = colours.tobytes().ljust(3 << self._bits, b"\0")
        flags = HAS_COLOURS | (self._bits - 1)
        screen = struct.pack("<HHBBB", self.raster.width, self.raster.height, flags, 0, 0)
        self.stream.write(b"GIF89a" + screen + table + LOOP_FOR_EVER)

    def show(self, cells: Pixels, ticks: int) -> None:
        if self.raster.palette.is_transparent:
            self._show_transparent(self.raster.enlarged(cells), ticks)
        else:
            self._show_opaque(cells, ticks)

    def finish(self) -> None:
        super().finish()
        if self._canvas:
            self._write_patch(self._canvas.last_patch())
        self.stream.write(b";")

    def _show_opaque(self, cells: Pixels, ticks: int) -> None:
        if self._shown is None:
            image = self._image_of_cells(cells, 0, 0)
        else:
            image = self._changes(self._shown, cells)
        self._shown = cells
        first, *later = _delays(ticks)
        self._write(image, first, KEEP, UNCHANGED)
        for delay in later:
            nothing = self._image_of_cells(np.full((1, 1), UNCHANGED, np.uint8), 0, 0)
            self._write(nothing, delay, KEEP, UNCHANGED)

    def _show_transparent(self, pixels: Pixels, ticks: int) -> None:
        if self._canvas:
            self._write_patch(self._canvas.patch_before(pixels, ticks))
        else:
            self._canvas = _Canvas(pixels, ticks)

    def _write_patch(self, patch: _Patch) -> None:
        image = self._image(patch.pixels, patch.left, patch.top)
        *earlier, last = _delays(patch.ticks)
        for delay in earlier:
            self._write(image, delay, KEEP, DEAD)
        self._write(image, last, CLEAR if patch.is_cleared else KEEP, DEAD)

    def _write(self, image: bytes, delay: int, disposal: int, see_through: int) -> None:
        control = struct.pack("<BHBB", disposal | HAS_SEE_THROUGH, delay, see_through, 0)
        self.stream.write(b"!\xf9\x04" + control + image)

    def _changes(self, before: Pixels, cells: Pixels) -> bytes:
        """An image of the smallest rectangle that holds every change."""
        changed = cells != before
        rows, columns = _rectangle_round(changed)
        patch = self._cheapest(cells[rows, columns], changed[rows, columns].view(np.uint8))
        return self._image_of_cells(patch, columns.start, rows.start)

    def _cheapest(self, cells: Pixels, changed: Pixels) -> Pixels:
        """With unchanged cells drawn or see-through, whichever will compress better."""
        # This is np.where(changed, cells, UNCHANGED), at a third of the cost.
        see_through: Pixels = cells * changed + (changed ^ 1) * np.uint8(UNCHANGED)
        lines_are_yet_to_be_drawn = self.raster.has_lines and self.raster.unit > 1
        if lines_are_yet_to_be_drawn or _roughness(see_through) < _roughness(cells):
            return see_through
        return cells

    def _image_of_cells(self, cells: Pixels, left: int, top: int) -> bytes:
        unit = self.raster.unit
        return self._image(self.raster.enlarged(cells, left, top), left * unit, top * unit)

    def _image(self, pixels: Pixels, left: int, top: int) -> bytes:
        height, width = pixels.shape
        descriptor = struct.pack("<cHHHHBB", b",", left, top, width, height, 0, self._bits)
        is_plain = self._bits == LEAST_BITS
        packed = compress(pixels) if is_plain else compress_with_pillow(pixels, self._bits)
        return descriptor + packed + b"\0"


def _delays(ticks: int) -> list[int]:
    """A still life can outlast one delay. Halving leaves no remainder too short to honour."""
    delays = []
    while ticks > MAX_DELAY:
        delays.append(min(MAX_DELAY, ticks // 2))
        ticks -= delays[-1]
    return [*delays, ticks]


def _rectangle_round(marked: NDArray[np.bool_]) -> tuple[slice, slice]:
    """Its rows and its columns. An image cannot be empty, so with no mark it is the first pixel."""
    rows = np.flatnonzero(marked.any(axis=1))
    columns = np.flatnonzero(marked.any(axis=0))
    if not len(rows):
        return slice(0, 1), slice(0, 1)
    return slice(int(rows[0]), int(rows[-1]) + 1), slice(int(columns[0]), int(columns[-1]) + 1)


def _roughness(cells: Pixels) -> int:
    """The changes of colour along the rows, which is roughly what the compressor pays for."""
    return int(np.count_nonzero(cells[:, 1:] != cells[:, :-1]))
