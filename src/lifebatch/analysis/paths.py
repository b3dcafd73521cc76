"""When things that move steadily come near enough to affect each other."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from math import inf

from lifebatch.core.box import Box

Velocity = tuple[int, int, int]  # dx and dy in so many generations
Sides = tuple[int, int, int, int]  # left, top, right and bottom, the last two just outside
Span = tuple[float, float]  # of generations from now, either of which may be infinite
STILL: Velocity = (0, 0, 1)
REACH = 2  # two cells further apart than this have no neighbour in common


def sides_of(box: Box) -> Sides:
    return box.x, box.y, box.right, box.bottom


def encounter(a: Sides, a_velocity: Velocity, b: Sides, b_velocity: Velocity) -> Span | None:
    """When two boxes are within reach, if they ever are, rounded outwards."""
    first, last, generations = -inf, inf, a_velocity[2] * b_velocity[2]
    for axis in (0, 1):
        speed = a_velocity[axis] * b_velocity[2] - b_velocity[axis] * a_velocity[2]
        # They are within reach on this axis while a has moved between these, as b sees it.
        least, most = b[axis] - a[axis + 2] + 1 - REACH, b[axis + 2] - a[axis] - 1 + REACH
        if speed:
            entry, exit = (least, most) if speed > 0 else (most, least)
            first = max(first, entry * generations // speed)
            last = min(last, -(-exit * generations // speed))
        elif not least <= 0 <= most:
            return None
    return (first, last) if first <= last else None


def encounters(groups: Mapping[Velocity, Sequence[Sides]], since: float) -> Iterator[Span]:
    """Those between boxes of different velocities that have not ended by ``since``."""
    hulls = {velocity: _hull(boxes) for velocity, boxes in groups.items()}
    for pair in combinations(groups, 2):
        few, many = sorted(pair, key=lambda velocity: len(groups[velocity]))
        for box in groups[few]:
            if (span := encounter(box, few, hulls[many], many)) and span[1] >= since:
                for other in groups[many]:
                    if (span := encounter(box, few, other, many)) and span[1] >= since:
                        yield span


def _hull(boxes: Sequence[Sides]) -> Sides:
    if len(boxes) == 1:
        return boxes[0]
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)
