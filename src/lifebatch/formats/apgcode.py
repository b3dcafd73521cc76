"""Catagolue's names for objects: ``xs4_33`` is the block. docs/analysis.md has the definition.

The cells are cut into strips five rows high, parted by ``z``. Each column of a strip is a digit in
base 32, and runs of empty columns are shortened with ``w``, ``x`` and ``y``. Of the spellings of
every phase, in every orientation that the rule has, the name is the shortest and then the first in
order.
"""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from lifebatch.core import Box
from lifebatch.core.cells import Bools, Bytes, Grid
from lifebatch.core.rules.symmetries import Orientation, symmetries_of
from lifebatch.errors import LifebatchError, brief
from lifebatch.patterns import Rule

DIGITS = "0123456789abcdefghijklmnopqrstuvwxyz"
MAX_AREA = 40_000
MAX_LENGTH = 1280
STRIP = 5

_CODE = r"(?a)x(?P<kind>[spq])(?P<number>\d{1,9})_(?P<cells>(?:y[0-9a-z]|[0-9a-xz])++)"
_CHARACTERS = DIGITS.encode().ljust(256)
_ROW_BITS = (1 << np.arange(STRIP, dtype=np.uint8))[:, None]


class Behaviour(NamedTuple):
    """What a code's prefix says that its cells are."""

    letter: str
    period: int

    @staticmethod
    def of(period: int, *, moves: bool) -> "Behaviour":
        if moves:
            return Behaviour("q", period)
        return Behaviour("p" if period > 1 else "s", period)

    def __str__(self) -> str:
        if self.letter == "s":
            return "a still life"
        kind = "a spaceship" if self.letter == "q" else "an oscillator"
        return f"{kind} of period {self.period}"


def behaviour_stated_by(code: str) -> Behaviour | None:
    """None if the text is not a code."""
    found = re.fullmatch(_CODE, code)
    if not found:
        return None
    return Behaviour(found["kind"], 1 if found["kind"] == "s" else int(found["number"]))


def fits(box: Box) -> bool:
    return (box.width + 2) * (box.height + 2) <= MAX_AREA


def apgcode(
    phases: Iterable[Bools], rule: Rule, population: int, period: int, *, moves: bool
) -> str:
    """Each phase is cropped to its cells. Those that are too large may be left out."""
    best = ""
    best_length = MAX_LENGTH + 1
    for cells in phases:
        for strips, has_mirror in _each_way(cells, rule):
            if np.count_nonzero(strips) > best_length:
                continue  # Each column that has a cell takes a character, so this cannot win.
            for code in map(_spelled, (strips, strips[:, ::-1]) if has_mirror else (strips,)):
                if (len(code), code) < (best_length, best):
                    best = code
                    best_length = len(code)
    letter = Behaviour.of(period, moves=moves).letter
    prefix = f"{letter}{population if letter == 's' else period}"
    return f"x{prefix}_{best}" if best else f"ov_{prefix}"


def _each_way(cells: Bools, rule: Rule) -> Iterator[tuple[Bytes, bool]]:
    """The strips of each orientation that fits, and whether they count backwards too."""
    for orientation, has_mirror in _paired_orientations(rule.table).items():
        turned = orientation.of_array(cells)
        if fits(Box(0, 0, *turned.shape)):
            yield _strips(turned), has_mirror


@lru_cache(maxsize=64)
def _paired_orientations(table: bytes) -> dict[Orientation, bool]:
    """Of two orientations that mirror each other only one is listed, since they share strips."""
    has_mirror: dict[Orientation, bool] = {}
    for orientation in symmetries_of(table).orientations:
        if orientation.mirrored() in has_mirror:
            has_mirror[orientation.mirrored()] = True
        else:
            has_mirror[orientation] = False
    return has_mirror


def _strips(cells: Bools) -> Bytes:
    count = (len(cells) + STRIP - 1) // STRIP
    rows = np.zeros((count * STRIP, cells.shape[1]), np.uint8)
    rows[: len(cells)] = cells
    bits = rows.reshape(-1, STRIP, cells.shape[1]) * _ROW_BITS
    strips: Bytes = bits.sum(axis=1, dtype=np.uint8)
    return strips


def _spelled(strips: Bytes) -> str:
    text = b"z".join(strip.tobytes().translate(_CHARACTERS).rstrip(b"0") for strip in strips)
    return re.sub("0{2,39}", lambda run: _zeros(len(run[0])), text.decode())


def _zeros(count: int) -> str:
    return {2: "w", 3: "x"}.get(count) or "y" + DIGITS[count - 4]


def cells_of_code(code: str) -> Grid:
    found = re.fullmatch(_CODE, code)
    if not found:
        raise LifebatchError(f"{brief(code)!r} is not an apgcode; one is like xq4_153")
    cells = []
    x = 0
    top = 0
    for token in re.findall("y?.", found["cells"]):
        if token == "z":
            x = 0
            top += STRIP
        elif token[0] in "wxy":
            x += {"w": 2, "x": 3}.get(token) or 4 + DIGITS.index(token[1])
        else:
            column = DIGITS.index(token)
            cells += [(x, top + y) for y in range(STRIP) if column >> y & 1]
            x += 1
    if found["kind"] == "s" and len(cells) != int(found["number"]):
        raise LifebatchError(
            f"the apgcode has {len(cells)} cells, not {found['number']}; is it all there?"
        )
    return Grid.from_cells(cells)
