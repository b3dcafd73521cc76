"""The public ``Rule``: a value made from a spelling, a table's name or a rule file's path."""

import os
from collections.abc import Hashable
from dataclasses import dataclass, field

from lifebatch.core.rules import fixed_family
from lifebatch.core.rules.family import Family
from lifebatch.rulefiles import find_rule


@dataclass(frozen=True, init=False, repr=False)
class Rule:
    """A rule, from any of its spellings: ``Rule("23/36")``, ``Rule("BriansBrain")``.

    A cell in state 0 or 1 goes to state 1 if ``table[i]`` is 1, where the nine bits of ``i``,
    highest first, say which cells of its neighbourhood are in state 1, in reading order. Any other
    cell but a 0 goes to the next of the ``states``, or to 0 after the last. Past a ``range`` of 1
    the table is empty. ``str(rule)`` is the spelling that Golly writes.

    A rule table is given by its name or by the path of its ``.rule`` file. With more than two
    states, its cells do as that file says, and ``table`` is empty.
    """

    table: bytes
    family: Family = field(compare=False)
    states: int = 2
    range: int = 1
    _definition: Hashable = None

    def __init__(self, text: str | os.PathLike[str]) -> None:
        found = rule_from(find_rule(os.fspath(text)))
        # The class is frozen, so its fields cannot be assigned in the usual way.
        vars(self).update(vars(found))

    def __str__(self) -> str:
        return self.family.spelling

    def __repr__(self) -> str:
        return f"Rule({self.family.spelling!r})"


# What an argument called ``rule`` takes.
RuleLike = Rule | str | os.PathLike[str]


def as_rule(rule: RuleLike) -> Rule:
    return rule if isinstance(rule, Rule) else Rule(rule)


def rule_from(family: Family) -> Rule:
    rule = object.__new__(Rule)
    vars(rule).update(
        table=family.table,
        states=family.states,
        range=family.range,
        family=family,
        _definition=family.definition,
    )
    return rule


def fixed_rule(text: str) -> Rule | None:
    """The rule that the text means whatever rule files there are, if there is such a rule."""
    family = fixed_family(text)
    return rule_from(family) if family else None


LIFE = Rule("B3/S23")
