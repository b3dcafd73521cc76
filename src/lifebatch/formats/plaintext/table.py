"""States as separated numbers, which unlike marks may have several digits."""

import re

import numpy as np

from lifebatch.core.box import Box
from lifebatch.core.grid import Grid
from lifebatch.core.pattern import Form, Hint, Pattern
from lifebatch.errors import LifebatchError
from lifebatch.formats import numerals
from lifebatch.formats.header import Header, Origin
from lifebatch.formats.plaintext.lines import Rows
from lifebatch.formats.source import lacking


def read(header: Header, rows: Rows) -> Pattern | None:
    """If the rows are such a table, and the rule has more than two states."""
    text = rows.text.translate(bytes.maketrans(b",;\t", b"   "))
    if header.states == 2 or text.translate(None, b"0123456789 \n"):
        return None
    lines = text.strip(b"\n").split(b"\n")
    width, *others = {len(line.split()) for line in lines}
    is_column = width == 1 and not others and 1 < max(map(len, lines)) <= 3
    if is_column and header.states > 10 and max(map(int, lines)) < header.states:
        raise LifebatchError("a row's digits could be one state or several cells; use RLE")
    if others or width < 2 or re.search(rb"[,;\t] *[,;\t]|(?m:^ *[,;\t])", rows.text):
        return None
    states = numerals.integers(header.source, text).reshape(-1, width)
    if (wrong := np.argwhere(states >= header.states)).size:
        if width == 2:  # coordinates
            return None
        header.source.line = rows.line_of(text.index(lines[0]) + int(wrong[0, 0]))
        raise LifebatchError(lacking(states[tuple(wrong[0])], header.states))
    if width == 2:
        header.source.warn(
            "pairs of states are read as a matrix; for a list of cells, put 'x,y' above"
        )
    hint = Hint(Form.BOARD, Box(0, 0, width, len(states)))
    return header.pattern(Grid.from_states(states), hint, Origin.CORNER)
