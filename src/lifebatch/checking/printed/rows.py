"""How a program draws a row, as a template, and the templates that some lines suggest.

    | X . . X |        lead "| ", marks "X" and ".", separator " ", tail " |"

A lead or a tail could swallow a column that should not be there, and let a wrong program pass. So
neither may hold a mark, and where dead cells are blank the padding must be alike on both sides.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import combinations, product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from lifebatch.checking.printed.views import NUMBERED
from lifebatch.core.cells.bit_store import pack
from lifebatch.formats.plaintext.marks import BLOCK, DEAD, LIVE

LIVE_MARKS = (LIVE + BLOCK).decode()
DEAD_MARKS = DEAD.decode()
RULE_MARKS = "-_=\N{BOX DRAWINGS LIGHT HORIZONTAL}"
FRAME_SIDES = frozenset("[]|│┃║")
# The characters in a mark and in a separator, the commonest first.
CELL_SHAPES = ((1, 0), (1, 1), (2, 0), (1, 2), (2, 1), (1, 3), (3, 0), (2, 2), (2, 3), (1, 4))
LONGEST_LEAD = 16  # past the indent
LONGEST_INDENT = 64
LONGEST_TAIL = 4
LONGEST_OF_ANY_WIDTH = 1 << 14  # characters in a row whose width is not known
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
    also_dead: str = ""  # A third colour, as for cells that have just died.
    follows_prompts: bool = False  # A row may end a line that starts with a prompt.

    @property
    def length(self) -> int:
        pitch = len(self.dead or self.live) + len(self.separator)
        return len(self.lead) + self.width * pitch - len(self.separator) + len(self.tail)

    @property
    def dead_row_is_a_rule(self) -> bool:
        """Whether a ruled line between boards could not be told from a row of dead cells."""
        is_bare = not (self.lead.strip() or self.separator or self.tail)
        return is_bare and bool(self.dead) and set(self.dead) <= set(RULE_MARKS)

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
        if self.also_dead:
            could_be_dead |= codes == self._drawn(self.also_dead)
        is_row = (could_be_dead | could_be_live).all(axis=1) & self._have_fit_lengths(texts, length)

        # Each character in which the two marks differ must say the same of its cell.
        pitch = len(self.dead or self.live) + len(self.separator)
        tells = dead_row != live_row
        if self.also_dead:
            tells &= self._drawn(self.also_dead) != live_row
        telling = np.flatnonzero(tells)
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

    def prompts_in(self, text: str) -> list[str]:
        """What the prompt could be, if the line ends in a row."""
        endings = [text if self.ends_in_blanks else text.rstrip()]
        if self.ends_in_blanks and self.separator and text.endswith(self.separator):
            endings.append(text.removesuffix(self.separator) + self.tail)
        return list(filter(self._is_a_prompt, (each[: -self.length] for each in endings)))

    def _is_a_prompt(self, text: str) -> bool:
        """One that ends in the live mark could hide a cell."""
        live = self.live.strip()
        if live and text.rstrip(self.separator).endswith(live):
            return False
        letters = set(filter(str.isalpha, set(text))) - set(self.dead + self.live)
        return len(letters) > 2 or text.rstrip().endswith((">", "?"))

    def looks_like_a_row(self, text: str) -> bool:
        """Whether a line is drawn in this way, whatever its width and its indent."""
        lead = _closed_up(self.lead)
        tail = self.tail.strip()
        inside = _closed_up(text)
        if not (inside.startswith(lead) and inside[len(lead) :].endswith(tail)):
            return False
        inside = inside[len(lead) : len(inside) - len(tail)]
        marks = set(self.dead + self.live + self.also_dead)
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
    examples = _examples(texts, width)
    seen = set()
    indents = {} if width else {text: _least_indent(text, texts) for text in examples}
    lone_marks: dict[Drawing, list[str]] = {}
    for (mark_length, separator_length), text in product(CELL_SHAPES, examples):
        for drawing in _readings(text, mark_length, separator_length, width, most_marks=2):
            if drawing in seen or not (width or _shows_a_width(drawing, indents[text])):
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


def _least_indent(example: str, texts: Sequence[str]) -> int:
    """Among the lines that have no other characters than the example's, and are not blank."""
    characters = "".join(set(example))
    alike = (text for text in texts if text.strip() and not text.strip(characters))
    return min((len(text) - len(text.lstrip()) for text in alike), default=0)


def _shows_a_width(drawing: Drawing, least_indent: int) -> bool:
    """Blanks can be cut into cells in hundreds of ways, and few of those are worth trying."""
    if drawing.lead.strip():
        return True
    is_blank = not "".join([*drawing.marks, drawing.separator, drawing.tail]).strip()
    return not is_blank and len(drawing.lead) <= least_indent


def three_mark_drawings_in(texts: Sequence[str], width: int | None) -> Iterator[Drawing]:
    """As ``drawings_in``. It may be that no one line has all three marks."""
    examples = _examples(texts, width)
    for mark_length, separator_length in CELL_SHAPES:
        marks_in: dict[Drawing, dict[str, None]] = {}
        for text in examples:
            for drawing in _readings(text, mark_length, separator_length, width, most_marks=3):
                marks = marks_in.setdefault(drawing._replace(marks=frozenset()), {})
                marks.update(dict.fromkeys(sorted(drawing.marks)))
        for frame, marks in marks_in.items():
            for chosen in combinations(list(marks)[:4], 3):
                pairs = (frame._replace(marks=frozenset(pair)) for pair in combinations(chosen, 2))
                if all(map(_hides_no_column, pairs)):
                    yield frame._replace(marks=frozenset(chosen))


def _examples(texts: Sequence[str], width: int | None) -> list[str]:
    """A line of each of the commonest sets of characters. A row has few, and a title has many."""
    counts: Counter[frozenset[str]] = Counter()
    longest: dict[frozenset[str], str] = {}
    first: dict[frozenset[str], str] = {}
    for text in filter(None, texts):
        characters = frozenset(text)
        if len(characters) <= MOST_KINDS_OF_CHARACTER:
            first.setdefault(characters, text)
            counts[characters] += 1
            longest[characters] = max(longest.get(characters, ""), text, key=len)

    def rank(characters: frozenset[str]) -> tuple[bool, int]:
        has_words = sum(map(str.isalpha, characters)) > 2
        return has_words, -counts[characters]

    def suits_any_width(characters: frozenset[str]) -> bool:
        """A line of blanks, or a title, can be cut into a few cells in very many ways."""
        has_words, _ = rank(characters)
        if len(longest[characters]) > LONGEST_OF_ANY_WIDTH:
            return False
        return characters != {" "} and not (has_words and counts[characters] == 1)

    chosen = sorted(counts if width else filter(suits_any_width, counts), key=rank)
    examples = [longest[characters] for characters in chosen[:EXAMPLES]]
    # A wrong program may print a wider board later, so the first row has its say too.
    if chosen and not width and len(first[chosen[0]]) != len(examples[0]):
        examples.append(first[chosen[0]])
    return examples


def _readings(
    text: str, mark_length: int, separator_length: int, width: int | None, *, most_marks: int
) -> Iterator[Drawing]:
    pitch = mark_length + separator_length
    indent = min(len(text) - len(text.lstrip()), LONGEST_INDENT)
    for start in range(min(len(text), indent + LONGEST_LEAD + 1)):
        widest = (len(text) - start + separator_length) // pitch
        narrowest = max(2, widest - LONGEST_TAIL // pitch)
        found = []
        for cells in [width] if width else range(narrowest, widest + 1):
            end = start + cells * pitch - separator_length
            tail = text[end:].rstrip()
            if len(tail) > LONGEST_TAIL:
                continue
            body = text[start:end].ljust(end - start)
            marks = _marks_in(body, mark_length, pitch)
            if not 0 < len(marks) <= most_marks:
                break  # More cells would not mend it.
            if not set("".join(marks)).isdisjoint(text[:start].replace(" ", "")):
                break  # The lead would hide a cell.
            found.append(Drawing(cells, text[:start], body[mark_length:pitch], tail, marks))
        yield from reversed(found)


def _marks_in(body: str, mark_length: int, pitch: int) -> frozenset[str]:
    """There are none unless the same separator lies between every two."""
    for offset in range(mark_length, pitch):
        column = body[offset::pitch]
        if column.strip(column[:1]):
            return frozenset()
    if mark_length == 1:
        return frozenset(body[::pitch])
    return frozenset([body[at : at + mark_length] for at in range(0, len(body), pitch)])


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
    dead, live = pairs[0]
    is_named = bool(live_mark and live_mark in live)
    if len(pairs) == 1 and dead.isspace() and live and not is_named:
        pairs.append((live, dead))  # Some programs draw the dead cells, and leave the live blank.
    frame = drawing.width, drawing.lead, drawing.separator, drawing.tail
    templates = [Template(*frame, dead, live) for dead, live in pairs]
    trimmed = [each._replace(is_trimmed=True) for each in templates if each.ends_in_blanks]
    return templates if drawing.tail else templates + trimmed


def three_mark_templates_for(drawing: Drawing, uncoloured: Callable[[str], str]) -> list[Template]:
    """One mark is alive, and it differs from a dead one only in colour."""
    frame = drawing.width, drawing.lead, drawing.separator, drawing.tail
    templates = []
    for live in sorted(drawing.marks):
        dead, also_dead = sorted(drawing.marks - {live})
        shape = uncoloured(live)
        other_shapes = {uncoloured(dead), uncoloured(also_dead)}
        is_liveliest = all(
            _liveliness(shape, other, None) >= _liveliness(other, shape, None)
            for other in other_shapes
        )
        can_be_told = any(
            one not in others for one, *others in zip(live, dead, also_dead, strict=True)
        )
        # A frame in no colour would otherwise be a column of dead cells.
        has_a_frame = not other_shapes.isdisjoint(FRAME_SIDES - {shape})
        if shape in other_shapes and is_liveliest and can_be_told and not has_a_frame:
            templates.append(Template(*frame, dead, live, also_dead=also_dead))
    return templates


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
