import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lifebatch.exporters.gif import compress, compress_with_pillow


def strictly_decoded(blocks, bits):
    """The pixels. Every code, the end code too, must be whole, and no byte may follow that one."""
    data = b""
    while blocks:
        size = blocks[0]
        assert 0 < size < len(blocks)
        data += blocks[1 : 1 + size]
        blocks = blocks[1 + size :]
    unread = int.from_bytes(data, "little")
    bits_left = 8 * len(data)
    clear = 1 << bits
    end = clear + 1
    first_table = [bytes([colour]) for colour in range(clear)] + [None, None]
    table = list(first_table)
    previous = b""
    pixels = bytearray()
    while True:
        width = min(len(table).bit_length(), 12)
        assert bits_left >= width, "the data stops inside a code"
        code = unread % (1 << width)
        unread >>= width
        bits_left -= width
        if code == end:
            assert bits_left < 8
            assert unread == 0
            return pixels
        if code == clear:
            table = list(first_table)
            previous = b""
            continue
        assert code <= len(table)
        string = table[code] if code < len(table) else previous + previous[:1]
        if previous and len(table) < 4096:
            table.append(previous + string[:1])
        pixels += string
        previous = string


def rows_that_end_near_a_wider_code(bits):
    """Rows of noise whose last code is near the last of some width, before a clear and after."""
    noise = np.random.default_rng(bits).integers(0, 1 << bits, 50_000, np.uint8)
    first_code = (1 << bits) + 2
    known = set()
    string = b""
    clears = 0
    for length, pixel in enumerate(noise.tolist()):
        string += bytes([pixel])
        if len(string) == 1 or string in known:
            continue
        next_code = first_code + len(known)
        if any((next_code + step).bit_count() == 1 for step in (-1, 0, 1)):
            yield noise[None, :length]
        known.add(string)
        string = string[-1:]
        if next_code == 4096:
            known.clear()
            clears += 1
        if clears == 2:
            return


@pytest.mark.parametrize("bits", range(2, 9))
def test_a_strict_decoder_reads_what_pillow_compressed(bits):
    for pixels in rows_that_end_near_a_wider_code(bits):
        assert strictly_decoded(compress_with_pillow(pixels, bits), bits) == pixels.tobytes()


def test_a_strict_decoder_reads_four_colours():
    for pixels in rows_that_end_near_a_wider_code(2):
        assert strictly_decoded(compress(pixels), 2) == pixels.tobytes()


@given(st.integers(1, 300), st.integers(1, 300), st.sampled_from([0, 0.02, 0.5, 1]))
@example(1, 1, 1)
@example(900, 900, 1)
def test_the_c_gives_the_bytes_that_pillow_gives(width, height, density):
    lzw = pytest.importorskip("lifebatch.exporters.lzw")
    random = np.random.default_rng(width)
    pixels = random.integers(0, 4, (height, width), np.uint8)
    pixels *= random.random((height, width)) < density
    assert lzw.compress(pixels) == compress_with_pillow(pixels)
