"""Separates an orbit into the smallest groups that evolve independently, and names them.

A pattern is one Python integer here, a bit for each cell of a frame, since most are tiny.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import accumulate, compress
from operator import or_, xor

import numpy as np

from lifebatch.analysis.orbits import MOST_KEPT_SHAPES, Orbit
from lifebatch.analysis.paths import STILL
from lifebatch.engines.circuit import compile_rule, next_cells
from lifebatch.errors import LimitError
from lifebatch.formats import apgcode
from lifebatch.grids.bits import BitStore, unpack, words_for
from lifebatch.grids.box import grown, size_of
from lifebatch.grids.grid import Grid, packed
from lifebatch.grids.store import Bools, Words
from lifebatch.rules.rule import Rule

MOST_WORK = 1 << 36  # cells of the frame, times generations, times groups


class _Frame:
    def __init__(self, orbit: Orbit) -> None:
        self.box = grown(orbit.tally.bounds | orbit.grid.bounds, 2)
        self.stride = 64 * words_for(self.box.width)
        self._circuit = compile_rule(orbit.orbits.run.rule)

    def next(self, cells: int) -> int:
        return next_cells(self._circuit, cells << 1, cells, cells >> 1, self._rows)

    def halo(self, cells: int) -> int:
        """The cells and their neighbours."""
        return reduce(or_, self._rows(cells | cells << 1 | cells >> 1))

    def connected(self, cells: int) -> Iterator[int]:
        while cells:
            part, before = cells & -cells, 0
            while part != before:
                part, before = self.halo(part) & cells, part
            cells ^= part
            yield part

    def moved(self, cells: int, dx: int, dy: int) -> int:
        shift = dy * self.stride + dx
        return cells << shift if shift > 0 else cells >> -shift

    def words(self, cells: int) -> Words:
        data = cells.to_bytes(self.box.height * self.stride // 8, "little")
        return np.frombuffer(data, np.uint64).reshape(self.box.height, -1)

    def cropped(self, cells: int) -> Bools:
        rows = unpack(self.words(cells), self.box.width).view(np.bool_)
        ys, xs = np.flatnonzero(rows.any(axis=1)), np.flatnonzero(rows.any(axis=0))
        return rows[ys[0] : ys[-1] + 1, xs[0] : xs[-1] + 1]

    def _rows(self, cells: int) -> tuple[int, int, int]:
        return cells << self.stride, cells, cells >> self.stride


def objects_of(orbit: Orbit) -> list[str]:
    """Their apgcodes."""
    frame = _Frame(orbit)
    _check_work(frame, orbit, 1)
    return [_code(frame, group, orbit) for group in _groups(frame, orbit)]


def separated(orbit: Orbit) -> list[Grid]:
    """The objects themselves."""
    frame = _Frame(orbit)
    return [Grid(BitStore(frame.words(group), frame.box)) for group in _groups(frame, orbit)]


def _check_work(frame: _Frame, orbit: Orbit, groups: int) -> None:
    if frame.stride * frame.box.height * max(orbit.period, 16) * groups > MOST_WORK:
        raise LimitError(
            f"a {size_of(frame.box)} cluster of period {orbit.period} is past the limit for a "
            "census"
        )


def _groups(frame: _Frame, orbit: Orbit) -> list[int]:
    """Starts from the connected parts, and joins those that prove not to be independent."""
    whole = swept = cells = int.from_bytes(packed(orbit.grid, frame.box).tobytes(), "little")
    for _ in range(orbit.period - 1 if orbit.velocity == STILL else 0):
        swept |= (cells := frame.next(cells))
    groups: list[tuple[int, int]] = []  # each as it started, and as it is now
    for part in frame.connected(swept):
        groups.append((part & whole, part & whole))
        _check_work(frame, orbit, len(groups))
    for _ in range(orbit.period):
        if len(groups) == 1:
            break
        following = frame.next(whole)
        while True:
            alone = [frame.next(now) for _, now in groups]
            if not (wrong := following ^ reduce(or_, alone) | following ^ reduce(xor, alone)):
                break
            near = frame.halo(wrong & -wrong)
            groups = _joined(groups, [bool(now & near) for _, now in groups])
        groups, whole = (
            [(start, now) for (start, _), now in zip(groups, alone, strict=True)],
            following,
        )
    # A spark dies on its own, and is made again by the group that it belongs to.
    while len(groups) > 1 and (
        odd := next(
            (
                (start, now)
                for start, now in groups
                if frame.moved(start, orbit.dx, orbit.dy) != now
            ),
            None,
        )
    ):
        target = frame.moved(odd[0], orbit.dx, orbit.dy) | odd[1]
        groups = _joined(
            groups,
            [
                bool((frame.moved(start, orbit.dx, orbit.dy) | now) & target)
                for start, now in groups
            ],
        )
    return [start for start, _ in groups]


def _joined(groups: list[tuple[int, int]], chosen: list[bool]) -> list[tuple[int, int]]:
    starts, nows = zip(*compress(groups, chosen), strict=True)
    others = [group for group, is_chosen in zip(groups, chosen, strict=True) if not is_chosen]
    return [*others, (reduce(or_, starts), reduce(or_, nows))]


_codes: dict[tuple[Rule, int, int], str] = {}


def _code(frame: _Frame, cells: int, orbit: Orbit) -> str:
    def shape(cells: int) -> int:
        return cells >> (cells & -cells).bit_length() - 1

    key = orbit.orbits.run.rule, frame.stride, shape(cells)
    if key not in _codes:
        period, later = 1, frame.next(cells)
        while shape(later) != key[2]:
            period, later = period + 1, frame.next(later)
        phases = accumulate(range(period - 1), lambda each, _: frame.next(each), initial=cells)
        if len(_codes) >= MOST_KEPT_SHAPES:
            _codes.clear()
        _codes[key] = apgcode.apgcode(
            map(frame.cropped, phases), cells.bit_count(), period, moves=later != cells
        )
    return _codes[key]
