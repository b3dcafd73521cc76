"""The array of a JSON seed, in each shape that people give it."""

import json
import re
from dataclasses import dataclass
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

import numpy as np

from lifebatch.core.box import Box
from lifebatch.core.grid import Grid
from lifebatch.core.pattern import Form, Hint
from lifebatch.core.states import of_cells
from lifebatch.core.store import Bytes, Ints
from lifebatch.errors import LifebatchError, LimitError, brief
from lifebatch.formats.plaintext.marks import RowError, read_drawing
from lifebatch.formats.source import lacking
from lifebatch.limits import TOO_FAR

MATRIX_KEYS = ("grid", "board", "matrix", "pattern")
LIST_KEYS = ("cells", "alive", "live", "alivecells", "livecells", "live_cells")
_POINT_KEYS = (("x", "y"), ("column", "row"), ("col", "row"))
_STATES = {"true": 1, "1": 1, "alive": 1, "live": 1, "false": 0, "0": 0, "dead": 0}


def quoted(value: Any) -> str:
    if isinstance(value, list | Block):
        return "a list"
    return "an object" if isinstance(value, dict) else brief(json.dumps(value))


def whole(value: Any, what: str) -> int:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise LifebatchError(f"{what} is a whole number, not {quoted(value)}")


class Block:
    """Consecutive items of an array, made compact. A fault waits until they are wanted."""

    def __init__(self, items: list[Any]) -> None:
        self.fault: LifebatchError | None = None
        self.holds, self.widths, self.types = "lists", {2}, set[type]()
        try:
            self._read(items)
        except LifebatchError as fault:
            self.fault = fault

    def _read(self, items: list[Any]) -> None:
        types = set(map(type, items))
        if types == {dict}:
            self.holds, self.values = "objects", _points(items)
            return
        if types == {str}:
            self.holds, self.rows = "strings", items
            return
        if types != {list}:
            raise LifebatchError(f"the array should hold rows or cells, not {quoted(items[0])}")
        self.widths, values = set(map(len, items)), list(chain.from_iterable(items))
        self.types = set(map(type, values))
        if self.types == {str} and max(map(len, values)) <= 1:
            self.holds, self.rows = "marks", list(map(",".join, items))
        else:
            self.values = _integers(values, self.types - {bool})


@dataclass(frozen=True)
class Reading:
    """What the rest of the file, and the user, say of the array."""

    key: str  # empty for a bare array
    orders: set[str]  # "xy" or "yx", if a size implies it
    live_mark: str | None
    states: int
    lists_states: bool  # so that three numbers are surely a cell


def read(array: list[Any], reading: Reading) -> tuple[Grid, Hint]:
    key, orders = reading.key, reading.orders
    blocks: list[Block] = []
    for kind, group in groupby(array, type):
        items = list(group)
        blocks += items if kind is Block else [Block(items)]
    if fault := next((block.fault for block in blocks if block.fault), None):
        raise fault
    if not blocks:
        return _cell_list(np.empty((0, 2), np.int64))
    holds, widths = blocks[0].holds, {width for block in blocks for width in block.widths}
    if any(block.holds != holds for block in blocks):
        raise LifebatchError("the array should hold rows or cells, not a mixture")
    if len(widths) > 1:
        raise LifebatchError(f"the array mixes lists of {min(widths)} and of {max(widths)} values")
    if holds in ("strings", "marks"):
        rows = [row for block in blocks for row in block.rows]
        if holds == "marks" and widths == {2} and all(re.fullmatch(r"\d,\d", row) for row in rows):
            return read([list(map(int, row.split(","))) for row in rows], reading)
        return _row_strings(rows, reading)
    if not (width := widths.pop()):
        raise LifebatchError("the matrix has no cells")
    values = np.concatenate([block.values for block in blocks]).reshape(-1, width)
    if holds == "objects":
        return _cell_list(values)
    has_booleans = any(bool in block.types for block in blocks)
    has_states = width == 3 and not has_booleans and _lists_states(values, reading)
    if not has_states and _is_matrix(values, reading, has_booleans=has_booleans):
        return _matrix(values, reading.states)
    if (width != 2 and not has_states) or has_booleans:
        raise LifebatchError(f"{key!r} should hold pairs of numbers; a matrix goes under 'grid'")
    if len(orders) > 1:
        raise LifebatchError("with both kinds of size, a pair could be [x, y] or [row, column]")
    pairs = values[:, 1::-1] if orders == {"yx"} else values[:, :2]
    if not has_states:
        return _cell_list(pairs)
    return of_cells(pairs, _checked(values[:, 2], reading.states)), Hint(Form.CELL_LIST)


def _lists_states(values: Ints, reading: Reading) -> bool:
    if reading.key not in LIST_KEYS or not (reading.lists_states or reading.states > 2):
        return False
    fits_a_matrix = values.min() >= 0 and values.max() < reading.states
    if reading.key == "cells" and fits_a_matrix and not reading.lists_states:
        raise LifebatchError(
            "the array could be a matrix of states, or a list of [x, y, state]; "
            "put it under 'grid', or add \"version\": 2"
        )
    return True


def _checked(values: Ints, states: int) -> Bytes:
    if (wrong := values[(values < 0) | (values >= states)]).size:
        raise LifebatchError(lacking(wrong[0], states))
    return values.astype(np.uint8)


def _is_matrix(values: Ints, reading: Reading, *, has_booleans: bool) -> bool:
    key = reading.key
    if key in LIST_KEYS[1:]:
        return False
    if key in MATRIX_KEYS[:3] or has_booleans or values.shape[1] != 2:
        return True
    if key != "cells" and values.min() >= 0 and values.max() < reading.states:
        held = "0 and 1" if reading.states == 2 else "states"
        raise LifebatchError(
            f"the array could be a matrix of {held}, or a list of [x, y] pairs; "
            "put it under 'grid' or under 'cells'"
        )
    return False


def _integers(values: list[Any], types: set[type]) -> Ints:
    if types - {int}:
        values = [v if type(v) is bool else whole(v, "a cell or a coordinate") for v in values]
    try:
        return np.array(values, np.int64)
    except OverflowError:
        raise LimitError(TOO_FAR) from None


def _points(points: list[dict[str, Any]]) -> Ints:
    # A list of every cell with its state must not read as all alive.
    states = {"alive", "live", "state"} & set(chain.from_iterable(points))
    for state in states:
        said = [str(point.get(state, True)).lower() for point in points]
        if odd := set(said) - _STATES.keys():
            raise LifebatchError(f"a cell's {state!r} is true or false, not {brief(min(odd))!r}")
        points = [point for point, word in zip(points, said, strict=True) if _STATES[word]]
    for keys in _POINT_KEYS:
        try:
            values = list(chain.from_iterable(map(itemgetter(*keys), points)))
        except KeyError:
            continue
        if bool in (types := set(map(type, values))):
            raise LifebatchError("a coordinate is a whole number, not true or false")
        return _integers(values, types).reshape(-1, 2)
    raise LifebatchError("every cell needs 'x' and 'y', or else every cell 'row' and 'column'")


def _cell_list(pairs: Ints) -> tuple[Grid, Hint]:
    return Grid.from_cells(pairs), Hint(Form.CELL_LIST)


def _matrix(values: Ints, states: int) -> tuple[Grid, Hint]:
    if states == 2 and (wrong := values[(values < 0) | (values > 1)]).size:
        raise LifebatchError(
            f"a matrix holds 0 and 1, not {wrong[0]}, unless a --rule has more states; "
            "cells are [x, y] pairs"
        )
    height, width = values.shape
    return Grid.from_states(_checked(values, states)), Hint(Form.BOARD, Box(0, 0, width, height))


def _row_strings(rows: list[str], reading: Reading) -> tuple[Grid, Hint]:
    text = "\n".join(row.replace("\n", "\\n") for row in rows).encode(errors="replace")
    try:
        drawing = read_drawing(text, reading.live_mark, reading.states, keep_empty_rows=True)
    except RowError as error:
        raise LifebatchError(f"row {error.row + 1}: {error}") from None
    if not drawing.box:
        raise LifebatchError("the rows have no cells")
    return drawing.grid, Hint(Form.BOARD, drawing.box)
