"""Rule tables: any rule on the 3x3 neighbourhood, with up to 256 states.

Such a rule has no spelling but its name, so ``rulefiles`` finds and reads its file.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

import numpy as np

from lifebatch.core.cells import Bytes
from lifebatch.core.rules.family import Colour, Family
from lifebatch.core.rules.lifelike import LifeLike

if TYPE_CHECKING:
    from lifebatch.core.rules.diagram import Diagram

CENTRE = 4  # of the nine cells, in reading order
MOST_COMPARED_STATES = 4


class RuleTable(Family):
    title = "A rule table"
    is_from_a_file = True

    def __init__(
        self, name: str, diagram: Diagram, definition: str, colours: Mapping[int, Colour]
    ) -> None:
        self.spelling = name
        self.diagram = diagram
        self.definition = definition
        self.states = diagram.states
        self.colours = colours

    @property
    def fills_empty_space(self) -> bool:
        return self.diagram.outcome(bytes(len(self.diagram.places))) != 0


class TwoStateTable(LifeLike):
    """With two states a table is a life-like rule, and has its engines and its census."""

    is_from_a_file = True

    def __init__(self, name: str, diagram: Diagram, colours: Mapping[int, Colour]) -> None:
        super().__init__(_outcomes(diagram, _every_block(2)).tobytes(), name)
        self.colours = colours


def act_alike(one: Family, other: Family) -> bool:
    """Whether two rules agree on every neighbourhood, if there are few enough to try."""
    is_small = one.states == other.states <= MOST_COMPARED_STATES and one.range == other.range == 1
    if not is_small:
        return False
    blocks = _every_block(one.states)
    return np.array_equal(_next_states(one, blocks), _next_states(other, blocks))


def _every_block(states: int) -> Bytes:
    """A column for each 3x3 neighbourhood, with its cells in reading order."""
    return np.indices([states] * 9, np.uint8).reshape(9, -1)


def _outcomes(diagram: Diagram, blocks: Bytes) -> Bytes:
    return diagram.outcomes(blocks[[CENTRE + 3 * y + x for x, y in diagram.places]])


def _next_states(family: Family, blocks: Bytes) -> Bytes:
    if isinstance(family, RuleTable):
        return _outcomes(family.diagram, blocks)
    cells = blocks[CENTRE]
    lives = np.frombuffer(family.table, np.bool_).reshape([2] * 9)[
        tuple((blocks == 1).view(np.uint8))
    ]
    aged = np.where(cells > 0, (cells + 1) % family.states, 0)
    return np.where(lives & (cells < 2), 1, aged).astype(np.uint8)
