"""The shape of the world, and the suffix by which Golly's files state it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from lifebatch.core.box import Box, as_python_integers, size_of
from lifebatch.errors import LifebatchError, brief, suggest
from lifebatch.limits import whole_number

LETTERS = {"wrap": "T", "dead": "P", "klein": "K", "cross-surface": "C", "sphere": "S"}


@dataclass(frozen=True)
class Topology:
    """A grid's size, and what lies past its edges.

    ``edges`` is ``"wrap"``, ``"dead"``, ``"klein"``, ``"cross-surface"``, ``"sphere"``, or
    ``"none"`` for the unbounded plane, which has no size.
    """

    edges: str
    width: int = 0
    height: int = 0
    # The axis along which a Klein bottle is twisted or a torus is shifted, and the shift.
    _axis: str = field(default="y", repr=False)
    _shift: int = field(default=0, repr=False)

    def __post_init__(self) -> None:
        as_python_integers(self, "width", "height")
        size = f"{self.width}x{self.height}"
        if self.edges == "none":
            if self.width or self.height:
                raise LifebatchError(f"the unbounded plane has no size, so it cannot be {size}")
        elif self.edges not in LETTERS:
            known = suggest(self.edges, [*LETTERS, "none"])
            raise LifebatchError(f"unknown edges {brief(self.edges)!r}; {known}")
        elif self.width < 1 or self.height < 1:
            raise LifebatchError(f"a grid is at least 1x1, not {size}")
        elif self.edges == "sphere" and self.width != self.height:
            raise LifebatchError(f"a sphere is square, not {size}")

    @cached_property
    def box(self) -> Box | None:
        """All the cells of the grid, or None on the plane."""
        return None if self.edges == "none" else Box(0, 0, self.width, self.height)


PLANE = Topology("none")


class TubeError(LifebatchError):
    """A grid that is unbounded one way only."""


def is_plain(topology: Topology) -> bool:
    """Whether ``--edges`` and a size say all there is to say."""
    return topology.edges in ("wrap", "dead", "none") and not topology._shift


def join_of(topology: Topology) -> tuple[str, int]:
    """The axis along which it is twisted or shifted, and the shift."""
    return topology._axis, topology._shift


def is_torus(topology: Topology) -> bool:
    return topology.edges == "wrap" and is_plain(topology)


def resized(topology: Topology, width: int, height: int) -> Topology:
    """The same joins on another size, with the shift reduced as Golly reduces it."""
    if is_plain(topology):
        return Topology(topology.edges, width, height)
    sized = replace(topology, width=width, height=height)
    side, shift = width if sized._axis == "x" else height, sized._shift
    if sized.edges == "klein":
        return replace(sized, _shift=int(shift % side != 0 and side % 2 == 0))
    shift = abs(shift) % side * (1 if shift > 0 else -1)
    return replace(sized, _shift=shift, _axis=sized._axis if shift else "y")


def parse_suffix(suffix: str) -> Topology | None:
    """Reads what follows the colon in ``B3/S23:T40,30``. Golly takes no size as no grid."""
    text = "".join(suffix.split()).upper()
    if re.fullmatch(r"([TP](0(,0)?)?)?", text):
        return None
    problem = f"grid {':' + brief(suffix.strip())!r}"
    side = r"(\d+)(\*?)([+-]\d+)?"
    if not (match := re.fullmatch(rf"([TPKCS]){side}(?:,{side})?", text, re.ASCII)):
        raise LifebatchError(f"{problem} is not a grid; write one like :T40,30")
    letter, columns, twist_x, shift_x, rows, twist_y, shift_y = match.groups()
    width, height = whole_number(columns), whole_number(rows or columns)
    if not (width and height):
        raise TubeError(f"{problem} is a tube, unbounded one way; use --size instead")
    shifts = [whole_number(shift or "0") for shift in (shift_x, shift_y)]
    along_x = bool(twist_x or (shifts[0] and letter == "T"))
    misplaced = (twist_x and twist_y) or shifts[along_x]
    if misplaced or ((twist_x or twist_y) and letter != "K") or (any(shifts) and letter in "PCS"):
        raise LifebatchError(f"{problem} cannot be twisted or shifted in that way")
    edges = next(edges for edges, known in LETTERS.items() if known == letter)
    joins = Topology(edges, width, height, "x" if along_x else "y", sum(shifts))
    return resized(joins, width, height)


def suffix_of(topology: Topology | None) -> str:
    if topology is None or topology.box is None:
        return ""
    if topology.edges == "sphere":
        return f":S{topology.width}"
    join = "*" * (topology.edges == "klein") + (f"{topology._shift:+}" if topology._shift else "")
    along_x, along_y = (join, "") if topology._axis == "x" else ("", join)
    return f":{LETTERS[topology.edges]}{topology.width}{along_x},{topology.height}{along_y}"


def in_words(topology: Topology) -> str:
    edges = {"wrap": "wrapped", "dead": "dead-edged"}.get(topology.edges, topology.edges)
    return f"{size_of(topology.box)} {edges} grid" if topology.box else "unbounded plane"
