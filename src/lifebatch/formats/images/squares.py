"""Finds the equal squares of a screenshot. Only an exact fit counts, so a photograph has none."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lifebatch.core.cells import Bools, Ints

Greys = NDArray[Any]
Places = tuple[Ints, Ints]  # the first row of each row of squares, and likewise the columns

LARGEST_SPRITE = 32  # pixels a side, up to which a pixel is always a cell
# A square is at least so many times as wide as a line. At 2, blocks a cell apart would be squares.
LEAST_SQUARE_TO_LINE = 3


def side_of(live: Bools) -> int:
    """The side of the largest equal squares that the image is made of."""
    if max(live.shape) <= LARGEST_SPRITE:
        return 1
    changes = [*_changes(live), *_changes(live.T)]
    return math.gcd(*live.shape, *changes) if changes else 1


def _changes(shades: Greys) -> Ints:
    """The rows that differ from the row above."""
    return np.flatnonzero((shades[1:] != shades[:-1]).any(axis=1)) + 1


def between_lines(shades: Greys) -> Places | None:
    """The squares of an image that has lines or gaps between them, and perhaps a plain margin."""
    if max(shades.shape) <= LARGEST_SPRITE:
        return None
    if places := _lattice(shades):
        return places
    is_drawn = shades != shades[0, 0]
    rows = np.flatnonzero(is_drawn.any(axis=1))
    columns = np.flatnonzero(is_drawn.any(axis=0))
    if not rows.size:
        return None
    places = _lattice(shades[rows[0] : rows[-1] + 1, columns[0] : columns[-1] + 1])
    return (places[0] + rows[0], places[1] + columns[0]) if places else None


def _lattice(shades: Greys) -> Places | None:
    """A line is of one shade from end to end, so the squares lie in the bands that are not."""
    views = (shades, shades.T)
    # A band at the image's edge may take in the place of a line, so it is no measure.
    inner = [_inner_bands(view) for view in views]
    widths = {int(width) for bands in inner for width in bands[:, 1] - bands[:, 0]}
    pitch = math.gcd(*(step for bands in inner for step in np.diff(bands[:, 0])))
    if len(widths) != 1 or not all(map(len, inner)):
        return None
    (side,) = widths
    if not 0 < (pitch - side) * LEAST_SQUARE_TO_LINE <= side:
        return None
    rows, columns = (
        np.arange(bands[0, 0] % pitch, len(view) - side + 1, pitch)
        for view, bands in zip(views, inner, strict=True)
    )
    fits = _fits(shades, rows, side, pitch) and _fits(shades.T, columns, side, pitch)
    return (rows, columns) if fits else None


def _is_line(shades: Greys) -> Bools:
    is_line: Bools = shades.min(axis=1) == shades.max(axis=1)
    return is_line


def _inner_bands(shades: Greys) -> Ints:
    """The start and the end of each run of rows that has a line on both sides."""
    is_line = np.pad(_is_line(shades), 1, constant_values=True)
    bands = np.flatnonzero(np.diff(is_line)).reshape(-1, 2)
    inner: Ints = bands[(bands[:, 0] > 0) & (bands[:, 1] < len(shades))]
    return inner


def _fits(shades: Greys, starts: Ints, side: int, pitch: int) -> bool:
    """Whether the rows change only at the sides of squares, and none is drawn far outside one."""
    is_on_a_side = np.isin(_changes(shades), [starts, starts + side])
    drawn = np.flatnonzero(~_is_line(shades))
    is_covered = starts[0] - (pitch - side) <= drawn[0] and drawn[-1] < starts[-1] + pitch
    return bool(is_on_a_side.all() and is_covered)
