"""Live cells as a pair of numbers to a line, as the classic exercise gives them."""

import re
from collections.abc import Sequence

from lifebatch.core.grid import Grid
from lifebatch.core.pattern import Form, Hint, Pattern
from lifebatch.core.topology import Topology
from lifebatch.errors import LifebatchError, brief
from lifebatch.formats import numerals
from lifebatch.formats.header import Header, Origin
from lifebatch.formats.numerals import INTEGER
from lifebatch.formats.plaintext.lines import Note, Rows

_NUMBER = rb'"?%s"?' % INTEGER
_PAIR = rb"\(?[ \t]*+%s[ \t,;]++%s[ \t]*+\)?[ \t,;]*+" % (_NUMBER, _NUMBER)
_PAIRS = re.compile(rb"(?:[\s,;]*+%s(?=\n|\Z))*+[\s,;]*+" % _PAIR)
_ACROSS, _DOWN = rb"x|c|cols?|columns?", rb"y|r|rows?"
_HEADING = re.compile(
    rb'(?i)[\s,;]*+["(]?(?:(?:%s)[\W]++(?:%s)|(%s)[\W]++(?:%s))[")]?[ \t,;]*+(?:\n|\Z)'
    % (_ACROSS, _DOWN, _DOWN, _ACROSS)
)


def has_heading(text: bytes) -> bool:
    return bool(
        (heading := _HEADING.match(text)) and re.match(rb"[\s\"(]*+[-+\d]", text[heading.end() :])
    )


def are_pairs(text: bytes) -> bool:
    return bool(_PAIRS.fullmatch(text) and text.strip(b" \t\n,;"))


def recognises(text: bytes) -> bool:
    """Pairs of only 0 and 1 are left to be a matrix. One bad line does not hide the rest."""
    pairs = _PAIRS.match(text)
    assert pairs
    is_mostly_pairs = pairs.end() == len(text) or pairs[0].strip().count(b"\n") >= 1
    return has_heading(text) or bool(is_mostly_pairs and re.search(rb"[2-9(]|[-\d]\d", pairs[0]))


def read(header: Header, rows: Rows, notes: Sequence[Note]) -> Pattern:
    source = header.source
    if heading := _HEADING.match(rows.text):
        rows = rows.after(heading.end())
    said = (_HEADING.fullmatch(note.text.encode()) for note in notes)
    is_row_first = any(found and found[1] for found in (heading, *said))
    pairs = _PAIRS.match(rows.text)
    if pairs and pairs.end() < len(rows.text):
        source.line = rows.line_of(rows.text.count(b"\n", 0, pairs.end()))
        line = rows.text[pairs.end() :].partition(b"\n")[0].decode()
        raise LifebatchError(f"{brief(line)!r} is not a pair of whole numbers, as the others are")
    source.line = None
    numbers = numerals.integers(source, rows.text.translate(bytes.maketrans(b'(),;"', b"     ")))
    cells = numbers.reshape(-1, 2)[:, :: -1 if is_row_first else 1]
    first, rest = cells[0], cells[1:]
    if (
        len(rest)
        and rest.min() >= 0
        and (rest < first).all()
        and (first - rest).max(axis=1).min() > 1
    ):
        header.topology, cells = Topology("wrap", *first), rest
        size = f"{first[0]}x{first[1]}"
        source.warn(f"the first pair is taken as the size, {size}; if it is a cell, move it down")
    return header.pattern(Grid.from_cells(cells), Hint(Form.CELL_LIST), Origin.CORNER)
