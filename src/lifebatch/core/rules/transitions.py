"""A table of transitions as a diagram that grows as it is used.

A table cannot be spelled out: 256 states on nine cells make 2^72 neighbourhoods, a line with four
bound variables stands for 2^32 lines, and ``permute`` gives each 40,320 orders. But a run meets few
neighbourhoods, so a link of the diagram is made only when a walk first needs it.

A node is the list of *candidates*: what remains of each transition that the cells read so far have
not ruled out. Reading one more cell takes a term from each candidate, or drops the candidate:

    0,1,a,a -> a    reading 0    1,a,a -> a    reading 1    a,a -> a    reading 2    2 -> 2
    0,2,0,0 -> 1   ---------->   2,0,0 -> 1   ---------->              ---------->

A bound variable takes the state that was read, wherever else it stands. Under ``permute`` a cell
may use up any of the terms, and not only the first. Equal lists are one node, which keeps the
diagram small. When every cell has been read, the first candidate gives the outcome.

In a long table the first lists would be too long to make. So while a ``Sieve`` passes many
transitions, a node is only the states that have been read, and its list is put off. The same is
done while it passes a *tangled* transition: one under ``permute`` with so many different variables
that it alone would leave dozens of candidates. That is matched once every cell has been read.
"""

import threading
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, reduce
from itertools import product
from typing import NamedTuple

import numpy as np

from lifebatch.core.rules.diagram import UNKNOWN, Diagram, Places
from lifebatch.core.rules.transition_filter import Orders, Sieve, bits_in, can_share_out

# Past either of these the diagram stops growing, and new neighbourhoods are worked out each time.
MOST_LINKS = 1 << 24
MOST_CANDIDATES = 1 << 21
MOST_LISTED = 32  # transitions in a node's list
TANGLED = 5  # different variables among a transition's neighbours

# A set of states has a bit for each. A negative term is a bound variable: ~term is its number.
Term = int


class Variable(NamedTuple):
    """One that is bound, since it stands more than once in its transition.

    If a neighbourhood matches in several ways, the one of least rank decides the outcome. Each
    variable adds to the rank its weight times the index of the state that it took.
    """

    states: bytes
    weight: int


class Transition(NamedTuple):
    terms: tuple[Term, ...]  # for each place, the cell's own first
    outcome: Term  # one state, or a bound variable
    variables: tuple[Variable, ...] = ()


class Table(NamedTuple):
    """The first transition that matches decides. If none does, the cell stays as it is."""

    states: int
    places: Places
    orders: Orders
    transitions: tuple[Transition, ...]


class _CandidateTransition(NamedTuple):
    """These sort into the order in which they win."""

    transition: int
    rank: int
    terms: tuple[Term, ...]
    outcome: Term


_Candidates = tuple[_CandidateTransition, ...]
_Node = _Candidates | bytes


def only(state: int) -> Term:
    return 1 << state


@lru_cache(maxsize=1024)
def any_of(states: bytes) -> Term:
    """The states are distinct."""
    return sum(map(only, states))


@lru_cache(maxsize=8)
def diagram_of(table: Table) -> Diagram:
    """Every run of a table in a process shares what the others have learnt."""
    return _GrowingDiagram(table)


class _GrowingDiagram(Diagram):
    """Links are only ever added, so another thread may walk it while it grows."""

    def __init__(self, table: Table) -> None:
        links = np.zeros(MOST_LINKS, np.uint32)  # Pages that are never touched cost nothing.
        super().__init__(table.places, table.states, links, table.states, _has_births(table))
        self._table = table
        self._any_state = only(table.states) - 1
        self._lock = threading.Lock()
        allowed = [_allowed_by(transition) for transition in table.transitions]
        self._sieve = Sieve(allowed, len(table.places), table.orders)
        self._tangled = 0 if table.orders else _tangled_among(table.transitions)
        self._node_at: dict[int, _Node] = {self.root: b""}
        self._start_of: dict[_Node, int] = {}
        self._room = MOST_CANDIDATES

    def __reduce__(self) -> tuple[object, ...]:
        return diagram_of, (self._table,)

    def outcome(self, neighbourhood: bytes) -> int:
        start = self.root
        for depth, state in enumerate(neighbourhood):
            link = self.links.item(start + state) or self._learn(start, state)
            if link == UNKNOWN:  # There is no room to learn it.
                last = reduce(self._following, neighbourhood[depth:], self._node_at[start])
                return self._link_to(last) - 1
            start = link
        return start - 1

    def _learn(self, start: int, state: int) -> int:
        """Makes one link of a node, or all of them if they are alike."""
        with self._lock:
            node = self._node_at[start]
            link = self._link_to(self._following(node, state))
            if self._is_indifferent(node):
                self.links[start : start + self.states] = link
            else:
                self.links[start + state] = link
            return link

    def _following(self, node: _Node, state: int) -> _Node:
        if isinstance(node, bytes):
            return self._node_after(node + bytes([state]))
        return self._up_to_the_sure(sorted(self._after(node, state)))

    def _is_indifferent(self, node: _Node) -> bool:
        """Whether the next cell makes no difference, so that one lesson serves for all states."""
        if isinstance(node, bytes):
            return False
        if not self._table.orders:
            return len(node) == 1
        return all(candidate.terms[0] == self._any_state for candidate in node)

    def _link_to(self, node: _Node) -> int:
        if not isinstance(node, bytes) and not node[0].terms:
            return _state_of(node[0].outcome) + 1
        if node in self._start_of:
            return self._start_of[node]
        start = (len(self._node_at) + 1) * self.states
        if start + self.states > len(self.links) or len(node) > self._room:
            return UNKNOWN
        self._room -= len(node)
        self._node_at[start] = node
        self._start_of[node] = start
        return start

    def _node_after(self, read: bytes) -> _Node:
        passing = self._sieve.passing(read)
        can_be_listed = passing.bit_count() <= MOST_LISTED and not passing & self._tangled
        if can_be_listed or len(read) == len(self.places):
            return self._up_to_the_sure(self._candidates_among(bits_in(passing), read))
        return read if self._table.orders else read[:1] + bytes(sorted(read[1:]))

    def _candidates_among(
        self, numbers: Iterable[int], read: bytes
    ) -> Iterator[_CandidateTransition]:
        """Of some transitions, in order. The last keeps the cell as it is, and is sure to match."""
        cell = read[0]
        for number in numbers:
            if self._tangled >> number & 1:
                outcome = _outcome_in_any_order(self._table.transitions[number], read)
                if outcome:
                    yield _CandidateTransition(number, 0, (), outcome)
                continue
            candidates = self._in_each_order(number, cell)
            for state in read[1:]:
                candidates = self._after(candidates, state)
            yield from sorted(candidates)
        anything = (self._any_state,) * (len(self.places) - len(read))
        yield _CandidateTransition(len(self._table.transitions), 0, anything, only(cell))

    def _in_each_order(self, number: int, cell: int) -> set[_CandidateTransition]:
        """What remains of a transition once the cell has been read, where symmetry begins."""
        terms, outcome, _ = self._table.transitions[number]
        rest = self._without(_CandidateTransition(number, 0, terms, outcome), 0, cell)
        assert rest  # The sieve has seen to that.
        orders = self._table.orders or [range(len(rest.terms))]
        return {rest._replace(terms=tuple(rest.terms[at] for at in order)) for order in orders}

    def _after(
        self, candidates: Iterable[_CandidateTransition], state: int
    ) -> set[_CandidateTransition]:
        remaining = set()
        for candidate in candidates:
            if self._table.orders:
                if rest := self._without(candidate, 0, state):
                    remaining.add(rest)
                continue
            for term in set(candidate.terms):
                if rest := self._without(candidate, candidate.terms.index(term), state):
                    remaining.add(rest._replace(terms=tuple(sorted(rest.terms))))
        return remaining

    def _without(
        self, candidate: _CandidateTransition, index: int, state: int
    ) -> _CandidateTransition | None:
        """What remains once one of its terms has matched a state, or None if it does not match."""
        transition, rank, terms, outcome = candidate
        term = terms[index]
        if term >= 0 and not term & only(state):
            return None
        rest = terms[:index] + terms[index + 1 :]
        if term >= 0:
            return _CandidateTransition(transition, rank, rest, outcome)
        variable = self._table.transitions[transition].variables[~term]
        if state not in variable.states:
            return None
        rank += variable.weight * variable.states.index(state)
        rest = tuple(only(state) if other == term else other for other in rest)
        outcome = only(state) if outcome == term else outcome
        return _CandidateTransition(transition, rank, rest, outcome)

    def _up_to_the_sure(self, candidates: Iterable[_CandidateTransition]) -> _Candidates:
        """They end with the first that is sure to match, since no later one can overtake it."""
        kept = []
        for candidate in candidates:
            kept.append(candidate)
            if candidate.terms.count(self._any_state) == len(candidate.terms):
                break
        if len(kept) == 1:
            # The outcome is settled, and all the ways to it can share their nodes.
            return (kept[0]._replace(transition=0, rank=0),)
        return tuple(kept)


def _tangled_among(transitions: Sequence[Transition]) -> int:
    """It has a bit for each transition."""
    tangled = 0
    for number, (terms, _, _) in enumerate(transitions):
        if sum(term < 0 or term.bit_count() > 1 for term in set(terms[1:])) >= TANGLED:
            tangled |= 1 << number
    return tangled


def _outcome_in_any_order(transition: Transition, neighbourhood: bytes) -> Term | None:
    """Under ``permute``, if it matches. Its variables try their states in the order of rank."""
    terms, outcome, variables = transition
    choices = [
        [only(state) for state in states if neighbourhood.count(state) >= terms.count(~number)]
        for number, (states, _) in enumerate(variables)
    ]
    # The last variable weighs most, so it comes first. A bound term then counts from the end.
    for chosen in product(*reversed(choices)):
        own, *others, result = (chosen[term] if term < 0 else term for term in (*terms, outcome))
        if own & only(neighbourhood[0]) and can_share_out(others, neighbourhood[1:]):
            return result
    return None


def _state_of(term: Term) -> int:
    return term.bit_length() - 1


def _allowed_by(transition: Transition) -> Sequence[Term]:
    """The states that each term allows, as if no variable were bound."""
    terms, _, variables = transition
    return [term if term >= 0 else any_of(variables[~term].states) for term in terms]


def _has_births(table: Table) -> bool:
    """Whether some transition may take an empty cell, and give it another state."""
    for (own, *_), outcome, _ in table.transitions:
        may_be_empty = own < 0 or own & only(0)
        if may_be_empty and outcome not in (own, only(0)):
            return True
    return False
