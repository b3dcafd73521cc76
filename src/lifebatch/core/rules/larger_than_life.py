"""Larger than Life: rules that count the live cells within a range."""

from __future__ import annotations

import re
from math import isqrt
from typing import NamedTuple

from lifebatch.core.rules.family import Family, SpelledFamily
from lifebatch.core.rules.generations import Generations
from lifebatch.core.rules.lifelike import CENTRE, NEIGHBOURS, LifeLike

MAX_RANGE = 500
NAMES = {
    "bosco": "R5,C0,M1,S34..58,B34..45,NM",
    "boscosrule": "R5,C0,M1,S34..58,B34..45,NM",
    "bugs": "R5,C0,M1,S34..58,B34..45,NM",
    "bugsmovie": "R10,C0,M1,S123..212,B123..170,NM",
    "globe": "R8,C0,M0,S163..223,B74..252,NM",
    "majority": "R4,C0,M1,S41..81,B41..81,NM",
    "majorly": "R7,C0,M1,S113..225,B113..225,NM",
    "modernart": "R10,C255,M1,S2..3,B3..3,NM",
    "waffle": "R7,C0,M1,S100..200,B75..170,NM",
}
OTHER_SHAPES = {
    "+": "cross", "x": "saltire", "*": "star", "2": "Euclidean", "h": "hexagonal",
    "b": "checkerboard", "d": "aligned checkerboard", "#": "hash", "3": "tripod", "a": "asterisk",
    "l": "triangular", "g": "Gaussian", "@": "custom", "w": "weighted",
}  # fmt: skip

Spans = tuple[tuple[int, int], ...]  # of counts, with both ends included

_N = r"\d{1,9}"
_SPAN = rf"{_N}(?:(?:-|\.\.){_N})?"
_LIST = rf"(?:{_SPAN}(?:,{_SPAN})*)?"
_START = rf"r(?P<range>{_N}),c(?P<states>{_N})"
_SHAPE = r"(?:,n(?P<shape>.+))?"
_FIVE_NUMBERS = ",".join([f"({_N})"] * 5)
_WITH_MIDDLE = (
    rf"{_START},m(?P<middle>[01]),s(?P<stay>{_N}\.\.{_N}),b(?P<born>{_N}\.\.{_N}){_SHAPE}"
)
_WITH_LISTS = rf"{_START},s(?P<stay>{_LIST}),b(?P<born>{_LIST})(?:,|{_SHAPE})"


class Counting(NamedTuple):
    """``born`` and ``stay`` count a cell's neighbours, and not the cell."""

    # How far the neighbourhood reaches to each side in each of its rows, from the top.
    widths: tuple[int, ...]
    born: Spans
    stay: Spans

    @property
    def range(self) -> int:
        return len(self.widths) // 2

    @property
    def neighbours(self) -> int:
        return _neighbours(self.widths)

    def table(self) -> bytes:
        """For a range of 1."""
        is_square = self.widths[0] > 0
        around = NEIGHBOURS["" if is_square else "v"]

        def lives(cells: int) -> bool:
            spans = self.stay if cells & CENTRE else self.born
            return any(low <= (cells & around).bit_count() <= high for low, high in spans)

        return bytes(map(lives, range(512)))


class LargerThanLife(SpelledFamily):
    title = "Larger than Life"
    names = NAMES

    def __init__(self, counting: Counting, spelling: str, states: int) -> None:
        self.counting = counting
        self.definition = counting
        self.spelling = spelling
        self.states = states
        self.range = counting.range
        self.decays = states > 2
        # A round neighbourhood costs something for each width of row that it has.
        self.step_cost = 1 + len(set(counting.widths)) // 4

    @staticmethod
    def parse(text: str) -> Family | None:
        if not _recognises(text):
            return None
        counting, spelling, states = _parse(text.lower())
        if counting.range > 1:
            return LargerThanLife(counting, spelling, states)
        if states > 2:
            return Generations(counting.table(), spelling, states)
        return LifeLike(counting.table(), spelling)

    @staticmethod
    def longest_spelling(text: str) -> int:
        return 4000 if _recognises(text) else SpelledFamily.longest_spelling(text)

    @property
    def fills_empty_space(self) -> bool:
        return any(low == 0 for low, _ in self.counting.born)


def _recognises(text: str) -> bool:
    return bool(re.match(r"r\d+,|\d+,\d", text.lower()))


def _parse(text: str) -> tuple[Counting, str, int]:
    """From lower case. Gives the spelling, in the form that was used, and the states too."""
    if found := re.fullmatch(_FIVE_NUMBERS, text, re.ASCII):
        text = "r{0},c0,m1,s{3}..{4},b{1}..{2},nm".format(*found.groups())
    with_middle = re.fullmatch(_WITH_MIDDLE, text, re.ASCII)
    found = with_middle or re.fullmatch(_WITH_LISTS, text, re.ASCII)
    if not found:
        raise ValueError("is not a Larger than Life rule; write one like R5,C0,S33-57,B34-45")
    reach = int(found["range"])
    states = max(2, int(found["states"]))
    shape = found["shape"] or "m"
    middle = int(found["middle"]) if with_middle else 0  # 1 if a cell counts itself
    widths = _widths(reach, shape)
    most = _neighbours(widths) + middle
    born = _spans(found["born"], most)
    stay = _spans(found["stay"], most)

    spelling = f"R{reach},C{states if states > 2 else 0},"
    if with_middle:
        spelling += "M{},S{}..{},B{}..{}".format(middle, *stay[0], *born[0])
    else:
        spelling += f"S{_spell(stay)},B{_spell(born)}"
    if with_middle or shape != "m":
        spelling += f",N{shape.upper()}"

    stay_without_middle = tuple(
        (max(0, low - middle), high - middle) for low, high in stay if high >= middle
    )
    return Counting(widths, born, stay_without_middle), spelling, states


def _neighbours(widths: tuple[int, ...]) -> int:
    return sum(2 * width + 1 for width in widths) - 1


def _widths(reach: int, shape: str) -> tuple[int, ...]:
    if not 1 <= reach <= MAX_RANGE:
        raise ValueError(f"has a range of {reach}, not one from 1 to the limit of {MAX_RANGE}")
    if shape not in ("m", "n", "c"):
        name = OTHER_SHAPES.get(shape[0], "unknown")
        raise ValueError(f"has the {name} neighbourhood; only NM, NN and NC run")
    return tuple(
        {"m": reach, "n": reach - abs(y), "c": isqrt(reach * reach + reach - y * y)}[shape]
        for y in range(-reach, reach + 1)
    )


def _spans(text: str, most: int) -> Spans:
    """In order, with those that touch made one."""
    spans: list[tuple[int, int]] = []
    listed = re.findall(r"(\d+)(?:[-.]+(\d+))?", text)
    for low, high in sorted((int(low), int(high or low)) for low, high in listed):
        if not low <= high <= most:
            raise ValueError(f"counts {low}-{high}, which is no span within 0 to {most}")
        if spans and low <= spans[-1][1] + 1:
            spans[-1] = spans[-1][0], max(high, spans[-1][1])
        else:
            spans.append((low, high))
    return tuple(spans)


def _spell(spans: Spans) -> str:
    return ",".join(str(low) if low == high else f"{low}-{high}" for low, high in spans)
