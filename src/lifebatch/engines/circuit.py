"""Compiles a rule's table into logic that steps many cells at once.

Any table becomes *gates*: a binary decision diagram in which each gate picks one of two wires by
the value of a cell. A table that only counts neighbours also becomes *terms*: the next state as
an exclusive-or of products of the cell and the binary digits of its 3x3 block's total. Term ``i``
is the product of what the bits of ``i`` select, lowest first: cell, ones, twos, fours, eights.
"""

from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple, TypeVar

from lifebatch.core.rules import LIFE, Rule
from lifebatch.core.rules.lifelike import CENTRE
from lifebatch.core.store import Words

# Wires 0 to 8 are the neighbourhood in reading order. Then come two constants, and the gates.
DEAD = 9
ALIVE = 10
FIRST_GATE = 11
TERMS = 20
EIGHTS = 16  # the bit that selects the eights, and so the first term that has them

Bits = TypeVar("Bits", int, Words)

# The size of a diagram depends on the order in which it asks about the cells.
ORDERS = ((4, 1, 3, 5, 7, 0, 2, 6, 8), (4, 0, 1, 2, 5, 8, 7, 6, 3), (0, 1, 2, 5, 8, 7, 6, 3, 4))


class Logic(IntEnum):
    LIFE = 0
    COUNT_TO_SEVEN = 1
    COUNT_TO_NINE = 2
    GATES = 3


class Circuit(NamedTuple):
    """A tuple, since that is what the C reads."""

    logic: Logic
    births_from_nothing: bool
    terms: int
    gates: bytes  # three wires each: the selector, the choice if it is set, the choice if not
    output: int


@lru_cache(maxsize=64)
def compile_rule(rule: Rule) -> Circuit:
    if rule.table == LIFE.table:
        return Circuit(Logic.LIFE, False, 0, b"", DEAD)
    diagrams = [_diagram(rule.table, order) for order in ORDERS]
    gates, output = min(diagrams, key=_size)
    terms = _terms(rule.table)
    if terms is None:
        logic = Logic.GATES
    elif terms >> EIGHTS:
        logic = Logic.COUNT_TO_NINE
    else:
        logic = Logic.COUNT_TO_SEVEN
    return Circuit(logic, bool(rule.table[0]), terms or 0, gates, output)


def _size(diagram: tuple[bytes, int]) -> int:
    gates, _ = diagram
    return len(gates)


def _diagram(table: bytes, order: tuple[int, ...]) -> tuple[bytes, int]:
    wires: dict[tuple[int, int, int], int] = {}

    def decide(known: int, unasked: tuple[int, ...]) -> int:
        if not unasked:
            return ALIVE if table[known] else DEAD
        cell = unasked[0]
        if_set = decide(known | (256 >> cell), unasked[1:])
        if_clear = decide(known, unasked[1:])
        if if_set == if_clear:
            return if_set
        if (if_set, if_clear) == (ALIVE, DEAD):
            return cell
        return wires.setdefault((cell, if_set, if_clear), FIRST_GATE + len(wires))

    output = decide(0, order)
    return bytes(wire for gate in wires for wire in gate), output


def _terms(table: bytes) -> int | None:
    """A bit for each term that the rule needs, or None if it does not only count."""
    outcomes: dict[int, int] = {}
    for cells, outcome in enumerate(table):
        middle = 1 if cells & CENTRE else 0
        if outcomes.setdefault(2 * cells.bit_count() + middle, outcome) != outcome:
            return None
    # A live cell totals at least 1, and a dead one at most 8. Filling in those impossible cases
    # from totals eight away spares most rules the terms with an eight in them.
    values = [outcomes[case if case in outcomes else case ^ EIGHTS] for case in range(TERMS)]
    # A term is needed if the outcomes of the cases within its bits have an odd sum.
    for bit in (1, 2, 4, 8, EIGHTS):
        for case in range(TERMS):
            if case & bit:
                values[case] ^= values[case ^ bit]
    return sum(value << term for term, value in enumerate(values))


def next_cells(
    circuit: Circuit, west: Bits, centre: Bits, east: Bits, rows: Callable[[Bits], Sequence[Bits]]
) -> Bits:
    """Runs the logic on any bits. ``rows`` gives what lies above each cell, at it, and below it."""
    if circuit.logic is Logic.LIFE:
        row_ones, row_twos = _full_adder(west, centre, east)
        ones, carry = _full_adder(*rows(row_ones))
        twos, fours = _full_adder(*rows(row_twos))
        fours ^= twos & carry
        twos ^= carry
        # The 3x3 block totals 3, or 4 with the cell itself.
        _, cell, _ = rows(centre)
        return (ones ^ fours) & (twos ^ fours) & (ones | cell)
    wires: list[Bits] = [
        wire for row in zip(*map(rows, (west, centre, east)), strict=True) for wire in row
    ]
    dead = wires[0] ^ wires[0]
    wires += [dead, ~dead]
    gates = circuit.gates
    for select, if_set, if_clear in zip(gates[::3], gates[1::3], gates[2::3], strict=True):
        wires.append(wires[if_clear] ^ (wires[select] & (wires[if_set] ^ wires[if_clear])))
    return wires[circuit.output]


def _full_adder(a: Bits, b: Bits, c: Bits) -> tuple[Bits, Bits]:
    either = a ^ b
    return either ^ c, (a & b) | (either & c)
