"""States as separated numbers, which unlike marks may have several digits."""

import re
from itertools import pairwise

import numpy as np

from lifebatch.core import Box
from lifebatch.core.cells import Grid
from lifebatch.core.rules.family import lacking
from lifebatch.errors import LifebatchError
from lifebatch.formats import number_arrays
from lifebatch.formats.header import Origin
from lifebatch.formats.plaintext import coordinates
from lifebatch.formats.plaintext.lines import Text
from lifebatch.formats.plaintext.list_heading import FILLED_LINE
from lifebatch.patterns import Form, Hint, Pattern

_AS_SPACES = bytes.maketrans(b",;\t", b"   ")
_ZERO = rb"\b0\b"
_EMPTY_FIELD = re.compile(rb"[,;\t] *[,;\t]|(?m:^ *[,;\t])")


def applies(text: Text) -> bool:
    """The rule has more than two states, and each row has the same count of numbers, above one."""
    states = text.header.states
    if states == 2:
        return False
    spaced = text.rows.text.translate(_AS_SPACES)
    if spaced.translate(None, b"0123456789 \n"):
        return False
    lines = spaced.strip(b"\n").split(b"\n")
    widths = {len(line.split()) for line in lines}
    is_column = widths == {1} and 1 < max(map(len, lines)) <= 3
    if is_column and states > 10 and max(map(int, lines)) < states:
        raise LifebatchError("a row's digits could be one state or several cells; use RLE")
    # A table that spells out its 0s may have blank lines. Pairs with some are a list of cells.
    if max(widths) > 2 and re.search(_ZERO, spaced):
        widths.discard(0)
    filled = b"\n".join(FILLED_LINE.findall(text.rows.text))
    return len(widths) == 1 and min(widths) > 1 and not _EMPTY_FIELD.search(filled)


def read(text: Text) -> Pattern | None:
    header = text.header
    source = header.source
    spaced = text.rows.text.translate(_AS_SPACES)
    filled = [row for row, line in enumerate(spaced.split(b"\n")) if line.strip()]
    states = number_arrays.integers(source, spaced).reshape(len(filled), -1)
    width = states.shape[1]
    wrong = np.argwhere(states >= header.states)
    if wrong.size and (width == 2 or coordinates.applies(text)):
        return None  # Pairs that cannot be states are coordinates.
    if wrong.size:
        row, column = wrong[0]
        source.line = text.rows.line_of(filled[row])
        raise LifebatchError(lacking(states[row, column], header.states))
    gaps = (row + 1 for row, below in pairwise(filled) if below > row + 1)
    text.rows.warn_of_gap(source, next(gaps, None))
    if width == 2:
        source.warn("pairs of states are read as a matrix; for a list of cells, put 'x,y' above")
    hint = Hint(Form.BOARD, Box(0, 0, width, len(states)))
    return header.pattern(Grid.from_states(states), hint, Origin.CORNER)
