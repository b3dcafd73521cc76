"""NumPy's list of cells, against the oracle."""

import pytest

from lifebatch import Pattern, World
from lifebatch.engines import Resources
from lifebatch.engines.base import tally_of
from lifebatch.engines.run import Run

import oracle
from helpers import grid_of, lit, noise, shifted

# This rule is unlike all its turns and reflections, so it shows any bit that is out of place.
LOPSIDED = (
    "MAPARYXfhZofogWaH7oaIDogBZofuhogOiAaIDogIAAgAAWaH7oaIDogGiA6ICAAIAAaIDogIAAgACAAIAAAAAAAA"
)


@pytest.mark.parametrize("rule", ["Life", "B2/S34H", LOPSIDED])
def test_cells_far_apart_are_stepped_and_counted(monkeypatch, rule):
    monkeypatch.setenv("LIFEBATCH_ENGINE", "numpy")
    live = shifted(lit(noise(9, 7)), -700, 5) | shifted(lit(noise(7, 9, 1)), 900, 2000)
    start = World(Pattern(grid=grid_of(live), rule=rule), edges="none").snapshot()
    grids = []
    for _ in range(70):
        live = oracle.evolve(live, rule=start.rule.table)
        grids.append(grid_of(live))
    run = Run(start, Resources())
    assert run.tally(70) == tally_of(start.grid, grids)
    assert run.snapshot().grid == grids[-1]
