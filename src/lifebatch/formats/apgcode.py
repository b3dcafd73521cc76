"""Catagolue's names for objects: ``xs4_33`` is the block. docs/analysis.md has the definition."""

import re
from collections.abc import Iterable

import numpy as np

from lifebatch.core.box import Box
from lifebatch.core.grid import Grid
from lifebatch.core.store import Bools, Bytes
from lifebatch.errors import LifebatchError, brief

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
MAX_AREA, MAX_LENGTH = 40_000, 1280

_CODE = re.compile(r"x([spq])(\d{1,9})_((?:y[0-9a-z]|[0-9a-xz])++)", re.ASCII)
_CHARACTERS = DIGITS.encode().ljust(256)
_ROW_BITS = (1 << np.arange(5, dtype=np.uint8))[:, None]


def fits(box: Box) -> bool:
    return (box.width + 2) * (box.height + 2) <= MAX_AREA


def apgcode(phases: Iterable[Bools], population: int, period: int, *, moves: bool) -> str:
    """Each phase is cropped to its cells. Those that are too large may be left out."""
    prefix = f"q{period}" if moves else f"p{period}" if period > 1 else f"s{population}"
    best: tuple[int, str] = (MAX_LENGTH + 1, "")
    for cells in phases:
        if not fits(Box(0, 0, *cells.shape)):
            continue
        for turned in (cells, cells[::-1], cells.T, cells.T[::-1]):
            strips = _strips(turned)
            if np.count_nonzero(strips) <= best[0]:
                best = min(
                    best, *((len(code), code) for code in map(_spelled, (strips, strips[:, ::-1])))
                )
    return f"x{prefix}_{best[1]}" if best[1] else f"ov_{prefix}"


def _strips(cells: Bools) -> Bytes:
    rows = np.zeros((-(-len(cells) // 5) * 5, cells.shape[1]), np.uint8)
    rows[: len(cells)] = cells
    strips: Bytes = (rows.reshape(-1, 5, cells.shape[1]) * _ROW_BITS).sum(axis=1, dtype=np.uint8)
    return strips


def _spelled(strips: Bytes) -> str:
    text = b"z".join(strip.tobytes().translate(_CHARACTERS).rstrip(b"0") for strip in strips)
    return re.sub("0{2,39}", lambda run: _zeros(len(run[0])), text.decode())


def _zeros(count: int) -> str:
    return "w" if count == 2 else "x" if count == 3 else "y" + DIGITS[count - 4]


def cells_of_code(code: str) -> Grid:
    if not (found := _CODE.fullmatch(code)):
        raise LifebatchError(f"{brief(code)!r} is not an apgcode; one is like xq4_153")
    cells, x, top = [], 0, 0
    for token in re.findall("y?.", found[3]):
        if token == "z":
            x, top = 0, top + 5
        elif token[0] in "wxy":
            x += {"w": 2, "x": 3}.get(token) or 4 + DIGITS.index(token[1])
        else:
            cells += [(x, top + y) for y in range(5) if DIGITS.index(token) >> y & 1]
            x += 1
    if found[1] == "s" and len(cells) != int(found[2]):
        raise LifebatchError(
            f"the apgcode has {len(cells)} cells, not {found[2]}; is it all there?"
        )
    return Grid.from_cells(cells)
