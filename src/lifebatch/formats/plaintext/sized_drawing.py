"""A drawing below its size, such as ``3 4``, as exercises give it."""

import re
from collections.abc import Iterator
from dataclasses import replace

from lifebatch.core import Box
from lifebatch.errors import LifebatchError
from lifebatch.formats.header import Header, Origin
from lifebatch.formats.plaintext import coordinates
from lifebatch.formats.plaintext.drawings import draw
from lifebatch.formats.plaintext.lines import Rows, Text
from lifebatch.formats.plaintext.list_heading import head_of
from lifebatch.formats.plaintext.marks import SEPARATORS, DrawnCells
from lifebatch.patterns import Form, Hint, Pattern

_END = rb"[ \t,;]*+\n"
# A square has no second side, and some exercises add a count of generations as a third number.
_SIZE = rb"[\s,;]*+(?P<first>\d++)(?:(?:%s)(?P<second>\d++)(?:[ \t,;]++(?P<third>\d++))?)?" + _END
_ON_SAME_LINE = rb"[ \t,;xX]++"
_ON_NEXT_LINE = rb"%s\s*+(?=\d++%s)" % (_END, _END)
_LAYOUTS = (_SIZE % (_ON_SAME_LINE + b"|" + _ON_NEXT_LINE), _SIZE % _ON_SAME_LINE)
_SIDE = re.compile(rb"[1-9]\d{0,8}")
_DIGIT_ABOVE_ONE = re.compile(rb"[2-9]")


def size_above(text: bytes) -> re.Match[bytes] | None:
    return next(filter(_is_size, (re.match(layout, text) for layout in _LAYOUTS)), None)


def sides_of(size: re.Match[bytes]) -> tuple[int, int]:
    return int(size["first"]), int(size["second"] or size["first"])


def _is_size(size: re.Match[bytes] | None) -> bool:
    """Nothing but ones is cells, and so are 0s and 1s that are shaped like the row below them."""
    if not size or not all(_SIDE.fullmatch(side) for side in size.group("first", "second") if side):
        return False
    if size["first"] == b"1" and not re.search(rb"[2-9]|10|11", size[0]):
        return False
    last_line = size[0].strip().rpartition(b"\n")[2]
    below = size.string[size.end() :].lstrip().partition(b"\n")[0]
    return bool(_DIGIT_ABOVE_ONE.search(last_line)) or _shape(last_line) != _shape(below)


def _shape(row: bytes) -> bytes:
    return re.sub(rb"[^\s,;]", b"O", row.strip())


def applies(text: Text) -> bool:
    rows = text.rows.text
    size = size_above(rows)
    if not size or head_of(rows).heading:
        return False
    # With more than two states any digit could be a cell, so lines of one length are all rows.
    if text.header.states > 2 and len(set(map(len, rows.strip().split(b"\n")))) == 1:
        return False
    if not coordinates.applies(text):
        return True
    # The lines are pairs, so the first is a size only if the others could be a matrix.
    below = rows[size.end() :]
    return bool(below.strip()) and coordinates.could_be_matrix(below)


def read(text: Text) -> Pattern | None:
    """If the drawing is not of the size, the numbers may yet be a cell's place or a row."""
    header = text.header
    source = header.source
    size = size_above(text.rows.text)
    assert size
    first, second = sides_of(size)
    below = text.rows.without(0, size.end()).without_separator_line()
    could_be_list = coordinates.applies(text)
    drawing = draw(header, below)
    if fitted := next(_fittings(header, below, drawing, first, second), None):
        below.warn_of_gap(source, fitted.gap)
        if size["third"]:
            source.warn(f"the third number of the size, {size['third'].decode()}, is not used")
        if could_be_list:
            source.warn("read as a size and a matrix; for a list of cells, put 'x,y' above it")
        hint = Hint(Form.BOARD, fitted.box, has_size=True)
        return header.pattern(fitted.grid, hint, Origin.CORNER)
    if could_be_list:
        return None
    shown = drawing.box.size_text
    is_matrix_below = not below.text.translate(None, b"01\n" + SEPARATORS)
    if _DIGIT_ABOVE_ONE.search(size[0]) or not is_matrix_below:
        source.line = text.rows.line_at(size.start("first"))
        raise LifebatchError(
            f"the size is {first} by {second}, but the drawing below it is {shown}"
        )
    if not drawing.is_ragged:
        source.warn(f"the first line could be a size, but the rest is {shown}: read as cells")
    return None


def _fittings(
    header: Header, rows: Rows, drawing: DrawnCells, first: int, second: int
) -> Iterator[DrawnCells]:
    """Each way for the drawing to have the size, best first. Either side may be the width.

    Short rows are allowed for, and so are empty ones where dead cells are blank or where the
    size counts them.
    """
    candidates = [drawing]
    if drawing.gap is not None:
        candidates.append(draw(header, rows, keep_gaps=True))
    if not drawing.has_dead_mark:
        candidates.append(draw(header, rows, keep_empty_rows=True))
    for candidate in candidates:
        is_trimmed = candidate.is_ragged or not candidate.has_dead_mark
        for width, height in ((first, second), (second, first)):
            fits = candidate.box.width == width or (is_trimmed and candidate.box.width < width)
            if fits and candidate.box.height == height:
                yield replace(candidate, box=Box(0, 0, width, height))
