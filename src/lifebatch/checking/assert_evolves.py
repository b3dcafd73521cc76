"""The check of ``--expect-each``, for people who write their Life test-first."""

import json
import os
from collections.abc import Iterable, Set
from typing import Any

import numpy as np

from lifebatch.checking.case import Case, can_afford
from lifebatch.checking.common_bugs import diagnosis
from lifebatch.checking.differences import difference
from lifebatch.core import Box, Topology
from lifebatch.core.cells import Grid
from lifebatch.errors import LifebatchError
from lifebatch.inputs import read
from lifebatch.patterns import LIFE, Form, Hint, Pattern, Rule, RuleLike
from lifebatch.patterns.placement import split_rule
from lifebatch.world import World


def assert_evolves(
    seed: Any, boards: Iterable[Any], *, edges: str | None = None, rule: RuleLike | None = None
) -> None:
    """Raises ``AssertionError`` unless the boards are generations 1, 2 and on from the seed.

    The seed is what ``read`` takes, a ``Pattern``, an array or nested lists. A board is an array,
    nested lists or a set of ``(x, y)``. None is asked for after the first that is wrong.
    """
    __tracebackhide__ = True  # pytest then shows the caller's line, and not these.
    world = _world_for(_as_seed(seed, rule), edges, rule)
    start = world.snapshot()
    kept: list[Pattern] = []
    for given in boards:
        world.advance()
        generation = world.generation
        try:
            board = _as_board(given, start.rule)
        except (LifebatchError, TypeError, ValueError) as error:
            raise AssertionError(f"generation {generation} is no board: {error}") from None
        if can_afford(start, generation):
            kept.append(board)
        if how := difference(world.snapshot(), board, in_place=True):
            raise AssertionError(
                f"generation {generation} differs: {how}{_ending(start, kept, generation)}"
            )
    if world.generation == start.generation:
        raise AssertionError("there was no board to check")


def _world_for(seed: Pattern, edges: str | None, rule: RuleLike | None) -> World:
    """The boards all have one size, so the grid never grows, and a drawing is always a board."""
    _, suffix = split_rule(rule) if isinstance(rule, str) and ":" in rule else (None, None)
    if not (edges or suffix or seed.topology):
        edges = seed.hint_or_default.edges
    return World(seed, edges=edges, rule=rule)


def _ending(start: Pattern, boards: list[Pattern], last: int) -> str:
    generations = range(start.generation + 1, last + 1)
    if len(boards) < len(generations):
        return ""
    lines = diagnosis(Case(start, generations, boards))
    return f"\n{lines}" if lines else ""


def _as_seed(seed: Any, rule: RuleLike | None) -> Pattern:
    if isinstance(seed, Pattern):
        return seed
    if isinstance(seed, str | bytes | os.PathLike) or hasattr(seed, "read"):
        return read(seed)
    grid, box = _cells_of(seed)
    topology = Topology("wrap", box.width, box.height)
    chosen_rule, _ = split_rule(rule)
    return Pattern(grid=grid, rule=chosen_rule or LIFE, topology=topology)


def _as_board(given: Any, rule: Rule) -> Pattern:
    """A copy, so that the caller may go on to change what it gave."""
    if isinstance(given, Pattern):
        return given
    if isinstance(given, Set):
        return Pattern(grid=Grid.from_cells(list(given)), rule=rule)
    grid, box = _cells_of(given)
    return Pattern(grid=grid, rule=rule, hint=Hint(Form.BOARD, box))


def _cells_of(rows: Any) -> tuple[Grid, Box]:
    array = np.asarray(rows)
    if array.dtype.kind == "U":  # Marks are read as they would be in a file.
        pattern = read(json.dumps({"grid": array.tolist()}).encode())
        return pattern.grid, pattern.box
    grid = Grid.from_states(array)
    height, width = array.shape
    return grid, Box(0, 0, width, height)
