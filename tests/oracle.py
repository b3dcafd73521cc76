"""Life on sets of cells. It is slow and plain, and shares no code with the product."""

import re
from collections import Counter
from functools import cache

BIT_AT = {(dx, dy): 256 >> (3 * (dy + 1) + dx + 1) for dy in (-1, 0, 1) for dx in (-1, 0, 1)}


def evolve(cells, generations=1, rule="B3/S23", size=None, wrap=True):
    """``rule`` is B/S digits or a 512-entry table. With no size the grid is the plane."""
    table = rule if isinstance(rule, bytes) else _table_of(rule)
    everywhere = [(x, y) for x in range(size[0]) for y in range(size[1])] if size else []
    for _ in range(generations):
        blocks = _blocks(cells, size, wrap)
        cells = {cell for cell in everywhere or blocks if table[blocks.get(cell, 0)]}
    return cells


def _blocks(cells, size, wrap):
    """The 3x3 round each cell that has life in it, as nine bits with the top left highest."""
    blocks = {}
    for (dx, dy), bit in BIT_AT.items():
        for x, y in cells:
            centre = ((x - dx) % size[0], (y - dy) % size[1]) if size and wrap else (x - dx, y - dy)
            blocks[centre] = blocks.get(centre, 0) | bit
    return blocks


@cache
def _table_of(rule):
    born, stay = re.fullmatch(r"B(\d*)/S(\d*)", rule).groups()
    centre = BIT_AT[0, 0]
    return [
        str((block & ~centre).bit_count()) in (stay if block & centre else born)
        for block in range(512)
    ]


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
