import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from lifebatch.exporters.gif import compress_with_pillow

lzw = pytest.importorskip("lifebatch.exporters.lzw")


@given(st.integers(1, 300), st.integers(1, 300), st.sampled_from([0, 0.02, 0.5, 1]))
@example(1, 1, 1)
@example(900, 900, 1)
def test_the_c_gives_the_bytes_that_pillow_gives(width, height, density):
    random = np.random.default_rng(width)
    pixels = random.integers(0, 4, (height, width), np.uint8)
    pixels *= random.random((height, width)) < density
    assert lzw.compress(pixels) == compress_with_pillow(pixels)
