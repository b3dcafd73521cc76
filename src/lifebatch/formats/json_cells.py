"""The array of a JSON seed, in each shape that people give it."""

import json
from itertools import chain
from operator import itemgetter
from typing import Any

import numpy as np

from lifebatch.box import Box
from lifebatch.errors import LifebatchError, LimitError, brief
from lifebatch.formats.picture import RowError, read_picture
from lifebatch.grids import Grid
from lifebatch.grids.base import Ints
from lifebatch.limits import TOO_FAR
from lifebatch.pattern import Kind, Seed

MATRIX_KEYS = ("grid", "board", "matrix", "pattern")
LIST_KEYS = ("cells", "alive", "live", "alivecells", "livecells", "live_cells")
_POINT_KEYS = (("x", "y"), ("column", "row"), ("col", "row"))
_STATES = {"true": 1, "1": 1, "alive": 1, "live": 1, "false": 0, "0": 0, "dead": 0}


def quoted(value: Any) -> str:
    return (
        "a list"
        if isinstance(value, list)
        else "an object"
        if isinstance(value, dict)
        else brief(json.dumps(value))
    )


def whole(value: Any, what: str) -> int:
    if type(value) is int or (type(value) is float and value.is_integer()):
        return int(value)
    raise LifebatchError(f"{what} is a whole number, not {quoted(value)}")


def read(array: list[Any], key: str, orders: set[str]) -> Seed:
    """``key`` is empty for a bare array. ``orders`` holds "xy" or "yx" if a size implies it."""
    kinds = set(map(type, array))
    if kinds == {str}:
        return _row_strings(array)
    if kinds == {dict}:
        return _cell_list(_points(array))
    if kinds - {list}:
        odd = next((item for item in array if type(item) not in (list, str, dict)), None)
        found = "a mixture" if odd is None and type(None) not in kinds else quoted(odd)
        raise LifebatchError(f"the array should hold rows or cells, not {found}")
    types = set(map(type, chain.from_iterable(array)))
    widths = set(map(len, array))
    if len(widths) > 1:
        raise LifebatchError(f"the array mixes lists of {min(widths)} and of {max(widths)} values")
    values = _integers(list(chain.from_iterable(array)), types - {bool})
    values = values.reshape(len(array), max(widths, default=2))
    if _is_matrix(values, key, has_booleans=bool in types):
        return _matrix(values)
    if values.shape[1] != 2 or bool in types:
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


def _cell_list(pairs: Ints) -> Seed:
    return Seed(grid=Grid.from_cells(pairs), kind=Kind.CELL_LIST)


def _matrix(values: Ints) -> Seed:
    if not values.size:
        raise LifebatchError("the matrix has no cells")
    if (wrong := values[(values < 0) | (values > 1)]).size:
        raise LifebatchError(f"a matrix holds 0 and 1, not {wrong[0]}; cells are [x, y] pairs")
    height, width = values.shape
    return Seed(grid=Grid.from_numpy(values), kind=Kind.BOARD, drawn=Box(0, 0, width, height))


def _row_strings(rows: list[str]) -> Seed:
    lines = [row.replace("\n", "\\n").encode(errors="replace") for row in rows]
    try:
        picture = read_picture(lines, keep_empty_rows=True)
    except RowError as error:
        raise LifebatchError(f"row {error.row + 1}: {error}") from None
    if not picture.box:
        raise LifebatchError("the rows have no cells")
    return Seed(grid=picture.grid, kind=Kind.BOARD, drawn=picture.box)
