"""From lines that are rows or are not, to boards.

Nothing that could be part of a board is passed over: rows that make no whole board, and two lines
together that are drawn like rows, are a ``Misfit``. Nothing follows one.
"""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from lifebatch.checking.printed.rows import Template
from lifebatch.checking.printed.views import NUMBERED
from lifebatch.core import Box
from lifebatch.core.cells import BitStore, Bools, Grid
from lifebatch.core.cells.bit_store import pack
from lifebatch.errors import LimitError

MOST_GAP = 3  # empty lines before a board whose rows may be empty lines too
MOST_PASSED_OVER = 100_000  # lines together, so that endless ones do not hold a check for ever

Line = tuple[int, str, bytes | None]  # its number, its text, and its cells if it is a row


class Board(NamedTuple):
    line: int
    cells: bytes  # as packed words
    width: int
    height: int

    @staticmethod
    def of(grid: Grid, box: Box, line: int) -> "Board":
        return Board(line, grid.packed(box).tobytes(), box.width, box.height)

    @property
    def box(self) -> Box:
        return Box(0, 0, self.width, self.height)

    @property
    def grid(self) -> Grid:
        words = np.frombuffer(self.cells, np.uint64).reshape(self.height, -1)
        return Grid(BitStore(words, self.box))

    def to_numpy(self) -> Bools:
        return self.grid.to_numpy(self.box)


class Misfit(NamedTuple):
    line: int
    what: str


class Layout(NamedTuple):
    template: Template
    height: int
    spacing: int = 0  # lines between one row and the next
    is_walled: bool = False  # A frame in the live mark makes it a cell larger on every side.
    # The rest matter only where an empty line could be a row or a gap.
    first_gap: int = 0
    gap: int = 0
    is_titled: bool = False  # Some other line comes between every two boards.
    # A ruled line that reads as a row of dead cells lies "above" or "below" each board.
    ruled: str = ""

    def boards(self, lines: Iterable[Line]) -> Iterator[Board | Misfit]:
        read = _among_empty_lines if self.template.empty_line_is_a_row else _in_runs
        boards = read(self, lines)
        return map(_without_wall, boards) if self.is_walled else boards


def layouts_for(template: Template, height: int, *, is_walled: bool = False) -> list[Layout]:
    if not template.empty_line_is_a_row:
        plain = [Layout(template, height, spacing, is_walled) for spacing in (0, 1)]
        sides = ("below", "above") if template.dead_row_is_a_rule and not is_walled else ()
        return plain + [Layout(template, height, ruled=side) for side in sides]
    # A longer gap than this before the first board could hide an empty board.
    first_gaps = range(min(MOST_GAP + 1, height))
    choices = product((True, False), range(MOST_GAP + 1), first_gaps)
    return [
        Layout(template, height, first_gap=first_gap, gap=gap, is_titled=is_titled)
        for is_titled, gap, first_gap in choices
    ]


def check_passed_over(lines: int) -> None:
    if lines > MOST_PASSED_OVER:
        raise LimitError(
            f"the lines with no board are past the limit of {MOST_PASSED_OVER:,} together"
        )


class _Strays:
    """Watches the lines that are not rows, for two together that look like them."""

    def __init__(self, layout: Layout) -> None:
        self._template = layout.template
        self._furthest_apart = layout.spacing + 1
        self._last_index: int | None = None

    def misfit_at(self, index: int, number: int, text: str) -> Misfit | None:
        if not (text and self._template.looks_like_a_row(text)):
            return None
        last_index = self._last_index
        follows_another = last_index is not None and index - last_index <= self._furthest_apart
        # One such line may be a rule between boards, but not if it has a row's number.
        if follows_another or NUMBERED in self._template.lead:
            return Misfit(number, "lines that are drawn like rows, but of another width")
        self._last_index = index
        return None


def _in_runs(layout: Layout, lines: Iterable[Line]) -> Iterator[Board | Misfit]:
    """Where every row can be seen, each run of rows must divide into boards."""
    strays = _Strays(layout)
    rows: list[bytes] = []
    boards_in_run = 0
    first_line = 0
    between = 0  # lines since the last row
    is_rule_due = layout.ruled == "above"
    for index, (number, text, row) in enumerate(lines):
        if row is None:
            between += 1
            check_passed_over(between)
            if rows and between > layout.spacing:
                break
            if between > layout.spacing:
                boards_in_run = 0
            if misfit := strays.misfit_at(index, number, text):
                yield misfit
                return
            continue
        if not rows:
            if is_rule_due and any(row):
                yield Misfit(number, "a row where a ruled line is elsewhere")
                return
            if is_rule_due:
                is_rule_due = False
                continue
            first_line = number
        elif between != layout.spacing:
            break
        between = 0
        rows.append(row)
        if len(rows) == layout.height:
            yield Board(first_line, b"".join(rows), layout.template.width, layout.height)
            rows = []
            boards_in_run += 1
            is_rule_due = bool(layout.ruled)
    if rows:
        yield _short_board(first_line, boards_in_run * layout.height + len(rows))


def _short_board(line: int, rows: int) -> Misfit:
    return Misfit(line, "one row alone" if rows == 1 else f"{rows} rows together")


def _among_empty_lines(layout: Layout, lines: Iterable[Line]) -> Iterator[Board | Misfit]:
    """Where an empty line may be a row, boards are told by their gaps, which must all be alike."""
    strays = _Strays(layout)
    rows: list[bytes] = []
    first_line = 0
    has_marks = False  # whether those rows are more than empty lines
    gap = layout.first_gap
    gap_left = gap
    rest: int | None = None  # empty lines since a titled board ended
    rests: set[int] = set()
    last_end = 0  # the index at which the last board ended
    for index, (number, text, row) in enumerate(lines):
        if row is None:
            if has_marks:
                break
            check_passed_over(index - last_end)
            if misfit := strays.misfit_at(index, number, text):
                yield misfit
                return
            if rest is not None:
                rests.add(rest)
            rows = []
            rest = None
            gap_left = gap
        elif rest is not None:
            rest += 1
            if text or rest >= max(rests, default=MOST_GAP) + layout.height:
                yield Misfit(number, "more rows below a whole board")
                return
        elif gap_left:
            gap_left -= 1
            if text:
                yield Misfit(number, "a row in what is elsewhere the gap between boards")
                return
        else:
            first_line = first_line if rows else number
            rows.append(row)
            has_marks = has_marks or bool(text)
            if len(rows) < layout.height:
                continue
            # Only the last board may be followed by a gap unlike the others.
            if len(rests) > 1:
                yield Misfit(first_line, "boards of different heights before this one")
                return
            yield Board(first_line, b"".join(rows), layout.template.width, layout.height)
            rows = []
            has_marks = False
            last_end = index
            gap = layout.gap
            gap_left = gap
            rest = 0 if layout.is_titled else None
    if has_marks:
        yield _short_board(first_line, len(rows))


def _without_wall(board: Board | Misfit) -> Board | Misfit:
    if isinstance(board, Misfit):
        return board
    cells = board.to_numpy()
    if not (cells[[0, -1]].all() and cells[:, [0, -1]].all()):
        return board
    inside = pack(cells[1:-1, 1:-1])
    return Board(board.line, inside.tobytes(), board.width - 2, board.height - 2)
