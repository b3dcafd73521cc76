"""The usual bugs in a Life program, and which of them explains what one printed.

A bug is named only if a program that made it would print every one of the boards. So each is
tried by making it: on all the boards at once where one follows another, and by running the seed
where generations lie between them. To add one, add a row to ``COMMON_BUGS``.
"""

from collections.abc import Callable, Sequence
from functools import lru_cache, partial
from itertools import chain, product, repeat
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from lifebatch.checking import miscounts
from lifebatch.checking.case import (
    COUNT,
    RIMS,
    STATE,
    Bits,
    Case,
    Cells,
    has_size_of,
    neighbourhoods,
    nines,
    with_rim,
)
from lifebatch.checking.wrong_cell import wrong_cell
from lifebatch.core import Box
from lifebatch.core.rules.lifelike import CENTRE
from lifebatch.errors import CAUSE
from lifebatch.patterns import Pattern

MOST_WALKED = 1 << 19  # cells times generations, where a bug has to be made one cell at a time


def _joins(*sides: str) -> Callable[[Case], bool]:
    return lambda case: case.follows(
        lambda cells: case.table.take(neighbourhoods(cells, frozenset(sides)))
    )


def _clamps(case: Case) -> bool:
    return case.follows(lambda cells: case.table.take(nines(with_rim(cells, "clip"))))


def _skips_index_zero(case: Case) -> bool:
    def step(cells: Cells) -> Cells:
        counted = cells.copy()
        counted[RIMS["top"]] = counted[RIMS["left"]] = 0
        return case.table.take(neighbourhoods(counted, frozenset()) | CENTRE * cells)

    return case.follows(step)


def _updates_in_place(case: Case, *, by_columns: bool = False, at_once: bool = True) -> bool:
    """Unless ``at_once``, the first step is right, and the two boards are one from then on."""
    if not case.has_steps:
        return False
    # The neighbours that were updated earlier are in the next board, so no simulation is needed.
    is_new = _earlier_neighbours(case.start.shape, by_columns)
    bits = case.bits_after & is_new | case.bits_before & ~is_new
    if not at_once and case.steps.generations[:1] == [case.seed.generation + 1]:
        bits[0] = case.bits_before[0]
    if not np.array_equal(case.table.take(bits), case.steps.afters):
        return False
    if case.has_no_gaps:
        return True
    if case.start.size * (case.generations[-1] - case.seed.generation) > MOST_WALKED:
        return False
    step = partial(_step_in_place, case, by_columns)
    return case.comes_from(case.start, chain([step if at_once else case.step], repeat(step)))


@lru_cache(maxsize=2)
def _earlier_neighbours(shape: tuple[int, int], by_columns: bool) -> Bits:
    """For each cell, the bits of the neighbours that a loop over the board comes to before it."""
    height, width = shape
    turns = np.arange(height * width).reshape(shape, order="F" if by_columns else "C")
    padded = with_rim(turns, "wrap")
    bits = np.zeros(shape, np.uint16)
    for y, x in product(range(3), repeat=2):
        bits = 2 * bits + (padded[y : y + height, x : x + width] < turns)
    return bits


def _step_in_place(case: Case, by_columns: bool, cells: Cells) -> Cells:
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


def _beside(place: int, side: int, wraps: bool) -> tuple[int, int, int]:
    if wraps:
        return (place - 1) % side, place, (place + 1) % side
    return place - 1, place, place + 1


def _counts_itself(case: Case) -> bool:
    return case.has_steps and case.follows_table(case.outcomes()[STATE, COUNT + STATE])


def _miscounts(case: Case) -> str | None:
    row = case.first_followed(case.table.take(miscounts.SEEN)) if case.has_steps else None
    return None if row is None else miscounts.WORDS[row]


def _inside(rim: Cells, middle: Cells) -> Cells:
    cells = rim.copy()
    cells[..., 1:-1, 1:-1] = middle[..., 1:-1, 1:-1]
    return cells


def _freezes_border(case: Case) -> bool:
    return case.follows(lambda cells: _inside(cells, case.step(cells)))


def _kills_border(case: Case) -> bool:
    def killed(cells: Cells) -> Cells:
        return _inside(np.zeros_like(cells), cells)

    def step(cells: Cells) -> Cells:
        return killed(case.step(cells))

    if not case.has_steps or killed(case.arrays[-1]).sum() < case.arrays[-1].sum():
        return False
    return case.follows(step) or case.comes_from(killed(case.start), repeat(step))


def _overlaps_cells(case: Case) -> bool:
    """On a tall board, ``x * width + y`` is one place for several cells. The last write wins."""
    if not case.has_steps or case.seed.box.width >= case.seed.box.height:
        return False
    ys, xs = np.indices(case.start.shape)
    places = xs * case.seed.box.width + ys

    def stored(cells: Cells, order: Literal["C", "F"]) -> Cells:
        memory = np.zeros(cells.size, np.uint8)
        memory.put(places.ravel(order), cells.ravel(order))
        return memory.take(places.ravel()).reshape(cells.shape)

    def is_stored_in(order: Literal["C", "F"]) -> bool:
        steps = repeat(lambda cells: stored(case.step(cells), order))
        return case.comes_from(stored(case.start, order), steps)

    return is_stored_in("C") or is_stored_in("F")


def _swaps_axes(case: Case) -> bool:
    grid = case.grid
    if not grid:
        return False
    pairs = zip(case.boards, case.right_grids(case.generations), strict=True)
    exchanged = ((_array_of(board, grid), right.to_states(grid).T) for board, right in pairs)
    if all(np.array_equal(*pair) for pair in exchanged):
        return True
    # On a square grid the exchange may be in the step, and so be undone by the next.
    return grid.width == grid.height and case.follows(lambda cells: case.step(cells).mT)


def _array_of(board: Pattern, grid: Box) -> Cells:
    """A list of cells has no size of its own, so it is given the grid's, exchanged."""
    exchanged = Box(0, 0, grid.height, grid.width) | board.grid.bounds
    return board.grid.to_states(board.box if board.stated_topology else exchanged)


def _is_ahead(case: Case) -> str | None:
    generations = [generation + 1 for generation in case.generations]
    if not case.shows(case.right_grids(generations)):
        return None
    first = generations[0]
    if case.edges_are_open:
        return f"it is one generation ahead, since it leaves out generation {first - 1}"
    options = f"--from {first} -n {generations[-1] - case.seed.generation}"
    return f"it is one generation ahead, since it starts at generation {first}; give {options}"


def _is_behind(case: Case) -> bool:
    generations = (max(case.seed.generation, generation - 1) for generation in case.generations)
    return case.shows(case.right_grids(generations))


def _never_changes(case: Case) -> bool:
    return case.shows(repeat(case.seed.grid))


def _has_another_rule(case: Case) -> str | None:
    """Reads the rule off the boards, which must follow each other from the seed on."""
    if not case.has_steps:
        return None
    # Boards with no cells, or nothing else, come of too many faults to be evidence of a rule.
    if not case.occurred.any(axis=0).all():
        return None
    seen = np.full((2, 9), -1)
    neighbourhoods, outcomes = np.nonzero(case.occurred)
    seen[STATE[neighbourhoods], COUNT[neighbourhoods]] = outcomes
    is_unseen = seen < 0
    rule = np.where(is_unseen, case.outcomes()[:, :9], seen).astype(np.uint8)
    if not case.follows_table(rule[STATE, COUNT]):
        return None
    said = f"it follows the rule {_spelled(rule)}, and not {case.seed.rule}"
    if is_unseen.any():
        said += f"; {_unseen_counts(is_unseen)} never occurred, and keep the run's rule"
    return said


def _digits(flags: NDArray[np.generic]) -> list[str]:
    return [str(count) for count in np.flatnonzero(flags)]


def _spelled(outcomes: Cells) -> str:
    births, survivals = outcomes
    return f"B{''.join(_digits(births))}/S{''.join(_digits(survivals))}"


def _unseen_counts(is_unseen: NDArray[np.bool_]) -> str:
    kinds = zip(("a dead cell", "a live cell"), is_unseen, strict=True)
    parts = [f"{', '.join(_digits(flags))} round {kind}" for kind, flags in kinds if flags.any()]
    return f"the counts {' and '.join(parts)}"


DOES_NOT_WRAP = "it does not wrap at the edges; if that is meant, give --edges dead"
WRAPS = "it wraps round the dead edges; if that is meant, give --edges wrap"

# Each row is what to say, and a test of a case. A test that gives text says that instead.
Bug = tuple[str, Callable[[Case], bool | str | None]]
BUGS_AT_THE_EDGES: Sequence[Bug] = (
    ("it wraps only from left to right", _joins("left", "right")),
    ("it wraps only from top to bottom", _joins("top", "bottom")),
    ("it wraps only at the top and the left, as negative indices do", _joins("top", "left")),
    ("it wraps only at the bottom and the right, as % does in C", _joins("bottom", "right")),
)
# These are tried under the seed's edges, and then under the other kind.
COMMON_BUGS: Sequence[Bug] = (
    ("it updates the board in place, while still reading it; write to a copy", _updates_in_place),
    (
        "it updates the board in place, a column at a time; write to a copy",
        partial(_updates_in_place, by_columns=True),
    ),
    (
        "it updates the board in place after the first step, as old = new makes them one; copy it",
        partial(_updates_in_place, at_once=False),
    ),
    (
        "it updates the board in place after the first step, a column at a time; copy it",
        partial(_updates_in_place, by_columns=True, at_once=False),
    ),
    ("a cell counts itself among the eight round it", _counts_itself),
    ("it miscounts the neighbours", _miscounts),
    ("the cells on the border never change", _freezes_border),
    ("the cells on the border are always dead", _kills_border),
    ("rows and columns are swapped", _swaps_axes),
    ("it is ahead", _is_ahead),
    ("it is one generation behind, as when the seed is printed twice", _is_behind),
    ("the board never changes", _never_changes),
    ("it keeps a cell at x * width + y, where others are too; use y * width + x", _overlaps_cells),
    ("it has another rule", _has_another_rule),
)
# These say all that happens at the edges. They are rarer, and so come last.
RARE_BUGS_AT_THE_EDGES: Sequence[Bug] = (
    ("it clamps an index at the edges, and so counts cells on the border again", _clamps),
    ("it never counts the top row or the left column, as > 0 for >= 0 does", _skips_index_zero),
)


def diagnosis(case: Case) -> str:
    """The lines that end a mismatch: its likely cause, or else a closer look. There may be none."""
    cause = likely_cause(case)
    return f"{CAUSE}{cause}" if cause else closer_look(case)


def likely_cause(case: Case) -> str | None:
    """The first bug that explains every board, if any board needs explaining."""
    if not case.boards or case.is_right():
        return None
    other = case.with_other_edges() if case.is_an_exercise else None
    if other and other.follows(other.step):
        return None if case.edges_are_open else _as_a_bug(other)
    causes = chain(
        (_said(bug, case) for bug in BUGS_AT_THE_EDGES),
        (_under_either_edges(bug, case, other) for bug in COMMON_BUGS),
        (_said(bug, case) for bug in RARE_BUGS_AT_THE_EDGES),
    )
    return next(filter(None, causes), None)


def _said(bug: Bug, case: Case) -> str | None:
    words, explains = bug
    found = explains(case)
    return (found if isinstance(found, str) else words) if found else None


def _under_either_edges(bug: Bug, case: Case, other: Case | None) -> str | None:
    said = _said(bug, case)
    if not other or (said and not case.edges_are_open):
        return said
    said_of_other = _said(bug, other)
    if said:
        return said if said == said_of_other else f"{said} ({_edges_of(case)})"
    if said_of_other and case.edges_are_open:
        return f"{said_of_other} ({_edges_of(other)})"
    return said_of_other and f"{said_of_other}. Also, {_as_a_bug(other)}"


def _edges_of(case: Case) -> str:
    return "with wrapped edges" if case.wraps else "with dead edges"


def _as_a_bug(other: Case) -> str:
    return WRAPS if other.wraps else DOES_NOT_WRAP


def closer_look(case: Case) -> str:
    """One cell of the first wrong board, under the seed's edges. Empty if no step led to it."""
    if not (case.topology.is_plain and case.seed.rule.family.has_objects):
        return ""
    rights = case.right_grids(case.generations)
    for generation, board, right in zip(case.generations, case.boards, rights, strict=True):
        has_its_size = has_size_of(case.grid, board)
        if has_its_size and board.grid == right:
            continue
        if generation == case.seed.generation or not has_its_size:
            break
        [before] = case.right_grids([generation - 1])
        return wrong_cell(before, right, board.grid, case.topology, generation)
    return ""
