"""A large JSON file is read in blocks of narrow integers."""

import json
import tracemalloc
from pathlib import Path

import numpy as np
import pytest

import lifebatch
from lifebatch import Box

STATES = np.random.default_rng(1).integers(200, size=(160, 1500))


def as_list(states):
    y, x = np.nonzero(states)
    cells = np.random.default_rng(2).permutation(np.column_stack((x, y, states[y, x])))
    return {"version": 2, "cells": cells.tolist()}


def as_matrix(states):
    return {"grid": np.tile(states, (3, 1)).tolist()}


@pytest.mark.parametrize("form", [as_list, as_matrix])
def test_many_states_take_less_than_five_times_the_file(form):
    path = Path("a.json")
    path.write_text(json.dumps({"rule": "/2/200", **form(STATES)}))
    lifebatch.read(":glider")
    tracemalloc.start()
    grid = lifebatch.read(path).grid
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert np.array_equal(grid.to_states(Box(0, 0, 1500, 160)), STATES)
    assert peak < 5 * path.stat().st_size


@pytest.mark.parametrize("bits", [7, 15, 31])
@pytest.mark.parametrize("step", [-1, 0])
def test_coordinates_at_the_ends_of_each_width(bits, step):
    far = (1 << bits) + step
    cells = [[~far, ~far, 2], [far - 1, far, 1], [far, far, 1], [far, far, 1]]
    text = json.dumps({"version": 2, "rule": "/2/3", "edges": "none", "cells": cells})
    Path("a.json").write_text(text)
    grid = lifebatch.read("a.json").grid
    assert grid.bounds == Box(~far, ~far, 2 * far + 2, 2 * far + 2)
    assert grid.to_states(Box(far - 1, far, 2, 1)).tolist() == [[1, 1]]
    assert grid.to_states(Box(~far, ~far, 1, 1)).tolist() == [[2]]
