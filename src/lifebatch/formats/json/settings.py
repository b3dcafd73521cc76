"""The rule and the edges of a JSON seed, under the keys that other programs give them."""

from typing import Any

from lifebatch.errors import LifebatchError
from lifebatch.formats.header import Header
from lifebatch.formats.json.cells import quoted
from lifebatch.formats.source import Source

RULE_KEYS = ("rule", "rulestring")
WRAP_KEYS = ("wrap", "torus", "toroidal", "wraparound", "wrap_around")
_COUNT_KEYS = ("birth", "survival")
_WRAPS = {"true": True, "1": True, "false": False, "0": False}
_BOUNDARIES = {
    **dict.fromkeys(("wrap", "torus", "toroidal", "periodic"), True),
    **dict.fromkeys(("dead", "fixed"), False),
}
# Keys that other programs act on, and the option that does the same here.
OPTION_FOR_KEY = {
    **dict.fromkeys(("generations", "steps", "iterations", "ticks", "turns"), "-n"),
    **dict.fromkeys(("rules", *_COUNT_KEYS), "--rule"),
    "boundary": "--edges",
    "size": "--size",
}


def read_rule(header: Header, fields: dict[str, Any]) -> None:
    """Takes the keys that it obeys out of ``fields``."""
    for key in RULE_KEYS:
        if key in fields and not isinstance(fields[key], str):
            raise LifebatchError(f'the rule is text like "B3/S23", not {quoted(fields[key])}')
    texts = [fields.pop(key) for key in RULE_KEYS if key in fields]
    rules = fields.get("rules")
    if isinstance(rules, str) and "/" in rules and len(rules.split()) == 1:
        texts.append(fields.pop("rules"))
    holder = rules if isinstance(rules, dict) else fields
    if all(_are_counts(holder.get(key)) for key in _COUNT_KEYS):
        birth, survival = ("".join(map(str, holder.pop(key))) for key in _COUNT_KEYS)
        texts.append(f"B{birth}/S{survival}")
        if not holder:
            fields.pop("rules", None)
    for text in texts:
        header.read_noted_rule(text)


def _are_counts(value: Any) -> bool:
    return isinstance(value, list) and all(type(n) is int and 0 <= n <= 8 for n in value)


def read_wrapping(fields: dict[str, Any]) -> bool | None:
    """Whether the edges wrap, if a key says so. Takes the keys that it obeys out of ``fields``."""
    answers = set()
    for key in filter(fields.__contains__, WRAP_KEYS):
        value = fields.pop(key)
        if str(value).lower() not in _WRAPS:
            raise LifebatchError(f"{key!r} is true or false, not {quoted(value)}")
        answers.add(_WRAPS[str(value).lower()])
    if str(fields.get("boundary")).lower() in _BOUNDARIES:
        answers.add(_BOUNDARIES[fields.pop("boundary").lower()])
    if len(answers) > 1:
        raise LifebatchError("one key says that the edges wrap, and another that they do not")
    return answers.pop() if answers else None


def warn_of_unused(source: Source, fields: dict[str, Any]) -> None:
    for key, option in OPTION_FOR_KEY.items():
        if key in fields:
            source.warn(f"the key {key!r} is not used; see {option}")
