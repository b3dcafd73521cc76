"""A picture's pixels as SVG: a path of rectangles for each colour.

Grid lines would cut every run of cells into squares. So cells are drawn on beneath the lines, and
the lines go over them, each in one piece.
"""

from collections.abc import Iterator
from typing import BinaryIO

import numpy as np

from lifebatch.core.cells import Bools, Ints
from lifebatch.core.painting import ALPHA, DEAD, LINE, OPAQUE, ColourTable, Pixels

PATH_RECTANGLES = 20_000  # XML parsers refuse an attribute of many megabytes.


def save_svg(pixels: Pixels, palette: ColourTable, stream: BinaryIO) -> None:
    height, width = pixels.shape
    stream.write(
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}">\n'.encode()
    )
    for number, rectangles in _layers(pixels):
        if palette.rgba[number, ALPHA]:
            stream.writelines(path.encode() for path in _paths(rectangles, palette.rgba[number]))
    stream.write(b"</svg>\n")


def _layers(pixels: Pixels) -> Iterator[tuple[int, Ints]]:
    """Colours from the bottom up, each with a row of x, y, width and height for a rectangle."""
    height, width = pixels.shape
    yield DEAD, np.array([[0, 0, width, height]])
    cells = _without_lines(pixels)
    numbers, rectangles = _rectangles(cells * (cells != LINE))
    for number in np.unique(numbers).tolist():
        yield number, rectangles[numbers == number]
    is_line = pixels == LINE
    if is_line.any():
        yield LINE, _line_rectangles(is_line)


def _without_lines(pixels: Pixels) -> Pixels:
    """A grid line took the top row and the left column of a cell, which are given back."""
    cells = pixels.copy()
    cells[:-1] = np.where(cells[:-1] == LINE, cells[1:], cells[:-1])
    cells[:, :-1] = np.where(cells[:, :-1] == LINE, cells[:, 1:], cells[:, :-1])
    return cells


def _line_rectangles(is_line: Bools) -> Ints:
    """Whatever is over a pixel wide, and then each whole column that holds any of the rest."""
    is_wide = np.zeros_like(is_line)
    pairs = is_line[:, 1:] & is_line[:, :-1]
    is_wide[:, 1:] |= pairs
    is_wide[:, :-1] |= pairs
    has_narrow = (is_line & ~is_wide).any(axis=0)
    _, across = _rectangles(is_wide.view(np.uint8))
    _, down = _rectangles((is_line & has_narrow).T.view(np.uint8))
    return np.concatenate((across, down[:, [1, 0, 3, 2]]))


def _rectangles(pixels: Pixels) -> tuple[Pixels, Ints]:
    """The runs of any colour but 0, each joined to equal ones below it, and their colours."""
    tops = np.flatnonzero(np.append(True, (pixels[1:] != pixels[:-1]).any(axis=1)))
    bottoms = np.append(tops[1:], len(pixels))
    rows = np.pad(pixels[tops], ((0, 0), (1, 1)))
    row, x = np.nonzero(rows[:, 1:] != rows[:, :-1])
    colour = rows[row, x + 1]
    starts = np.flatnonzero(colour)
    runs = np.column_stack((row[starts], x[starts], x[starts + 1] - x[starts], colour[starts]))
    runs = runs[np.lexsort(runs.T)]
    is_first = np.ones(len(runs), np.bool_)
    is_first[1:] = (np.diff(runs, axis=0) != (1, 0, 0, 0)).any(axis=1)
    first_row, x, width, colour = runs[is_first].T
    last_row = runs[np.roll(is_first, -1), 0]
    y = tops[first_row]
    rectangles = np.column_stack((x, y, width, bottoms[last_row] - y))
    in_reading_order = np.lexsort((x, y))
    return colour[in_reading_order], rectangles[in_reading_order]


def _paths(rectangles: Ints, rgba: Pixels) -> Iterator[str]:
    """Each rectangle is placed from the one before, in the largest unit that measures them all."""
    looks = f'fill="#{rgba[:ALPHA].tobytes().hex()}"'
    if rgba[ALPHA] < OPAQUE:
        looks += f' fill-opacity="{rgba[ALPHA] / OPAQUE:.3f}"'
    for start in range(0, len(rectangles), PATH_RECTANGLES):
        steps = rectangles[start : start + PATH_RECTANGLES].copy()
        left, top = steps[0, :2]
        steps[:, :2] = np.diff(steps[:, :2], axis=0, prepend=steps[:1, :2])
        unit = np.gcd.reduce(steps, axis=None)
        outlines = "".join(
            f"m{dx} {dy}h{width}v{height}h-{width}z"
            for dx, dy, width, height in (steps // unit).tolist()
        )
        place = f"translate({left} {top}) scale({unit})"
        yield f'<path {looks} transform="{place}" d="{outlines}"/>\n'
