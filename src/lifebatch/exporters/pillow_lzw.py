"""Pillow's GIF compressor, for more than four colours and for where ours, in C, is not built.

Pillow's end code is one bit too narrow if it should be the first code of a new width. The missing
bit is a 0, so the padding of the last byte supplies it. Where there is no padding, a byte is added.
"""

from PIL import Image

from lifebatch.core.painting import Pixels

WIDEST_CODE = 12
LONGEST_BLOCK = 255


def compress(pixels: Pixels, bits: int) -> bytes:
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
