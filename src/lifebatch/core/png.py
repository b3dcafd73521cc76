"""A picture as a PNG that says where its cells lie, so that it can be read again as a board.

It says so in a chunk of its own. That has the picture's width and height, its palette's CRC and the
fields of a ``CellMap``, each in four bytes, and then the number of each state's colour, dead first,
in one byte. If state 1 has several colours, the dead one comes again, and then all of those.
"""

import struct
import zlib
from typing import BinaryIO

import numpy as np
from PIL import Image, PngImagePlugin

from lifebatch.core.camera import CellMap
from lifebatch.core.painting import DEAD, ColourTable, Pixels

# The case of its letters tells an editor that changes the pixels to drop this chunk of a PNG.
CELL_CHUNK = b"lbCL"
_CELL_CHUNK_START = struct.Struct(">8I")


def states_in(image: Image.Image) -> Pixels | None:
    """None if an image has no such chunk, or has been changed so that it no longer holds."""
    chunks = {kind: data for kind, data, *_ in getattr(image, "private_chunks", ())}
    chunk = chunks.get(CELL_CHUNK, b"")
    key = chunk[_CELL_CHUNK_START.size :]
    of_live_states, _, of_streaks = key[1:].partition(bytes([DEAD]))
    numbers = [*key[:1], *of_live_states]
    if image.mode != "P" or not 2 <= len(numbers) <= 256:
        return None
    *identity, x, y, scale, columns, rows = _CELL_CHUNK_START.unpack_from(chunk)
    if tuple(identity) != _identity(image) or not scale:
        return None
    cells = np.asarray(image)[y::scale, x::scale][:rows, :columns]
    if cells.shape != (rows, columns) or not cells.size:
        return None
    state_of = np.zeros(256, np.uint8)  # The shades of a trail are dead.
    state_of[numbers] = np.arange(len(numbers))
    state_of[list(of_streaks)] = 1
    states: Pixels = state_of[cells]
    return states


def _identity(image: Image.Image) -> tuple[int, int, int]:
    """Zeros at the palette's end do not count, since Pillow 12 pads a transparent one with them."""
    palette = bytes(image.getpalette() or ()).rstrip(b"\0")
    return image.width, image.height, zlib.crc32(palette)


def save_png(
    pixels: Pixels, palette: ColourTable, stream: BinaryIO, cells: CellMap | None = None
) -> None:
    image = Image.fromarray(pixels)
    image.putpalette(palette.colours.tobytes())
    if palette.is_transparent:
        image.putpalette(palette.rgba.tobytes(), "RGBA")
    chunks = PngImagePlugin.PngInfo()
    if cells and (key := palette.cell_key()):
        chunks.add(CELL_CHUNK, _CELL_CHUNK_START.pack(*_identity(image), *cells) + key)
    image.save(stream, "PNG", pnginfo=chunks)
