import pytest
from hypothesis import given
from hypothesis import strategies as st

from lifebatch import Pattern, Topology, World
from lifebatch.checking.differences import difference

from helpers import GLIDER, encoded, grid_of, parse, shifted
from strategies import cell_sets


def on(live, *topology):
    return Pattern(grid=grid_of(live), topology=Topology(*topology))


@given(cell_sets(0, 12, most=12), st.integers(0, 12), st.integers(0, 11))
def test_a_shape_matches_wherever_it_lies_on_a_torus(live, dx, dy):
    actual = on({(x % 13, y % 12) for x, y in shifted(live, dx, dy)}, "wrap", 13, 12)
    assert difference(actual, Pattern(grid=grid_of(shifted(live, -50, 99)))) is None
    assert difference(actual, Pattern(grid=grid_of(live ^ {(3, 3)}))) is not None


def test_equal_counts_in_every_row_and_column_are_not_enough():
    diagonal, other = {(i, i) for i in range(5)}, {(i, 2 * i % 5) for i in range(5)}
    assert difference(on(other, "wrap", 5, 5), Pattern(grid=grid_of(diagonal))) is not None


def test_only_wrapped_edges_are_crossed():
    split = {(0, 0), (4, 0)}
    assert difference(on(split, "wrap", 5, 5), parse("2o!")) is None
    assert difference(on(split, "dead", 5, 5), parse("2o!")) is not None


def test_a_stated_grid_is_compared_in_place():
    golden, actual = (World(parse(GLIDER), size=8, at=at).snapshot() for at in ((0, 0), (7, 0)))
    assert difference(golden, golden) is None
    assert difference(actual, golden).splitlines() == [
        "3 cells live only in the run, 3 only in the board; the shape is right, but moved by -1,0",
        "  only in the run: 0,0 1,1 7,2",
        "  only in the board: 1,0 2,1 2,2",
        "  from 0,0 (O in both, + only in the run, - only in the board):",
        "    +-......",
        "    .+-.....",
        "    OO-....+",
        "    ........",
    ]


@pytest.mark.parametrize(
    ("golden", "topology", "verdict"),
    [
        ("..\n.O\n", ("wrap", 2, 2), None),
        ("..\n.O\n", ("dead", 2, 2), None),
        ("..\n.O\n", ("none",), None),
        ("..\n.O\n", ("wrap", 3, 2), "it holds a 2x2 grid, but the run is on a 3x2 grid"),
        ("#CXRLE Pos=1,1 Gen=9 Edges=none\no!", ("none",), None),
        ("#CXRLE Pos=1,1 Edges=none\no!", ("wrap", 2, 2), "it holds the unbounded plane"),
        ("#CXRLE Pos=9,1 Edges=none\no!", ("none",), "moved by -8,0"),
    ],
)
def test_sizes_and_the_plane(golden, topology, verdict):
    found = difference(on({(1, 1)}, *topology), parse(golden))
    assert found is None if verdict is None else verdict in found


def test_cells_far_apart_are_compared_without_a_grid_between():
    far = {(0, 0), (2**60, -(2**60))}
    golden = parse(encoded(on(far, "none"), "macrocell"))
    assert difference(on(far, "none"), golden) is None
    assert f"board: {2**60},{-(2**60)}" in difference(on({(0, 0)}, "none"), golden)
