"""What a twisted or shifted grid sees just past its edges, for the C engine and for NumPy's."""

from typing import NamedTuple

import numpy as np

from lifebatch.core import Topology
from lifebatch.core.cells import Ints
from lifebatch.patterns import Rule

# On a smaller grid a tile would be mostly halo, and the ring is faster.
LEAST_TILED_WIDTH = 128
LEAST_TILED_HEIGHT = 64


class Skew(NamedTuple):
    """One pair of edges, joined as skew.h describes."""

    is_along_x: bool
    is_mirrored: bool
    shift: int


def skew_of(topology: Topology, rule: Rule) -> Skew | None:
    """None if the grid must instead be stepped inside a ring of joined cells."""
    has_tiles = topology.width >= LEAST_TILED_WIDTH and topology.height >= LEAST_TILED_HEIGHT
    if not has_tiles or topology.edges not in ("wrap", "klein"):
        return None
    axis, shift = topology.join
    is_mirrored = topology.edges == "klein"
    if is_mirrored and not _is_alike_in_mirror(rule, axis):
        return None
    length = topology.width if axis == "x" else topology.height
    return Skew(axis == "x", is_mirrored, shift % length)


def _is_alike_in_mirror(rule: Rule, axis: str) -> bool:
    # The table is given an axis for each of the nine cells, and those are put in mirrored order.
    table = np.frombuffer(rule.table, np.uint8).reshape([2] * 9)
    cells = np.arange(9).reshape(3, 3)
    mirrored = np.fliplr(cells) if axis == "x" else np.flipud(cells)
    return np.array_equal(table, table.transpose(mirrored.ravel()))


def ring_around(topology: Topology) -> tuple[Ints, Ints]:
    """The places one step past the edges: above, below, then left and right with the corners."""
    width = topology.width
    height = topology.height
    across = np.arange(width)
    down = np.arange(-1, height + 1)
    x = np.concatenate((across, across, np.repeat([-1, width], height + 2)))
    y = np.concatenate((np.repeat([-1, height], width), down, down))
    return x, y


def joined_cells(topology: Topology, x: Ints, y: Ints) -> tuple[Ints, Ints]:
    """The cells that are seen at places one step past an edge that is not dead."""
    width = topology.width
    height = topology.height
    near_x = np.clip(x, 0, width - 1)
    near_y = np.clip(y, 0, height - 1)
    past_x = x - near_x
    past_y = y - near_y
    if topology.edges in ("cross-surface", "sphere"):
        is_sphere = topology.edges == "sphere"
        far_x = near_y if is_sphere else width - 1 - near_x
        far_y = near_x if is_sphere else height - 1 - near_y
        is_corner = (past_x != 0) & (past_y != 0)
        return np.where(is_corner, near_x, far_x), np.where(is_corner, near_y, far_y)

    axis, shift = topology.join

    def joined(along: Ints, past: Ints) -> Ints:
        if topology.edges == "klein":
            # The shift goes as Golly runs it, which is opposite to the diagram in its help.
            return np.where(past, -1 - shift - along, along)
        return along + shift * past

    if axis == "x":
        return joined(x, past_y) % width, y % height
    return x % width, joined(y, past_x) % height
