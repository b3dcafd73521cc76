"""Rules out most of a long table at once, before any transition is matched one by one.

A number has a bit for each transition. One such number says which transitions allow some state at
some place, so ``&`` gives those that allow all the cells that have been read. Under ``permute``
places mean nothing, and a state that was read so many times needs as many terms that allow it.

That is all that is asked, so a transition that is ruled out cannot match, but one that passes may
still fail: by a bound variable, or because two states need the same term.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from functools import cache, reduce
from operator import and_, or_

import numpy as np

# Each order in which the neighbours' terms may be laid on the neighbours; None for any order.
Orders = tuple[tuple[int, ...], ...] | None


class Sieve:
    def __init__(self, allowed: Sequence[Sequence[int]], places: int, orders: Orders) -> None:
        """``allowed`` has each transition's sets of states, with a bit for each state."""
        numbers: dict[int, int] = {}
        rows = [[numbers.setdefault(states, len(numbers)) for states in row] for row in allowed]
        self._sets = list(numbers)
        self._set_at = np.array(rows, np.int32).reshape(-1, places).T  # a row for each place
        self._orders = orders
        self._masks: dict[int, list[int]] = {}

    def passing(self, read: bytes) -> int:
        """The transitions that may match a cell and its first few neighbours."""
        cell, *neighbours = read
        passing = self._masks_for(cell)[0]
        if self._orders is None:
            counts = Counter(neighbours).items()
            return reduce(and_, (self._masks_for(state)[count] for state, count in counts), passing)
        masks = [self._masks_for(state) for state in neighbours]
        in_each_order = (
            reduce(and_, (at[1 + place] for at, place in zip(masks, order, strict=False)), passing)
            for order in self._orders
        )
        return reduce(or_, in_each_order)

    def _masks_for(self, state: int) -> list[int]:
        """First for the cell, then for each neighbour, or under ``permute`` for each count."""
        if state not in self._masks:
            allows = np.array([states >> state & 1 for states in self._sets], bool)[self._set_at]
            if self._orders is None:
                counts = allows[1:].sum(axis=0)
                allows[1:] = [counts >= count for count in range(1, len(allows))]
            rows = np.packbits(allows, axis=1, bitorder="little")
            self._masks[state] = [int.from_bytes(row.tobytes(), "little") for row in rows]
        return self._masks[state]


def bits_in(number: int) -> Iterator[int]:
    """The index of each, from the lowest."""
    while number:
        lowest = number & -number
        yield lowest.bit_length() - 1
        number ^= lowest


def can_share_out(terms: Sequence[int], states: bytes) -> bool:
    """Whether each state can have a term of its own that allows it.

    A subset of the terms is a number, and ``used`` has a bit for each subset that the states so far
    could have taken. To add a term to all of those is then one shift.
    """
    used = 1
    for state in states:
        before = used
        used = 0
        for index, lacking in enumerate(_subsets_lacking_each(len(terms))):
            if terms[index] >> state & 1:
                used |= (before & lacking) << (1 << index)
    return bool(used)


@cache
def _subsets_lacking_each(count: int) -> list[int]:
    subsets = range(1 << count)
    return [sum(1 << each for each in subsets if not each >> index & 1) for index in range(count)]
