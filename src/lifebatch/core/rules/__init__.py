"""What a cell does next, from any spelling of a rule. Parsing takes a string and nothing else.

A rule is an instance of a ``Family``, which answers every question that depends on the kind of
rule. To add a family, subclass ``SpelledFamily`` in a module of its own and add it to ``FAMILIES``.

A rule table has no spelling. ``rulefiles`` reads its ``transitions``, which become a ``diagram``
that gives a cell's next state, and ``table`` makes a family of that.
"""

import re
from functools import lru_cache
from itertools import pairwise

from lifebatch.core.rules.family import MAX_STATES, Family, SpelledFamily
from lifebatch.core.rules.generations import Generations
from lifebatch.core.rules.larger_than_life import LargerThanLife
from lifebatch.core.rules.lifelike import LifeLike, near_miss
from lifebatch.errors import LifebatchError, brief

# They are tried in this order.
FAMILIES: list[type[SpelledFamily]] = [LifeLike, LargerThanLife, Generations]

# What may be the name of a rule table. It has no slash, colon or leading dot, so it is no path.
TABLE_NAME = r"[\w+-][\w+.-]{0,249}"

_WITHOUT_PUNCTUATION = str.maketrans("", "", "-_'&")


@lru_cache(maxsize=64)
def parse_rule(text: str) -> Family:
    """The rule that the text spells, or is the built-in name of."""
    try:
        family = _first_to_parse(_bare(text))
        if not 2 <= family.states <= MAX_STATES:
            raise ValueError(f"has {family.states} states, not from 2 to the limit of {MAX_STATES}")
        if is_history(text) and not family.has_objects:
            raise ValueError("has History, which is for two states on the 3x3 neighbourhood")
    except ValueError as cause:
        raise LifebatchError(f"rule {brief(text.strip())!r} {cause}") from None
    return family


def fixed_family(text: str) -> Family | None:
    """The rule that no rule file can replace: one in notation, ``Life``, or a History rule."""
    try:
        family = parse_rule(text)
    except LifebatchError:
        return None
    name = text.strip().lower()
    if name == "life" or not re.fullmatch(TABLE_NAME, name):
        return family
    is_a_common_name = name.translate(_WITHOUT_PUNCTUATION) in built_in_names()
    return None if is_a_common_name else family


def built_in_names() -> list[str]:
    return [name for family in FAMILIES for name in family.names]


def is_rule_file(text: str) -> bool:
    return text.lower().endswith((".rule", ".table", ".tree"))


def is_history(text: str) -> bool:
    return text.strip().lower().endswith("history")


def looks_like_rule(text: str) -> bool:
    """For text that follows a tag with no space, and so could as well be a comment's words."""
    word = text.partition(":")[0].strip()
    is_spelled = re.match(r"[bBsS]?\d*/|[bB]\d|MAP[\w+/]{6}|R\d+,", word)
    return bool(is_spelled) or word.lower().removesuffix("history") in LifeLike.names


def _bare(text: str) -> str:
    """The text without its spaces, and without the History that Golly may add to a rule."""
    words = text.split()
    if any(left[-1].isdecimal() and right[0].isdecimal() for left, right in pairwise(words)):
        raise ValueError("has a space between its digits")
    text = "".join(words)
    if all(len(text) > family.longest_spelling(text) for family in FAMILIES):
        raise ValueError("is too long to be a rule")
    if ":" in text:
        raise ValueError("has a grid suffix, which belongs to a Topology")
    return text[: -len("history")] if is_history(text) else text


def _first_to_parse(text: str) -> Family:
    name = text.lower().translate(_WITHOUT_PUNCTUATION)
    for family in FAMILIES:
        if parsed := family.parse(family.names.get(name, text)):
            return parsed
    if reason := near_miss(text):
        raise ValueError(reason)
    if re.fullmatch(r"(?![bs]\d)[a-z][-\w.+]*", text.lower()):
        raise ValueError("is no built-in name")
    raise ValueError("is not a rule; write one like B3/S23")
