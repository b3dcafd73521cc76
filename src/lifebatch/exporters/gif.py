"""GIF, a frame at a time.

Pillow's own writer keeps every frame until the end, and always spends 8 bits on a colour. So this
module writes the blocks itself, and needs only a compressor.
"""

import struct
from collections.abc import Callable
from typing import ClassVar

import numpy as np

from lifebatch.exporters.palette import UNCHANGED, Pixels
from lifebatch.exporters.pictures import AnimationExporter

LEAST_BITS = 2  # of a colour
WIDEST_CODE = 12
LONGEST_BLOCK = 255
MAX_DELAY = 65_535
LOOP_FOR_EVER = b"!\xff\x0bNETSCAPE2.0\x03\x01\0\0\0"
HAS_COLOURS = 0b1_001_0_000
KEEP_AND_SEE_THROUGH = 0b001_0_1


def compress_with_pillow(pixels: Pixels, /, bits: int = LEAST_BITS) -> bytes:
    """Pillow's end code is one bit too narrow if it should be the first code of a new width.

    The missing bit is a 0, so the padding of the last byte supplies it, unless there is none.
    """
    from PIL import Image

    blocks = Image.fromarray(pixels).tobytes("gif", "L", bits)
    codes = _out_of_blocks(blocks)
    # The end code is 2 ** bits + 1, so the last 1 in the data shows where that code starts.
    up_to_last_one = codes.rstrip(b"\0")
    last_one = 8 * (len(up_to_last_one) - 1) + up_to_last_one[-1].bit_length() - 1
    end_code = last_one - bits
    if end_code + _code_width(end_code, bits) <= 8 * len(codes):
        return blocks
    return _in_blocks(codes + b"\0")


def _code_width(position: int, bits: int) -> int:
    """The width of the code that starts so many bits into the data.

    The table gains an entry with each code and is cleared only when it is full, so the widths go
    round in the same way whatever the pixels are.
    """
    narrowest = bits + 1
    code_counts = {width: 1 << (width - 1) for width in range(narrowest, WIDEST_CODE + 1)}
    # The code that clears the table ends each round. The one that opens the data is in no round.
    code_counts[narrowest] -= 1
    code_counts[WIDEST_CODE] += 1
    round_length = sum(width * count for width, count in code_counts.items())
    offset = (position - narrowest) % round_length
    width = narrowest
    while offset >= width * code_counts[width]:
        offset -= width * code_counts[width]
        width += 1
    return width


def _out_of_blocks(blocks: bytes) -> bytes:
    """GIF keeps data in blocks that each start with their length."""
    parts = []
    start = 0
    while start < len(blocks):
        end = start + 1 + blocks[start]
        parts.append(blocks[start + 1 : end])
        start = end
    return b"".join(parts)


def _in_blocks(data: bytes) -> bytes:
    parts = (data[start : start + LONGEST_BLOCK] for start in range(0, len(data), LONGEST_BLOCK))
    return b"".join(bytes([len(part)]) + part for part in parts)


try:
    from lifebatch.exporters import lzw

    compress: Callable[[Pixels], bytes] = lzw.compress
except ImportError:
    compress = compress_with_pillow


class GifExporter(AnimationExporter):
    """An animation that loops for ever."""

    max_sides: ClassVar = {".gif": 65_535}
    ticks_per_second = 100
    _shown: Pixels | None = None

    def start(self) -> None:
        super().start()
        colours = self.raster.palette.colours
        self._bits = (len(colours) - 1).bit_length()
        table = colours.tobytes().ljust(3 << self._bits, b"\0")
        flags = HAS_COLOURS | (self._bits - 1)
        screen = struct.pack("<HHBBB", self.raster.width, self.raster.height, flags, 0, 0)
        self.stream.write(b"GIF89a" + screen + table + LOOP_FOR_EVER)

    def show(self, cells: Pixels, ticks: int) -> None:
        if self._shown is None:
            image = self._image(cells, 0, 0)
        else:
            image = self._changes(self._shown, cells)
        self._shown = cells
        while ticks:
            # A still life can outlast one delay. Halving leaves no remainder too short to honour.
            delay = ticks if ticks <= MAX_DELAY else min(MAX_DELAY, ticks // 2)
            control = struct.pack("<BHBB", KEEP_AND_SEE_THROUGH, delay, UNCHANGED, 0)
            self.stream.write(b"!\xf9\x04" + control + image)
            ticks -= delay
            if ticks:
                image = self._image(np.full((1, 1), UNCHANGED, np.uint8), 0, 0)

    def finish(self) -> None:
        super().finish()
        self.stream.write(b";")

    def _changes(self, before: Pixels, cells: Pixels) -> bytes:
        """An image of the smallest rectangle that holds every change."""
        changed = cells != before
        rows = np.flatnonzero(changed.any(axis=1))
        columns = np.flatnonzero(changed.any(axis=0))
        crop = np.s_[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1]
        patch = self._cheapest(cells[crop], changed[crop].view(np.uint8))
        return self._image(patch, int(columns[0]), int(rows[0]))

    def _cheapest(self, cells: Pixels, changed: Pixels) -> Pixels:
        """With unchanged cells drawn or see-through, whichever will compress better."""
        # This is np.where, at a third of the cost.
        see_through: Pixels = cells * changed + (changed ^ 1) * np.uint8(UNCHANGED)
        lines_are_yet_to_be_drawn = self.raster.has_lines and self.raster.unit > 1
        if lines_are_yet_to_be_drawn or _roughness(see_through) < _roughness(cells):
            return see_through
        return cells

    def _image(self, cells: Pixels, left: int, top: int) -> bytes:
        pixels = self.raster.enlarged(cells, left, top)
        height, width = pixels.shape
        unit = self.raster.unit
        descriptor = struct.pack(
            "<cHHHHBB", b",", left * unit, top * unit, width, height, 0, self._bits
        )
        is_plain = self._bits == LEAST_BITS
        packed = compress(pixels) if is_plain else compress_with_pillow(pixels, self._bits)
        return descriptor + packed + b"\0"


def _roughness(cells: Pixels) -> int:
    """The changes of colour along the rows, which is roughly what the compressor pays for."""
    return int(np.count_nonzero(cells[:, 1:] != cells[:, :-1]))
