"""Cells with their rule, generation and grid: what is read, run and written."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum

import numpy as np
from numpy.typing import ArrayLike, NDArray

from lifebatch.errors import LifebatchError
from lifebatch.grids.box import NOWHERE, Box, moved, size_of
from lifebatch.grids.grid import Grid
from lifebatch.limits import check_generation
from lifebatch.model.topology import Topology
from lifebatch.rules.rule import LIFE, Rule


@dataclass(frozen=True, kw_only=True, eq=False)
class Pattern:
    """A seed as read from a file, or one generation of a run.

    With a ``topology`` the cells are in their places on that grid; with none they are a shape
    that has yet to be given one. Two patterns are equal whatever their names and comments.
    """

    grid: Grid
    rule: Rule = LIFE
    generation: int = 0
    topology: Topology | None = None
    name: str = ""
    comments: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        if not isinstance(self.grid, Grid):
            raise TypeError("grid is a Grid; make one with Grid.from_numpy or Grid.from_cells")
        if not isinstance(self.rule, Rule):
            object.__setattr__(self, "rule", Rule(self.rule))
        object.__setattr__(self, "generation", check_generation(self.generation))
        if self.topology and self.topology.box and not self.grid._lies_within(self.topology.box):
            check_fit(self.grid, self.grid.bounds, self.topology)

    @staticmethod
    def from_numpy(array: ArrayLike, *, rule: Rule | str = LIFE) -> Pattern:
        """A wrapped grid the size of a two-dimensional array of 0 and 1, indexed ``[y, x]``."""
        grid = Grid.from_numpy(array)
        height, width = np.shape(array)
        rule = Rule(rule) if isinstance(rule, str) else rule
        return Pattern(grid=grid, rule=rule, topology=Topology("wrap", width, height))

    @property
    def box(self) -> Box:
        """The whole of a bounded grid; or else the size that a file gave, or the live cells'."""
        return (self.topology.box if self.topology else None) or self.grid.bounds

    def to_numpy(self) -> NDArray[np.bool_]:
        """The cells of ``box``, indexed ``[y, x]``."""
        return self.grid.to_numpy(self.box)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        mine, theirs = ((p.rule, p.generation, p.topology, p.grid) for p in (self, other))
        return mine == theirs


def check_is_pattern(value: object) -> None:
    if not isinstance(value, Pattern):
        raise TypeError(
            f"a Pattern is needed, not {type(value).__name__}; get one from lifebatch.read, "
            "Pattern.from_numpy or World.snapshot"
        )


class Kind(Enum):
    """How a file gave its cells, which decides where they go when it states no grid."""

    PATTERN = "pattern"
    CELL_LIST = "cell list"
    BOARD = "board"


@dataclass(frozen=True, kw_only=True, eq=False)
class Seed(Pattern):
    """A pattern, with what else its file said that bears on its placement."""

    kind: Kind = Kind.PATTERN
    drawn: Box = NOWHERE  # the size of an RLE header or of a picture
    edges: str = "wrap"  # for a file that names its edges but no size

    @property
    def box(self) -> Box:
        return super().box if self.topology else own_box(self)


def own_box(pattern: Pattern) -> Box:
    """The box that the pattern itself fills, whatever grid it states."""
    return pattern.drawn | pattern.grid.bounds if isinstance(pattern, Seed) else pattern.box


def kind_of(pattern: Pattern) -> Kind:
    return pattern.kind if isinstance(pattern, Seed) else Kind.PATTERN


def default_edges(pattern: Pattern) -> str:
    return pattern.edges if isinstance(pattern, Seed) else "wrap"


def stated_topology(pattern: Pattern) -> Topology | None:
    """The grid that a pattern states, or that a board is."""
    if pattern.topology is None and kind_of(pattern) is Kind.BOARD:
        return Topology(default_edges(pattern), pattern.box.width, pattern.box.height)
    return pattern.topology


def centring(box: Box, topology: Topology) -> tuple[int, int]:
    """The move that centres a box on a grid, rounding as Golly does."""
    return (
        topology.width // 2 - box.width // 2 - box.x,
        topology.height // 2 - box.height // 2 - box.y,
    )


def check_fit(grid: Grid, box: Box, topology: Topology, dx: int = 0, dy: int = 0) -> None:
    """Nothing is ever clipped: every live cell of the box, once moved, must be on the grid."""
    whole = topology.box
    if whole and grid.bounds and moved(grid.bounds, dx, dy) | whole != whole:
        raise LifebatchError(
            f"the {size_of(box)} pattern at {box.x + dx},{box.y + dy} has live cells outside "
            f"the {size_of(whole)} grid"
        )
