"""Takes off the lines round a board: a title, settings, a count of steps, ``quit``.

A board runs from the first line that could be a row to the last. So a row with a slip in it stays
in the board, where it is refused. Of the lines outside, a generation is read and a size is kept.
"""

import re
from itertools import islice

from lifebatch.errors import LifebatchError
from lifebatch.formats.plaintext import coordinates, state_numbers
from lifebatch.formats.plaintext.lines import Rows, Text
from lifebatch.formats.plaintext.list_heading import FILLED_LINE, has_words, head_of, warn_skipped
from lifebatch.formats.plaintext.marks import BLOCK, DEAD, LIVE, SEPARATORS, undressed
from lifebatch.formats.plaintext.sized_drawing import sides_of, size_above
from lifebatch.formats.source import MARKS, SEVERAL

_GENERATION = re.compile(rb"(?i)gen(?:eration)?[ \t]*+[#:=]?[ \t]*+(\d++)[ \t:,;]*+")
_MOST_LINES = 40  # No more than this many are taken off.


class _Sample:
    """Three lines in a row, which if they are a drawing show what its other rows are like."""

    def __init__(self, rows: list[bytes], known: set[str]) -> None:
        self.used = set(b"".join(map(undressed, rows)).translate(None, SEPARATORS).decode())
        has_blank_cells = len(self.used) == 1 and not self.used & set(DEAD.decode())
        self.marks = known | self.used | set(" " * has_blank_cells)
        self.separators = b",;\t" if has_blank_cells else SEPARATORS
        self.width = len(self.cells(rows[0]))
        self.fields = len(_fields(rows[0]))
        are_marks = self.used <= known or len(self.used) <= 2
        self.is_drawing = are_marks and self.fits(rows) and not size_above(b"\n".join(rows))

    def cells(self, line: bytes) -> str:
        return undressed(line).translate(None, self.separators).decode()

    def is_all_marks(self, line: bytes) -> bool:
        return set(self.cells(line)) <= self.marks

    def fits(self, lines: list[bytes]) -> bool:
        """Each has the width, but for any with a slip, which the drawing's reader will name."""
        return all(len(self.cells(line)) == self.width for line in filter(self.is_all_marks, lines))

    def could_be_row(self, line: bytes) -> bool:
        cells = self.cells(line)
        fields = _fields(line)
        has_its_mark = not self.used.isdisjoint(cells)
        more_fields = abs(len(fields) - self.fields)
        has_like_fields = self.marks & set(fields) or (cells.isdigit() and not more_fields)
        if min(len(fields), self.fields) > 1 and more_fields <= 1 and has_like_fields:
            return True
        if cells.isdigit() and not (len(cells) == self.width and self.is_all_marks(line)):
            return has_its_mark and abs(len(cells) - self.width) <= 1
        if len(cells) == self.width and (has_its_mark or len(set(cells)) <= 2):
            return True
        is_mark = bytes(cell in self.marks for cell in cells)
        holds_a_row = b"\1" * self.width in is_mark
        return holds_a_row or 2 * sum(is_mark) >= len(cells) or not re.search(r"\w", cells)


def _fields(line: bytes) -> list[str]:
    return re.findall(r"[^\s,;]+", undressed(line).decode())


def without_other_lines(text: Text) -> Rows:
    rows = text.rows
    top = list(islice(FILLED_LINE.finditer(rows.text), _MOST_LINES))
    opening = top[: _length_of_opening(top)]
    if opening:
        rows = rows.without(0, opening[-1].end() + 1).without_separator_line()
    others, start = _round_a_drawing(text._replace(rows=rows))
    skipped = []
    for line in opening + others:
        generation = _GENERATION.fullmatch(line[0].lstrip(SEPARATORS))
        if generation and (line in opening or line.start() < start):
            text.header.read_generation(generation[1].decode())
            if again := _GENERATION.search(line.string, line.end()):
                searched = text.rows if line in opening else rows
                text.header.source.line = searched.line_at(again.start())
                raise LifebatchError(SEVERAL)
        else:
            skipped.append(line[0])
    warn_skipped(text.header.source, skipped)
    for line in reversed(others):
        rows = rows.without(line.start(), line.end() + 1)
    return rows


def _length_of_opening(top: list[re.Match[bytes]]) -> int:
    """What stands above a generation or a size is no row, whatever the shape of the cells below."""
    for count, line in enumerate(top[:2], 1):
        if has_words(top[0][0]) and _GENERATION.fullmatch(line[0].lstrip(SEPARATORS)):
            return count
    if len(top) < 2 or not has_words(top[0][0]) or head_of(top[0].string).heading:
        return 0
    return 1 if size_above(top[0].string[top[1].start() :]) else 0


def _round_a_drawing(text: Text) -> tuple[list[re.Match[bytes]], int]:
    """The lines round three or more rows of one width, and the offset of those rows."""
    known = set((LIVE + DEAD + BLOCK).decode() + MARKS[: text.header.states])
    known.update(text.header.source.options.live_mark or "")
    top = [line[0] for line in islice(FILLED_LINE.finditer(text.rows.text), _MOST_LINES)]
    samples = ((first, _Sample(top[first : first + 3], known)) for first in range(len(top) - 2))
    first, sample = next((each for each in samples if each[1].is_drawing), (0, None))
    if not sample or state_numbers.applies(text) or coordinates.applies(text):
        return [], 0
    found = list(FILLED_LINE.finditer(text.rows.text))
    lines = [line[0] for line in found]
    end = next(i + 1 for i in reversed(range(len(lines))) if sample.could_be_row(lines[i]))
    size, is_exact = _best_size(top[: first + 1], sample, end)
    start = next(i for i in range(end) if i not in size and sample.could_be_row(lines[i]))
    # Unless a size says where the board ends, a short line of marks is a ragged row.
    if not is_exact:
        while start and start - 1 not in size and sample.is_all_marks(lines[start - 1]):
            start -= 1
        while end < len(lines) and sample.is_all_marks(lines[end]):
            end += 1
        if re.fullmatch(rb"1[01]*+", lines[end - 1]) and sample.used.isdisjoint("01"):
            text.header.source.warn("the last number is read as a row; '!' makes it a comment")
    others = [found[index] for index in range(start) if index not in size] + found[end:]
    is_sure = is_exact or not all(sample.is_all_marks(line[0]) for line in others)
    # An empty line may part two boards. In a table, it gets a warning of its own.
    board = slice(found[start].start(), found[end - 1].end())
    is_whole = sample.fields > 1 or b"\n\n" not in text.rows.text[board]
    can_skip = is_sure and is_whole and 0 < len(others) <= _MOST_LINES
    return others if can_skip and sample.fits(lines[start:end]) else [], board.start


def _best_size(top: list[bytes], sample: _Sample, end: int) -> tuple[range, bool]:
    """The lines that best give the size, and whether it is exact. ``top`` ends in a row."""
    sizes: dict[range, tuple[bool, bool]] = {}
    for index in range(len(top) - 1):
        if size := size_above(b"\n".join([*top[index : index + 3], b""])):
            stop = min(index + size[0].count(b"\n"), len(top) - 1)
            start = next(i for i in range(stop, len(top)) if sample.could_be_row(top[i]))
            is_exact = sorted(sides_of(size)) == sorted((sample.width, end - start))
            sizes[range(index, stop)] = is_exact, sample.width in sides_of(size)
    best = max(sizes, key=sizes.__getitem__, default=range(0))
    return best, bool(best) and sizes[best][0]
