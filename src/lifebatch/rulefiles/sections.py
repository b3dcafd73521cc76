"""A rule file is sections, each under a line such as ``@TABLE``. The first table or tree counts."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib import import_module

from lifebatch.core.rules.family import Colour, Family
from lifebatch.core.rules.table import RuleTable, TwoStateTable
from lifebatch.errors import LifebatchError, LimitError
from lifebatch.limits import MIB, in_bytes
from lifebatch.rulefiles.lines import MAX_NODES, Line, LineError, SectionLines

RULE_HEADING = rb"(?m)^[ \t]*+@RULE[ \t]++(\S++)"
MAX_RULE_BYTES = 16 * MIB
MOST_LINES_READ = 2 * MAX_NODES  # of one section, which is more than a table or a tree may have
# Each module has a ``read``, and is imported only when a file needs it.
READERS = {"TABLE": "lifebatch.rulefiles.table", "TREE": "lifebatch.rulefiles.tree"}

# Golly knows only the first. A looser one counts where there is no better, since it may be prose.
_HEADINGS = (
    r"(?m)^@(%s)$",
    r"(?mi)^@(%s)[ \t]*+(?:#.*)?$",
    r"(?mi)^[ \t]*+@(%s)[ \t]*+(?:#.*)?$",
)
_NUMBERS = r"(?a)(?:\d{1,9}(?:[\s,]++|$)){4,6}"


def may_hold_a_rule(data: bytes) -> bool:
    # A single byte is ruled out first, which is many times faster than a word.
    return b"@" in data and b"@RULE" in data


def tidied(section: str, name: str) -> str:
    """A ``@RULE`` section as it is carried. Golly wants the header's very name, and no indent."""
    _, *lines = section.strip().split("\n")
    return "".join(f"{line.rstrip()}\n" for line in (f"@RULE {name}", *lines))


def check_size(size: int) -> None:
    if size > MAX_RULE_BYTES:
        raise LimitError(f"a rule table is past the limit of {in_bytes(MAX_RULE_BYTES)}")


@lru_cache(maxsize=8)
def read(text: str, name: str, shared: str = "") -> Family | None:
    """The rule that the text defines, or None if it has no table or tree.

    ``shared`` is the text of another file, to take the colours from instead.
    """
    heading = _heading(text, "|".join(READERS))
    if not heading:
        return None
    lines = _lines_under(heading)
    try:
        diagram = import_module(READERS[heading[1].upper()]).read(lines)
    except LifebatchError as error:
        raise LineError(lines.number, error) from None
    colours = _colours(shared or text, diagram.states)
    if diagram.states == 2:
        return TwoStateTable(name, diagram, colours)
    definition = "\n".join(line.text for line in lines.all)
    return RuleTable(name, diagram, definition, colours)


def has_colours(text: str) -> bool:
    return bool(_heading(text, "COLORS"))


def _heading(text: str, titles: str) -> re.Match[str] | None:
    return next(filter(None, (re.search(form % titles, text) for form in _HEADINGS)), None)


def _lines_under(heading: re.Match[str]) -> SectionLines:
    text = heading.string
    first = text.count("\n", 0, heading.start()) + 1
    section, *_ = re.split(r"\n[ \t]*+@", text[heading.end() :], maxsplit=1)
    found = re.finditer(r"(?m)^[^\S\n]*+([^\s#][^\n#]*+)", section)
    lines: list[Line] = []
    number = first
    start = 0
    for line in found:
        if len(lines) == MOST_LINES_READ:
            limit = f"@{heading[1]} is past the limit of {MOST_LINES_READ:,} lines for any section"
            raise LineError(first, LimitError(limit))
        number += section.count("\n", start, line.start())
        start = line.start()
        lines.append(Line(number, line[1].rstrip()))
    return SectionLines(first, lines)


def _colours(text: str, states: int) -> dict[int, Colour]:
    """A line is a state and its colour, or the two ends of a gradient over the live states.

    As in Golly, other lines and words are skipped, so no remark here can stop a run.
    """
    heading = _heading(text, "COLORS")
    colours: dict[int, Colour] = {}
    has_gradient = False
    # The last line to colour a state decides, so only the last gradient is worked out.
    for line in reversed(_lines_under(heading).all) if heading else ():
        found = re.match(_NUMBERS, line.text)
        numbers = [int(number) for number in re.findall(r"\d+", found[0])] if found else []
        if len(numbers) == 6 and not has_gradient:
            colours = dict(enumerate(_gradient(numbers[:3], numbers[3:], states - 1), 1)) | colours
            has_gradient = True
        elif 0 < len(numbers) < 6 and numbers[0] < states:
            colours.setdefault(numbers[0], _colour(numbers[1:4]))
    return colours


def _gradient(first: Sequence[int], last: Sequence[int], count: int) -> Iterator[Colour]:
    steps = max(1, count - 1)
    for step in range(count):
        parts = zip(first, last, strict=True)
        yield _colour([round(start + (end - start) * step / steps) for start, end in parts])


def _colour(parts: Sequence[int]) -> Colour:
    red, green, blue = (min(part, 255) for part in parts)
    return red, green, blue
