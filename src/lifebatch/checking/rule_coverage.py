"""Which parts of the rule a program has been seen to follow."""

from collections.abc import Sequence

import numpy as np

from lifebatch.checking.case import ALL_SIDES, COUNT, neighbourhoods
from lifebatch.checking.printed.layouts import Board
from lifebatch.core.cells.bit_store import unpack
from lifebatch.core.cells.store import Bools
from lifebatch.patterns.rule import LIFE, Rule

BOARDS_AT_A_TIME = 256


class RuleCoverage:
    """Boards are counted in batches, and only until every part has been seen."""

    def __init__(self, rule: Rule) -> None:
        self._is_life = rule == LIFE
        deaths = ("loneliness", "crowding") if self._is_life else ("death",)
        self.kinds = ("birth", "survival", *deaths)
        self._seen: set[str] = set()
        self._waiting: dict[Board, Board] = {}
        self._edges = "wrap"

    def add(self, before: Board, after: Board, edges: str) -> None:
        if len(self._seen) == len(self.kinds):
            return
        self._edges = edges
        self._waiting[before._replace(line=0)] = after
        if len(self._waiting) == BOARDS_AT_A_TIME:
            self.seen()

    def seen(self) -> set[str]:
        if not self._waiting:
            return self._seen
        before = _stacked(list(self._waiting))
        after = _stacked(list(self._waiting.values()))
        self._waiting = {}
        died = before & ~after
        cells = {"birth": after & ~before, "survival": after & before, "death": died}
        if self._is_life:
            joined_sides = ALL_SIDES if self._edges == "wrap" else frozenset()
            is_crowded = COUNT.take(neighbourhoods(before.view(np.uint8), joined_sides)) > 3
            cells |= {"loneliness": died & ~is_crowded, "crowding": died & is_crowded}
        self._seen |= {kind for kind in self.kinds if cells[kind].any()}
        return self._seen


def _stacked(boards: Sequence[Board]) -> Bools:
    width, height = boards[0].width, boards[0].height
    words = np.frombuffer(b"".join(board.cells for board in boards), np.uint64)
    rows = unpack(words.reshape(len(boards) * height, -1), width)
    return rows.reshape(-1, height, width).view(np.bool_)
