"""Grids with more than two states."""

import numpy as np
import pytest

from lifebatch import Box, Grid, LifebatchError, Pattern

from helpers import cells, lit, mottled, states


@pytest.mark.parametrize("count", [2, 3, 4, 17, 256])
def test_states_go_in_and_come_out(count):
    array = mottled(70, 9, count)
    grid = Grid.from_states(array)
    assert np.array_equal(grid.to_states(Box(0, 0, 70, 9)), array)
    assert np.array_equal(grid.moved(5, -2).to_states(Box(6, 0, 9, 3)), array[2:5, 1:10])
    assert (cells(grid), grid.population) == (lit(array), np.count_nonzero(array))
    assert grid.turned("rot90") == Grid.from_states(np.rot90(array, -1))


def test_equality_tells_states_apart():
    assert Grid.from_states([[1, 2]]) != Grid.from_states([[2, 1]]) != Grid.from_numpy([[1, 1]])
    assert Grid.from_states([[1, 9]]) - Grid.from_states([[0, 1]]) == Grid.from_numpy([[1]])


def test_set_operations_keep_the_states_on_the_left():
    left, right = Grid.from_states([[2, 3, 1, 0]]), Grid.from_states([[0, 6, 7, 9]])
    assert states(left - right) == {(0, 0): 2}
    assert (left | right).to_states().tolist() == [[2, 3, 1, 9]]


@pytest.mark.parametrize("array", [[1, 2], [[256]], [[-1]], [[1.5]], [["1"]]])
def test_what_is_no_array_of_states(array):
    with pytest.raises(LifebatchError, match="0 to 255"):
        Grid.from_states(array)


def test_a_pattern_has_only_the_states_of_its_rule():
    pattern = Pattern.from_numpy([[0, 1, 3]], rule="345/2/4")
    assert np.asarray(pattern).tolist() == [[0, 1, 3]]
    assert pattern.to_numpy().tolist() == [[False, True, True]]
    for rule in ("/2/3", "Life"):
        with pytest.raises(LifebatchError, match="state 3"):
            Pattern(grid=pattern.grid, rule=rule)
