"""Finds the boards in any program's output, given their size.

There is no list of styles. The start of the file suggests some views of its text, and in each some
templates for a row and layouts for a board. One that shows the expected boards exactly is taken at
once. Failing that, the one that makes rows of the most lines is taken, so that a wrong board is
found as well as a right one, and the expected cells only break ties.

Trying many readings cannot let a wrong program pass. Each is the same from the first line to the
last, and none may hide a column (``rows``) or pass over part of a board (``layouts``).
"""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from lifebatch.checking.printed import Printed
from lifebatch.checking.printed.candidates import (
    Candidate,
    PrintStyle,
    candidates_in,
    check_nothing_is_left_out,
)
from lifebatch.checking.printed.layouts import Layout, Line, Misfit, layouts_for
from lifebatch.checking.printed.rows import (
    DEAD_MARKS,
    LIVE_MARKS,
    Template,
)
from lifebatch.files import decoding

MOST_CELLS = 1 << 20  # in a board
SAMPLED_BOARDS = 4
BYTES_PER_CELL = 48  # at the most, as when each has two colours of its own
MOST_PREAMBLE = 10_000  # lines before the first board
MOST_RANKED = 24  # templates whose layouts are all tried, when none is exact


class Wanted(NamedTuple):
    width: int
    height: int
    first_boards: Sequence[bytes]  # the expected cells, as packed words
    live_mark: str | None

    @property
    def is_empty(self) -> bool:
        return not any(board.strip(b"\0") for board in self.first_boards)

    @property
    def sampled_lines(self) -> int:
        return SAMPLED_BOARDS * (self.height + 8)

    @property
    def most_bytes(self) -> int:
        """The most that one board could take in the file."""
        return (1 << 20) + BYTES_PER_CELL * self.width * self.height


def find_styles(printed: Printed, wanted: Wanted) -> list[PrintStyle]:
    """The likeliest, or several that the start of the file cannot tell apart.

    There are none if nothing there looks like a row.
    """
    best: list[PrintStyle] = []
    for most_lines in (wanted.sampled_lines, MOST_PREAMBLE + wanted.sampled_lines):
        start, is_whole = _start_of(printed, wanted, most_lines)
        styles, agreement = _best_styles(start, wanted)
        if not agreement.right_boards:
            check_nothing_is_left_out(start)
        best = styles or best
        if is_whole or agreement.boards >= 2:
            break
    return best


def _start_of(printed: Printed, wanted: Wanted, most_lines: int) -> tuple[str, bool]:
    """The first lines, and whether they are the whole file."""
    lines: list[str] = []
    size = 0
    for block in printed.blocks(wanted.most_bytes):
        lines += decoding.as_text(block).removesuffix("\n").split("\n")
        size += len(block)
        if len(lines) > most_lines or size > SAMPLED_BOARDS * wanted.most_bytes:
            return "\n".join(lines[:most_lines]) + "\n", False
    return "\n".join(lines) + "\n", True


def _best_styles(start: str, wanted: Wanted) -> tuple[list[PrintStyle], "_Agreement"]:
    scored: list[tuple[int, Candidate]] = []
    for is_right_width in (True, False):
        width = wanted.width if is_right_width else _other_width(scored, wanted)
        for candidate in _candidates(start, wanted, width):
            if exact := _exact_styles(candidate, wanted):
                count = len(wanted.first_boards)
                return exact, _Agreement(count, count, 0)
            if score := _score(candidate, wanted):
                scored.append((score, candidate))
    if not scored:
        return [], _Agreement(0, 0, 0)
    top_score = max(score for score, _ in scored)
    leaders = [candidate for score, candidate in scored if score == top_score]
    agreements = [
        (
            _agreement(layout, candidate.lines, wanted),
            PrintStyle(candidate.cleaner, layout),
        )
        for candidate in leaders[:MOST_RANKED]
        for layout in _layouts(candidate, wanted)
    ]
    agreement, style = min(agreements, key=lambda pair: pair[0].rank)
    return [style], agreement


def _other_width(scored: list[tuple[int, Candidate]], wanted: Wanted) -> int | None:
    """Any width, unless none could score more. Then only a wall could still make a style exact."""
    is_unbeatable = any(score > len(candidate.lines) for score, candidate in scored)
    return wanted.width + 2 if is_unbeatable else None


def _candidates(start: str, wanted: Wanted, width: int | None) -> Iterator[Candidate]:
    most_lines = start.count("\n") + 2 * wanted.sampled_lines
    found = candidates_in(
        start, most_lines, width, wanted.height, wanted.live_mark, may_be_blank=wanted.is_empty
    )
    if wanted.is_empty:
        # With no live cell to go by, a board full of live marks must not be read as an empty one.
        found = (each for each in found if not _is_negative(each.template))
    return (each for each in found if width or each.template.width != wanted.width)


def _is_negative(template: Template) -> bool:
    return template.live.isspace() and not set(template.dead) <= set(DEAD_MARKS)


def _layouts(candidate: Candidate, wanted: Wanted) -> list[Layout]:
    template = candidate.template
    if template.width == wanted.width:
        return layouts_for(template, wanted.height)
    layouts = []
    if template.width == wanted.width + 2:
        layouts += layouts_for(template, wanted.height + 2, is_walled=True)
    longest_run = _longest_run(candidate.lines)
    if template.width == wanted.height:  # Rows and columns may have been exchanged.
        heights = [wanted.width, wanted.height]
    elif longest_run >= 2 * wanted.height:  # The run is several boards with no gap between.
        heights = [wanted.height]
    else:
        heights = [longest_run, wanted.height]
    return layouts + [layout for height in heights for layout in layouts_for(template, height)]


def _longest_run(lines: list[Line]) -> int:
    runs = groupby(row is not None for _, _, row in lines)
    return max(len(list(run)) for is_row, run in runs if is_row)


def _exact_styles(candidate: Candidate, wanted: Wanted) -> list[PrintStyle]:
    """Those under which the sample shows each of the first boards, and rightly."""
    template = candidate.template
    if template.dead and template.live and wanted.is_empty and template.width == wanted.width:
        return []  # Its live mark is a guess, and rows with the true one would be passed over.
    rows = [row for _, _, row in candidate.lines if row is not None]
    shows_first = template.width == wanted.width and wanted.first_boards[0] in b"".join(rows)
    if not (shows_first or _could_be_walled(template, rows, wanted)):
        return []
    return [
        PrintStyle(candidate.cleaner, layout)
        for layout in _layouts(candidate, wanted)
        if _agreement(layout, candidate.lines, wanted).right_boards == len(wanted.first_boards)
    ]


def _could_be_walled(template: Template, rows: list[bytes], wanted: Wanted) -> bool:
    """A wall adds a cell at each side, and a row that is all alive."""
    if template.width != wanted.width + 2 or template.empty_line_is_a_row:
        return False
    return any(int.from_bytes(row).bit_count() == template.width for row in rows)


def _score(candidate: Candidate, wanted: Wanted) -> int:
    """The lines that it makes rows of, or 0 if they could as well be a rule or a word."""
    template = candidate.template
    rows = [row for _, text, row in candidate.lines if text and row is not None]
    marks = set(template.dead + template.live) - {" "}
    known_marks = marks & set(LIVE_MARKS + DEAD_MARKS)
    has_words = any(map(str.isalpha, template.lead))
    could_be_words = has_words or any(map(str.isalnum, marks - known_marks))
    is_doubtful = could_be_words or not known_marks
    fills_a_board = template.width == wanted.width and len(rows) >= max(3, wanted.height)
    if is_doubtful and len(set(rows)) < 2 and (could_be_words or not fills_a_board):
        return 0
    lines = len(rows) + _wrapped_lines(candidate.lines)
    if template.width != wanted.width:
        return lines if len(rows) >= 2 and not has_words else 0
    is_sparse = template.is_trimmed and not is_doubtful
    # A frame that is read as cells can explain a few more lines than the right template does.
    return 2 * lines if len(rows) >= min(2, wanted.height) or is_sparse else 0


def _wrapped_lines(lines: list[Line]) -> int:
    """The lines of the file that were joined to make rows, as NumPy's long ones must be."""
    steps = (
        number - earlier for (earlier, _, _), (number, _, row) in pairwise(lines) if row is not None
    )
    return sum(step - 1 for step in steps if step > 1)


class _Agreement(NamedTuple):
    boards: int
    right_boards: int
    wrong_cells: int
    tells_cells_apart: bool = False  # Some board has both live and dead cells.

    @property
    def rank(self) -> tuple[int, int, bool, int]:
        """The least is the best. A reading that sees no marks may well have fewer wrong cells."""
        return -self.right_boards, -self.boards, not self.tells_cells_apart, self.wrong_cells


def _agreement(layout: Layout, lines: list[Line], wanted: Wanted) -> _Agreement:
    boards = 0
    right_boards = 0
    wrong_cells = 0
    tells_cells_apart = False
    for expected, board in zip(wanted.first_boards, layout.boards(lines), strict=False):
        if isinstance(board, Misfit):
            break
        boards += 1
        if (board.width, board.height) != (wanted.width, wanted.height):
            wrong_cells += wanted.width * wanted.height
            continue
        population = int.from_bytes(board.cells).bit_count()
        tells_cells_apart |= 0 < population < wanted.width * wanted.height
        if board.cells == expected:
            right_boards += 1
        else:
            wrong_cells += (int.from_bytes(board.cells) ^ int.from_bytes(expected)).bit_count()
    return _Agreement(boards, right_boards, wrong_cells, tells_cells_apart)
