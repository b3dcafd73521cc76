"""Live cells as a pair of numbers to a line, as the classic exercise gives them."""

import re

from lifebatch.core.grid import Grid
from lifebatch.core.pattern import Form, Hint, Pattern
from lifebatch.core.store import Ints
from lifebatch.core.topology import Topology
from lifebatch.errors import LifebatchError, brief
from lifebatch.formats import numerals
from lifebatch.formats.header import Origin
from lifebatch.formats.numerals import INTEGER
from lifebatch.formats.plaintext.lines import Text

_NUMBER = rb'"?%s"?' % INTEGER
_PAIR = rb"\(?[ \t]*+%s[ \t,;]++%s[ \t]*+\)?[ \t,;]*+" % (_NUMBER, _NUMBER)
_PAIRS = re.compile(rb"(?:[\s,;]*+%s(?=\n|\Z))*+[\s,;]*+" % _PAIR)
_HEADING = re.compile(
    rb"""(?ix)
    [\s,;]*+ ["(]?
    (?: (?:%(across)s) \W++ (?:%(down)s)
      | (?P<row_first>%(down)s) \W++ (?:%(across)s)
    )
    [")]? [ \t,;]*+ (?:\n|\Z)
    """
    % {b"across": rb"x|c|cols?|columns?", b"down": rb"y|r|rows?"}
)
_STARTS_WITH_NUMBER = re.compile(rb'[\s"(]*+[-+\d]')
# No matrix of 0 and 1 has a higher digit, a bracket, a negative number or two digits together.
UNLIKE_A_MATRIX = re.compile(rb"[2-9(]|[-\d]\d")
_AS_SPACES = bytes.maketrans(b'(),;"', b"     ")


def has_heading(text: bytes) -> bool:
    heading = _HEADING.match(text)
    return bool(heading and _STARTS_WITH_NUMBER.match(text, heading.end()))


def are_pairs(text: bytes) -> bool:
    return bool(_PAIRS.fullmatch(text) and text.strip(b" \t\n,;"))


def applies(text: Text) -> bool:
    """Pairs of only 0 and 1 are left to be a matrix. One bad line does not hide the rest."""
    rows = text.rows.text
    pairs = _leading_pairs(rows)
    is_mostly_pairs = len(pairs) == len(rows) or b"\n" in pairs.strip()
    return has_heading(rows) or bool(is_mostly_pairs and UNLIKE_A_MATRIX.search(pairs))


def _leading_pairs(rows: bytes) -> bytes:
    pairs = _PAIRS.match(rows)
    assert pairs
    return pairs[0]


def read(text: Text) -> Pattern:
    header = text.header
    source = header.source
    rows = text.rows
    if heading := _HEADING.match(rows.text):
        rows = rows.after(heading.end())
    noted_headings = (_HEADING.fullmatch(note.text.encode()) for note in text.notes)
    is_row_first = any(found and found["row_first"] for found in (heading, *noted_headings))
    end = len(_leading_pairs(rows.text))
    if end < len(rows.text):
        source.line = rows.line_at(end)
        line = rows.text[end:].partition(b"\n")[0].decode()
        raise LifebatchError(f"{brief(line)!r} is not a pair of whole numbers, as the others are")
    cells = numerals.integers(source, rows.text.translate(_AS_SPACES)).reshape(-1, 2)
    if is_row_first:
        cells = cells[:, ::-1]
    if _is_size(cells[0], cells[1:]):
        width, height = cells[0]
        header.topology = Topology("wrap", width, height)
        cells = cells[1:]
        size = f"{width}x{height}"
        source.warn(f"the first pair is taken as the size, {size}; if it is a cell, move it down")
    return header.pattern(Grid.from_cells(cells), Hint(Form.CELL_LIST), Origin.CORNER)


def _is_size(first: Ints, rest: Ints) -> bool:
    """A grid of that size holds all the other cells, and as a cell it would touch none of them."""
    if not len(rest) or rest.min() < 0 or not (rest < first).all():
        return False
    distances = (first - rest).max(axis=1)
    return bool(distances.min() > 1)
