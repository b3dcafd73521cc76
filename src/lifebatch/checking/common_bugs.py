"""The usual bugs in a Life program, and which of them explains what one printed.

A bug is named only if a program that made it would print every one of the boards. So each is
tried by making it: running the seed with that bug, until the first board that differs.
To add one, add a row to ``COMMON_BUGS``.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cached_property, partial
from itertools import product, repeat
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifebatch.core import Box
from lifebatch.core.cells import Grid
from lifebatch.engines import Resources
from lifebatch.engines.run import Run
from lifebatch.patterns import Pattern

MOST_WORK = 1 << 23  # cells times generations
LEAST_CELLS = 1 << 10  # what a generation counts as, however small the board

Cells = NDArray[np.uint8]
Step = Callable[[Cells], Cells]

CENTRE = 0o020
PLACES = (
    "upper left", "upper", "upper right", "left", "", "right", "lower left", "lower", "lower right",
)  # fmt: skip
RIMS: dict[str, Any] = {
    "top": np.s_[..., 0, :],
    "bottom": np.s_[..., -1, :],
    "left": np.s_[..., 0],
    "right": np.s_[..., -1],
}
ALL_SIDES = frozenset(RIMS)
# For each of the 512 neighbourhoods: the state of its cell, and how many live beside it.
STATE = np.sign(np.arange(512) & CENTRE)
COUNT = np.bitwise_count(np.arange(512) & ~CENTRE)


def can_afford(seed: Pattern, generation: int) -> bool:
    """Whether a cause is looked for in a run that goes on to this generation."""
    cells = max(LEAST_CELLS, seed.box.width * seed.box.height)
    return cells * (generation - seed.generation + 1) <= MOST_WORK


class Case:
    """A seed, and the boards that a program printed for some of its generations."""

    def __init__(
        self, seed: Pattern, generations: Sequence[int], boards: Sequence[Pattern]
    ) -> None:
        assert seed.topology
        self.seed = seed
        self.generations = generations
        self.boards = boards
        self.wraps = seed.topology.edges == "wrap"
        self.sides = ALL_SIDES if self.wraps else frozenset[str]()
        self.table = np.frombuffer(seed.rule.table, np.uint8)
        self.grid = seed.topology.box
        self.has_its_size = all(_has_size_of(self.grid, board) for board in boards)
        # The bugs in a step are of the exercise: two states, on a wrapped or dead-edged grid.
        is_on_a_board = self.grid and seed.topology.is_plain
        self.is_an_exercise = bool(is_on_a_board and seed.rule.family.has_objects)

    @cached_property
    def arrays(self) -> list[Cells]:
        return [board.grid.to_states(self.seed.box) for board in self.boards]

    def right_grids(self, generations: Iterable[int]) -> Iterator[Grid]:
        return (each.grid for each in Run(self.seed, Resources()).snapshots(generations))

    def shows(self, grids: Iterable[Grid]) -> bool:
        pairs = zip(self.boards, grids, strict=False)
        return self.has_its_size and all(board.grid == grid for board, grid in pairs)

    def follows(self, step: Step, prepare: Step = lambda cells: cells) -> bool:
        """Whether a program that takes this step would print these boards."""
        if not (self.is_an_exercise and self.has_its_size):
            return False
        cells = prepare(self.seed.grid.to_states(self.seed.box))
        generation = self.seed.generation
        for shown, board in zip(self.generations, self.arrays, strict=True):
            for _ in range(shown - generation):
                cells = step(cells)
            generation = shown
            if not np.array_equal(cells, board):
                return False
        return True

    def follows_table(self, table: Cells) -> bool:
        """Whether a program with this outcome for each neighbourhood would print these boards."""
        return self.follows(lambda cells: table.take(_neighbourhoods(cells, self.sides)))

    def outcomes(self) -> Cells:
        """The run's rule as a cell's next state, by its state and a count from 0 to 9."""
        outcomes = np.zeros((2, 10), np.uint8)
        outcomes[STATE, COUNT] = self.table
        return outcomes

    def step(self, cells: Cells) -> Cells:
        """The step that a right program takes."""
        return self.table.take(_neighbourhoods(cells, self.sides))


def _has_size_of(grid: Box | None, board: Pattern) -> bool:
    if not grid:
        return True
    stated = board.stated_topology
    # A list of cells has no size of its own, and need only lie on the grid.
    return stated.box == grid if stated else board.grid.bounds | grid == grid


def _neighbourhoods(cells: Cells, joined_sides: frozenset[str]) -> NDArray[np.uint16]:
    """Each cell's nine bits, as ``Rule.table`` takes them. Past any other side all is dead.

    The cells are those of one board, or of a stack of boards.
    """
    height, width = cells.shape[-2:]
    rows = cells.take(np.arange(-1, height + 1), axis=-2, mode="wrap")
    padded = rows.take(np.arange(-1, width + 1), axis=-1, mode="wrap").astype(np.uint16)
    for side in ALL_SIDES - joined_sides:
        padded[RIMS[side]] = 0
    threes = 4 * padded[..., :-2] + 2 * padded[..., 1:-1] + padded[..., 2:]
    nines: NDArray[np.uint16] = (
        64 * threes[..., :-2, :] + 8 * threes[..., 1:-1, :] + threes[..., 2:, :]
    )
    return nines


def _joins(*sides: str) -> Callable[[Case], bool]:
    return lambda case: case.follows(
        lambda cells: case.table.take(_neighbourhoods(cells, frozenset(sides)))
    )


def _updates_in_place(case: Case, *, by_columns: bool = False) -> bool:
    def step(cells: Cells) -> Cells:
        height, width = cells.shape
        # The last row and column stay dead. They are what lies past an edge that does not wrap.
        board = np.pad(cells, (0, 1)).tolist()
        rows = [_beside(y, height, case.wraps) for y in range(height)]
        columns = [_beside(x, width, case.wraps) for x in range(width)]
        places = list(product(range(height), range(width)))
        if by_columns:
            places.sort(key=lambda place: place[::-1])
        for y, x in places:
            left, _, right = columns[x]
            bits = 0
            for row in rows[y]:
                bits = 8 * bits + 4 * board[row][left] + 2 * board[row][x] + board[row][right]
            board[y][x] = case.seed.rule.table[bits]
        return np.array(board, np.uint8)[:height, :width]

    return case.follows(step)


def _beside(place: int, side: int, wraps: bool) -> tuple[int, int, int]:
    if wraps:
        return (place - 1) % side, place, (place + 1) % side
    return place - 1, place, place + 1


def _counts_itself(case: Case) -> bool:
    return case.is_an_exercise and case.follows_table(case.outcomes()[STATE, COUNT + STATE])


def _leaves_out(place: int, case: Case) -> bool:
    without_it = np.arange(512) & ~(256 >> place)
    return case.is_an_exercise and case.follows_table(case.table[without_it])


def _inside(rim: Cells, middle: Cells) -> Cells:
    cells = rim.copy()
    cells[1:-1, 1:-1] = middle[1:-1, 1:-1]
    return cells


def _freezes_border(case: Case) -> bool:
    return case.follows(lambda cells: _inside(cells, case.step(cells)))


def _kills_border(case: Case) -> bool:
    def killed(cells: Cells) -> Cells:
        return _inside(np.zeros_like(cells), cells)

    def step(cells: Cells) -> Cells:
        return killed(case.step(cells))

    return case.follows(step) or case.follows(step, prepare=killed)


def _swaps_axes(case: Case) -> bool:
    grid = case.grid
    if not grid:
        return False
    pairs = zip(case.boards, case.right_grids(case.generations), strict=True)
    exchanged = ((_array_of(board, grid), right.to_states(grid).T) for board, right in pairs)
    if all(np.array_equal(*pair) for pair in exchanged):
        return True
    # On a square grid the exchange may be in the step, and so be undone by the next.
    return grid.width == grid.height and case.follows(lambda cells: case.step(cells).T)


def _array_of(board: Pattern, grid: Box) -> Cells:
    """A list of cells has no size of its own, so it is given the grid's, exchanged."""
    exchanged = Box(0, 0, grid.height, grid.width) | board.grid.bounds
    return board.grid.to_states(board.box if board.stated_topology else exchanged)


def _is_ahead(case: Case) -> str | None:
    generations = [generation + 1 for generation in case.generations]
    if not case.shows(case.right_grids(generations)):
        return None
    first = generations[0]
    options = f"--from {first} -n {generations[-1] - case.seed.generation}"
    return f"it is one generation ahead, since it starts at generation {first}; give {options}"


def _is_behind(case: Case) -> bool:
    generations = (max(case.seed.generation, generation - 1) for generation in case.generations)
    return case.shows(case.right_grids(generations))


def _never_changes(case: Case) -> bool:
    return case.shows(repeat(case.seed.grid))


def _has_another_rule(case: Case) -> str | None:
    """Reads the rule off the boards, which must follow each other from the seed on."""
    if not (case.is_an_exercise and case.has_its_size):
        return None
    seen = _outcomes_seen(case)
    is_unseen = seen < 0
    rule = np.where(is_unseen, case.outcomes()[:, :9], seen).astype(np.uint8)
    if not case.follows_table(rule[STATE, COUNT]):
        return None
    said = f"it follows the rule {_spelled(rule)}, and not {case.seed.rule}"
    if is_unseen.any():
        said += f"; {_unseen_counts(is_unseen)} never occurred, and keep the run's rule"
    return said


def _outcomes_seen(case: Case) -> NDArray[np.int_]:
    """A cell's next state by its state and its count, or -1 if no board shows that."""
    printed = dict(zip(case.generations, case.arrays, strict=True))
    known = {case.seed.generation: case.seed.grid.to_states(case.seed.box)} | printed
    generations = [generation for generation in printed if generation - 1 in known]
    seen = np.full((2, 9), -1)
    if generations:
        befores = np.stack([known[generation - 1] for generation in generations])
        afters = np.stack([printed[generation] for generation in generations])
        bits = _neighbourhoods(befores, case.sides)
        seen[STATE[bits], COUNT[bits]] = afters
    return seen


def _digits(flags: NDArray[np.generic]) -> list[str]:
    return [str(count) for count in np.flatnonzero(flags)]


def _spelled(outcomes: Cells) -> str:
    births, survivals = outcomes
    return f"B{''.join(_digits(births))}/S{''.join(_digits(survivals))}"


def _unseen_counts(is_unseen: NDArray[np.bool_]) -> str:
    kinds = zip(("a dead cell", "a live cell"), is_unseen, strict=True)
    parts = [f"{', '.join(_digits(flags))} round {kind}" for kind, flags in kinds if flags.any()]
    return f"the counts {' and '.join(parts)}"


# Each row is what to say, and a test of a case. A test that gives text says that instead.
COMMON_BUGS: Sequence[tuple[str, Callable[[Case], bool | str | None]]] = (
    ("it does not wrap at the edges; if that is meant, give --edges dead", _joins()),
    ("it wraps round the dead edges; if that is meant, give --edges wrap", _joins(*ALL_SIDES)),
    ("it wraps only from left to right", _joins("left", "right")),
    ("it wraps only from top to bottom", _joins("top", "bottom")),
    ("it wraps only at the top and the left, as negative indices do", _joins("top", "left")),
    ("it wraps only at the bottom and the right, as % does in C", _joins("bottom", "right")),
    ("it updates the board in place, while still reading it; write to a copy", _updates_in_place),
    (
        "it updates the board in place, a column at a time; write to a copy",
        partial(_updates_in_place, by_columns=True),
    ),
    ("a cell counts itself among the eight round it", _counts_itself),
    *(
        (f"it leaves out the {name} neighbour", partial(_leaves_out, place))
        for place, name in enumerate(PLACES)
        if name
    ),
    ("the cells on the border never change", _freezes_border),
    ("the cells on the border are always dead", _kills_border),
    ("rows and columns are swapped", _swaps_axes),
    ("it is ahead", _is_ahead),
    ("it is one generation behind, as when the seed is printed twice", _is_behind),
    ("the board never changes", _never_changes),
    ("it has another rule", _has_another_rule),
)


def likely_cause(case: Case) -> str | None:
    """The first bug that explains every board, if any board needs explaining."""
    if not case.boards or case.shows(case.right_grids(case.generations)):
        return None
    for words, explains in COMMON_BUGS:
        if found := explains(case):
            return found if isinstance(found, str) else words
    return None
