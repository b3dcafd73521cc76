"""Steps an array of boards that share a size, edges and a rule.

A call from Python costs more than a small board's generation, so small boards go in groups. The
dense engine loops over a group in C. Any other steps a group as one tall grid.
"""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifebatch.core import Topology
from lifebatch.core.cells import Bytes, Grid
from lifebatch.engines import Resources, chosen_vectors, new_engine
from lifebatch.engines.run import WORTH_A_SEARCH, Run
from lifebatch.patterns import Pattern, Rule

GROUP_CELLS = 1 << 18  # so that a group stays in the cache
MOST_STACKED_CELLS = 1 << 13  # of a board with the rows round it; a larger one is faster alone
FEWEST_STACKED = 4

# It replaces each board of a group, indexed ``[number, y, x]``, with its later generation.
Stepper = Callable[[Bytes], None]


def stepped(
    boards: NDArray[Any], generations: int, rule: Rule, topology: Topology, resources: Resources
) -> NDArray[Any]:
    """``boards`` is indexed ``[number, y, x]``, and holds only states that the rule has."""
    advance = _best_stepper(len(boards), generations, rule, topology, resources)
    later = np.empty(boards.shape, boards.dtype)
    group_size = max(1, GROUP_CELLS // (topology.width * topology.height))
    for first in range(0, len(boards), group_size):
        group = boards[first : first + group_size].astype(np.uint8, order="C")
        advance(group)
        later[first : first + group_size] = group
    return later


def _best_stepper(
    count: int, generations: int, rule: Rule, topology: Topology, resources: Resources
) -> Stepper:
    # A long run is left to each board alone, since that leaps over the board's cycles.
    is_short = generations < WORTH_A_SEARCH
    vectors = chosen_vectors()
    if is_short and vectors and rule.family.table and rule.states == 2:
        from lifebatch.engines.bounded.dense import DenseEngine  # It needs the optional C.

        engine = DenseEngine(rule, topology, vectors=vectors, threads=resources.threads)
        return partial(engine.advance_each, generations=generations)
    is_small = topology.width * (topology.height + 2 * rule.range) <= MOST_STACKED_CELLS
    advance = _stacked if is_short and is_small and count >= FEWEST_STACKED else _one_by_one
    return partial(advance, generations, rule, topology, resources)


def _one_by_one(
    generations: int, rule: Rule, topology: Topology, resources: Resources, boards: Bytes
) -> None:
    for board in boards:
        run = Run(Pattern(grid=Grid.from_states(board), rule=rule, topology=topology), resources)
        board[:] = run.grid_at(generations).to_states(topology.box)


def _stacked(
    generations: int, rule: Rule, topology: Topology, resources: Resources, boards: Bytes
) -> None:
    """Above and below each board go the rows that it sees past its edges, anew each generation."""
    count, height, width = boards.shape
    reach = rule.range
    rows = np.arange(-reach, height + reach)
    tall = Topology(topology.edges, width, count * len(rows))
    engine = new_engine(rule, tall, resources)
    for _ in range(generations):
        stack = boards.take(rows, axis=1, mode="wrap")
        if topology.edges == "dead":
            stack[:, :reach] = 0
            stack[:, -reach:] = 0
        engine.load(Grid.from_states(stack.reshape(-1, width)))
        engine.advance(1)
        following = engine.snapshot().to_states(tall.box).reshape(stack.shape)
        boards[:] = following[:, reach:-reach]
