"""What a comment may state: a rule, or more cells."""

import re

from lifebatch.core.rules import parse_rule
from lifebatch.errors import LifebatchError, brief
from lifebatch.formats.source import Source

_LABEL = r"""(?ix)
    \s*+ (?: [CD] \s++ )?                                   # RLE's tag may have come along.
    (?: (?P<sure> rule (?:\s?string)? \s*+ [:=] )
      | rules \s*+ [:=] | r (?:ules?)? \s                   # These may as well start a sentence.
    )
"""
_BIRTH_AND_SURVIVAL = r"(?i)b[^\s/]*+/s[^\s,;]*+"


def rule_in(comment: str, source: Source) -> str | None:
    """The rule in a comment such as ``Rule: B36/S23`` or ``Rule: HighLife (B36/S23)``."""
    label = re.match(_LABEL, comment)
    if not label:
        return None
    said = comment[label.end() :].strip().rstrip(".")
    outside, _, inside = (part.strip() for part in said.removesuffix(")").partition("("))
    opening = re.match(_BIRTH_AND_SURVIVAL, said)
    for text in (inside if "/" in inside else "", outside, opening[0] if opening else ""):
        if (label["sure"] or "/" in text) and _is_built_in(text):
            return text
    if not label["sure"] or not outside:
        return None
    if len(outside.split()) == 1:
        return outside  # It is a table's name, or else a fault that will be reported.
    if not source.options.rule:
        source.warn(f"the comment {brief(comment.strip())!r} is not read as a rule; see --rule")
    return None


def _is_built_in(text: str) -> bool:
    try:
        parse_rule(text.partition(":")[0])
    except LifebatchError:
        return False
    return True


def check_pastes_nothing(source: Source) -> None:
    for script in re.finditer(rb"\[\[[^\]]*+", source.data):
        if paste := re.search(rb"\bPASTE\b", script[0]):
            raise source.error(
                "LifeViewer's PASTE is not run, so cells would be missing; take it out, and "
                "place them with 'lifebatch compose'",
                script.start() + paste.start(),
            )
