"""The boards of any program's output, without a repeated first or last one, or one cut off."""

import io
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import reduce
from itertools import islice, pairwise
from operator import or_

from lifebatch.checking.printed import Printed, arrays, sections
from lifebatch.checking.printed.candidates import PrintStyle, check_nothing_is_left_out
from lifebatch.checking.printed.layouts import Board, Misfit
from lifebatch.checking.printed.unknown_size import SAMPLED_BOARDS, Clues, Guess, best_guess
from lifebatch.core import Box
from lifebatch.errors import LifebatchError
from lifebatch.files import decoding
from lifebatch.formats.source import ReadOptions
from lifebatch.limits import MAX_FILE_BYTES, MIB
from lifebatch.patterns import Form
from lifebatch.patterns.pattern import Pattern

FIRST_LOOK = 400  # lines; each later look takes three times as many
MOST_LINES = 10_000  # that are searched for the first boards
MOST_BYTES = 64 * MIB
MOST_LISTED_AREA = 1 << 24  # of a board that is given as coordinates
ENOUGH_BOARDS = 4  # to fix the reading, unless fewer are to be checked


class AnyBoards:
    """Iterating gives the boards in order, and perhaps a ``Misfit``, which ends them.

    A first or last board that is printed twice is given once, and a last that is cut off is left
    out. The flags say which of those has happened so far.
    """

    def __init__(self, printed: Printed, clues: Clues, most_boards: int | None) -> None:
        self.repeats_first = False
        self.repeats_last = False
        self.is_cut_off = False
        self._printed = printed
        self._clues = clues
        self._most_boards = most_boards
        printed.keep_more(MOST_BYTES)

    def __iter__(self) -> Iterator[Board | Misfit]:
        return islice(self._without_repeats(self._as_printed()), self._most_boards)

    def _as_printed(self) -> Iterator[Board | Misfit]:
        if self._printed.npy:
            return self._from_an_array(self._printed.npy)
        enough = min(ENOUGH_BOARDS, self._most_boards or ENOUGH_BOARDS)
        guess = None
        start = ""
        for start in self._longer_and_longer_starts():
            guess = best_guess(start, self._clues)
            has_evidence = guess and guess.evidence
            if not has_evidence and self._has_lists_of_cells(start):
                return self._from_lists_of_cells()
            if guess and _is_settled(guess, enough):
                break
        if not (guess and guess.evidence):
            check_nothing_is_left_out(start)
        return self._in_style(guess.style) if guess else iter(())

    def _longer_and_longer_starts(self) -> Iterator[str]:
        """A slow pipe is looked at whenever more has come, since it may never come to an end."""
        lines: list[str] = []
        size = 0
        looked_at = 0
        next_look = FIRST_LOOK
        for block in self._printed.blocks(MOST_BYTES):
            lines += decoding.as_text(block).removesuffix("\n").split("\n")
            size += len(block)
            while next_look < min(len(lines), MOST_LINES):
                looked_at = next_look
                next_look *= 3
                yield "\n".join(lines[:looked_at]) + "\n"
            if len(lines) > MOST_LINES or size > MOST_BYTES:
                break
            is_a_trickle = self._printed.is_a_pipe and len(block) < decoding.BLOCK_BYTES // 2
            has_long_lines = len(lines) < FIRST_LOOK and size > decoding.BLOCK_BYTES // 2
            if is_a_trickle or has_long_lines:
                looked_at = len(lines)
                yield "\n".join(lines) + "\n"
        if looked_at < len(lines):
            yield "\n".join(lines[:MOST_LINES]) + "\n"

    def _in_style(self, style: PrintStyle) -> Iterator[Board | Misfit]:
        lines = style.lines(self._printed, MOST_BYTES)
        starts: list[int] = []  # the first lines of the last three boards
        for shown in style.layout.boards(lines):
            if isinstance(shown, Board):
                starts = [*starts[-2:], shown.line]
                yield shown
            elif _begins_like_a_board(shown, starts) and not any(
                row and text for _, text, row in lines
            ):
                self.is_cut_off = True
            else:
                yield shown

    def _without_repeats(self, boards: Iterator[Board | Misfit]) -> Iterator[Board | Misfit]:
        first = next(boards, None)
        if not first:
            return
        yield first
        last = first
        has_changed = False
        held = None  # a repeat, until it is known that it is not the last board
        for shown in boards:
            if held:
                yield held
            held = None
            is_a_repeat = isinstance(shown, Board) and shown._replace(line=last.line) == last
            if is_a_repeat and not (has_changed or self.repeats_first):
                self.repeats_first = True
            elif is_a_repeat and has_changed:
                held = shown
            else:
                has_changed |= not is_a_repeat
                yield shown
            last = shown
        self.repeats_last = held is not None

    def _from_an_array(self, data: bytes) -> Iterator[Board]:
        options = ReadOptions(rule=self._clues.rule)
        for number, pattern in arrays.generations_in(self._printed.name, data, options):
            yield Board.of(pattern.grid, pattern.box, number)

    def _has_lists_of_cells(self, start: str) -> bool:
        sample = Printed(self._printed.name, io.BytesIO(start.encode()))
        with suppress(LifebatchError):
            first_two = [pattern for _, pattern in islice(self._sections(sample), 2)]
            return len(first_two) == 2 and first_two[0].hint_or_default.form is Form.CELL_LIST
        return False

    def _from_lists_of_cells(self) -> Iterator[Board]:
        """With no size given or stated, the board runs from 0,0 to the furthest cell."""
        most = self._most_boards and self._most_boards + 1  # The first may be printed twice.
        found = list(islice(self._sections(self._printed), most))
        _, first = found[0]
        box = Box(0, 0, *self._clues.size) if self._clues.size else Box(0, 0, 1, 1)
        box = reduce(or_, (pattern.grid.bounds for _, pattern in found), box)
        if first.topology and first.topology.box:
            box |= first.box
        if box.area > MOST_LISTED_AREA:
            raise LifebatchError(f"its cells span {box.size_text}, past the limit of 2^24 cells")
        for line, pattern in found:
            yield Board.of(pattern.grid, box, line)

    def _sections(self, printed: Printed) -> Iterator[tuple[int, Pattern]]:
        options = ReadOptions(rule=self._clues.rule, is_golden=True)
        return sections.generations_in(printed, MAX_FILE_BYTES, lambda _: None, options)


def _is_settled(guess: Guess, enough: int) -> bool:
    """Slices of one large board can look a little like boards, so cut ones must be clear."""
    if guess.is_cut and not guess.is_clear:
        return guess.rows > 3 * FIRST_LOOK
    return (
        guess.boards >= (enough if guess.evidence else SAMPLED_BOARDS)
        and guess.style.layout.height > 1
    )


def _begins_like_a_board(misfit: Misfit, starts: Sequence[int]) -> bool:
    """Rows that come sooner than a next board would are a part of the last, which is too tall."""
    if not starts or "like rows" in misfit.what:
        return False
    least_pitch = min((later - start for start, later in pairwise(starts)), default=0)
    return misfit.line - starts[-1] >= least_pitch
