"""Finds the boards in a program's output with nothing told, not even their size.

The rule is the judge of every guess. Nearly all the ways to cut an output into boards give noise,
so the one under which each board best foretells the next is the reading, even for a wrong program.
Where none foretells anything, as when all the cells die, the shape of the text decides.

The reading is fixed first, and only then is a verdict given. Of those that are about as good, the
one that makes rows of the most lines is taken, so none can win by leaving out a wrong board.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise
from math import sqrt
from typing import NamedTuple

import numpy as np

from lifebatch.checking.printed.candidates import Candidate, PrintStyle, candidates_in
from lifebatch.checking.printed.layouts import MOST_GAP, Board, Layout, Misfit, layouts_for
from lifebatch.checking.printed.stepping import EDGES, following
from lifebatch.core import Box
from lifebatch.patterns import Rule

SAMPLED_BOARDS = 8
LEAST_HEIGHT = 3  # of boards that have nothing between them
NEARLY_AS_GOOD = 0.8  # of the best evidence
MOSTLY_ROWS = 0.8  # of the characters, past which no other reading is looked for
# A correlation between the foretold cells and the printed ones. Noise gives about 0, and a right
# program 1. One board, cut into slices, gives more than noise, so such cutting needs more.
SOME_CORRELATION = 0.2
SOME_CORRELATION_IF_CUT = 0.4
CLEAR_CORRELATION = 0.9
LEAST_DEVIATIONS = 5  # from what noise would give


class Clues(NamedTuple):
    rule: Rule
    size: tuple[int, int] | None = None
    live_mark: str | None = None


class Guess(NamedTuple):
    """One way to read the start of an output, and how well it does."""

    style: PrintStyle
    rows: int  # the lines, not empty, that it makes rows of
    kinds_of_row: int  # how many of those are unlike
    boards: int
    has_misfit: bool
    is_cut: bool  # Nothing but the rule says where one board ends and the next begins.
    wrong_cells: int = 0
    correlation: float = 0
    evidence: float = 0  # the live cells that were foretold, less those that chance would give

    @property
    def is_clear(self) -> bool:
        return self.correlation > CLEAR_CORRELATION


def best_guess(start: str, clues: Clues) -> Guess | None:
    guesses: list[Guess] = []
    seen = set()
    most_rows = 0
    decisive = None  # once a template reads well enough, only others with its marks are tried
    for candidate in _candidates(start, clues):
        template = candidate.template
        if decisive and {template.dead, template.live} != {decisive.dead, decisive.live}:
            break
        cells = tuple(row for _, _, row in candidate.lines)
        texts = [text for _, text, row in candidate.lines if text and row is not None]
        if len(texts) < max(2, most_rows // 4) or (cells, template.width) in seen:
            continue
        seen.add((cells, template.width))
        found = list(_guesses(candidate, texts, clues))
        guesses += found
        if any(guess.evidence for guess in found):
            most_rows = max(most_rows, len(texts))
        if any(_is_decisive(guess, candidate, texts) for guess in found):
            decisive = template
    if not guesses:
        return None
    best_evidence = max(guess.evidence for guess in guesses)
    finalists = [guess for guess in guesses if guess.evidence >= NEARLY_AS_GOOD * best_evidence]
    # A few lines that happen to follow the rule must not hide the many that do not.
    most_kinds = max(guess.kinds_of_row for guess in finalists)
    finalists += [guess for guess in guesses if guess.kinds_of_row > 2 * most_kinds]
    return min(finalists, key=lambda guess: _rank(guess, clues))


def _candidates(start: str, clues: Clues) -> Iterator[Candidate]:
    most_lines = 4 * start.count("\n") + 4096  # A list on one line becomes many.
    width, height = clues.size or (None, LEAST_HEIGHT)
    widths = dict.fromkeys([width, None])
    each = (candidates_in(start, most_lines, width, height, clues.live_mark) for width in widths)
    return chain.from_iterable(each)


def _rank(guess: Guess, clues: Clues) -> tuple[object, ...]:
    """The guess whose rank sorts first is taken."""
    layout = guess.style.layout
    has_other_size = clues.size not in (None, (layout.template.width, layout.height))
    is_too_low = layout.height < LEAST_HEIGHT and (has_other_size or not clues.size)
    return (
        is_too_low,
        -min(guess.boards, 2),
        -guess.rows,
        guess.has_misfit,
        has_other_size,
        guess.wrong_cells > 0,
        -guess.evidence,
        guess.wrong_cells,
        -guess.boards,
    )


def _is_decisive(guess: Guess, candidate: Candidate, texts: Sequence[str]) -> bool:
    """Where a cell may be a blank, an indent could be cells, so only a perfect reading will do."""
    template = candidate.template
    has_blanks = " " in template.dead + template.live and not template.tail.strip()
    is_good = guess.evidence and not (guess.has_misfit or (has_blanks and guess.wrong_cells))
    is_sure = guess.correlation > 2 * SOME_CORRELATION and not guess.is_cut
    characters = sum(len(text) for _, text, _ in candidate.lines)
    is_mostly_rows = sum(map(len, texts)) > MOSTLY_ROWS * characters
    is_enough = is_good and (is_sure or guess.is_clear) and is_mostly_rows
    return bool(is_enough) and not _may_miss_a_row(candidate, texts)


def _may_miss_a_row(candidate: Candidate, texts: Sequence[str]) -> bool:
    """Whether some other line ends as rows do, as one does where a row follows a prompt."""
    characters = set("".join(texts))
    half = len(texts[0]) // 2 + 1
    endings = (text[-half:] for _, text, row in candidate.lines if row is None and len(text) > half)
    return any(characters.issuperset(ending) for ending in endings)


def _guesses(candidate: Candidate, texts: Sequence[str], clues: Clues) -> Iterator[Guess]:
    seen = set()
    is_perfect = False
    for is_cut in (False, True):
        if is_perfect:
            return
        heights = _repeating_heights(candidate, clues.rule) if is_cut else _runs_of_rows(candidate)
        if clues.size and not is_cut:
            heights = [clues.size[1], *heights]
        for layout in _layouts(candidate, heights):
            shown = list(islice(layout.boards(candidate.lines), SAMPLED_BOARDS))
            key = tuple(each.cells if isinstance(each, Board) else None for each in shown)
            if key in seen:
                continue
            seen.add(key)
            guess = _judged(PrintStyle(candidate.cleaner, layout), shown, texts, is_cut, clues.rule)
            is_perfect |= guess.boards > 1 and not (guess.wrong_cells or guess.has_misfit)
            if guess.evidence or not is_cut:
                yield guess


def _layouts(candidate: Candidate, heights: Sequence[int]) -> Iterator[Layout]:
    """A board may be shorter than its lines, by a ruled line or by the empty lines after it."""
    template = candidate.template
    spare_lines = range(1 + (MOST_GAP if template.empty_line_is_a_row else 1))
    for height in dict.fromkeys(height - spare for height in heights for spare in spare_lines):
        if height > 0:
            yield from layouts_for(template, height)
    for height in heights:
        if min(template.width, height) >= LEAST_HEIGHT + 2:
            yield from layouts_for(template, height, is_walled=True)


def _runs_of_rows(candidate: Candidate) -> list[int]:
    """The commonest numbers of rows together. A program may put a line between every two."""
    places = [place for place, (_, _, row) in enumerate(candidate.lines) if row is not None]
    steps = [later - place for place, later in pairwise(places)]
    usual_step = 1 if steps.count(1) >= steps.count(2) else 2
    ends = [0, *(index for index, step in enumerate(steps, 1) if step != usual_step), len(places)]
    lengths = Counter(end - start for start, end in pairwise(ends))
    return sorted(lengths, key=lambda length: -length * lengths[length])[:2]


def _repeating_heights(candidate: Candidate, rule: Rule) -> list[int]:
    """The distances down the rows at which they best foretell each other."""
    rows = [row for _, _, row in candidate.lines if row is not None]
    if len(rows) < 2 * LEAST_HEIGHT:
        return []
    stack = Board(0, b"".join(rows), candidate.template.width, len(rows))
    later = stack._replace(cells=following(stack, rule, "dead"))
    printed, foretold = (
        np.fft.rfft(cells - cells.mean(), 2 * stack.height, axis=0)
        for cells in (stack.to_numpy(), later.to_numpy())
    )
    agreement = np.fft.irfft((printed * foretold.conj()).sum(axis=1))
    heights = np.arange(LEAST_HEIGHT, (stack.height + MOST_GAP) // 2 + 1)
    best: list[int] = heights[np.argsort(-agreement[heights])[:2]].tolist()
    return best


def _judged(
    style: PrintStyle,
    shown: Sequence[Board | Misfit],
    texts: Sequence[str],
    is_cut: bool,
    rule: Rule,
) -> Guess:
    boards = [each for each in shown if isinstance(each, Board)]
    # The sample may end in the middle of a board.
    rows_in_boards = sum(board.height for board in boards)
    has_misfit = len(boards) < len(shown) and len(texts) - rows_in_boards >= style.layout.height
    pairs = [pair for pair in pairwise(boards) if pair[0].box == pair[1].box]
    guess = Guess(style, len(texts), len(set(texts)), len(boards), has_misfit, is_cut)
    if not pairs:
        return guess

    printed = int.from_bytes(b"".join(later.cells for _, later in pairs))
    under_each = (
        int.from_bytes(b"".join(following(board, rule, edges) for board, _ in pairs))
        for edges in EDGES
    )
    foretold = min(under_each, key=lambda cells: (cells ^ printed).bit_count())
    wrong_cells = (foretold ^ printed).bit_count()

    area = sum(board.width * board.height for board, _ in pairs)
    live, foretold_live = printed.bit_count(), foretold.bit_count()
    evidence = (printed & foretold).bit_count() - live * foretold_live / area
    spread = sqrt(live * (area - live) * foretold_live * (area - foretold_live)) / area
    correlation = evidence / spread if spread else 0
    least = SOME_CORRELATION_IF_CUT if is_cut else SOME_CORRELATION
    is_beyond_chance = correlation > least and correlation * sqrt(area) > LEAST_DEVIATIONS
    if not (is_beyond_chance or correlation > CLEAR_CORRELATION):
        evidence = 0
    elif guess.kinds_of_row == 1 or (wrong_cells and _has_stretched_cells(boards)):
        # Rows that are all alike are stripes, which follow Life whatever they were cut from.
        evidence = correlation = 0
    return guess._replace(wrong_cells=wrong_cells, correlation=correlation, evidence=evidence)


def _has_stretched_cells(boards: Sequence[Board]) -> bool:
    """As when a mark of two characters, or a mark and the space after it, is read as two cells."""
    first = boards[0]
    box = Box(0, 0, first.width // 2 * 2, first.height)
    cells = np.concatenate([board.grid.to_numpy(box) for board in boards])
    left, right = cells[:, ::2], cells[:, 1::2]
    return bool(np.array_equal(left, right) or not left.any() or not right.any())
