"""Frames in groups that each unpack alone, so that a player reaches any frame at once.

A group is a zlib stream of:

- one byte, the *depth*: the number of bit planes in a picture, or 0 if it has a byte a pixel;
- four bytes, the number of pictures;
- four bytes for each picture, the number of frames that show it;
- the pictures, as the numbers of their colours.

Numbers are little-endian. Bit planes come lowest first, each padded to a whole byte, and are XORed
with those of the picture two before, which cancels blinkers as well as still lifes. Bytes have
those of the picture before taken from them, which turns a fading trail into a run of ones.
"""

import struct
import zlib

import numpy as np

from lifebatch.core.painting import Pixels

MOST_PICTURES = 64
MOST_PIXELS = 1 << 23
FEW_PLANES = 2
IN_BYTES = 0


class Group:
    def __init__(self) -> None:
        self._pictures: list[Pixels] = []
        self._repeats: list[int] = []

    @property
    def frames(self) -> int:
        return sum(self._repeats)

    @property
    def is_full(self) -> bool:
        pixels = sum(picture.size for picture in self._pictures)
        return len(self._pictures) >= MOST_PICTURES or pixels >= MOST_PIXELS

    def add(self, picture: Pixels, repeats: int) -> None:
        self._pictures.append(picture)
        self._repeats.append(repeats)

    def packed(self) -> bytes:
        depth = max(1, *(int(picture.max()).bit_length() for picture in self._pictures))
        if depth > FEW_PLANES and not _repeats_its_rows(self._pictures[0]):
            return self._in_bytes()
        return self._in_planes(depth)

    def _in_planes(self, depth: int) -> bytes:
        planes = np.array([_planes(picture, depth) for picture in self._pictures])
        planes[2:] ^= planes[:-2]
        return zlib.compress(self._header(depth) + planes.tobytes())

    def _in_bytes(self) -> bytes:
        changes = np.array(self._pictures)
        changes[1:] -= changes[:-1]
        # Looking only for runs is both faster and tighter here than looking for any repeat.
        compressor = zlib.compressobj(strategy=zlib.Z_RLE)
        return compressor.compress(self._header(IN_BYTES) + changes.tobytes()) + compressor.flush()

    def _header(self, depth: int) -> bytes:
        count = len(self._repeats)
        return struct.pack(f"<BI{count}I", depth, count, *self._repeats)


def _repeats_its_rows(picture: Pixels) -> bool:
    """Whether a good share of rows equal the one above, as where cells are enlarged or sparse."""
    repeated = np.count_nonzero((picture[1:] == picture[:-1]).all(axis=1))
    return bool(repeated > len(picture) / 4)


def _planes(picture: Pixels, depth: int) -> list[Pixels]:
    return [np.packbits(picture & (1 << bit), bitorder="little") for bit in range(depth)]
