"""MCell's files, for reading: tagged lines, of which those tagged L hold a kind of RLE."""

import re

from lifebatch.core import Topology
from lifebatch.core.rules.family import MAX_STATES
from lifebatch.errors import LifebatchError, brief
from lifebatch.formats.header import Header, Origin
from lifebatch.formats.rle import cells as rle_cells
from lifebatch.formats.rle.cells import PREFIXES, TAGS
from lifebatch.formats.source import Source
from lifebatch.limits import whole_number
from lifebatch.patterns import LIFE, Hint, Pattern

GAMES = ("life", "generations", "larger than life")
# MCell's prefixes of high states are a to j, where RLE's are p to y, which here are errors.
_AS_RLE = bytes.maketrans(b"abcdefghij" + PREFIXES, PREFIXES + b"?" * len(PREFIXES))
_HISTORY_STATES = 7
_OPENING = rb"(?i)\s*+#MCell\b"
_CELL_LINE = rb"(?m)^[ \t]*+#L "
_GOLLY_LINE = rb"(?m)^[ \t]*+#GOLLY\s"
_OTHER_LINE = rb"(?m)^[ \t]*+(?!#L\b)(?P<tag>\S++)(?P<text>.*)"
_ALL_BUT_CELL_DATA = rb"(?m)^[ \t]*+(?:#L\b|.*)"
_BOARD = r"(?a)(?P<width>\d+) *x *(?P<height>\d+)"


def recognises(source: Source) -> bool:
    return bool(re.match(_OPENING, source.data) and re.search(_CELL_LINE, source.data))


def read(source: Source) -> Pattern:
    header = Header(source)
    board = None
    edges = "dead"
    # A game's own rule gives way to one that is named for Golly.
    has_other_rule = source.options.rule or re.search(_GOLLY_LINE, source.data)
    for found in source.matches(_OTHER_LINE):
        source.count_note()
        tag = found["tag"].decode().upper()
        text = found["text"].decode().strip()
        if not tag.startswith("#"):
            raise LifebatchError(f"{brief(found[0].decode())!r} has no tag, such as #L or #D")
        if tag == "#MCELL":
            header.read_opening()
        elif tag == "#GAME" and text.lower() not in GAMES and not has_other_rule:
            raise LifebatchError(f"MCell's game {brief(text)!r} does not run")
        elif tag in ("#RULE", "#GOLLY") and not header.rule_text:
            header.read_rule(text)
        elif tag == "#BOARD":
            board = re.fullmatch(_BOARD, text)
            if not board:
                raise LifebatchError("the size is not like '#BOARD 300x200'")
        elif tag == "#WRAP":
            edges = "dead" if text == "0" else "wrap"
        elif tag == "#D":
            header.read_comment(text)
    # The line ends are kept, so that an error in the cell data names the right line.
    source.data = re.sub(_ALL_BUT_CELL_DATA, b"", source.data).translate(_AS_RLE)
    source.data = _with_known_states(source.data, header)
    grid, _ = rle_cells.read(source, 0, len(source.data), header.states, history=header.history)
    if not board:
        return header.pattern(grid, Hint())
    width = whole_number(board["width"])
    height = whole_number(board["height"])
    header.topology = Topology(edges, width, height)
    # The cells are centred on the board, with any odd spare column or row before them.
    left = (width - grid.bounds.width + 1) // 2
    top = (height - grid.bounds.height + 1) // 2
    return header.pattern(grid.moved(left, top), Hint(), Origin.CORNER)


def _with_known_states(cell_data: bytes, header: Header) -> bytes:
    """Golly reads a state past the rule's last as 1, and some of MCell's own files have them."""
    if header.rule_text and not header.rule:
        return cell_data  # The file's rule does not run, so its last state is not known.
    # A state of the file's own rule is never changed, even if the rule that is to run lacks it.
    states = _HISTORY_STATES if header.history else max(header.states, (header.rule or LIFE).states)
    too_high = (tag.tobytes().lstrip(b"\0") for tag in TAGS[states:])
    known, count = re.subn(b"|".join(too_high), b"A", cell_data)
    if count and states < MAX_STATES:
        header.source.left_out.append("the states that its rule lacks")
    return known
