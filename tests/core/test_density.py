"""Every store gives the shares that its cells have."""

from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifebatch import Box, Grid
from lifebatch.core.cells import density, tree_store
from lifebatch.core.cells.density import live_shares
from lifebatch.core.cells.quadtree import Quadtree

from helpers import grid_of, in_a_tree, lit, noise

BOARD = noise(192, 150)
STORES = {
    "bits": Grid.from_numpy(BOARD).store,
    "runs": grid_of(lit(BOARD)).store,
    "tree": in_a_tree(Grid.from_numpy(BOARD)).store,
}


def parts(cells, count):
    return [slice(*ends) for ends in pairwise(n * cells // count for n in range(count + 1))]


def tiled(leaf, level):
    branches = [np.array([[0] * 4, [1] * 4])] * (level - 3)
    return tree_store.TreeStore(Quadtree(np.array([0, leaf], np.uint64), branches), 0, 0)


@pytest.fixture(autouse=True)
def small_bands(monkeypatch):
    monkeypatch.setattr(density, "BAND_WORDS", 20)


@pytest.mark.parametrize("store", STORES.values(), ids=STORES)
@given(
    corner=st.tuples(st.integers(-70, 200), st.integers(-70, 160)),
    size=st.tuples(st.integers(1, 270), st.integers(1, 200)),
    side=st.sampled_from([2, 3, 7, 10, 64, 90]),
)
def test_any_box_in_any_parts(store, corner, size, side):
    box = Box(*corner, *size)
    rows, columns = box.shrunk_shape(side)
    cells = Grid.from_numpy(BOARD).to_numpy(box)
    down, across = parts(box.height, rows), parts(box.width, columns)
    expected = [[cells[y, x].mean() for x in across] for y in down]
    np.testing.assert_allclose(live_shares(store, box, rows, columns), expected, atol=1e-6)


@pytest.mark.parametrize("level", [20, 50, 62])
def test_a_vast_tree_is_counted_from_its_nodes(level):
    stripes = tiled(0x1111_1111_1111_1111, level)
    side = 2**level
    shares = live_shares(stripes, Box(-side, 0, 2 * side, side), 37, 75)
    assert not shares[:, :37].any()
    np.testing.assert_allclose(shares[:, 38:], 0.25, atol=0.001)


def test_lone_cells_at_the_far_corners_of_the_plane():
    grid = grid_of({(-(2**62), -(2**62)), (2**62, 2**62)})
    assert lit(live_shares(grid.store, grid.bounds, 3, 3) > 0) == {(0, 0), (2, 2)}
