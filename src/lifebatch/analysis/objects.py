"""Separates an orbit into the smallest groups that evolve independently, and names them."""

from functools import reduce
from itertools import accumulate, compress
from operator import or_, xor

from lifebatch.analysis.bitboards import Bitboard, shape_of
from lifebatch.analysis.orbits import MOST_KEPT_SHAPES, Orbit
from lifebatch.analysis.paths import STILL
from lifebatch.core.bits import BitStore
from lifebatch.core.box import grown, size_of
from lifebatch.core.grid import Grid
from lifebatch.engines.islands import pairs_in
from lifebatch.errors import LimitError
from lifebatch.formats import apgcode

MOST_WORK = 1 << 36  # cells of the frame, times generations, times groups


def objects_of(orbit: Orbit) -> list[str]:
    """Their apgcodes."""
    frame = Bitboard(grown(orbit.swept, 2), orbit.orbits.run.rule)
    _check_work(frame, orbit, 1)
    return [_code(frame, group, orbit) for group in _groups(frame, orbit)]


def separated(orbit: Orbit) -> list[Grid]:
    """The objects themselves."""
    frame = Bitboard(grown(orbit.swept, 2), orbit.orbits.run.rule)
    return [Grid(BitStore(frame.words(group), frame.box)) for group in _groups(frame, orbit)]


def _check_work(frame: Bitboard, orbit: Orbit, groups: int) -> None:
    if frame.stride * frame.box.height * max(orbit.period, 16) * groups > MOST_WORK:
        raise LimitError(
            f"a {size_of(frame.box)} cluster of period {orbit.period} is past the limit for a "
            "census"
        )


def _groups(frame: Bitboard, orbit: Orbit) -> list[int]:
    """Starts from the connected parts, and joins those that prove not to be independent."""
    whole = swept = cells = (
        frame.of_grid(orbit.cells)
        if isinstance(orbit.cells, Grid)
        else frame.of_cells(pairs_in(orbit.cells))
    )
    for _ in range(orbit.period - 1 if orbit.velocity == STILL else 0):
        swept |= (cells := frame.next(cells))
    groups: list[tuple[int, int]] = []  # each as it started, and as it is now
    for part in frame.connected(swept):
        groups.append((part & whole,) * 2)
        _check_work(frame, orbit, len(groups))
    # The commonest case: still lifes side by side, each already known to stand on its own.
    key = orbit.orbits.run.rule.table, frame.stride
    if orbit.period == 1 and all(
        _codes.get((*key, shape_of(start)), "")[:2] == "xs" for start, _ in groups
    ):
        return [start for start, _ in groups]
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


_codes: dict[tuple[bytes, int, int], str] = {}


def _code(frame: Bitboard, cells: int, orbit: Orbit) -> str:
    key = orbit.orbits.run.rule.table, frame.stride, shape_of(cells)
    if key not in _codes:
        period, later = 1, frame.next(cells)
        while shape_of(later) != key[2]:
            period, later = period + 1, frame.next(later)
        phases = accumulate(range(period - 1), lambda each, _: frame.next(each), initial=cells)
        if len(_codes) >= MOST_KEPT_SHAPES:
            _codes.clear()
        _codes[key] = apgcode.apgcode(
            map(frame.cropped, phases), cells.bit_count(), period, moves=later != cells
        )
    return _codes[key]
