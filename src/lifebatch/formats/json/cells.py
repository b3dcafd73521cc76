"""The array of a JSON seed, in each shape that people give it."""

import json
from itertools import chain, groupby
from operator import itemgetter
from typing import Any

import numpy as np

from lifebatch.errors import LifebatchError, LimitError, brief
from lifebatch.formats.plaintext.marks import RowError, read_drawing
from lifebatch.grids.box import Box
from lifebatch.grids.grid import Grid
from lifebatch.grids.store import Ints
from lifebatch.limits import TOO_FAR
from lifebatch.model.pattern import Form, Hint

MATRIX_KEYS = ("grid", "board", "matrix", "pattern")
LIST_KEYS = ("cells", "alive", "live", "alivecells", "livecells", "live_cells")
_POINT_KEYS = (("x", "y"), ("column", "row"), ("col", "row"))
_STATES = {"true": 1, "1": 1, "alive": 1, "live": 1, "false": 0, "0": 0, "dead": 0}


def quoted(value: Any) -> str:
    if isinstance(value, list | Rows):
        return "a list"
    return "an object" if isinstance(value, dict) else brief(json.dumps(value))


def whole(value: Any, what: str) -> int:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise LifebatchError(f"{what} is a whole number, not {quoted(value)}")


class Rows:
    """Consecutive lists of numbers, as one flat array. A fault waits until they are wanted."""

    def __init__(self, rows: list[Any]) -> None:
        self.fault: LifebatchError | None = None
        try:
            if set(map(type, rows)) - {list}:
                raise LifebatchError("the array should hold rows or cells")
            self.count, self.widths = len(rows), set(map(len, rows))
            self.types = set(map(type, chain.from_iterable(rows)))
            self.values = _integers(list(chain.from_iterable(rows)), self.types - {bool})
        except LifebatchError as fault:
            self.fault = fault


def _table(array: list[Any]) -> tuple[Ints, bool]:
    """The numbers of lists and of ``Rows``, and whether any was true or false."""
    blocks = [Rows([])]
    for kind, group in groupby(array, type):
        items = list(group)
        blocks += items if kind is Rows else [Rows(items)]
    if fault := next((block.fault for block in blocks if block.fault), None):
        raise fault
    widths = {width for block in blocks for width in block.widths}
    if len(widths) > 1:
        raise LifebatchError(f"the array mixes lists of {min(widths)} and of {max(widths)} values")
    shape = sum(block.count for block in blocks), max(widths, default=2)
    values = np.concatenate([block.values for block in blocks]).reshape(shape)
    return values, any(bool in block.types for block in blocks)


def read(array: list[Any], key: str, orders: set[str]) -> tuple[Grid, Hint]:
    """``key`` is empty for a bare array. ``orders`` holds "xy" or "yx" if a size implies it."""
    kinds = set(map(type, array))
    if kinds == {str}:
        return _row_strings(array)
    if kinds == {dict}:
        return _cell_list(_points(array))
    if kinds - {list, Rows}:
        odd = next((item for item in array if type(item) not in (list, Rows, str, dict)), None)
        found = "a mixture" if odd is None and type(None) not in kinds else quoted(odd)
        raise LifebatchError(f"the array should hold rows or cells, not {found}")
    values, has_booleans = _table(array)
    if _is_matrix(values, key, has_booleans=has_booleans):
        return _matrix(values)
    if values.shape[1] != 2 or has_booleans:
        raise LifebatchError(f"{key!r} should hold pairs of numbers; a matrix goes under 'grid'")
    if len(orders) > 1:
        raise LifebatchError("with both kinds of size, a pair could be [x, y] or [row, column]")
    return _cell_list(values[:, ::-1] if orders == {"yx"} else values)


def _is_matrix(values: Ints, key: str, *, has_booleans: bool) -> bool:
    if not len(values) or key in LIST_KEYS[1:]:
        return False
    if key in MATRIX_KEYS[:3] or has_booleans or values.shape[1] != 2:
        return True
    if key != "cells" and values.min() >= 0 and values.max() <= 1:
        raise LifebatchError(
            "the array could be a matrix of 0 and 1, or a list of [x, y] pairs; "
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


def _matrix(values: Ints) -> tuple[Grid, Hint]:
    if not values.size:
        raise LifebatchError("the matrix has no cells")
    if (wrong := values[(values < 0) | (values > 1)]).size:
        raise LifebatchError(f"a matrix holds 0 and 1, not {wrong[0]}; cells are [x, y] pairs")
    height, width = values.shape
    return Grid.from_numpy(values), Hint(Form.BOARD, Box(0, 0, width, height))


def _row_strings(rows: list[str]) -> tuple[Grid, Hint]:
    lines = [row.replace("\n", "\\n").encode(errors="replace") for row in rows]
    try:
        drawing = read_drawing(lines, keep_empty_rows=True)
    except RowError as error:
        raise LifebatchError(f"row {error.row + 1}: {error}") from None
    if not drawing.box:
        raise LifebatchError("the rows have no cells")
    return drawing.grid, Hint(Form.BOARD, drawing.box)
