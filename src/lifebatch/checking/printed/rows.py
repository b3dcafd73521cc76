"""How a program draws a row, as a template, and the templates that some lines suggest.

    | X . . X |        lead "| ", marks "X" and ".", separator " ", tail " |"

A lead or a tail could swallow a column that should not be there, and let a wrong program pass. So
neither may hold a mark, and where dead cells are blank the padding must be alike on both sides.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifebatch.checking.printed.views import NUMBERED
from lifebatch.core.cells.bit_store import pack
from lifebatch.formats.plaintext.marks import BLOCK, DEAD, LIVE

LIVE_MARKS = (LIVE + BLOCK).decode()
DEAD_MARKS = DEAD.decode()
# The characters in a mark and in a separator, the commonest first.
CELL_SHAPES = ((1, 0), (1, 1), (2, 0), (1, 2), (2, 1), (1, 3), (3, 0), (2, 2), (2, 3), (1, 4))
LONGEST_LEAD = 16  # past the indent
LONGEST_INDENT = 64
LONGEST_TAIL = 4
MOST_PADDING = 2
MOST_KINDS_OF_CHARACTER = 16  # in a row, with its lead and its tail
EXAMPLES = 6


class Template(NamedTuple):
    width: int  # in cells
    lead: str
    separator: str
    tail: str
    dead: str
    live: str  # This is empty if the program has shown only one mark.
    is_trimmed: bool = False  # Spaces have been stripped from the end of each line.

    @property
    def ends_in_blanks(self) -> bool:
        """Whether only a line's length shows how many cells it has."""
        is_open = self.tail in ("", self.separator.rstrip())
        return is_open and (self.dead.isspace() or self.live.isspace())

    @property
    def empty_line_is_a_row(self) -> bool:
        return self.is_trimmed and not self.lead.strip()

    def read(self, texts: Sequence[str]) -> list[bytes | None]:
        """For each line that is a row, its cells as packed words."""
        dead_row = self._drawn(self.dead or self.live)
        live_row = self._drawn(self.live or self.dead)
        length = len(dead_row)
        codes = np.array(texts, f"U{length}").view(np.uint32).reshape(-1, length)
        codes[codes == 0] = ord(" ")  # A short line was padded with zeros.
        could_be_dead = codes == dead_row
        could_be_live = codes == live_row
        is_row = (could_be_dead | could_be_live).all(axis=1) & self._have_fit_lengths(texts, length)

        # Each character in which the two marks differ must say the same of its cell.
        pitch = len(self.dead or self.live) + len(self.separator)
        telling = np.flatnonzero(dead_row != live_row)
        cells = np.full((len(texts), self.width), not self.dead)
        for index, first in enumerate(telling[: len(telling) // self.width].tolist()):
            said = could_be_live[:, first::pitch][:, : self.width]
            if index:
                is_row &= (said == cells).all(axis=1)
            cells = said

        words = pack(cells)
        rows: list[bytes | None] = words.view(f"V{8 * words.shape[1]}")[:, 0].tolist()
        for index in np.flatnonzero(~is_row).tolist():
            rows[index] = None
        return rows

    def _drawn(self, mark: str) -> NDArray[np.uint32]:
        text = self.lead + self.separator.join([mark] * self.width) + self.tail
        return np.frombuffer(text.encode("utf-32-le", "surrogatepass"), np.uint32)

    def _have_fit_lengths(self, texts: Sequence[str], length: int) -> NDArray[np.bool_]:
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        if self.ends_in_blanks and not self.is_trimmed:
            fits: NDArray[np.bool_] = lengths == length
            with_last_separator = length - len(self.tail) + len(self.separator)
            for index in np.flatnonzero(lengths == with_last_separator).tolist():
                fits[index] = texts[index].endswith(self.separator)
            return fits
        stripped_lengths = np.fromiter(map(len, map(str.rstrip, texts)), np.int64, len(texts))
        fits = stripped_lengths <= length
        return fits & (stripped_lengths == lengths) if self.is_trimmed else fits

    def looks_like_a_row(self, text: str) -> bool:
        """Whether a line is drawn in this way, whatever its width and its indent."""
        lead = _closed_up(self.lead)
        tail = self.tail.strip()
        inside = _closed_up(text)
        if not (inside.startswith(lead) and inside[len(lead) :].endswith(tail)):
            return False
        inside = inside[len(lead) : len(inside) - len(tail)]
        marks = set(self.dead + self.live)
        strangers = set(inside) - marks - set(self.separator) - {" "}
        if not (self.dead and self.live) and len(strangers) == 1:
            # The stranger may be the other mark, which the program has not shown before.
            return bool(marks & set(text) or strangers & set(LIVE_MARKS + DEAD_MARKS))
        if strangers:
            return False
        if marks & set(inside) - {" "}:
            return True
        return " " in marks and len(text) - len(lead) - len(tail) > 1


def _closed_up(text: str) -> str:
    """Without spaces round it or after a row's number, since a longer number leaves more."""
    before, number, rest = text.strip().partition(NUMBERED)
    return before + number + rest.lstrip()


class Drawing(NamedTuple):
    """A template, before it is known which mark is which."""

    width: int
    lead: str
    separator: str
    tail: str
    marks: frozenset[str]


def drawings_in(texts: Sequence[str], width: int | None) -> Iterator[Drawing]:
    """The ways in which these lines could be rows: of a width, or else of any."""
    examples = _examples(texts)
    seen = set()
    lone_marks: dict[Drawing, list[str]] = {}
    for (mark_length, separator_length), text in product(CELL_SHAPES, examples):
        for drawing in _readings(text, mark_length, separator_length, width):
            if drawing in seen:
                continue
            seen.add(drawing)
            if len(drawing.marks) == 1:
                key = drawing._replace(marks=frozenset([" " * mark_length]))
                lone_marks.setdefault(key, []).extend(drawing.marks)
            elif _hides_no_column(drawing):
                yield drawing
    # It may be that no line has both marks, or that there is only one in the whole file.
    for key, marks in lone_marks.items():
        (blank,) = key.marks
        pairs = combinations(dict.fromkeys([*marks, blank]), 2)
        for chosen in (*pairs, *([mark] for mark in marks)):
            drawing = key._replace(marks=frozenset(chosen))
            if _hides_no_column(drawing):
                yield drawing


def _examples(texts: Sequence[str]) -> list[str]:
    """A line of each of the commonest sets of characters. A row has few, and a title has many."""
    counts: Counter[frozenset[str]] = Counter()
    longest: dict[frozenset[str], str] = {}
    for text in filter(None, texts):
        characters = frozenset(text)
        if len(characters) <= MOST_KINDS_OF_CHARACTER:
            counts[characters] += 1
            longest[characters] = max(longest.get(characters, ""), text, key=len)

    def rank(characters: frozenset[str]) -> tuple[bool, int]:
        has_words = sum(map(str.isalpha, characters)) > 2
        return has_words, -counts[characters]

    return [longest[characters] for characters in sorted(counts, key=rank)[:EXAMPLES]]


def _readings(
    text: str, mark_length: int, separator_length: int, width: int | None
) -> Iterator[Drawing]:
    pitch = mark_length + separator_length
    indent = min(len(text) - len(text.lstrip()), LONGEST_INDENT)
    for start in range(min(len(text), indent + LONGEST_LEAD + 1)):
        widest = (len(text) - start + separator_length) // pitch
        narrowest = max(2, widest - LONGEST_TAIL // pitch)
        for cells in [width] if width else range(widest, narrowest - 1, -1):
            end = start + cells * pitch - separator_length
            tail = text[end:].rstrip()
            if len(tail) > LONGEST_TAIL:
                continue
            body = text[start:end].ljust(end - start)
            columns = [body[offset::pitch] for offset in range(pitch)]
            if any(len(set(column)) > 1 for column in columns[mark_length:]):
                continue
            marks = set(zip(*columns[:mark_length], strict=True))
            if len(marks) <= 2:
                separator = body[mark_length:pitch]
                yield Drawing(cells, text[:start], separator, tail, frozenset(map("".join, marks)))


def _hides_no_column(drawing: Drawing) -> bool:
    lead = drawing.lead
    tail = drawing.tail
    marks = set("".join(drawing.marks)) - {" "}
    if marks & set(lead + drawing.separator + tail):
        return False
    if len(drawing.marks) == 2 and _holds_a_separator(*drawing.marks):
        return False
    # A mark that the program has not used for a cell may be a frame, if it is on both sides.
    on_one_side = set(lead) ^ set(tail)
    is_prefix = sum(map(str.isalpha, lead)) > 2
    if set(LIVE_MARKS + DEAD_MARKS) & on_one_side and not is_prefix:
        return False
    if set("0123456789") & set(drawing.separator + tail):
        return False
    if not (tail and any(mark.isspace() for mark in drawing.marks)):
        return True
    blank = min(drawing.marks, key=str.strip)
    tail_holds_a_cell = tail.startswith(drawing.separator + blank)
    lead_holds_a_cell = lead.lstrip().endswith(blank + drawing.separator)
    if drawing.separator.strip() and (tail_holds_a_cell or lead_holds_a_cell):
        return False
    left = len(lead) - len(lead.rstrip()) if lead.strip() else 0
    right = len(tail) - len(tail.lstrip())
    allowance = len(drawing.separator) if drawing.separator.isspace() else 0
    return abs(left - right) <= min(allowance, 1) and max(left, right) <= MOST_PADDING


def _holds_a_separator(mark: str, other: str) -> bool:
    """As " |" and "#|" do, which would hide that a blank can be a cell."""
    pairs = list(zip(mark, other, strict=True))
    is_shared = any(one == two != " " for one, two in pairs)
    return is_shared and any(one != two and " " in (one, two) for one, two in pairs)


def templates_for(drawing: Drawing, live_mark: str | None, *, in_colour: bool) -> list[Template]:
    """More than one if its marks do not say which is alive, or its lines may have been trimmed."""
    first, second = [*sorted(drawing.marks), ""][:2]
    leaning = _liveliness(first, second, live_mark) - _liveliness(second, first, live_mark)
    if in_colour:
        leaning = 0
    pairs = []
    if leaning <= 0:
        pairs.append((first, second))
    if leaning >= 0:
        pairs.append((second, first))
    frame = drawing.width, drawing.lead, drawing.separator, drawing.tail
    templates = [Template(*frame, dead, live) for dead, live in pairs]
    trimmed = [each._replace(is_trimmed=True) for each in templates if each.ends_in_blanks]
    return templates if drawing.tail else templates + trimmed


def _liveliness(mark: str, other: str, live_mark: str | None) -> int:
    """Above 0 for a mark that is known to be alive, and below 0 for one known to be dead."""
    characters = set(mark.strip())
    if live_mark and live_mark in characters:
        return 10
    if live_mark and mark and not other:
        return -1
    if mark.isspace():
        return -1
    if len(characters) == 1 and characters <= set(LIVE_MARKS):
        return 1
    if len(characters) == 1 and characters <= set(DEAD_MARKS):
        return -1
    return 0
