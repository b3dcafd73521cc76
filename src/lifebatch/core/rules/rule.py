"""What a rule does, however it was spelled."""

from __future__ import annotations

from dataclasses import dataclass, field

from lifebatch.core.rules import syntax
from lifebatch.core.rules.wide import Counting


@dataclass(frozen=True, init=False, repr=False)
class Rule:
    """A rule, from any of its spellings: ``Rule("23/36")``, ``Rule("BriansBrain")``.

    A cell in state 0 or 1 goes to state 1 if ``table[i]`` is 1, where the nine bits of ``i``,
    highest first, say which cells of its neighbourhood are in state 1, in reading order. Any other
    cell but a 0 goes to the next of the ``states``, or to 0 after the last. Past a ``range`` of 1
    the table is empty. ``str(rule)`` is the spelling that Golly writes.
    """

    table: bytes
    _spelling: str = field(compare=False)
    states: int = 2
    range: int = 1
    _counting: Counting | None = None

    def __init__(self, text: str) -> None:
        parsed = syntax.parse(text)
        vars(self).update(
            table=parsed.table,
            states=parsed.states,
            range=parsed.counting.range if parsed.counting else 1,
            _counting=parsed.counting,
            _spelling=parsed.spelling,
        )

    def __str__(self) -> str:
        return self._spelling

    def __repr__(self) -> str:
        return f"Rule({self._spelling!r})"


LIFE = Rule("B3/S23")


def counting_of(rule: Rule) -> Counting | None:
    return rule._counting


def is_classic(rule: Rule) -> bool:
    """Whether it has two states on the 3x3 neighbourhood, as HashLife and the census need."""
    return rule.states == 2 and rule.range == 1


def has_b0(rule: Rule) -> bool:
    if rule._counting:
        return any(low == 0 for low, _ in rule._counting.born)
    return bool(rule.table[0])


def age_planes(rule: Rule) -> int:
    """The bits that say how long a cell has been dying."""
    return (rule.states - 2).bit_length()
