from hashlib import sha256, shake_128

import pytest

from lifebatch import Box
from lifebatch.patterns.soup import soup

from helpers import cells


def lives(key, width, density, x, y):
    """The method, as the docs give it."""
    bit = y * -(-width // 64) * 64 + x
    block, bit = divmod(bit, 8 << 20)
    streams = [
        shake_128(f"{key}/{digit}/{block}".encode()).digest(bit // 8 + 1) for digit in range(16)
    ]
    number = sum((stream[-1] >> bit % 8 & 1) << digit for digit, stream in enumerate(streams))
    return number < round(density * 65536)


@pytest.mark.parametrize("density", [0, 0.03, 0.375, 0.5, 0.99999, 1])
def test_the_documented_method(density):
    want = {(x, y) for x in range(70) for y in range(3) if lives("a", 70, density, x, y)}
    assert cells(soup("a", Box(0, 0, 70, 3), density)) == want


def test_the_method_past_the_first_block():
    row = soup("7", Box(0, 0, 4096, 2050), 0.3).to_numpy(Box(0, 2049, 40, 1))[0]
    assert row.tolist() == [lives("7", 4096, 0.3, x, 2049) for x in range(40)]


def test_a_key_gives_the_same_cells_in_every_release():
    array = soup("1", Box(0, 0, 64, 64), 0.5).to_numpy(Box(0, 0, 64, 64))
    assert sha256(array.tobytes()).hexdigest()[:16] == "3cae7eaaeb0d4fb1"
