"""A seed and what a program printed from it, as arrays on which a faulty step can be tried."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property, partial
from itertools import repeat
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifebatch.checking.miscounts import NEIGHBOURHOODS
from lifebatch.core import Box, Topology
from lifebatch.core.cells import Grid
from lifebatch.core.rules.lifelike import CENTRE
from lifebatch.engines import Resources
from lifebatch.engines.run import Run
from lifebatch.patterns import Pattern

MOST_WORK = 1 << 23  # cells times generations
LEAST_CELLS = 1 << 10  # what a generation counts as, however small the board

Cells = NDArray[np.uint8]  # of one board, or of a stack of boards
Bits = NDArray[np.uint16]  # each cell's neighbourhood
Step = Callable[[Cells], Cells]

RIMS: dict[str, Any] = {
    "top": np.s_[..., 0, :],
    "bottom": np.s_[..., -1, :],
    "left": np.s_[..., 0],
    "right": np.s_[..., -1],
}
ALL_SIDES = frozenset(RIMS)
# For each of the 512 neighbourhoods: the state of its cell, and how many live beside it.
STATE = np.sign(NEIGHBOURHOODS & CENTRE)
COUNT = np.bitwise_count(NEIGHBOURHOODS & ~CENTRE)


def can_afford(seed: Pattern, generation: int) -> bool:
    """Whether a cause is looked for in a run that goes on to this generation."""
    cells = max(LEAST_CELLS, seed.box.width * seed.box.height)
    return cells * (generation - seed.generation + 1) <= MOST_WORK


class Steps(NamedTuple):
    """Each printed board whose generation before is known too, and that one."""

    generations: list[int]
    befores: Cells
    afters: Cells


class Case:
    """A seed, and the boards that a program printed for some of its generations.

    With ``edges_are_open``, wrapped and dead edges are both right, and no option is advised.
    """

    def __init__(
        self,
        seed: Pattern,
        generations: Sequence[int],
        boards: Sequence[Pattern],
        *,
        edges_are_open: bool = False,
    ) -> None:
        assert seed.topology
        self.seed = seed
        self.topology = seed.topology
        self.generations = generations
        self.boards = boards
        self.edges_are_open = edges_are_open
        self.wraps = seed.topology.edges == "wrap"
        self.sides = ALL_SIDES if self.wraps else frozenset[str]()
        self.table = np.frombuffer(seed.rule.table, np.uint8)
        self.grid = seed.topology.box
        self.has_its_size = all(has_size_of(self.grid, board) for board in boards)
        # The bugs in a step are of the exercise: two states, on a wrapped or dead-edged grid.
        is_on_a_board = self.grid and seed.topology.is_plain
        self.is_an_exercise = bool(is_on_a_board and seed.rule.family.has_objects)
        self.has_steps = self.is_an_exercise and self.has_its_size

    def with_other_edges(self) -> "Case":
        box = self.seed.box
        topology = Topology("dead" if self.wraps else "wrap", box.width, box.height)
        seed = replace(self.seed, topology=topology)
        other = Case(seed, self.generations, self.boards, edges_are_open=self.edges_are_open)
        if self.has_steps:
            other.start, other.arrays, other.steps = self.start, self.arrays, self.steps
        return other

    @cached_property
    def start(self) -> Cells:
        return self.seed.grid.to_states(self.seed.box)

    @cached_property
    def arrays(self) -> list[Cells]:
        return [board.grid.to_states(self.seed.box) for board in self.boards]

    @cached_property
    def steps(self) -> Steps:
        printed = dict(zip(self.generations, self.arrays, strict=True))
        known = {self.seed.generation: self.start} | printed
        generations = [generation for generation in printed if generation - 1 in known]
        shape = (len(generations), *self.start.shape)
        befores = np.array([known[generation - 1] for generation in generations], np.uint8)
        afters = np.array([printed[generation] for generation in generations], np.uint8)
        return Steps(generations, befores.reshape(shape), afters.reshape(shape))

    @cached_property
    def bits_before(self) -> Bits:
        return neighbourhoods(self.steps.befores, self.sides)

    @cached_property
    def bits_after(self) -> Bits:
        return neighbourhoods(self.steps.afters, self.sides)

    @cached_property
    def occurred(self) -> NDArray[np.bool_]:
        """Whether a step shows each neighbourhood to give a dead cell, and a live one."""
        found = np.zeros(2 * len(NEIGHBOURHOODS), bool)
        found[2 * self.bits_before + self.steps.afters] = True
        return found.reshape(-1, 2)

    @cached_property
    def has_no_gaps(self) -> bool:
        """Whether the steps lead from the seed itself to the last board."""
        if self.generations[0] == self.seed.generation and (self.arrays[0] != self.start).any():
            return False
        return len(self.steps.generations) == self.generations[-1] - self.seed.generation

    def right_grids(self, generations: Iterable[int]) -> Iterator[Grid]:
        return (each.grid for each in Run(self.seed, Resources()).snapshots(generations))

    def is_right(self) -> bool:
        return self.shows(self.right_grids(self.generations))

    def shows(self, grids: Iterable[Grid]) -> bool:
        pairs = zip(self.boards, grids, strict=False)
        return self.has_its_size and all(board.grid == grid for board, grid in pairs)

    def follows(self, step: Step) -> bool:
        """Whether a program that takes this step would print these boards."""
        if not (self.has_steps and np.array_equal(step(self.steps.befores), self.steps.afters)):
            return False
        return self.has_no_gaps or self.comes_from(self.start, repeat(step))

    def comes_from(self, cells: Cells, steps: Iterator[Step]) -> bool:
        """Whether these steps, taken in turn with those cells as the seed, give the boards."""
        generation = self.seed.generation
        for shown, board in zip(self.generations, self.arrays, strict=True):
            for _ in range(shown - generation):
                cells = next(steps)(cells)
            generation = shown
            if not np.array_equal(cells, board):
                return False
        return True

    def first_followed(self, tables: Cells) -> int | None:
        """The first row, of an outcome for each neighbourhood, that would print these boards."""
        gave_dead, gave_live = self.occurred.T
        is_refuted = (tables & gave_dead | (1 - tables) & gave_live).any(axis=1)
        for row in np.flatnonzero(~is_refuted).tolist():
            step = partial(self.step, table=tables[row])
            if self.has_no_gaps or self.comes_from(self.start, repeat(step)):
                return int(row)
        return None

    def follows_table(self, table: Cells) -> bool:
        return self.first_followed(table[None]) is not None

    def outcomes(self) -> Cells:
        """The run's rule as a cell's next state, by its state and a count from 0 to 9."""
        outcomes = np.zeros((2, 10), np.uint8)
        outcomes[STATE, COUNT] = self.table
        return outcomes

    def step(self, cells: Cells, table: Cells | None = None) -> Cells:
        """The step that a right program takes, or one with another table."""
        bits = (
            self.bits_before if cells is self.steps.befores else neighbourhoods(cells, self.sides)
        )
        return (self.table if table is None else table).take(bits)


def has_size_of(grid: Box | None, board: Pattern) -> bool:
    if not grid:
        return True
    stated = board.stated_topology
    # A list of cells has no size of its own, and need only lie on the grid.
    return stated.box == grid if stated else board.grid.bounds | grid == grid


def neighbourhoods(cells: Cells, joined_sides: frozenset[str]) -> Bits:
    """Each cell's nine bits, as ``Rule.table`` takes them. Past any other side all is dead."""
    padded = with_rim(cells, "wrap")
    for side in ALL_SIDES - joined_sides:
        padded[RIMS[side]] = 0
    return nines(padded)


def with_rim(cells: NDArray[Any], mode: Literal["wrap", "clip"]) -> NDArray[Any]:
    height, width = cells.shape[-2:]
    rows = cells.take(np.arange(-1, height + 1), axis=-2, mode=mode)
    return rows.take(np.arange(-1, width + 1), axis=-1, mode=mode)


def nines(padded: Cells) -> Bits:
    threes = (4 * padded[..., :-2] + 2 * padded[..., 1:-1] + padded[..., 2:]).astype(np.uint16)
    nines: Bits = 64 * threes[..., :-2, :] + 8 * threes[..., 1:-1, :] + threes[..., 2:, :]
    return nines
