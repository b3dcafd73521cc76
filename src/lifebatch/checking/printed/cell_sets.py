"""Output in which each generation is a Python set or list of coordinates.

Generation 1: {(1, 2), (3, 4)}
Generation 2: set()
"""

import re
from collections.abc import Iterable, Iterator
from itertools import islice

import numpy as np

from lifebatch.checking.printed.layouts import check_passed_over
from lifebatch.core.cells import Grid, Ints
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.limits import in_bytes
from lifebatch.patterns import Form, Hint, Pattern

MOST_BANNER = 20  # lines before the first set
SMALL_SIDE = 256

_COLOUR_OR_MOVE = re.compile(rb"\x1b\[[\d;?]*+[A-Za-z]")
_NUMPY_NUMBER = re.compile(rb"np\.u?int\d++\((-?\d++)\)")
_OPENING = re.compile(rb"[\[{]\((?:-?\d|np\.)|set\(\)|\[\]")
_CLOSING = re.compile(rb"[\]}]")
_PAIR = rb"\(-?\d{1,18}+, ?-?\d{1,18}+\)"
_PAIRS = re.compile(rb"%s(?:,\s*+%s)*+" % (_PAIR, _PAIR))
_ANOTHER_FORM = re.compile(rb'\s*+(?:! generation|\[\s*+[\[{"]|\{\s*+")')
_DRAWN = re.compile(rb"(?![-=\s]*+$|\s*+\d{1,3}\W*+$)[^A-NP-WYZa-np-wyz]++$")
_SPACES_FOR_PUNCTUATION = bytes.maketrans(b"(),", b"   ")


def opens_with_one(lines: Iterable[bytes]) -> bool:
    for line in islice(lines, MOST_BANNER):
        if _ANOTHER_FORM.match(line):
            return False
        if any(found[0] != b"[]" for found in _OPENING.finditer(line)):
            return True
    return False


def generations_in(lines: Iterable[bytes], most_bytes: int) -> Iterator[tuple[int, Pattern]]:
    """Titles are passed over, but a drawing is not, since it might disagree with the sets."""
    numbered = enumerate(lines, 1)
    passed_over = 0
    follows_a_drawn_line = False
    for number, line in numbered:
        opening = _OPENING.search(line)
        if opening:
            yield number, _pattern_from(line[opening.start() :], number, numbered, most_bytes)
        is_drawn = not opening and bool(_DRAWN.match(_COLOUR_OR_MOVE.sub(b"", line)))
        if is_drawn and follows_a_drawn_line:
            raise LifebatchError(f"line {number} is neither a set of cells nor a title")
        follows_a_drawn_line = is_drawn
        passed_over = 0 if opening else passed_over + 1
        check_passed_over(passed_over)


def _pattern_from(
    start: bytes, number: int, later: Iterator[tuple[int, bytes]], most_bytes: int
) -> Pattern:
    """``pprint`` spreads a set over many lines, so more may be taken from ``later``."""
    text = bytearray(start.replace(b"set()", b"[]"))
    searched = 0
    while not (closing := _CLOSING.search(text, searched)):
        searched = len(text)
        _, line = next(later, (0, b""))
        if not line:
            raise LifebatchError(f"the set of cells on line {number} is cut short")
        text += line
        if len(text) > most_bytes:
            raise LimitError(f"one generation is past the limit of {in_bytes(most_bytes)}")
    pairs = _NUMPY_NUMBER.sub(rb"\1", bytes(text[1 : closing.start()]))
    if (pairs and not _PAIRS.fullmatch(pairs)) or _OPENING.search(text, closing.end()):
        raise LifebatchError(f"line {number} should have one set of (x, y) pairs")
    numbers = np.fromstring(pairs.translate(_SPACES_FOR_PUNCTUATION), np.int64, sep=" ")
    return Pattern(grid=_grid_of(numbers.reshape(-1, 2)), hint=Hint(Form.CELL_LIST))


def _grid_of(cells: Ints) -> Grid:
    """Cells on a small board are kept as bits, since those are compared far more quickly."""
    if not cells.size or cells.min() < 0 or cells.max() >= SMALL_SIDE:
        return Grid.from_cells(cells)
    xs, ys = cells.T
    states = np.zeros((ys.max() + 1, xs.max() + 1), np.uint8)
    states[ys, xs] = 1
    return Grid.from_states(states)
