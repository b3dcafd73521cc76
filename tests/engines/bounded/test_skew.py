"""Klein bottles and shifted tori that are large enough to be stepped as tiles."""

import base64

import numpy as np
import pytest

from lifebatch import Grid, Rule, engines
from lifebatch.core.topology import parse_suffix
from lifebatch.engines.bounded.twisted_edges import skew_of

from helpers import noise

pytest.importorskip("lifebatch.engines.compiled")
from lifebatch.engines import compiled
from lifebatch.engines.bounded.dense import DenseEngine
from lifebatch.engines.bounded.numpy_grid import NumpyGridEngine
from lifebatch.engines.kernel.circuit import compile_rule

LIFE = Rule("Life")
GLIDER = np.array([[0, 1, 0], [0, 0, 1], [1, 1, 1]], bool)


def drifting(neighbour):
    """Each cell takes the state of one neighbour, counted from 0 in reading order."""
    table = np.packbits(np.arange(512) >> 8 - neighbour & 1)
    return Rule("MAP" + base64.b64encode(table.tobytes()).decode())


DOWNWARD = drifting(1)
RIGHTWARD = drifting(3)


def assert_matches_numpy(suffix, rule, cells, steps, threads=1):
    topology = parse_suffix(suffix)
    judge = NumpyGridEngine(rule, topology)
    worlds = [
        DenseEngine(rule, topology, vectors=vectors, threads=threads)
        for vectors in engines.vector_sets()
    ]
    for world in (judge, *worlds):
        world.load(Grid.from_numpy(cells))
    for generations in steps:
        for world in (judge, *worlds):
            world.advance(generations)
        assert all(world.snapshot() == judge.snapshot() for world in worlds)


@pytest.mark.parametrize("rule", [LIFE, Rule("B03/S23"), Rule("B2n3/S23-q"), DOWNWARD, RIGHTWARD])
@pytest.mark.parametrize("size", [(128, 64), (129, 65), (160, 66), (510, 70), (2310, 64)])
@pytest.mark.parametrize(
    "form", ["K{}*,{}", "K{}*+1,{}", "K{},{}*", "K{},{}*+1", "T{}+37,{}", "T{}-1,{}", "T{},{}-9"]
)
def test_a_halo_past_a_skewed_join_holds_what_is_seen_there(form, size, rule):
    assert_matches_numpy(form.format(*size), rule, noise(*size), [1, 62])


@pytest.mark.parametrize("suffix", ["K4500*,150", "T4500+2300,150", "K128,6000*", "T128,6000+4600"])
@pytest.mark.parametrize("flip", [1, -1])
def test_a_glider_wakes_the_quiet_tile_that_it_enters_through_the_join(suffix, flip):
    topology = parse_suffix(suffix)
    cells = np.zeros((topology.height, topology.width), bool)
    is_wide = topology.width > topology.height
    x, y = (300, topology.height - 45) if is_wide else (topology.width - 45, 300)
    cells[y : y + 3, x : x + 3] = GLIDER
    assert_matches_numpy(suffix, LIFE, cells[::flip, ::flip], [300], threads=2)


@pytest.mark.parametrize(
    ("suffix", "rule", "has_skew"),
    [
        ("K128*,64", LIFE, True),
        ("K127*,64", LIFE, False),
        ("K128*,63", LIFE, False),
        ("C200,200", LIFE, False),
        ("S200", LIFE, False),
        ("K200*,200", DOWNWARD, True),
        ("K200*,200", RIGHTWARD, False),
        ("K200,200*", DOWNWARD, False),
        ("K200,200*", RIGHTWARD, True),
        ("T200+1,200", RIGHTWARD, True),
    ],
)
def test_tiles_serve_a_large_grid_whose_deep_halo_is_true(suffix, rule, has_skew):
    assert (skew_of(parse_suffix(suffix), rule) is not None) == has_skew


@pytest.mark.parametrize(
    ("width", "height", "wrap", "shift"),
    [(64, 30, True, 0), (65, 29, True, 0), (65, 30, False, 0), (65, 30, True, 65)],
)
def test_the_c_refuses_a_skew_that_it_cannot_step(width, height, wrap, shift):
    vectors = engines.vector_sets()[0]
    with pytest.raises(ValueError, match="skew"):
        compiled.dense_new(compile_rule(LIFE), vectors, width, height, wrap, 1, b"", (1, 1, shift))
