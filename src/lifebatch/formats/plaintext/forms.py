"""Reads text, as the first form that applies. The package's opening explains the forms."""

import re
from collections.abc import Callable
from typing import NamedTuple

from lifebatch.core.pattern import Pattern
from lifebatch.core.topology import PLANE
from lifebatch.errors import LifebatchError
from lifebatch.formats.header import Header
from lifebatch.formats.plaintext import coordinates, drawings, preface, table
from lifebatch.formats.plaintext.codec import STATE_NOTE
from lifebatch.formats.plaintext.lines import Note, Text, sorted_lines
from lifebatch.formats.source import SEVERAL, Source
from lifebatch.limits import whole_number


class TextForm(NamedTuple):
    applies: Callable[[Text], bool]
    # This gives None if the cells, once read, do not fit the form. The next one is then tried.
    read: Callable[[Text], Pattern | None]


FORMS = (
    TextForm(drawings.is_own, drawings.read_own),
    TextForm(table.applies, table.read),
    TextForm(preface.has_size, preface.read_sized),
    TextForm(coordinates.applies, coordinates.read),
    TextForm(lambda text: True, drawings.read),
)

_HEADING = re.compile(r"(?i)\s*(name(?=\s*:)|(?:gen|generation|step|tick|frame)(?=\W*\d))")
_RULE_REMARK = re.compile(
    r"""(?ix)
    (?: \s* rule \s* [:=] \s* | r \s+ (?=\S*/) )    # The label is "rule:", or the "R" of RLE.
    (?! b3/s23 \s*$ | 23/3 \s*$ )                   # Life itself needs no warning.
    (?P<rule>\S+) \s*
    """
)


def read(source: Source) -> Pattern:
    header = Header(source)
    rows, notes = sorted_lines(source)
    corner = _read_notes(header, notes)
    source.line = None
    if not header.is_opened:
        rows = preface.without_titles(header, rows)
    text = Text(header, rows, notes, corner)
    readings = (form.read(text) for form in FORMS if form.applies(text))
    return next(pattern for pattern in readings if pattern is not None)


def _read_notes(header: Header, notes: list[Note]) -> tuple[int, int]:
    """Reads the comments into the header, and returns where the drawing's corner lies."""
    source = header.source
    corner = (0, 0)
    named_rule = ""
    drawings_above = 0
    first_seen: dict[str, int] = {}  # For each word of a heading, the drawings above it.
    for note in notes:
        source.line = note.line
        if note.follows_cells:
            drawings_above += 1
        # The same heading again, below some cells, starts another pattern.
        heading = _HEADING.match(note.text)
        if heading and first_seen.setdefault(heading[1].lower(), drawings_above) != drawings_above:
            raise LifebatchError(SEVERAL)
        if state := re.fullmatch(STATE_NOTE, note.text):
            corner = _read_state(header, state)
            continue
        header.read_comment(note.text.removeprefix("!"))
        if remark := _RULE_REMARK.fullmatch(note.text):
            named_rule = remark["rule"]
    if named_rule and not (header.is_opened or source.purpose.replaces_rule):
        source.warn(f"a comment names the rule {named_rule}, but text is B3/S23 without --rule")
    return corner


def _read_state(header: Header, state: re.Match[str]) -> tuple[int, int]:
    header.read_opening()
    header.read_generation(state["generation"])
    header.read_rule(state["rule"])
    if not state["x"]:
        return 0, 0
    header.topology = PLANE
    return whole_number(state["x"]), whole_number(state["y"])
