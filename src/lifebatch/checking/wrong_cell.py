"""Shows one wrong cell with the 3x3 that it came from, for a bug that has no name."""

import numpy as np

from lifebatch.checking.differences import first_cell
from lifebatch.core import Box, Topology
from lifebatch.core.cells import Grid
from lifebatch.core.cells.states import changed


def wrong_cell(before: Grid, right: Grid, shown: Grid, topology: Topology, generation: int) -> str:
    """``right`` is that generation, ``shown`` is not, and ``before`` is the one before it."""
    wrong = changed(right, shown)
    x, y = first_cell(wrong)
    block = [[_lives(before, x + dx, y + dy, topology) for dx in (-1, 0, 1)] for dy in (-1, 0, 1)]
    was_alive = block[1][1]
    count = int(np.sum(block)) - was_alive
    lines = [
        f"  cell {x},{y} should be {_state(_lives(right, x, y, topology))}: in generation "
        f"{generation - 1} it was {_state(was_alive)}, with {count} alive round it",
        *("    " + "".join("O" if lives else "." for lives in row) for row in block),
    ]
    if topology.box and not wrong.to_numpy(topology.box)[1:-1, 1:-1].any():
        lines.append(f"  every wrong cell of generation {generation} is on the border")
    return "\n".join(lines)


def _lives(grid: Grid, x: int, y: int, topology: Topology) -> bool:
    if topology.box and topology.is_torus:
        x %= topology.box.width
        y %= topology.box.height
    return bool(grid.to_numpy(Box(x, y, 1, 1)).any())


def _state(lives: bool) -> str:
    return "alive" if lives else "dead"
