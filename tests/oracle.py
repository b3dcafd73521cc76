"""Life on sets of cells. It is slow and plain, and shares no code with the product."""

import re
from collections import Counter


def evolve(cells, generations=1, rule="B3/S23", size=None, wrap=True):
    """``rule`` is B/S digits or a 512-entry table. With no size the grid is the plane."""
    for _ in range(generations):
        near = {(x + dx, y + dy) for x, y in cells for dx in (-1, 0, 1) for dy in (-1, 0, 1)}
        everywhere = [(x, y) for x in range(size[0]) for y in range(size[1])] if size else near
        cells = {cell for cell in everywhere if _lives(_around(cell, cells, size, wrap), rule)}
    return cells


def _around(cell, cells, size, wrap):
    block = [(cell[0] + dx, cell[1] + dy) for dy in (-1, 0, 1) for dx in (-1, 0, 1)]
    return [((x % size[0], y % size[1]) if size and wrap else (x, y)) in cells for x, y in block]


def _lives(block, rule):
    if isinstance(rule, bytes):
        return rule[sum(cell << 8 - place for place, cell in enumerate(block))]
    born, stay = re.fullmatch(r"B(\d*)/S(\d*)", rule).groups()
    return str(sum(block) - block[4]) in (stay if block[4] else born)


def first_repeat(cells, **world):
    """The cycle's start and period."""
    seen = {}
    while (key := frozenset(cells)) not in seen:
        seen[key] = len(seen)
        cells = evolve(cells, **world)
    return seen[key], len(seen) - seen[key]


def evolve_states(
    states, generations, born, stay, count=2, reach=1, shape="M", size=None, wrap=True
):
    """On a dictionary of each cell that is not 0. Only state 1 counts as a neighbour."""
    span = range(-reach, reach + 1)
    is_near = {
        "M": lambda dx, dy: True,
        "N": lambda dx, dy: abs(dx) + abs(dy) <= reach,
        "C": lambda dx, dy: dx * dx + dy * dy < (reach + 0.5) ** 2,
    }[shape]
    steps = [(dx, dy) for dx in span for dy in span if (dx or dy) and is_near(dx, dy)]
    everywhere = [(x, y) for x in range(size[0]) for y in range(size[1])] if size else []
    for _ in range(generations):
        neighbours = Counter(
            ((x + dx) % size[0], (y + dy) % size[1]) if size and wrap else (x + dx, y + dy)
            for (x, y), state in states.items()
            if state == 1
            for dx, dy in steps
        )
        following = {}
        for cell in everywhere or {*neighbours, *states}:
            state = states.get(cell, 0)
            lives = state < 2 and neighbours[cell] in (stay if state else born)
            following[cell] = 1 if lives else state and (state + 1) % count
        states = {cell: state for cell, state in following.items() if state}
    return states
