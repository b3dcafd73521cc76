"""Compiles a rule's table into logic that steps many cells at once.

Any table becomes *gates*, each of which picks one of two wires by the value of a third. There are
two ways to find them, and the cheaper is kept. A binary decision diagram asks about the cells in a
fixed order. But most rules nearly count, and so take far fewer gates if those may also ask about
the binary digits of the 3x3 block's total: see ``_Tree``.

A table that only counts neighbours also becomes *terms*: the next state as an exclusive-or of
products of the cell and the digits of that total. Term ``i`` is the product of what the bits of
``i`` select, lowest first: cell, ones, twos, fours, eights.
"""

from collections.abc import Callable, Iterable, Sequence
from enum import IntEnum
from functools import cache, lru_cache
from math import sqrt
from typing import NamedTuple, TypeVar

from lifebatch.core.cells import Words
from lifebatch.core.rules.lifelike import CENTRE
from lifebatch.patterns import LIFE, Rule

# Wires 0 to 8 are the neighbourhood in reading order. Then come two constants, the four digits of
# the total from the ones up, and the gates.
DEAD = 9
ALIVE = 10
FIRST_TOTAL = 11
FIRST_GATE = 15
TOTAL_COST = 7  # Adding up the total takes as long as so many gates.
WIRES_PER_GATE = 3
TERMS = 20
EIGHTS = 16  # the bit that selects the eights, and so the first term that has them

Bits = TypeVar("Bits", int, Words)
Gate = tuple[int, int, int]

# The size of a diagram depends on the order in which it asks about the cells.
ORDERS = ((4, 1, 3, 5, 7, 0, 2, 6, 8), (4, 0, 1, 2, 5, 8, 7, 6, 3), (0, 1, 2, 5, 8, 7, 6, 3, 4))


# Once the total is known, these questions tell many shapes of neighbourhood apart.
SHAPES = (
    (0, 8, DEAD),
    (2, 6, DEAD),
    (FIRST_GATE, ALIVE, FIRST_GATE + 1),  # Are two opposite corners alive?
    (1, 7, DEAD),
    (3, 5, DEAD),
    (FIRST_GATE + 3, ALIVE, FIRST_GATE + 4),  # Are two opposite sides?
    (1, ALIVE, 7),
    (3, ALIVE, 5),
    (FIRST_GATE + 6, ALIVE, FIRST_GATE + 7),  # Is any side?
)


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
    reads_total: bool = False

    @property
    def cost(self) -> int:
        """How long its gates take, counted in gates, with the adding up of any total."""
        adding = TOTAL_COST if self.reads_total else 0
        return len(self.gates) // WIRES_PER_GATE + adding


@lru_cache(maxsize=64)
def compile_rule(rule: Rule) -> Circuit:
    if rule.table == LIFE.table:
        return Circuit(Logic.LIFE, births_from_nothing=False, terms=0, gates=b"", output=DEAD)
    diagrams = [_diagram(rule.table, order) for order in ORDERS]
    diagram = min(diagrams, key=lambda each: each.cost)
    terms = _terms(rule.table)
    if terms is None:
        return _cheaper(diagram, rule.table)
    logic = Logic.COUNT_TO_NINE if terms >> EIGHTS else Logic.COUNT_TO_SEVEN
    return diagram._replace(logic=logic, terms=terms)


def _cheaper(diagram: Circuit, table: bytes) -> Circuit:
    """The diagram, or else a tree that reads the total."""
    tree = _Tree(most_gates=diagram.cost - TOTAL_COST + len(SHAPES))
    alive = _cases(table)
    try:
        output = tree.wire_for(alive, tree.wires[ALIVE] ^ alive)
    except _TooManyGates:
        return diagram
    gates, output = _without_unused(tree.gates, output)
    with_total = diagram._replace(gates=gates, output=output, reads_total=True)
    return with_total if with_total.cost < diagram.cost else diagram


def _diagram(table: bytes, order: tuple[int, ...]) -> Circuit:
    wires: dict[Gate, int] = {}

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
    gates = bytes(wire for gate in wires for wire in gate)
    return Circuit(
        Logic.GATES, births_from_nothing=bool(table[0]), terms=0, gates=gates, output=output
    )


def _cases(truths: Iterable[int]) -> int:
    """A set of neighbourhoods, as a bit for each of the 512."""
    return sum(1 << cells for cells, truth in enumerate(truths) if truth)


@cache
def _inputs() -> list[int]:
    """The neighbourhoods that set each wire before the first gate."""
    everything = range(512)
    cells = [_cases(case & (256 >> cell) for case in everything) for cell in range(9)]
    dead = 0
    alive = (1 << len(everything)) - 1
    row_ones, row_twos = zip(*map(_full_adder, cells[::3], cells[1::3], cells[2::3]), strict=True)
    return [*cells, dead, alive, *_total(row_ones, row_twos)]


class _TooManyGates(Exception):
    pass


class _Tree:
    """A decision tree, grown greedily. Each wire is held as the neighbourhoods that set it.

    A branch sees only the neighbourhoods that lead to it, so any wire that is right for those will
    serve, whatever it does elsewhere. If there is none yet, they are split by the question that
    best parts the living from the dying.
    """

    def __init__(self, most_gates: int) -> None:
        self.wires = list(_inputs())
        self.gates: list[Gate] = []
        self._most_gates = most_gates
        for gate in SHAPES:
            self._add(gate)
        self._questions = range(len(self.wires))

    def wire_for(self, alive: int, dead: int, questions: Sequence[int] = ()) -> int:
        """A wire that is set in the neighbourhoods ``alive``, and clear in those of ``dead``."""
        wires = self.wires
        cases = alive | dead
        if not alive:
            return DEAD
        if not dead:
            return ALIVE
        for wire, setting in enumerate(wires):
            if setting & cases == alive:
                return wire
        # A question is useful if it has both answers among these neighbourhoods.
        asked = questions or self._questions
        useful = [wire for wire in asked if 0 < (wires[wire] & cases) < cases]
        select = self._best_of(useful, alive, dead)
        if_clear = self.wire_for(alive & ~wires[select], dead & ~wires[select], useful)
        if wires[if_clear] & cases == alive:
            return if_clear
        if_set = self.wire_for(alive & wires[select], dead & wires[select], useful)
        if wires[if_set] & cases == alive:
            return if_set
        if len(self.gates) >= self._most_gates:
            raise _TooManyGates
        return self._add((select, if_set, if_clear))

    def _best_of(self, questions: Sequence[int], alive: int, dead: int) -> int:
        living = alive.bit_count()
        dying = dead.bit_count()

        def mixture(wire: int) -> float:
            """This is 0 if each answer leads to one outcome, and most if it tells nothing."""
            living_if_set = (alive & self.wires[wire]).bit_count()
            dying_if_set = (dead & self.wires[wire]).bit_count()
            if_clear = (living - living_if_set) * (dying - dying_if_set)
            return sqrt(living_if_set * dying_if_set) + sqrt(if_clear)

        return min(questions, key=mixture)

    def _add(self, gate: Gate) -> int:
        self.gates.append(gate)
        select, if_set, if_clear = (self.wires[wire] for wire in gate)
        self.wires.append((select & if_set) | (~select & if_clear))
        return len(self.wires) - 1


def _without_unused(gates: Sequence[Gate], output: int) -> tuple[bytes, int]:
    numbered = list(enumerate(gates, FIRST_GATE))
    used = {*range(FIRST_GATE), output}
    for wire, gate in reversed(numbered):
        if wire in used:
            used.update(gate)
    renamed = {wire: place for place, wire in enumerate(sorted(used))}
    kept = (gate for wire, gate in numbered if wire in used)
    return bytes(renamed[wire] for gate in kept for wire in gate), renamed[output]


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
    if circuit.reads_total:
        wires += _total(*map(rows, _full_adder(west, centre, east)))
    else:
        wires += [dead] * (FIRST_GATE - FIRST_TOTAL)
    gates = circuit.gates
    for select, if_set, if_clear in zip(gates[::3], gates[1::3], gates[2::3], strict=True):
        wires.append(wires[if_clear] ^ (wires[select] & (wires[if_set] ^ wires[if_clear])))
    return wires[circuit.output]


def _total(row_ones: Sequence[Bits], row_twos: Sequence[Bits]) -> list[Bits]:
    """The four digits of the sum of three rows' sums."""
    ones, carry = _full_adder(*row_ones)
    twos, fours = _full_adder(*row_twos)
    second_carry = twos & carry
    return [ones, twos ^ carry, fours ^ second_carry, fours & second_carry]


def _full_adder(a: Bits, b: Bits, c: Bits) -> tuple[Bits, Bits]:
    either = a ^ b
    return either ^ c, (a & b) | (either & c)
