"""MCell's files, for reading: tagged lines, of which those tagged L hold a kind of RLE."""

import re

from lifebatch.core.pattern import Hint, Pattern
from lifebatch.core.topology import Topology
from lifebatch.errors import LifebatchError, brief
from lifebatch.formats.header import Header, Origin
from lifebatch.formats.rle import cells as rle_cells
from lifebatch.formats.rle.states import PREFIXES
from lifebatch.formats.source import Source
from lifebatch.limits import whole_number

GAMES = ("life", "generations", "larger than life")
_AS_RLE = bytes.maketrans(b"abcdefghij" + PREFIXES, PREFIXES + b"?" * len(PREFIXES))


def recognises(source: Source) -> bool:
    return bool(
        re.match(rb"(?i)\s*+#MCell\b", source.data) and re.search(rb"(?m)^[ \t]*+#L ", source.data)
    )


def read(source: Source) -> Pattern:
    header, board, edges = Header(source), None, "dead"
    # A game's own rule gives way to one that is named for Golly.
    has_other_rule = source.purpose.replaces_rule or re.search(
        rb"(?m)^[ \t]*+#GOLLY\s", source.data
    )
    for found in source.matches(rb"(?m)^[ \t]*+(?!#L\b)(\S++)(.*)"):
        source.count_note()
        tag, text = found[1].decode().upper(), found[2].decode().strip()
        if not tag.startswith("#"):
            raise LifebatchError(f"{brief(found[0].decode())!r} has no tag, such as #L or #D")
        if tag == "#MCELL":
            header.read_opening()
        elif tag == "#GAME" and text.lower() not in GAMES and not has_other_rule:
            raise LifebatchError(f"MCell's game {brief(text)!r} does not run")
        elif tag in ("#RULE", "#GOLLY") and not header.rule_text:
            header.read_rule(text)
        elif tag == "#BOARD":
            if not (board := re.fullmatch(r"(\d+) *x *(\d+)", text, re.ASCII)):
                raise LifebatchError("the size is not like '#BOARD 300x200'")
        elif tag == "#WRAP":
            edges = "dead" if text == "0" else "wrap"
        elif tag == "#D":
            header.read_comment(text)
    # All else is taken out, and the lines are left, so that errors name the right ones.
    source.data = re.sub(rb"(?m)^[ \t]*+(?:#L\b|.*)", b"", source.data).translate(_AS_RLE)
    grid, _ = rle_cells.read(source, 0, len(source.data), header.states, history=header.history)
    if not board:
        return header.pattern(grid, Hint())
    header.topology = Topology(edges, whole_number(board[1]), whole_number(board[2]))
    spare = header.topology.width - grid.bounds.width, header.topology.height - grid.bounds.height
    return header.pattern(grid.moved(*((n + 1) // 2 for n in spare)), Hint(), Origin.CORNER)
