"""The shape of the world, and the suffix by which Golly's files state it."""

from __future__ import annotations

import re
from dataclasses import dataclass, field, replace
from functools import cached_property

from lifebatch.core.box import Box, as_python_integers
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

    @property
    def is_plain(self) -> bool:
        """Whether ``--edges`` and a size say all there is to say."""
        return self.edges in ("wrap", "dead", "none") and not self._shift

    @property
    def is_torus(self) -> bool:
        return self.edges == "wrap" and self.is_plain

    @property
    def join(self) -> tuple[str, int]:
        """The axis along which it is twisted or shifted, and the shift."""
        return self._axis, self._shift

    def resized(self, width: int, height: int) -> Topology:
        """The same joins on another size, with the shift reduced as Golly reduces it."""
        if self.is_plain:
            return Topology(self.edges, width, height)
        sized = replace(self, width=width, height=height)
        side = width if sized._axis == "x" else height
        shift = sized._shift
        if sized.edges == "klein":
            keeps_shift = shift % side != 0 and side % 2 == 0
            return replace(sized, _shift=1 if keeps_shift else 0)
        distance = abs(shift) % side
        shift = distance if shift > 0 else -distance
        return replace(sized, _shift=shift, _axis=sized._axis if shift else "y")

    @property
    def suffix(self) -> str:
        if self.box is None:
            return ""
        if self.edges == "sphere":
            return f":S{self.width}"
        twist = "*" if self.edges == "klein" else ""
        shift = f"{self._shift:+}" if self._shift else ""
        along_x = twist + shift if self._axis == "x" else ""
        along_y = "" if self._axis == "x" else twist + shift
        return f":{LETTERS[self.edges]}{self.width}{along_x},{self.height}{along_y}"

    @property
    def in_words(self) -> str:
        edges = {"wrap": "wrapped", "dead": "dead-edged"}.get(self.edges, self.edges)
        return f"{self.box.size_text} {edges} grid" if self.box else "unbounded plane"


PLANE = Topology("none")


class TubeError(LifebatchError):
    """A grid that is unbounded one way only."""


def parse_suffix(suffix: str) -> Topology | None:
    """Reads what follows the colon in ``B3/S23:T40,30``. Golly takes no size as no grid."""
    text = "".join(suffix.split()).upper()
    if re.fullmatch(r"[KCS]?|[TP]0*,?0*", text):
        return None
    problem = f"grid {':' + brief(suffix.strip())!r}"
    join = r"(\*?)(?:([+-]\d+)|[+-])?"  # A sign with no number is no shift.
    match = re.fullmatch(rf"([TPKCS])(\d*){join}(?:,(\d+){join}|,)?", text, re.ASCII)
    if not match:
        raise LifebatchError(f"{problem} is not a grid; write one like :T40,30")
    letter, columns, twist_x, shift_x, rows, twist_y, shift_y = match.groups()
    width = whole_number(columns or "0")
    height = whole_number(rows) if rows else width
    if not (width and height):
        raise TubeError(f"{problem} is a tube, unbounded one way; use --size instead")
    x_shift = whole_number(shift_x or "0")
    y_shift = whole_number(shift_y or "0")
    if letter == "T" and x_shift % width == 0:
        x_shift = 0  # A whole turn leaves y free to be shifted.
    along_x = bool(twist_x or (x_shift and letter == "T"))
    shifts_other_axis = y_shift if along_x else x_shift
    is_wrongly_twisted = (twist_x and twist_y) or ((twist_x or twist_y) and letter != "K")
    is_wrongly_shifted = shifts_other_axis or ((x_shift or y_shift) and letter in "PCS")
    if is_wrongly_twisted or is_wrongly_shifted:
        raise LifebatchError(f"{problem} cannot be twisted or shifted in that way")
    edges = next(edges for edges, known in LETTERS.items() if known == letter)
    joins = Topology(edges, width, height, "x" if along_x else "y", x_shift + y_shift)
    return joins.resized(width, height)
