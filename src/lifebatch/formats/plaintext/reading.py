"""Reads text, as the first form in ``FORMS`` that applies.

The order settles what two forms could both read: a size is also a pair of numbers, and a row of a
table could be either. Where the choice is a close one, the form that wins gives a warning.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

from lifebatch.core import PLANE
from lifebatch.errors import LifebatchError, brief
from lifebatch.formats.header import Header
from lifebatch.formats.own_table import text_without_table
from lifebatch.formats.plaintext import (
    coordinates,
    drawings,
    sized_drawing,
    spreadsheet,
    state_numbers,
)
from lifebatch.formats.plaintext.lines import Note, Rows, Text, sorted_lines
from lifebatch.formats.plaintext.list_heading import has_words, head_of
from lifebatch.formats.plaintext.writing import STATE_NOTE
from lifebatch.formats.source import SEVERAL, Source
from lifebatch.limits import whole_number
from lifebatch.patterns import Pattern


class TextForm(NamedTuple):
    applies: Callable[[Text], bool]
    # This gives None if the cells, once read, do not fit the form. The next one is then tried.
    read: Callable[[Text], Pattern | None]


FORMS = (
    # A run's own text has a line such as "! generation 4, rule B3/S23". Nothing is guessed.
    TextForm(drawings.is_own, drawings.read_own),
    # A table of states has rows such as "0,12,3", under a rule with more than two.
    TextForm(state_numbers.applies, state_numbers.read),
    # A spreadsheet of cells has a heading such as "id,x,y,alive".
    TextForm(spreadsheet.applies, spreadsheet.read),
    # A size, such as "3 4", stands above a drawing that has that size.
    TextForm(sized_drawing.applies, sized_drawing.read),
    # A list of cells has pairs such as "2,1", perhaps below a size, a count or a heading.
    TextForm(coordinates.applies, coordinates.read),
    # Whatever is left is a drawing, with a mark for each cell.
    TextForm(lambda text: True, drawings.read),
)

_HEADING = re.compile(r"(?i)\s*(name(?=\s*:)|(?:gen|generation|step|tick|frame)(?=\W*\d))")
_GENERATION = rb"(?i:gen(?:eration)?[ \t]*+[#:=]?[ \t]*+(\d++)[ \t:,;]*+)"
_GENERATION_LINE = re.compile(rb"[\s,;]*+%s\n" % _GENERATION)
_FIRST_LINE = re.compile(rb"[\s,;]*+(.*+)\n")
_LOOK_AHEAD = 9999  # A title's size or generation is looked for in this many bytes.


def read(source: Source) -> Pattern:
    header = Header(source)
    whole = source.data
    source.data = text_without_table(whole)
    rows, notes = sorted_lines(source)
    source.data = whole  # The rule is looked for in it.
    corner = _read_notes(header, notes)
    source.line = None
    rows = rows.without_separator_line()
    if not header.is_opened:
        rows = _without_titles(header, rows)
    text = Text(header, rows, notes, corner)
    readings = (form.read(text) for form in FORMS if form.applies(text))
    return next(pattern for pattern in readings if pattern is not None)


def _read_notes(header: Header, notes: list[Note]) -> tuple[int, int]:
    """Reads the comments into the header, and returns where the drawing's corner lies."""
    source = header.source
    corner = (0, 0)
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
    header.read_remarked_rules()
    return corner


def _read_state(header: Header, state: re.Match[str]) -> tuple[int, int]:
    header.read_opening()
    header.read_generation(state["generation"])
    header.read_rule(state["rule"])
    if not state["x"]:
        return 0, 0
    header.topology = PLANE
    return whole_number(state["x"]), whole_number(state["y"])


def _without_titles(header: Header, rows: Rows) -> Rows:
    """A title, and ``Generation 7:``, may stand above any form of text."""
    title = _title_above(rows.text)
    if title:
        line = rows.line_at(title.start(1))
        header.source.warn(f"skipped line {line}, {brief(title[1].decode())!r}, as a title")
        rows = rows.after(title.end())
    if generation := _GENERATION_LINE.match(rows.text):
        header.read_generation(generation[1].decode())
        rows = rows.after(generation.end()).without_separator_line()
        if again := re.search(_GENERATION, rows.text):
            header.source.line = rows.line_at(again.start())
            raise LifebatchError(SEVERAL)
    return rows


def _title_above(text: bytes) -> re.Match[bytes] | None:
    """Words are a title only above a generation or a size: elsewhere they may be a spoilt row."""
    title = _FIRST_LINE.match(text)
    if not title or not has_words(title[1]) or _GENERATION_LINE.match(text):
        return None
    below = text[title.end() : title.end() + _LOOK_AHEAD]
    is_above_size = sized_drawing.size_above(below) and not head_of(text).heading
    return title if is_above_size or _GENERATION_LINE.match(below) else None
