"""Every store answers every question as a plain set does."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifebatch import Box, Grid, LifebatchError, LimitError
from lifebatch.core.cells import bit_store, run_store, tree_store
from lifebatch.core.cells.quadtree import Quadtree
from lifebatch.core.cells.set_operations import count_before

from helpers import cells, grid_of, in_a_tree, lit, noise, shifted
from strategies import boxes, cell_sets

FRAME = Box(-50, -45, 200, 190)
STORES = {
    "runs": grid_of,
    "bits": lambda live: Grid(bit_store.BitStore(grid_of(live).packed(FRAME), FRAME)),
    "tree": lambda live: in_a_tree(grid_of(shifted(live, 3, 5))).moved(-3, -5),
}
stores = st.sampled_from(sorted(STORES)).map(STORES.get)
each_store = pytest.mark.parametrize("store", STORES.values(), ids=STORES)


@pytest.fixture(autouse=True)
def small_chunks(monkeypatch):
    monkeypatch.setattr(run_store, "CHUNK", 7)
    monkeypatch.setattr(tree_store, "BATCH", 5)


def solid(level):
    return tree_store.TreeStore(
        Quadtree(np.array([0, 2**64 - 1], np.uint64), [np.array([[0] * 4, [1] * 4])] * (level - 3)),
        0,
        0,
    )


@each_store
@given(live=cell_sets())
def test_population_bounds_and_cells(store, live):
    grid = store(live)
    xs, ys = ([cell[axis] for cell in live] for axis in (0, 1))
    want = Box(min(xs), min(ys), max(xs) - min(xs) + 1, max(ys) - min(ys) + 1) if live else None
    assert (grid.population, grid.bounds or None) == (len(live), want)
    listed = [cell for x, y in run_store.cells_of(grid.runs()) for cell in zip(y, x, strict=True)]
    assert listed == sorted((y, x) for x, y in live)


@each_store
@given(live=cell_sets(0, 30))
def test_runs_are_as_long_as_they_can_be(store, live):
    count = sum(len(chunk.x) for chunk in store(live).runs())
    assert count == len(live - shifted(live, 1, 0)) >= store(live).store.fewest_runs()


@each_store
@given(live=cell_sets(), box=boxes, shrink=st.sampled_from([1, 1, 2, 3, 16, 50]))
def test_any_box_as_an_array(store, live, box, shrink):
    inside = {(x - box.x, y - box.y) for x, y in live if Box(x, y, 1, 1) & box}
    array = store(live).to_numpy(box, shrink=shrink)
    assert array.shape == (-(-box.height // shrink), -(-box.width // shrink))
    assert lit(array) == {(x // shrink, y // shrink) for x, y in inside}


@given(stores, stores, cell_sets(0, 20), cell_sets(0, 20))
def test_union_difference_and_equality_across_stores(mine, theirs, a, b):
    assert cells(mine(a) - theirs(b)) == a - b
    assert cells(mine(a) | theirs(b)) == a | b
    far = grid_of({(10**9, -(10**9))})
    assert cells((mine(a) | far) - (far | theirs(b))) == a - b
    assert mine(a) == theirs(a)
    assert (mine(a) == theirs(b)) == (a == b)


@each_store
@given(live=cell_sets(), dx=st.integers(-(2**61), 2**61), dy=st.integers(-99, 99))
def test_moving_far(store, live, dx, dy):
    grid = store(live).moved(dx, dy)
    assert cells(grid) == shifted(live, dx, dy)
    assert cells(tree_store.TreeStore.centred(tree_store.canonical_tree(grid.store, 4))) == shifted(
        live, dx, dy
    )


def test_runs_longer_than_a_word():
    array = noise(700, 9, density=0.995)
    assert np.array_equal(grid_of(lit(array)).to_numpy(Box(0, 0, 700, 9)), array)


def test_the_far_corners_of_the_plane():
    corners = {(-(2**62), -(2**62)), (2**62, 2**62)}
    grid = in_a_tree(grid_of(corners))
    assert (cells(grid), grid.bounds.width) == (corners, 2**63 + 1)
    assert lit(grid.to_numpy(shrink=2**62)) == {(0, 0), (2, 2)}


def test_a_vast_tree_is_never_expanded():
    square = Grid(solid(50))
    assert square.population == 4**50
    assert (square - square.moved(1, 1)).population == 2**51 - 1
    assert square.to_numpy(shrink=2**50 // 100 + 1).all()
    assert square.to_numpy(Box(2**50 - 2, 77, 4, 1)).tolist() == [[True, True, False, False]]
    with pytest.raises(LimitError):
        square.to_numpy()


@pytest.mark.parametrize("array", [[0, 1], [[0, 2]], [[0.5]], [["O"]]])
def test_only_zeros_and_ones_make_a_grid(array):
    with pytest.raises(LifebatchError, match="0 and 1"):
        Grid.from_numpy(array)


@each_store
@given(live=cell_sets(), limit=st.integers(-50, 150), axis=st.sampled_from([0, 1]))
def test_counting_the_cells_before_a_line(store, live, limit, axis):
    assert count_before(store(live).store, axis, [limit]) == [
        sum(cell[axis] < limit for cell in live)
    ]


def test_a_row_wider_than_a_band(monkeypatch):
    monkeypatch.setattr(bit_store, "BAND_WORDS", 2)
    array = noise(700, 3, density=0.98)
    assert cells(Grid.from_numpy(array)) == lit(array)
    assert sum(len(chunk.x) for chunk in Grid.from_numpy(array).runs()) == len(
        lit(array) - shifted(lit(array), 1, 0)
    )
