"""Cells with their rule, generation and grid: what is read, run and written."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from lifebatch.core import NOWHERE, Box, Topology
from lifebatch.core.cells import Grid
from lifebatch.core.cells.set_operations import lies_within
from lifebatch.core.cells.states import highest_state
from lifebatch.errors import LifebatchError
from lifebatch.limits import check_generation
from lifebatch.patterns.rule import LIFE, Rule, RuleLike, as_rule


class Form(Enum):
    """How a file gave its cells, which decides where they go when it states no grid."""

    SHAPE = "shape"
    CELL_LIST = "cell list"
    BOARD = "board"


class Hint(NamedTuple):
    """What a file said, besides a grid, that bears on where its cells go."""

    form: Form = Form.SHAPE
    drawn: Box = NOWHERE  # the size of an RLE header or of a drawing
    edges: str = "wrap"  # for a file that names its edges but no size
    # What the file itself gave, so that a check does not take a default for a statement.
    has_rule: bool = False
    has_generation: bool = False
    has_coordinates: bool = False
    has_position: bool = False  # It says where its cells lie, as coordinates or RLE's Pos do.
    has_size: bool = False  # It gives the size of its board, in numbers above the drawing.
    has_edges: bool = False  # It names its edges, with or without a size.
    left_out: tuple[str, ...] = ()  # What else the file holds, which no pattern has room for.

    def __repr__(self) -> str:
        size = f", drawn {self.drawn.size_text}" if self.drawn else ""
        return f"<read as a {self.form.value}{size}, edges {self.edges}>"


@dataclass(frozen=True, kw_only=True, eq=False)
class Pattern:
    """A seed as read from a file, or one generation of a run.

    With a ``topology`` the cells are in their places on that grid; with none they are a shape
    that has yet to be given one, and the ``hint`` of the file that it came from bears on which.
    Two patterns are equal whatever their names, comments and hints.
    """

    grid: Grid
    rule: Rule = LIFE
    generation: int = 0
    topology: Topology | None = None
    name: str = ""
    comments: tuple[str, ...] = ()
    hint: Hint | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.grid, Grid):
            raise TypeError("grid is a Grid; make one with Grid.from_numpy or Grid.from_cells")
        if not isinstance(self.rule, Rule):
            object.__setattr__(self, "rule", Rule(self.rule))
        if isinstance(self.comments, str):
            object.__setattr__(self, "comments", (self.comments,) if self.comments else ())
        object.__setattr__(self, "generation", check_generation(self.generation))
        if self.grid.ages and (state := highest_state(self.grid)) >= self.rule.states:
            raise LifebatchError(f"a cell has state {state}, which the rule {self.rule} lacks")
        box = self.topology.box if self.topology else None
        if self.topology and box is not None and not lies_within(self.grid.store, box):
            check_fit(self.grid, self.grid.bounds, self.topology)

    @staticmethod
    def from_numpy(array: ArrayLike, *, rule: RuleLike = LIFE) -> Pattern:
        """A wrapped grid the size of a two-dimensional array of states, indexed ``[y, x]``."""
        rule = as_rule(rule)
        grid = Grid.from_states(array) if rule.states > 2 else Grid.from_numpy(array)
        height, width = np.shape(array)
        return Pattern(grid=grid, rule=rule, topology=Topology("wrap", width, height))

    @property
    def box(self) -> Box:
        """The whole of a bounded grid; or else the size that a file gave, or the live cells'."""
        if self.topology:
            return self.topology.box or self.grid.bounds
        return self.hint_or_default.drawn | self.grid.bounds

    def to_numpy(self) -> NDArray[np.bool_]:
        """The cells of ``box``, indexed ``[y, x]``."""
        return self.grid.to_numpy(self.box)

    @property
    def hint_or_default(self) -> Hint:
        return self.hint or Hint()

    @property
    def own_box(self) -> Box:
        """The box that the pattern itself fills, whatever grid its file states."""
        return self.hint.drawn | self.grid.bounds if self.hint else self.box

    @property
    def stated_topology(self) -> Topology | None:
        """The grid that a pattern states, or that a board is."""
        if self.topology is None and self.hint_or_default.form is Form.BOARD:
            return Topology(self.hint_or_default.edges, self.box.width, self.box.height)
        return self.topology

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False:
            raise ValueError("a Pattern holds no array, so it can only give a copy")
        cells = self.grid.to_states(self.box) if self.rule.states > 2 else self.to_numpy()
        return np.asarray(cells, dtype)

    def _repr_png_(self) -> bytes:
        """How a notebook shows it."""
        from lifebatch.core.thumbnail import thumbnail  # It loads Pillow.

        return thumbnail(self.grid, self.box, self.rule.family)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return (
            self.rule == other.rule
            and self.generation == other.generation
            and self.topology == other.topology
            and self.grid == other.grid
        )


def check_is_pattern(value: object) -> None:
    if not isinstance(value, Pattern):
        raise TypeError(
            f"a Pattern is needed, not {type(value).__name__}; get one from lifebatch.read, "
            "Pattern.from_numpy or World.snapshot"
        )


def centring(box: Box, topology: Topology) -> tuple[int, int]:
    """The move that centres a box on a grid, rounding as Golly does."""
    return (
        topology.width // 2 - box.width // 2 - box.x,
        topology.height // 2 - box.height // 2 - box.y,
    )


def check_fit(grid: Grid, box: Box, topology: Topology, dx: int = 0, dy: int = 0) -> None:
    """Nothing is ever clipped: every live cell of the box, once moved, must be on the grid."""
    whole = topology.box
    if whole and grid.bounds and not whole.holds(grid.bounds.moved(dx, dy)):
        raise LifebatchError(
            f"the {box.size_text} pattern at {box.x + dx},{box.y + dy} has live cells outside "
            f"the {whole.size_text} grid"
        )
