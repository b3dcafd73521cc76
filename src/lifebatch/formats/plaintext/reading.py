"""Reads text, as the first form in ``FORMS`` that applies.

The order settles what two forms could both read: a size is also a pair of numbers, and a row of a
table could be either. Where the choice is a close one, the form that wins gives a warning.
"""

import re
from collections.abc import Callable

from lifebatch.core import PLANE
from lifebatch.errors import LifebatchError
from lifebatch.formats.header import Header
from lifebatch.formats.own_table import text_without_table
from lifebatch.formats.plaintext import coordinates, drawings, sized_drawing, state_numbers
from lifebatch.formats.plaintext.lines import Note, Text, sorted_lines
from lifebatch.formats.plaintext.surroundings import without_other_lines
from lifebatch.formats.plaintext.writing import STATE_NOTE
from lifebatch.formats.source import SEVERAL, Source
from lifebatch.limits import whole_number
from lifebatch.patterns import Pattern

# Each form is whether it applies, and its reader, which gives None if the cells prove not to fit.
FORMS: tuple[tuple[Callable[[Text], bool], Callable[[Text], Pattern | None]], ...] = (
    # A run's own text has a line such as "! generation 4, rule B3/S23". Nothing is guessed.
    (lambda text: text.header.is_opened, drawings.read_own),
    # A table of states has rows such as "0,12,3", under a rule with more than two.
    (state_numbers.applies, state_numbers.read),
    # A size, such as "3 4", stands above a drawing that has that size.
    (sized_drawing.applies, sized_drawing.read),
    # A list of cells has pairs such as "2,1", or columns under a heading such as "id,x,y".
    (coordinates.applies, coordinates.read),
    # Whatever is left is a drawing, with a mark for each cell.
    (lambda text: True, drawings.read),
)

_HEADING = re.compile(r"(?i)\s*(name(?=\s*:)|(?:gen|generation|step|tick|frame)(?=\W*\d))")


def read(source: Source) -> Pattern:
    header = Header(source)
    whole = source.data
    source.data = text_without_table(whole)
    rows, notes = sorted_lines(source)
    source.data = whole  # The rule is looked for in it.
    corner = _read_notes(header, notes)
    source.line = None
    text = Text(header, rows.without_separator_line(), notes, corner)
    if not header.is_opened:
        text = text._replace(rows=without_other_lines(text))
    readings = (read_form(text) for applies, read_form in FORMS if applies(text))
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
            header.read_opening()
            header.read_generation(state["generation"])
            header.read_rule(state["rule"])
            if state["x"]:
                header.topology = PLANE
                corner = whole_number(state["x"]), whole_number(state["y"])
        else:
            header.read_comment(note.text.removeprefix("!"))
    header.read_remarked_rules()
    return corner
