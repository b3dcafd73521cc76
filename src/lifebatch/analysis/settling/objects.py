"""Separates an orbit into its objects, the smallest groups that evolve alone, and names them.

Cells that lie close may be several objects, as two blocks side by side are. Cells that do not touch
may be one, as the halves of an aircraft carrier are. So we start from the connected parts, and run
each alone beside the whole for a period. Wherever the parts fail to add up to the whole, those at
that cell are joined. The groups that are left add up for a whole period, and so for ever.
"""

from collections.abc import Callable
from typing import NamedTuple

from lifebatch.analysis.repeats.bitboards import Bitboard, first_cell, shape_of
from lifebatch.analysis.repeats.orbits import MOST_KEPT_PHASES, MOST_KEPT_SHAPES, Orbit
from lifebatch.analysis.repeats.paths import Velocity
from lifebatch.core.cells import Grid
from lifebatch.engines.islands import pairs_in
from lifebatch.errors import LimitError
from lifebatch.formats import apgcode

MOST_WORK = 1 << 36  # cells of the board, times generations, times groups

_Key = tuple[bytes, int, int]  # the rule's table, the board's stride and the object's shape
_known_codes: dict[_Key, str] = {}


class _Group(NamedTuple):
    """Some of an orbit's cells, as they started and as they are now."""

    start: int
    now: int


def objects_of(orbit: Orbit) -> list[str]:
    """Their apgcodes."""
    board = Bitboard(orbit.swept.grown(2), orbit.plane.rule)
    _check_work(board, orbit, groups=1)
    return [_code(board, cells, orbit.period) for cells in _objects(board, orbit)]


def _check_work(board: Bitboard, orbit: Orbit, groups: int) -> None:
    if board.stride * board.box.height * max(orbit.period, 16) * groups > MOST_WORK:
        raise LimitError(
            f"a {board.box.size_text} cluster of period {orbit.period} is past the limit for a "
            "census"
        )


def _objects(board: Bitboard, orbit: Orbit) -> list[int]:
    if isinstance(orbit.cells, Grid):
        whole = board.of_grid(orbit.cells)
    else:
        whole = board.of_cells(pairs_in(orbit.cells))
    parts = _connected_parts(board, whole, orbit)
    # The commonest case is still lifes side by side, each already known to stand on its own.
    if orbit.period == 1 and all(_is_known_still_life(board, part) for part in parts):
        return parts
    groups = [_Group(part, part) for part in parts]
    for _ in range(orbit.period):
        if len(groups) == 1:
            break
        whole = board.next(whole)
        groups = _stepped(board, groups, whole)
    return [group.start for group in _with_sparks_joined(board, groups, orbit.motion)]


def _connected_parts(board: Bitboard, whole: int, orbit: Orbit) -> list[int]:
    """In an oscillator, cells are connected through any cell that lives in any phase."""
    swept = whole if orbit.motion.moves else board.swept(whole, orbit.period)
    parts = []
    for region in board.connected(swept):
        parts.append(region & whole)
        _check_work(board, orbit, len(parts))
    return parts


def _stepped(board: Bitboard, groups: list[_Group], next_whole: int) -> list[_Group]:
    """The groups a generation on, joined as far as they must be to add up to the whole."""
    while True:
        alone = [_Group(group.start, board.next(group.now)) for group in groups]
        wrong = _miscounted(alone, next_whole)
        if not wrong:
            return alone
        neighbourhood = board.halo(first_cell(wrong))
        groups = _joined(groups, neighbourhood, lambda group: group.now)


def _miscounted(groups: list[_Group], whole: int) -> int:
    """The cells at which the groups do not add up to the whole."""
    in_any = 0
    in_an_odd_number = 0
    for group in groups:
        in_any |= group.now
        in_an_odd_number ^= group.now
    return (whole ^ in_any) | (whole ^ in_an_odd_number)


def _with_sparks_joined(board: Bitboard, groups: list[_Group], motion: Velocity) -> list[_Group]:
    """After a period, joins each group that has not come again to those that took its place.

    Such a group is a spark: it dies on its own, and is made anew by the object it belongs to.
    """

    def expected(group: _Group) -> int:
        return board.moved(group.start, motion.dx, motion.dy)

    def expected_or_found(group: _Group) -> int:
        return expected(group) | group.now

    while len(groups) > 1:
        spark = next((group for group in groups if group.now != expected(group)), None)
        if spark is None:
            break
        groups = _joined(groups, expected_or_found(spark), expected_or_found)
    return groups


def _joined(groups: list[_Group], place: int, cells_of: Callable[[_Group], int]) -> list[_Group]:
    """Makes one group of all those that have cells in a place."""
    others = []
    joint = _Group(0, 0)
    for group in groups:
        if cells_of(group) & place:
            joint = _Group(joint.start | group.start, joint.now | group.now)
        else:
            others.append(group)
    return [*others, joint]


def _key(board: Bitboard, cells: int) -> _Key:
    return board.rule.table, board.stride, shape_of(cells)


def _is_known_still_life(board: Bitboard, cells: int) -> bool:
    return _known_codes.get(_key(board, cells), "").startswith("xs")


def _code(board: Bitboard, cells: int, longest_period: int) -> str:
    key = _key(board, cells)
    if known := _known_codes.get(key):
        return known
    motion = board.motion(cells, longest_period)
    assert motion, "an object comes again when its orbit does, if not sooner"
    phases = map(board.cropped, board.phases(cells, motion.period))
    code = apgcode.apgcode(phases, board.rule, cells.bit_count(), motion.period, moves=motion.moves)
    if len(_known_codes) >= MOST_KEPT_SHAPES:
        _known_codes.clear()
    _known_codes[key] = code
    if 2 < motion.period <= MOST_KEPT_PHASES:  # It will be met in its other phases too.
        for phase in board.phases(cells, motion.period):
            _known_codes[_key(board, phase)] = code
    return code
