"""Every cell, and nothing else: as CSV, as one JSON array of rows, or as rows of marks.

What these write is read as text, or as JSON.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lifebatch.core import PLANE, Box
from lifebatch.core.cells import Bools, Bytes, Grid
from lifebatch.core.cells.states import state_bands
from lifebatch.formats import number_arrays
from lifebatch.formats.plaintext import writing
from lifebatch.formats.plaintext.writing import shown
from lifebatch.patterns import LIFE, Form, Hint, Pattern, Rule


def board(states: Bools | Bytes, rule: Rule) -> Pattern:
    """The board of a file that holds only cells. ``rule`` is the one that is to run."""
    height, width = states.shape
    hint = Hint(Form.BOARD, Box(0, 0, width, height))
    if rule.states == 2:
        return Pattern(grid=Grid.from_numpy(states), hint=hint)
    return Pattern(grid=Grid.from_states(states), rule=rule, hint=hint)


class _BareCells:
    def dropped(self, pattern: Pattern) -> list[str]:
        """Only what changes the cells' place or future, since these are expected to be bare."""
        dropped = [] if pattern.rule == LIFE else [f"the rule {pattern.rule}"]
        if pattern.topology == PLANE:
            dropped.append("where they lie on the plane")
        elif pattern.topology and pattern.topology.edges == "dead":
            dropped.append("the dead edges")
        elif pattern.topology and not pattern.topology.is_plain:
            dropped.append("how the edges are joined")
        return dropped


@dataclass(frozen=True)
class Matrix(_BareCells):
    between_cells: bytes
    between_rows: bytes
    opening: bytes
    closing: bytes
    empty: bytes

    def least_bytes(self, pattern: Pattern) -> int:
        return shown(pattern).area * (1 + len(self.between_cells))

    def write(self, pattern: Pattern) -> Iterator[bytes]:
        box = shown(pattern)
        before = self.opening
        # A band has a spare dead cell at the end of each row, which is spelled as this.
        ending = self.between_cells + b"0" + self.between_cells + b"\n"
        for states in state_bands(pattern.grid, box):
            numbers = number_arrays.digits(np.arange(pattern.rule.states)).take(
                states.reshape(-1), 0
            )
            ends = np.zeros(states.shape, np.uint8)
            ends[:, -1] = ord("\n")
            rows = number_arrays.records(numbers, self.between_cells, ends.reshape(-1, 1))
            yield before + rows.removesuffix(ending).replace(ending, self.between_rows)
            before = self.between_rows
        yield self.closing if box else self.empty


CSV = Matrix(b",", b"\n", b"", b"\n", empty=b"")
JSON = Matrix(b", ", b"], [", b"[[", b"]]\n", empty=b"[]\n")


class RowStrings(_BareCells):
    def least_bytes(self, pattern: Pattern) -> int:
        return writing.least_bytes(pattern)

    def write(self, pattern: Pattern, alive: str = "O", dead: str = ".") -> Iterator[bytes]:
        return writing.drawn_rows(pattern.grid, shown(pattern), alive, dead)


ROWS = RowStrings()
