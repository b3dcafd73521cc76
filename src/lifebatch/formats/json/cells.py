"""The array of a JSON seed, in each shape that people give it.

Its items say most of what it is::

    [".O.", "..O"]  or  [[".", "O"], ["O", "."]]    a drawing
    [{"x": 1, "y": 0}]                              a list of cells
    [[0, 1, 0], [0, 0, 1]]                          a matrix, or a list of cells

Only lists of numbers are in doubt. The array's key, their width and their values decide, and an
array that could still be either is refused.
"""

import json
import re
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from typing import Any, Literal

import numpy as np

from lifebatch.core import Box
from lifebatch.core.cells import Bytes, Grid, Ints
from lifebatch.core.cells.states import of_cells
from lifebatch.core.rules.family import lacking
from lifebatch.errors import LifebatchError, LimitError, brief
from lifebatch.formats.plaintext import spreadsheet
from lifebatch.formats.plaintext.marks import RowError, live_mark_in, read_drawing
from lifebatch.formats.plaintext.spreadsheet import STATE_NAMES, Answers
from lifebatch.formats.source import ReadOptions
from lifebatch.limits import TOO_FAR
from lifebatch.patterns import Form, Hint

_ONLY_MATRIX_KEYS = ("grid", "board", "matrix")
_ONLY_LIST_KEYS = ("alive", "live", "alivecells", "livecells", "live_cells")
# People put either kind of array under "pattern" and "cells".
MATRIX_KEYS = (*_ONLY_MATRIX_KEYS, "pattern")
LIST_KEYS = ("cells", *_ONLY_LIST_KEYS)
_POINT_KEYS = (("x", "y"), ("column", "row"), ("col", "row"))


def quoted(value: Any) -> str:
    if isinstance(value, list | Block):
        return "a list"
    return "an object" if isinstance(value, dict) else brief(json.dumps(value))


def whole(value: Any, what: str) -> int:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise LifebatchError(f"{what} is a whole number, not {quoted(value)}")


class Block:
    """Consecutive items of an array, made compact: as ``rows`` of text, or as flat ``values``.

    A large file's blocks are made while it is parsed, before it is known which array holds the
    cells. So a fault is kept, and is raised only if the block is read.
    """

    def __init__(self, items: list[Any]) -> None:
        self.fault: LifebatchError | None = None
        self.widths: set[int] = set()  # The lengths of the items, if they are lists.
        self.holds: Literal["objects", "strings", "marks", "numbers"]
        self.rows: list[str] = []
        self.has_booleans = False
        self.other_keys: Answers = {}
        try:
            self._read(items)
        except LifebatchError as fault:
            self.fault = fault

    def _read(self, items: list[Any]) -> None:
        types = set(map(type, items))
        if types == {dict}:
            self.holds = "objects"
            self.values = _points(items)
            self.other_keys = _answers_of_other_keys(items)
        elif types == {str}:
            self.holds = "strings"
            self.rows = items
        elif types == {list}:
            self._read_lists(items)
        else:
            raise LifebatchError(f"the array should hold rows or cells, not {quoted(items[0])}")

    def _read_lists(self, lists: list[list[Any]]) -> None:
        self.widths = set(map(len, lists))
        values = list(chain.from_iterable(lists))
        types = set(map(type, values))
        if types == {str} and max(map(len, values)) <= 1:
            self.holds = "marks"
            self.rows = list(map(",".join, lists))
        else:
            self.holds = "numbers"
            self.has_booleans = bool in types
            self.values = _integers(values, types - {bool})


@dataclass(frozen=True)
class Reading:
    """What the rest of the file, and the user, say of the array."""

    key: str  # This is empty for a bare array.
    orders: set[str]  # Each order that a pair is said to have: "xy", or "yx" for row first.
    options: ReadOptions
    states: int
    lists_states: bool  # The file's version says that three numbers are a cell and its state.


def read(array: list[Any], reading: Reading) -> tuple[Grid, Hint]:
    blocks = _blocks_of(array)
    if not blocks:
        return _cell_list(np.empty((0, 2), np.int64))
    if len({block.holds for block in blocks}) > 1:
        raise LifebatchError("the array should hold rows or cells, not a mixture")
    widths = {width for block in blocks for width in block.widths}
    if len(widths) > 1:
        raise LifebatchError(f"the array mixes lists of {min(widths)} and of {max(widths)} values")
    rows = [row for block in blocks for row in block.rows]
    match blocks[0].holds:
        case "objects":
            _check_other_keys(blocks)
            return _cell_list(np.concatenate([block.values for block in blocks]))
        case "strings":
            return _row_strings(rows, reading)
        case "marks":
            return _read_marks(rows, widths, reading)
        case "numbers":
            return _read_numbers(blocks, reading)


def _blocks_of(array: list[Any]) -> list[Block]:
    """In a large file, most of the items are blocks already."""
    blocks: list[Block] = []
    for kind, items in groupby(array, type):
        if kind is Block:
            blocks.extend(items)
        else:
            blocks.append(Block(list(items)))
    for block in blocks:
        if block.fault:
            raise block.fault
    return blocks


def _read_marks(rows: list[str], widths: set[int], reading: Reading) -> tuple[Grid, Hint]:
    """A drawing, unless each list is two digits in quotes, which could be a cell's place."""
    if widths == {2} and all(re.fullmatch(r"\d,\d", row) for row in rows):
        pairs = [list(map(int, row.split(","))) for row in rows]
        return _read_numbers([Block(pairs)], reading)
    return _row_strings(rows, reading)


def _read_numbers(blocks: list[Block], reading: Reading) -> tuple[Grid, Hint]:
    """A list of [x, y, state], a matrix, or a list of [x, y]."""
    (width,) = blocks[0].widths
    if not width:
        raise LifebatchError("the matrix has no cells")
    values = np.concatenate([block.values for block in blocks]).reshape(-1, width)
    has_booleans = any(block.has_booleans for block in blocks)
    if width == 3 and not has_booleans and _lists_states(values, reading):
        places = _places(values, reading)
        states = _checked(values[:, 2], reading.states)
        return of_cells(places, states), Hint(Form.CELL_LIST)
    if _is_matrix(values, reading, has_booleans=has_booleans):
        return _matrix(values, reading.states)
    if width == 2 and not has_booleans:
        return _cell_list(_places(values, reading))
    raise LifebatchError(
        f"{reading.key!r} should hold pairs of numbers; a matrix goes under 'grid'"
    )


def _places(values: Ints, reading: Reading) -> Ints:
    """Each cell's x and y, from the first two numbers of its list."""
    if len(reading.orders) > 1:
        raise LifebatchError("with both kinds of size, a pair could be [x, y] or [row, column]")
    pairs = values[:, :2]
    return pairs[:, ::-1] if reading.orders == {"yx"} else pairs


def _could_be_states(values: Ints, states: int) -> bool:
    return bool(values.min() >= 0 and values.max() < states)


def _lists_states(values: Ints, reading: Reading) -> bool:
    if reading.key not in LIST_KEYS or not (reading.lists_states or reading.states > 2):
        return False
    fits_a_matrix = _could_be_states(values, reading.states)
    if reading.key == "cells" and fits_a_matrix and not reading.lists_states:
        raise LifebatchError(
            "the array could be a matrix of states, or a list of [x, y, state]; "
            "put it under 'grid', or add \"version\": 2"
        )
    return True


def _checked(values: Ints, states: int) -> Bytes:
    if not _could_be_states(values, states):
        wrong = values[(values < 0) | (values >= states)]
        raise LifebatchError(lacking(wrong[0], states))
    return values.view(np.uint8) if values.itemsize == 1 else values.astype(np.uint8)


def _is_matrix(values: Ints, reading: Reading, *, has_booleans: bool) -> bool:
    key = reading.key
    if key in _ONLY_LIST_KEYS:
        return False
    if key in _ONLY_MATRIX_KEYS or has_booleans or values.shape[1] != 2:
        return True
    if key != "cells" and _could_be_states(values, reading.states):
        held = "0 and 1" if reading.states == 2 else "states"
        raise LifebatchError(
            f"the array could be a matrix of {held}, or a list of [x, y] pairs; "
            "put it under 'grid' or under 'cells'"
        )
    return False


def _integers(values: list[Any], types: set[type]) -> Ints:
    """In the narrowest signed type, since eight bytes are several times a number's text."""
    if types - {int}:
        values = [v if type(v) is bool else whole(v, "a cell or a coordinate") for v in values]
    try:
        numbers = np.array(values, np.int64)
    except OverflowError:
        raise LimitError(TOO_FAR) from None
    furthest = min(numbers.min(initial=0), ~numbers.max(initial=0))
    return numbers.astype(np.min_scalar_type(furthest))


def _points(points: list[dict[str, Any]]) -> Ints:
    # A list of every cell with its state must not read as all alive.
    for name in set(STATE_NAMES) & set(chain.from_iterable(points)):
        points = [point for point in points if spreadsheet.is_alive(point.get(name, True), name)]
    for keys in _POINT_KEYS:
        try:
            values = list(chain.from_iterable(map(itemgetter(*keys), points)))
        except KeyError:
            continue
        types = set(map(type, values))
        if bool in types:
            raise LifebatchError("a coordinate is a whole number, not true or false")
        return _integers(values, types).reshape(-1, 2)
    raise LifebatchError("every cell needs 'x' and 'y', or else every cell 'row' and 'column'")


def _answers_of_other_keys(points: list[dict[str, Any]]) -> Answers:
    """What each would say of the cells' being alive, with None for a value that could not."""
    keys = set(chain.from_iterable(points))
    if not keys.isdisjoint(STATE_NAMES):
        return {}
    answers: Answers = {}
    others = keys.difference(*_POINT_KEYS, ("id", "index"))
    for point in points if others else ():
        for key in others & point.keys():
            answers.setdefault(key, set()).add(spreadsheet.answer(point[key]))
    return answers


def _check_other_keys(blocks: list[Block]) -> None:
    answers: Answers = {}
    for block in blocks:
        for key, seen in block.other_keys.items():
            answers.setdefault(key, set()).update(seen)
    spreadsheet.check_says_nothing({repr(brief(key)): seen for key, seen in answers.items()})


def _cell_list(pairs: Ints) -> tuple[Grid, Hint]:
    return Grid.from_cells(pairs), Hint(Form.CELL_LIST)


def _matrix(values: Ints, states: int) -> tuple[Grid, Hint]:
    if states == 2 and not _could_be_states(values, states):
        wrong = values[(values < 0) | (values > 1)]
        raise LifebatchError(
            f"a matrix holds 0 and 1, not {wrong[0]}, unless a --rule has more states; "
            "cells are [x, y] pairs"
        )
    height, width = values.shape
    return Grid.from_states(_checked(values, states)), Hint(Form.BOARD, Box(0, 0, width, height))


def _row_strings(rows: list[str], reading: Reading) -> tuple[Grid, Hint]:
    text = "\n".join(row.replace("\n", "\\n") for row in rows).encode(errors="replace")
    try:
        live_mark = live_mark_in(text, reading.options)
        drawing = read_drawing(text, live_mark, reading.states, keep_empty_rows=True)
    except RowError as error:
        raise LifebatchError(f"row {error.row + 1}: {error}") from None
    if not drawing.box:
        raise LifebatchError("the rows have no cells")
    return drawing.grid, Hint(Form.BOARD, drawing.box)
