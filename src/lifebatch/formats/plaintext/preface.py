"""What exercises put above a drawing: a title, ``Generation 7:``, and the size."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial

from lifebatch.core.box import Box, size_of
from lifebatch.errors import LifebatchError, brief
from lifebatch.formats.header import Header
from lifebatch.formats.plaintext import coordinates
from lifebatch.formats.plaintext.lines import Rows
from lifebatch.formats.plaintext.marks import SEPARATORS, Drawing
from lifebatch.formats.source import SEVERAL, Source

GENERATION = rb"(?i:gen(?:eration)?[ \t]*+[#:=]?[ \t]*+(\d++)[ \t:,;]*+)"
_END = rb"[ \t,;]*+\n"
_GENERATION = re.compile(rb"[\s,;]*+%s\n" % GENERATION)
_TITLE = re.compile(rb"[\s,;]*+(.*[^\W\dOoXx_].*)\n")
_SIDES = rb"[\s,;]*+(\d++)(?:(?:%s)(\d++)(?:[ \t,;]++(\d++))?)?" + _END
_ONE_LINE = re.compile(_SIDES % rb"[ \t,;xX]++")
_ONE_OR_TWO_LINES = re.compile(_SIDES % (rb"[ \t,;xX]++|%s\s*+(?=\d++%s)" % (_END, _END)))


def without_titles(header: Header, rows: Rows) -> Rows:
    """A title is skipped only above a generation or a size: elsewhere it may be a spoilt row."""
    title = _TITLE.match(rows.text)
    if title and not _GENERATION.match(rows.text):
        below = rows.text[title.end() : title.end() + 9999]
        if _GENERATION.match(below) or (
            _size_above(below) and not coordinates.has_heading(rows.text)
        ):
            line = rows.line_of(rows.text.count(b"\n", 0, title.start(1)))
            header.source.warn(f"skipped line {line}, {brief(title[1].decode())!r}, as a title")
            rows = rows.after(title.end())
    if generation := _GENERATION.match(rows.text):
        header.read_generation(generation[1].decode())
        rows = rows.after(generation.end())
        if again := re.search(GENERATION, rows.text):
            header.source.line = rows.line_of(rows.text.count(b"\n", 0, again.start()))
            raise LifebatchError(SEVERAL)
    return rows


def _size_above(text: bytes) -> re.Match[bytes] | None:
    """Numbers that are shaped like the row below them, and could be cells, are cells."""
    for form in (_ONE_OR_TWO_LINES, _ONE_LINE):
        size = form.match(text)
        if size and all(re.fullmatch(rb"[1-9]\d{0,8}", side) for side in size.groups()[:2] if side):
            last, below = (
                size[0].strip().rpartition(b"\n")[2],
                re.match(rb"\s*+(.*)", text[size.end() :]),
            )
            is_row = below and not re.search(rb"[2-9]", last) and _shape(last) == _shape(below[1])
            if not is_row and (size[1] != b"1" or re.search(rb"[2-9]|10|11", size[0])):
                return size
    return None


def sized_drawing(source: Source, rows: Rows, draw: Callable[..., Drawing]) -> Drawing | None:
    """The drawing below a size, if the rows start with one. ``draw`` reads some rows."""
    if not (size := _size_above(rows.text)):
        return None
    below, sides = rows.after(size.end()), (int(size[1]), int(size[2] or size[1]))
    could_be_cells = not re.search(rb"[2-9]", size[0])
    is_list = coordinates.recognises(rows.text)
    if is_list and (re.search(rb"[2-9(]|[-\d]\d", below.text) or not below.text.strip()):
        return None
    drawing = draw(below)
    if fitted := _fitted(drawing, sides, partial(draw, below, keep_empty_rows=True)):
        if size[3]:
            source.warn(f"the third number of the size, {size[3].decode()}, is not used")
        if is_list:
            source.warn("read as a size and a matrix; for a list of cells, put 'x,y' above it")
        return fitted
    shown = size_of(drawing.box)
    if could_be_cells and not below.text.translate(None, b"01\n" + SEPARATORS):
        if not (drawing.is_ragged or is_list):
            source.warn(f"the first line could be a size, but the rest is {shown}: read as cells")
    elif not is_list:
        source.line = rows.line_of(rows.text.count(b"\n", 0, size.start(1)))
        raise LifebatchError(
            f"the size is {sides[0]} by {sides[1]}, but the drawing below it is {shown}"
        )
    return None


def _shape(row: bytes) -> bytes:
    return re.sub(rb"[^\s,;]", b"O", row.strip())


def _fitted(
    drawing: Drawing, sides: tuple[int, int], whole: Callable[[], Drawing]
) -> Drawing | None:
    """Short rows are allowed for, and so are empty ones where dead cells are blank."""
    for candidate in (drawing, whole()) if not drawing.has_dead_mark else (drawing,):
        for width, height in (sides, sides[::-1]):
            is_trimmed = candidate.is_ragged or not candidate.has_dead_mark
            fits = candidate.box.width == width or (is_trimmed and candidate.box.width < width)
            if fits and candidate.box.height == height:
                return replace(candidate, box=Box(0, 0, width, height))
    return None
