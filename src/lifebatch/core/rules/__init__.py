"""What a cell does next, from any spelling of a rule.

``Rule`` is the public value. Behind each is an instance of a ``Family``, which answers every
question that depends on the kind of rule. To add a family, subclass ``SpelledFamily`` in a module
of its own and add a row to ``FAMILIES``. Text that no family spells may name a rule table.
"""

from __future__ import annotations

import os
import re
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from importlib import import_module
from itertools import pairwise

from lifebatch.core.rules.family import MAX_STATES, Family, SpelledFamily
from lifebatch.core.rules.lifelike import LifeLike, near_miss
from lifebatch.errors import LifebatchError, brief

# Each family's module and class. They are tried in order, and loaded only as they are reached.
FAMILIES = {
    "lifelike": "LifeLike",
    "larger_than_life": "LargerThanLife",
    "generations": "Generations",
}

# What may be the name of a rule table. It has no slash, colon or leading dot, so it is no path.
TABLE_NAME = r"[\w+-][\w+.-]{0,249}"

_WITHOUT_PUNCTUATION = str.maketrans("", "", "-_'&")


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
        text = os.fspath(text)
        found = fixed_rule(text)
        if not found:
            from lifebatch.rulefiles import Shelf, rule_at, rule_named

            found = rule_at(text) if is_rule_file(text) else rule_named(text.strip(), Shelf())
        # The class is frozen, so its fields cannot be assigned in the usual way.
        vars(self).update(vars(found))

    def __str__(self) -> str:
        return self.family.spelling

    def __repr__(self) -> str:
        return f"Rule({self.family.spelling!r})"


# What an argument called ``rule`` takes.
RuleLike = Rule | str | os.PathLike[str]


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


def built_in_rule(text: str) -> Rule:
    """What the text means where there is no rule file."""
    return rule_from(_parse(text))


def fixed_rule(text: str) -> Rule | None:
    """The rule that no rule file can replace: one in notation, ``Life``, or a History rule."""
    try:
        rule = built_in_rule(text)
    except LifebatchError:
        return None
    name = text.strip().lower()
    if name == "life" or not re.fullmatch(TABLE_NAME, name):
        return rule
    is_a_common_name = name.translate(_WITHOUT_PUNCTUATION) in built_in_names()
    return None if is_a_common_name else rule


def built_in_names() -> list[str]:
    return [name for family in _families() for name in family.names]


def is_rule_file(text: str) -> bool:
    return text.lower().endswith(".rule")


def is_history(text: str) -> bool:
    return text.strip().lower().endswith("history")


def looks_like_rule(text: str) -> bool:
    """For text that follows a tag with no space, and so could as well be a comment's words."""
    word = text.partition(":")[0].strip()
    is_spelled = re.match(r"[bBsS]?\d*/|[bB]\d|MAP[\w+/]{6}|R\d+,", word)
    return bool(is_spelled) or word.lower().removesuffix("history") in LifeLike.names


def _families() -> Iterator[type[SpelledFamily]]:
    for module, name in FAMILIES.items():
        yield getattr(import_module(f"{__name__}.{module}"), name)


@lru_cache(maxsize=64)
def _parse(text: str) -> Family:
    try:
        family = _first_to_parse(_bare(text))
        if not 2 <= family.states <= MAX_STATES:
            raise ValueError(f"has {family.states} states, not from 2 to the limit of {MAX_STATES}")
        if is_history(text) and not family.has_objects:
            raise ValueError("has History, which is for two states on the 3x3 neighbourhood")
    except ValueError as cause:
        raise LifebatchError(f"rule {brief(text.strip())!r} {cause}") from None
    return family


def _bare(text: str) -> str:
    """The text without its spaces, and without the History that Golly may add to a rule."""
    words = text.split()
    if any(left[-1].isdecimal() and right[0].isdecimal() for left, right in pairwise(words)):
        raise ValueError("has a space between its digits")
    text = "".join(words)
    if all(len(text) > family.longest_spelling(text) for family in _families()):
        raise ValueError("is too long to be a rule")
    if ":" in text:
        raise ValueError("has a grid suffix, which belongs to a Topology")
    return text[: -len("history")] if is_history(text) else text


def _first_to_parse(text: str) -> Family:
    name = text.lower().translate(_WITHOUT_PUNCTUATION)
    for family in _families():
        if parsed := family.parse(family.names.get(name, text)):
            return parsed
    if reason := near_miss(text):
        raise ValueError(reason)
    if re.fullmatch(r"(?![bs]\d)[a-z][-\w.+]*", text.lower()):
        raise ValueError("is no built-in name")
    raise ValueError("is not a rule; write one like B3/S23")


LIFE = Rule("B3/S23")
