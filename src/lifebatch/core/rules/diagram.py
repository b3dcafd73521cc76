"""The one form in which a rule table is stepped: a decision diagram.

A walk starts at the root and reads the cells of a neighbourhood in a fixed order. Each state that
it reads picks one of a node's links, and the last link is the outcome. So a cell costs one look-up
for each neighbour, however many transitions the rule has.

All the nodes lie in one array, a link for each state, and a node is known by where it starts. The
last link holds the outcome plus 1, so that 0 is free to mean "not yet known". Node 0 links only to
itself, so a walk that meets an unknown link needs no test until its end.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from lifebatch.core.cells import Bytes

Links = NDArray[np.uint32]
Places = tuple[tuple[int, int], ...]

UNKNOWN = 0
FIRST_LESSON = 256  # cells
_COMPASS = {
    "nw": (-1, -1), "n": (0, -1), "ne": (1, -1),
    "w": (-1, 0), "c": (0, 0), "e": (1, 0),
    "sw": (-1, 1), "s": (0, 1), "se": (1, 1),
}  # fmt: skip


def places_at(directions: str) -> Places:
    """The x and y of each of some points of the compass. ``c`` is the cell itself."""
    return tuple(_COMPASS[direction] for direction in directions.split())


@dataclass(eq=False, repr=False)
class Diagram:
    """``places`` are the cells that a walk reads, in order.

    ``has_births`` is false only if an empty cell stays empty whatever is round it, as in WireWorld.
    """

    places: Places
    states: int
    links: Links
    root: int
    has_births: bool

    def outcome(self, neighbourhood: bytes) -> int:
        """The next state of a cell, from the state at each of the places."""
        node = self.root
        for state in neighbourhood:
            node = self.links.item(node + state)
        return node - 1

    def outcomes(self, neighbourhoods: Bytes) -> Bytes:
        """The same for many cells. There is a row for each place, and a column for each cell."""
        nodes = self._walk(neighbourhoods)
        unknown = np.flatnonzero(nodes == UNKNOWN)
        lesson = FIRST_LESSON
        while unknown.size:
            # What is learnt from a few cells usually serves for many others.
            for cell in unknown[:lesson].tolist():
                nodes[cell] = self.outcome(neighbourhoods[:, cell].tobytes()) + 1
            others = unknown[lesson:]
            nodes[others] = self._walk(neighbourhoods[:, others])
            unknown = others[nodes[others] == UNKNOWN]
            lesson *= 2
        return (nodes - 1).astype(np.uint8)

    def _walk(self, neighbourhoods: Bytes) -> Links:
        nodes = np.full(neighbourhoods.shape[1], self.root, np.uint32)
        for states in neighbourhoods:
            nodes = self.links.take(nodes + states)
        return nodes
